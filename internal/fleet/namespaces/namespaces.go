// Package namespaces sends the hub's namespaces to every member.
package namespaces

import (
	"context"
	"errors"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/override"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// Automatic reports whether a namespace, which may be nil, goes to every member without a policy.
func Automatic(s settings.Settings, namespace *kube.Unstructured) bool {
	return namespace != nil && namespace.GetDeletionTimestamp() == nil && namespace.GetName() != metav1.NamespaceDefault &&
		!s.Skips(namespace.GetName()) && namespace.GetLabels()[policy.NamespaceSkipAutoPropagationLabel] != "true"
}

type sender struct {
	hub         *kube.Cluster
	settings    settings.Settings
	templates   *templates.Cache
	interpreter *interpret.Interpreter
	overrides   *override.Policies
	clusters    *kube.Store[*cluster.Cluster]
	works       *works.Store
	ownedBy     func(namespace string) []*v1alpha1.Work
}

// Lead declares the controller.
func Lead(hub *kube.Cluster, options settings.Settings) {
	s := &sender{
		hub: hub, settings: options, templates: templates.For(hub), interpreter: interpret.For(hub), overrides: override.For(hub),
		clusters: kube.Watch[*cluster.Cluster](hub), works: kube.Watch[*v1alpha1.Work](hub),
	}
	s.ownedBy = s.works.Index("owning-namespace", owners)
	controller := kube.NewController(hub, "namespaces", kube.Parallelism/3, s.reconcile)
	all := func() {
		for _, namespace := range s.templates.List(templates.Namespace, "") {
			controller.Enqueue(kube.KeyOf(namespace))
		}
	}
	heard := func(w *v1alpha1.Work) {
		for _, name := range owners(w) {
			controller.Enqueue(kube.Key{Name: name})
		}
	}
	s.templates.Want(templates.Namespace)
	s.templates.OnKnown(func(kind schema.GroupKind) {
		if kind == templates.Namespace.GroupKind() {
			all()
			for _, w := range s.works.List() {
				heard(w)
			}
		}
	})
	s.templates.OnChange(func(old, current *kube.Unstructured) {
		if obj := kube.Either(old, current); obj.GroupVersionKind() == templates.Namespace {
			controller.Enqueue(kube.KeyOf(obj))
		}
	})
	s.works.OnChange(func(old, current *v1alpha1.Work) {
		if old == nil {
			heard(current) // a create that timed out may be stored after its namespace is gone
		} else if current == nil || old.Generation != current.Generation || !works.SameMarks(old, current) {
			heard(old)
			// A binding that gives up a namespace's Work leaves it without an owner.
			if holder, _ := works.Binding.Named(old); holder.Namespace == "" {
				if name, ok := strings.CutSuffix(holder.Name, works.BindingName(templates.Namespace.Kind, "")); ok {
					controller.Enqueue(kube.Key{Name: name})
				}
			}
		}
	})
	s.clusters.OnChange(func(old, current *cluster.Cluster) {
		if current != nil && (old == nil || old.Generation != current.Generation || !maps.Equal(old.Labels, current.Labels)) {
			all()
		}
	})
	s.overrides.OnChange(func(namespace, _ string, _ func(*kube.Unstructured) bool) {
		if namespace == "" {
			all()
		}
	})
}

// owners names the namespace whose Work w is, if any.
func owners(w *v1alpha1.Work) []string {
	if owner := kube.ControllerOf(w, templates.Namespace.GroupKind()); owner != nil {
		return []string{owner.Name}
	}
	return nil
}

func (s *sender) reconcile(ctx context.Context, key kube.Key) error {
	if !s.templates.Known(templates.Namespace.GroupKind()) {
		return nil
	}
	namespace := s.templates.Get(templates.Namespace, key)
	if namespace == nil {
		return s.collect(ctx, key)
	}
	// One that is exempted later stays where it is, since deleting it would delete all that is in it.
	if !Automatic(s.settings, namespace) {
		return nil
	}
	var failures []error
	for _, member := range s.clusters.List() {
		if member.DeletionTimestamp == nil {
			failures = append(failures, s.send(ctx, namespace, member))
		}
	}
	return errors.Join(failures...)
}

func (s *sender) send(ctx context.Context, namespace *kube.Unstructured, member *cluster.Cluster) error {
	obj := namespace.DeepCopy()
	if err := s.interpreter.Strip(ctx, obj); err != nil {
		return err
	}
	applied, err := s.overrides.Apply(obj, member)
	if err != nil {
		s.hub.Complain(namespace, "ApplyOverridePolicyFailed", member.Name+": "+err.Error())
		return nil
	}
	err = works.Put(ctx, s.works, works.Order{
		Cluster: member.Name, Object: obj, Marks: works.Marks{Annotations: applied},
		Owners: []metav1.OwnerReference{*metav1.NewControllerRef(namespace, templates.Namespace)},
	})
	if errors.Is(err, works.ErrTaken) {
		return nil // a policy sends it there
	}
	return err
}

// collect deletes the Works of a namespace that is gone, since a hub need not run a garbage collector.
func (s *sender) collect(ctx context.Context, key kube.Key) error {
	owned := s.ownedBy(key.Name)
	if len(owned) == 0 {
		return nil
	}
	gone, err := s.templates.Gone(ctx, templates.Namespace, key, func(*kube.Unstructured) bool { return true })
	if err != nil || !gone {
		return err
	}
	return kube.Each(ctx, owned, s.works.DeleteUnchanged)
}
