package templates

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
)

// Namespace is the kind of namespaces.
var Namespace = schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}

// CheckKind says why no object of a kind may leave the hub.
func CheckKind(s settings.Settings, kind schema.GroupKind) error {
	switch {
	case kind.Group == rbacv1.GroupName && !s.PropagateRBAC:
		return errors.New("roles and role bindings are propagated only if the hub runs with --propagate-rbac")
	case karmadas(kind.Group), kind.Group == cluster.StoredGroupName, kind.Group == eventsv1.GroupName,
		kind == schema.GroupKind{Kind: "Event"}, kind == schema.GroupKind{Group: coordinationv1.GroupName, Kind: "Lease"}:
		return fmt.Errorf("the kind %s is never propagated", kind)
	}
	return nil
}

// Check says why an object may not leave the hub.
func Check(s settings.Settings, kind schema.GroupKind, key kube.Key) error {
	namespace := key.Namespace
	if kind == Namespace.GroupKind() {
		namespace = key.Name
	}
	if s.Skips(namespace) {
		return fmt.Errorf("the namespace %s, and all that is in it, stays on the hub", namespace)
	}
	if kind.Kind == "CustomResourceDefinition" && key.Name == "clusters."+cluster.StoredGroupName {
		return errors.New("this CRD marks a hub, and would keep a member's own manager from starting")
	}
	return CheckKind(s, kind)
}

// Body returns the top-level fields of obj but for metadata and status. They are not copied.
func Body(obj *kube.Unstructured) map[string]any {
	body := maps.Clone(obj.Object)
	delete(body, "metadata")
	delete(body, "status")
	return body
}

// Edited reports whether a change is of more than status and bookkeeping.
func Edited(old, current *kube.Unstructured) bool {
	return old == nil || current == nil || old.GetGeneration() != current.GetGeneration() ||
		(old.GetDeletionTimestamp() == nil) != (current.GetDeletionTimestamp() == nil) ||
		!maps.Equal(old.GetLabels(), current.GetLabels()) || !maps.Equal(old.GetAnnotations(), current.GetAnnotations()) ||
		!reflect.DeepEqual(Body(old), Body(current))
}

// karmadas reports whether a group is one of Karmada's own. Users' kinds may share the domain.
func karmadas(group string) bool {
	switch name, inDomain := strings.CutSuffix(group, ".karmada.io"); name {
	case "apps", "autoscaling", "cluster", "config", "networking", "policy", "remedy", "search", "work":
		return inDomain
	}
	return false
}
