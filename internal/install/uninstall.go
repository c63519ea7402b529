package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	registration "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/visibility"
	"fairlead.dev/fairlead/internal/status"
)

// Uninstall removes the release, and all that would block the cluster without it. CRDs and users'
// objects stay, unless purge is set and there are no such objects. It can be run again.
func (s *Site) Uninstall(ctx context.Context, purge bool) error {
	stored, err := s.inventory(ctx, false)
	if err != nil {
		return err
	}
	if err := s.unlessOnlyAHub(ctx, stored, "add --hub to remove that"); err != nil {
		return err
	}
	if err := errors.Join(unlessHelms(stored, "uninstall"), s.CheckPlace(ctx)); err != nil {
		return err
	}
	kinds, err := s.kindsOf(ctx, APIs())
	if err == nil && purge {
		err = s.checkEmpty(ctx, kinds)
	}
	if err != nil {
		return err
	}
	if err := s.LetGo(ctx, APIs()); err != nil {
		return err
	}
	if err := s.prune(ctx, stored, nil); err != nil {
		return err
	} else if !purge {
		s.say("Kept %d CRDs, and their objects.", len(kinds))
		return nil
	}
	if err := s.purge(ctx, kinds); err != nil {
		return err
	}
	return s.undefine(ctx, crds.Question().Name)
}

// UninstallAPIs is Uninstall for APIs that the managers no longer serve. The release stays.
func (s *Site) UninstallAPIs(ctx context.Context, apis []string, purge bool) error {
	kinds, err := s.kindsOf(ctx, apis)
	if err == nil {
		err = s.CheckPlace(ctx)
	}
	if err != nil {
		return err
	}
	served, err := s.served(ctx)
	if err != nil {
		return err
	}
	for _, api := range served {
		if slices.Contains(apis, api) {
			return fmt.Errorf("the manager still serves %s: first take it out of the chart's value apis", api)
		}
	}
	if purge {
		if err := s.checkEmpty(ctx, kinds); err != nil {
			return err
		}
	}
	if err := s.migrateAll(ctx, kinds); err != nil {
		return err
	}
	if err := s.release(ctx, apis); err != nil || !purge {
		return err
	}
	return s.purge(ctx, kinds)
}

// served returns the APIs of the leader, and those of the chart's managers, which may be down for now.
func (s *Site) served(ctx context.Context) ([]string, error) {
	apis := status.LeadersAPIs(ctx, s.cluster.Clientset, s.namespace)
	managers, err := kube.ClientFor[*appsv1.Deployment](s.cluster).Fetch(ctx, s.namespace, kube.Manager)
	if err != nil {
		return apis, kube.UnlessGone(err)
	}
	for _, arg := range managers.Spec.Template.Spec.Containers[0].Args {
		if list, ok := strings.CutPrefix(arg, "--apis="); ok {
			apis = append(apis, strings.Split(list, ",")...)
		}
	}
	return apis, nil
}

// UninstallHub removes a hub's pods. Its volumes and authorities stay, so installing it again brings it back.
func (s *Site) UninstallHub(ctx context.Context) error {
	stored, err := s.inventory(ctx, true)
	if err != nil {
		return err
	} else if len(stored) == 0 {
		return fmt.Errorf("there is no hub in the namespace %s", s.namespace)
	}
	if err := unlessHelms(stored, "uninstall"); err != nil {
		return err
	}
	if err = s.prune(ctx, stored, nil); err == nil {
		s.say("Kept the hub's PersistentVolumeClaims and Secrets, which hold all that it stored.")
	}
	return err
}

// CheckPlace keeps a wrong -n from pulling the webhooks and finalizers from under managers that go on running.
func (s *Site) CheckPlace(ctx context.Context) error {
	role, err := s.headers.Resource(clusterRoles).Get(ctx, kube.Manager, metav1.GetOptions{})
	if err == nil && role.Labels[installedInLabel] != "" && role.Labels[installedInLabel] != s.namespace {
		return fmt.Errorf("this cluster's Fairlead is in the namespace %s: add -n %[1]s", role.Labels[installedInLabel])
	}
	return kube.UnlessGone(err)
}

// LetGoForHelm is LetGo for the chart's pre-delete hook. `helm template` and kustomize print that Job among the
// other manifests, and whoever applies those starts it while installing. So it acts only on a release that Helm made.
func (s *Site) LetGoForHelm(ctx context.Context, apis []string) error {
	role, err := s.headers.Resource(clusterRoles).Get(ctx, kube.Manager, metav1.GetOptions{})
	if err != nil {
		return err
	} else if role.Annotations[helmAnnotation] == "" {
		s.say("Helm did not make this installation, so its hook does nothing. To remove Fairlead, run `fairlead uninstall`.")
		return nil
	}
	return s.LetGo(ctx, apis)
}

// LetGo stops the managers, and undoes what they did to the cluster. It needs only the manager's own rights.
func (s *Site) LetGo(ctx context.Context, apis []string) error {
	kinds, err := s.kindsOf(ctx, apis)
	if err != nil {
		return err
	}
	if err := s.migrateAll(ctx, kinds); err != nil {
		return err
	}
	if err := s.stopManagers(ctx); err != nil {
		return err
	}
	err = errors.Join(
		remove[*registration.MutatingWebhookConfiguration](ctx, s, "", webhook.ConfigurationName),
		remove[*corev1.Secret](ctx, s, s.namespace, webhook.SecretName),
		remove[*coordinationv1.Lease](ctx, s, s.namespace, status.LeaseName),
		visibility.Withdraw(ctx, s.cluster, s.namespace),
	)
	if err != nil {
		return err
	}
	return s.release(ctx, apis)
}

func (s *Site) stopManagers(ctx context.Context) error {
	managers := metav1.ListOptions{LabelSelector: "app.kubernetes.io/component=manager,app.kubernetes.io/name=" + nameOf(false)}
	if err := remove[*appsv1.Deployment](ctx, s, s.namespace, kube.Manager); err != nil {
		return err
	}
	if err := until(ctx, func() error {
		pods, err := kube.ClientFor[*corev1.Pod](s.cluster).FetchAll(ctx, s.namespace, managers)
		for _, pod := range pods {
			// A pod on a node that has died stays, past its time.
			if pod.DeletionTimestamp == nil || time.Now().Before(pod.DeletionTimestamp.Time) {
				return fmt.Errorf("the pod %s has not stopped", pod.Name)
			}
		}
		return err
	}); err != nil {
		return err
	}
	if report, _ := status.CheckIn(ctx, s.config, s.namespace); report.Leader != "" {
		return fmt.Errorf("the manager %s, of %s, runs apart from the chart: stop it first", report.Leader, strings.Join(report.APIs, ", "))
	}
	return nil
}

func remove[T kube.Object](ctx context.Context, s *Site, namespace, name string) error {
	client := kube.ClientFor[T](s.cluster)
	obj, err := client.Fetch(ctx, namespace, name)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	return client.Delete(ctx, obj)
}
