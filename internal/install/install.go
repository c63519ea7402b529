package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/internal/status/diagnosis"
)

// membersLabel, in the selector of a hub's etcd, holds its size.
const membersLabel = "fairlead.dev/etcd-members"

// Install makes the cluster's release what the values say, and deletes what it no longer has.
// It writes nothing unless its checks pass. With await, it returns once the new managers serve.
func (s *Site) Install(ctx context.Context, values chart.Values, await bool) error {
	objects, err := chart.RenderWithNamespace(s.namespace, values)
	if err != nil {
		return err
	}
	record, err := s.recordOf(values)
	if err != nil {
		return err
	}
	objects = slices.Insert(objects, 1, record)
	stored, err := s.inventory(ctx, values.Hub())
	if err != nil {
		return err
	}
	if err := s.unlessOnlyAHub(ctx, stored, "add --hub to upgrade that, or choose another namespace with -n"); err != nil {
		return err
	}
	if err := errors.Join(unlessHelms(stored, "upgrade"), s.checkVersion()); err != nil {
		return err
	}
	for _, obj := range objects {
		if err := s.check(ctx, obj); err != nil {
			return err
		}
	}
	if err := s.apply(ctx, objects); err != nil {
		return err
	}
	s.say("Applied %d objects.", len(objects))
	if err := s.prune(ctx, stored, objects); err != nil || !await {
		return err
	}
	return s.awaitAll(ctx, objects)
}

func (s *Site) checkVersion() error {
	server, err := s.cluster.Clientset.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	return chart.CheckKubernetes(server.GitVersion)
}

// check refuses to write over what belongs to someone else.
func (s *Site) check(ctx context.Context, obj *object) error {
	if _, err := s.objects.Mapping(obj.GroupVersionKind()); err != nil {
		return fmt.Errorf("these values need a kind that the cluster lacks: %w", err)
	}
	switch {
	case obj.GetKind() == chart.DefinitionKind:
		crd, err := s.headers.Resource(definitions).Get(ctx, obj.GetName(), metav1.GetOptions{})
		if err == nil && crd.Labels[webhook.OwnerLabel] != webhook.OwnerName {
			return fmt.Errorf("the CRD %s belongs to another installation: leave its API out of --apis, or name it in the value takeover and then run `fairlead takeover`", crd.Name)
		}
		return kube.UnlessGone(err)
	case obj.GetKind() == "ClusterRole" && obj.GetName() == kube.Manager:
		return errors.Join(s.CheckPlace(ctx), s.checkNoStandalone(ctx))
	case obj.GetKind() == "StatefulSet":
		return s.checkMembers(ctx, obj)
	case obj.GetKind() == "Deployment" && obj.GetNamespace() != s.namespace:
		_, err := kube.ClientFor[*corev1.Namespace](s.cluster).Fetch(ctx, "", obj.GetNamespace())
		if apierrors.IsNotFound(err) {
			return errors.New("pull.cluster: this cluster has no hub: run `fairlead join NAME --pull` first")
		}
		return err
	}
	return nil
}

// checkNoStandalone refuses to compete with a manager outside the cluster, which would put its address back.
func (s *Site) checkNoStandalone(ctx context.Context) error {
	direct, err := webhook.DirectURL(ctx, s.cluster)
	if direct != "" && status.Alive(ctx, s.cluster.Clientset, s.namespace) {
		return errors.New("a standalone manager, or a sandbox's own, serves this cluster: stop it first")
	}
	return err
}

// checkMembers keeps a hub's etcd at its size, also over volumes that an uninstall has left. They carry the selector's labels.
func (s *Site) checkMembers(ctx context.Context, etcd *object) error {
	wanted, _, _ := unstructured.NestedString(etcd.Object, "spec", "selector", "matchLabels", membersLabel)
	claims, err := kube.ClientFor[*corev1.PersistentVolumeClaim](s.cluster).FetchAll(ctx, s.namespace, metav1.ListOptions{LabelSelector: membersLabel})
	if err != nil {
		return err
	}
	size := wanted
	if live, err := kube.ClientFor[*appsv1.StatefulSet](s.cluster).Fetch(ctx, s.namespace, etcd.GetName()); err == nil {
		size = live.Spec.Selector.MatchLabels[membersLabel]
	} else if !apierrors.IsNotFound(err) {
		return err
	} else if len(claims) > 0 {
		size = claims[0].Labels[membersLabel]
	}
	if size != wanted {
		return fmt.Errorf("hub.etcd.replicas: is %s, and cannot be changed while its volumes exist", size)
	}
	return nil
}

func (s *Site) awaitAll(ctx context.Context, objects []*object) error {
	for _, obj := range objects {
		if obj.GetKind() != "Deployment" {
			continue
		}
		s.say("Waiting for %s.", kube.KeyOf(obj))
		var replicas int32
		err := until(ctx, func() (err error) {
			replicas, err = s.rolledOut(ctx, kube.KeyOf(obj))
			return err
		})
		if err == nil && obj.GetName() == kube.Manager && replicas > 0 {
			err = until(ctx, func() error {
				_, err := status.CheckIn(ctx, s.config, s.namespace)
				return err
			})
		}
		if err != nil {
			return fmt.Errorf("all is applied, but %s is not ready: %w", obj.GetName(), err)
		}
	}
	return nil
}

// rolledOut returns a Deployment's size, or why its pods are not all new and available.
func (s *Site) rolledOut(ctx context.Context, key kube.Key) (int32, error) {
	d, err := kube.ClientFor[*appsv1.Deployment](s.cluster).Fetch(ctx, key.Namespace, key.Name)
	if err != nil {
		return 0, err
	}
	want, has := *d.Spec.Replicas, d.Status
	if has.ObservedGeneration == d.Generation && has.Replicas == want && has.UpdatedReplicas == want && has.AvailableReplicas == want {
		return want, nil
	}
	why := fmt.Sprintf("%d of %d replicas are new, and %d available", has.UpdatedReplicas, want, has.AvailableReplicas)
	for _, c := range has.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure {
			why += "; " + c.Message
		}
	}
	for _, fault := range diagnosis.Pods(ctx, s.cluster, d.Namespace, d.Spec.Selector) {
		why += "\n" + fault.Problem + "; " + fault.Remedy
	}
	return 0, errors.New(why)
}

// until repeats check until it passes. If ctx ends first, it returns what was last wrong.
func until(ctx context.Context, check func() error) error {
	var last error
	if err := wait.PollUntilContextCancel(ctx, 500*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := check()
		if ctx.Err() == nil || last == nil {
			last = err
		}
		return err == nil, nil
	}); err != nil {
		return last
	}
	return nil
}
