package propagation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/namespaces"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// dispatch is what came of writing the Works of one generation of a binding.
type dispatch struct {
	uid        types.UID
	generation int64
	at         time.Time
	// problem kept all Works from being written, and problems those of some clusters.
	problem  error
	problems map[string]error
}

// targetsOf names, in order, the clusters that should have a copy.
func targetsOf(b *binding) (names []string) {
	clusters := slices.Clone(b.Spec.Clusters)
	for _, parent := range b.Spec.RequiredBy {
		clusters = append(clusters, parent.Clusters...)
	}
	for _, target := range clusters {
		names = append(names, target.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// dispatch gives one binding the Works that it should have.
func (p *propagator) dispatch(ctx context.Context, key kube.Key) error {
	b, ok := p.bindings.Get(key)
	if !ok {
		p.dispatches.set(key, nil)
		return nil
	} else if b.DeletionTimestamp != nil {
		return p.finalize(ctx, b)
	}
	d, r := &dispatch{uid: b.UID, generation: b.Generation, at: time.Now(), problem: p.objection(b)}, p.rulings.get(boundBy(b))
	if d.problem == nil {
		if r == nil || r.binding != b.UID {
			return nil
		}
		d.problem = r.problem
	}
	targets, lingering := targetsOf(b), eviction.Lingering(&b.Spec)
	var failures []error
	for _, w := range p.heldBy(key.String()) {
		name := memberOf(w)
		if slices.Contains(eviction.Purging(&b.Spec), name) && !slices.Contains(targets, name) {
			failures = append(failures, p.remove(ctx, b, w))
			if d.problem == nil {
				d.problem = fmt.Errorf("waiting for the copy in %s to be deleted", name)
			}
		}
	}
	if d.problem == nil && !scheduling.OverQuota(b.Annotations) {
		failures = append(failures, p.send(ctx, b, r.template, targets, d))
	}
	// What cannot be sent to its new clusters stays in its old ones.
	for _, w := range p.heldBy(key.String()) {
		if name := memberOf(w); d.problem == nil && !slices.Contains(targets, name) && !slices.Contains(lingering, name) {
			failures = append(failures, p.remove(ctx, b, w))
		}
	}
	err := errors.Join(failures...)
	if !apierrors.IsConflict(err) {
		p.dispatches.set(key, d)
		p.touch(key)
	}
	return err
}

// send writes the Work for each target. One that fails holds up no other.
func (p *propagator) send(ctx context.Context, b *binding, template *kube.Unstructured, targets []string, d *dispatch) error {
	base := template.DeepCopy()
	if err := p.interpreter.Strip(ctx, base); err != nil {
		d.problem = err
		return err
	}
	works.Marks{}.Put(base, lazyAnnotation)
	if p.autoscaled(template) {
		works.Marks{Labels: map[string]string{work.RetainReplicasLabel: "true"}}.Put(base)
	}
	results, order := make([]error, len(targets)), make([]int, len(targets))
	for i := range order {
		order[i] = i
	}
	_ = kube.Each(ctx, order, func(ctx context.Context, i int) error { // the errors are in results
		results[i] = p.sendTo(ctx, b, template, base, targets[i])
		return nil
	})
	var failures []error
	for i, err := range results {
		if err == nil {
			continue
		}
		if d.problems == nil {
			d.problems = map[string]error{}
		}
		d.problems[targets[i]] = err
		if _, broken := errors.AsType[overrideError](err); broken {
			p.hub.Complain(template, "ApplyOverridePolicyFailed", targets[i]+": "+err.Error())
		}
		if !isStandstill(err) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// overrideError says that an override policy cannot be applied to a copy.
type overrideError struct{ error }

// render returns a cluster's copy of base, and the annotations that say which overrides ran.
func (p *propagator) render(ctx context.Context, b *binding, base *kube.Unstructured, name string) (*kube.Unstructured, map[string]string, error) {
	member, ok := p.clusters.Get(kube.Key{Name: name})
	if !ok || member.DeletionTimestamp != nil {
		return nil, nil, standstill{errors.New("it is not a member of the fleet")}
	}
	obj := base.DeepCopy()
	if err := p.resize(ctx, b, obj, name); err != nil {
		return nil, nil, err
	}
	applied, err := p.overrides.Apply(obj, member)
	if err != nil {
		return nil, nil, standstill{overrideError{err}}
	}
	// The hub checks that the author of a role has the rights in it, but knows nothing of overrides.
	if _, changed := applied[policy.AppliedOverridesAnnotation]; changed && obj.GroupVersionKind().Group == rbacv1.GroupName {
		return nil, nil, standstill{errors.New("an OverridePolicy selects it, but only a ClusterOverridePolicy may change roles and role bindings")}
	}
	return obj, applied, nil
}

func (p *propagator) sendTo(ctx context.Context, b *binding, template, base *kube.Unstructured, name string) error {
	obj, applied, err := p.render(ctx, b, base, name)
	if err != nil {
		return err
	}
	marks := works.Binding.Of(b)
	marks.Put(obj, works.BindingKeys...)
	works.Marks{Labels: eviction.Labels(&b.Spec, name), Annotations: map[string]string{
		work.ConflictResolutionAnnotation:         conflictResolution(b, obj),
		work.ResourceTemplateUIDAnnotation:        string(template.GetUID()),
		work.ResourceTemplateGenerationAnnotation: strconv.FormatInt(template.GetGeneration(), 10),
	}}.Put(obj)
	maps.Copy(marks.Annotations, applied)
	old, _ := p.works.Get(works.Key(name, obj.GetKind(), kube.KeyOf(obj)))
	err = works.Put(ctx, p.works, works.Order{
		Cluster: name, Object: obj, Marks: marks, Suspend: suspended(b, name), Preserve: works.IsSet(b.Spec.PreserveResourcesOnDeletion),
		Adopt: obj.GroupVersionKind() == templates.Namespace,
	})
	if err == nil {
		p.announceOverrides(template, old, applied)
	}
	return err
}

// resize gives obj a cluster's share. A cluster that only a parent names has none, and gets obj whole.
func (p *propagator) resize(ctx context.Context, b *binding, obj *kube.Unstructured, name string) error {
	i := slices.IndexFunc(b.Spec.Clusters, func(target work.TargetCluster) bool { return target.Name == name })
	if i < 0 || len(b.Spec.Components) > 1 {
		return nil
	}
	share, placement := b.Spec.Clusters[i].Replicas, b.Spec.Placement
	divided := placement != nil && placement.ReplicaScheduling != nil && placement.ReplicaScheduling.ReplicaSchedulingType == policy.ReplicaSchedulingTypeDivided
	if divided {
		interpret.SplitCompletions(obj, name, b.Spec.Clusters)
	}
	if share == 0 && (!divided || b.Spec.Replicas == 0) || share == b.Spec.Replicas && !divided {
		return nil
	}
	return p.interpreter.Revise(ctx, obj, share)
}

func conflictResolution(b *binding, obj *kube.Unstructured) string {
	if own := obj.GetAnnotations()[work.ConflictResolutionAnnotation]; own == work.ConflictResolutionOverwrite || own == work.ConflictResolutionAbort {
		return own
	}
	return strings.ToLower(string(b.Spec.ConflictResolution))
}

func suspended(b *binding, name string) bool {
	s := b.Spec.Suspension
	return s != nil && (works.IsSet(s.Dispatching) || s.DispatchingOnClusters != nil && slices.Contains(s.DispatchingOnClusters.ClusterNames, name))
}

func (p *propagator) remove(ctx context.Context, b *binding, w *v1alpha1.Work) error {
	// A namespace that goes everywhere anyway is handed back, since deleting it would delete all that is in it.
	if s := boundBy(b); s.kind == templates.Namespace.GroupKind() && !p.works.Deleting(w) &&
		namespaces.Automatic(p.settings, p.templates.Get(templates.Namespace, s.Key)) {
		w = new(*w)
		works.Marks{}.Put(w, works.BindingKeys...)
		_, err := p.works.Update(ctx, w)
		return kube.UnlessGone(err)
	}
	return works.Remove(ctx, p.works, w, works.IsSet(b.Spec.PreserveResourcesOnDeletion))
}

// finalize deletes a binding's Works and lets it go. It does not wait for members, which may be down.
func (p *propagator) finalize(ctx context.Context, b *binding) error {
	s, key := boundBy(b), kube.KeyOf(b)
	if !slices.Contains(b.Finalizers, works.Binding.Finalizer(b)) {
		return nil
	} else if s.kind == templates.Namespace.GroupKind() && !p.templates.Want(templates.Namespace) {
		return errors.New("namespaces have not been read yet")
	}
	if d := p.dispatches.get(key); d != nil {
		// A create that seemed to fail may have gone through, unseen by the cache so far.
		for name, problem := range d.problems {
			at := works.Key(name, s.kind.Kind, s.Key)
			if _, cached := p.works.Get(at); !cached && !isStandstill(problem) {
				if _, err := p.works.Fetch(ctx, at.Namespace, at.Name); !apierrors.IsNotFound(err) {
					return cmp.Or(err, errors.New("a Work has yet to reach the cache"))
				}
			}
		}
	}
	if err := kube.Each(ctx, p.heldBy(key.String()), func(ctx context.Context, w *v1alpha1.Work) error { return p.remove(ctx, b, w) }); err != nil {
		return err
	}
	return p.bindings.SetFinalizer(ctx, b, works.Binding.Finalizer(b), false)
}

// releaseWorks lets go the deleted Works of a cluster that is not in the fleet, since nobody else would.
func (p *propagator) releaseWorks() {
	controller := kube.NewController(p.hub, "work-release", 2, func(ctx context.Context, key kube.Key) error {
		w, ok := p.works.Get(key)
		if !ok || w.DeletionTimestamp == nil {
			return nil
		}
		if _, joined := p.clusters.Get(kube.Key{Name: memberOf(w)}); joined {
			return nil
		}
		return p.works.SetFinalizer(ctx, w, v1alpha1.ExecutionFinalizer, false)
	})
	p.works.OnChange(func(_, w *v1alpha1.Work) {
		if w != nil && w.DeletionTimestamp != nil {
			controller.Enqueue(kube.KeyOf(w))
		}
	})
}
