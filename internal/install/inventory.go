package install

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	installedInLabel = "fairlead.dev/installed-in"
	helmAnnotation   = "meta.helm.sh/release-name"
	valuesKey        = "values.json"
)

// Kinds are those of the chart's objects that go with the release, in the order
// of their removal. The labels that the objects carry are the only inventory, so
// it does not matter who applied them.
var Kinds = []schema.GroupKind{
	{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "DaemonSet"}, {Group: "apps", Kind: "StatefulSet"},
	{Group: "batch", Kind: "Job"}, {Group: "policy", Kind: "PodDisruptionBudget"}, {Kind: "Service"},
	{Group: "cert-manager.io", Kind: "Certificate"}, {Group: "cert-manager.io", Kind: "Issuer"},
	{Group: "monitoring.coreos.com", Kind: "PrometheusRule"}, {Group: "monitoring.coreos.com", Kind: "PodMonitor"},
	{Group: rbacGroup, Kind: "RoleBinding"}, {Group: rbacGroup, Kind: "ClusterRoleBinding"}, {Group: rbacGroup, Kind: "Role"}, {Group: rbacGroup, Kind: "ClusterRole"},
	{Group: admissionGroup, Kind: "ValidatingAdmissionPolicyBinding"}, {Group: admissionGroup, Kind: "ValidatingAdmissionPolicy"},
	{Group: flowGroup, Kind: "FlowSchema"}, {Group: flowGroup, Kind: "PriorityLevelConfiguration"},
	{Kind: "ServiceAccount"}, {Kind: "ConfigMap"},
}

const (
	rbacGroup      = "rbac.authorization.k8s.io"
	admissionGroup = "admissionregistration.k8s.io"
	flowGroup      = "flowcontrol.apiserver.k8s.io"
)

// nameOf is the chart's name for a release.
func nameOf(hub bool) string {
	if hub {
		return "fairlead-hub"
	}
	return "fairlead"
}

func (s *Site) labels(hub bool) labels.Set {
	return labels.Set{"app.kubernetes.io/name": nameOf(hub), installedInLabel: s.namespace}
}

// inventory returns what the cluster has of a release.
func (s *Site) inventory(ctx context.Context, hub bool) (found []*object, err error) {
	mapper := s.objects.Kinds()
	for _, kind := range Kinds {
		mapping, err := mapper.RESTMapping(kind)
		if meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		resource := kube.Resource{GroupVersionKind: mapping.GroupVersionKind, Plural: mapping.Resource.Resource}
		objects, err := kube.ClientOf(s.cluster, resource).FetchAll(ctx, "", metav1.ListOptions{LabelSelector: s.labels(hub).String()})
		if err != nil {
			return nil, err
		}
		found = append(found, objects...)
	}
	return found, nil
}

// unlessHelms refuses a release that Helm keeps a record of, which would then be wrong.
func unlessHelms(objects []*object, verb string) error {
	for _, obj := range objects {
		if release := obj.GetAnnotations()[helmAnnotation]; release != "" {
			return fmt.Errorf("this installation is the Helm release %s: use `helm %s`", release, verb)
		}
	}
	return nil
}

// unlessOnlyAHub catches a forgotten --hub, without which a command would act on the cluster around the hub.
func (s *Site) unlessOnlyAHub(ctx context.Context, stored []*object, advice string) error {
	if len(stored) > 0 {
		return nil
	}
	hub, err := s.inventory(ctx, true)
	if len(hub) > 0 {
		return fmt.Errorf("the namespace %s holds a hub: %s", s.namespace, advice)
	}
	return err
}

// prune deletes those of the stored objects that are not wanted.
func (s *Site) prune(ctx context.Context, stored, wanted []*object) error {
	for _, obj := range stored {
		if slices.ContainsFunc(wanted, func(w *object) bool { return w.GetKind() == obj.GetKind() && kube.KeyOf(w) == kube.KeyOf(obj) }) {
			continue
		}
		if err := s.objects.Delete(ctx, obj.GroupVersionKind(), obj.GetNamespace(), obj.GetName()); err != nil {
			return fmt.Errorf("deleting the %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		s.say("Deleted the %s %s.", obj.GetKind(), kube.KeyOf(obj))
	}
	return nil
}

// Values returns those of the last Install, or nil if nothing runs yet.
func (s *Site) Values(ctx context.Context, hub bool) (values chart.Values, err error) {
	record, err := kube.ClientFor[*corev1.ConfigMap](s.cluster).Fetch(ctx, s.namespace, nameOf(hub)+"-values")
	if apierrors.IsNotFound(err) {
		return nil, s.unlessRunning(ctx, hub)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(record.Data[valuesKey]), &values); err != nil {
		return nil, fmt.Errorf("the ConfigMap %s: %w", kube.KeyOf(record), err)
	}
	return values, nil
}

// unlessRunning keeps the defaults from replacing values of which there is no record.
func (s *Site) unlessRunning(ctx context.Context, hub bool) error {
	stored, err := s.inventory(ctx, hub)
	if err != nil || !slices.ContainsFunc(stored, func(obj *object) bool { return obj.GetKind() == "Deployment" }) {
		return err
	}
	return cmp.Or(unlessHelms(stored, "upgrade"),
		errors.New("this installation was applied as manifests, so its values are not known: apply new manifests, or give all of its values and --reset-values"))
}

// recordOf returns the object in which Values finds them.
func (s *Site) recordOf(values chart.Values) (*object, error) {
	text, err := json.MarshalIndent(values, "", "  ")
	record := &object{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{valuesKey: string(text)}}}
	record.SetNamespace(s.namespace)
	record.SetName(nameOf(values.Hub()) + "-values")
	record.SetLabels(s.labels(values.Hub()))
	return record, err
}
