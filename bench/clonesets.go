package main

import (
	"context"
	"fmt"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// cloneSets are those of one load.
type cloneSets struct {
	store   *kube.Store[*kruise.CloneSet]
	sets    []*kruise.CloneSet
	changed chan struct{}
}

// cloneSets makes a load's sets, with no pods yet.
func (r *rig) cloneSets(ctx context.Context, t trial) (*cloneSets, error) {
	client := kube.ClientFor[*kruise.CloneSet](r.driver)
	if _, err := client.FetchAll(ctx, r.name, metav1.ListOptions{}); err != nil {
		return nil, fmt.Errorf("this load needs OpenKruise's API: %w", err)
	}
	r.undo = append(r.undo, r.removePods, removeAll[*appsv1.ControllerRevision](r), removeAll[*kruise.CloneSet](r))
	// A cache of its own ends with the load.
	watcher, err := kube.Connect("fairlead-bench", r.config, api.NewScheme())
	if err != nil {
		return nil, err
	}
	c := &cloneSets{store: kube.Watch[*kruise.CloneSet](watcher), changed: make(chan struct{}, 1)}
	c.store.OnChange(func(_, _ *kruise.CloneSet) {
		select {
		case c.changed <- struct{}{}:
		default:
		}
	})
	if err := watcher.Start(ctx); err != nil {
		return nil, err
	}
	for range t.jobs {
		c.sets = append(c.sets, r.cloneSet(0))
	}
	if err := createAll(ctx, c.store.Client, c.sets); err != nil {
		return nil, err
	}
	return c, c.await(ctx)
}

func (r *rig) cloneSet(replicas int) *kruise.CloneSet {
	name := r.nextName()
	set := &kruise.CloneSet{ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name}, Spec: kruise.CloneSetSpec{
		Replicas: new(int32(replicas)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{jobKey: name}}, Template: r.template(name, plain),
		UpdateStrategy: kruise.CloneSetUpdateStrategy{Type: kruise.InPlaceIfPossibleCloneSetUpdateStrategyType},
	}}
	set.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyAlways
	return set
}

// replace sets one field of every set, and waits until all pods are updated and ready.
func (c *cloneSets) replace(ctx context.Context, path, value string) error {
	if err := kube.Each(ctx, c.sets, func(ctx context.Context, set *kruise.CloneSet) error {
		_, err := c.store.Patch(ctx, set, types.JSONPatchType, fmt.Appendf(nil, `[{"op":"replace","path":%q,"value":%s}]`, path, value))
		return err
	}); err != nil {
		return err
	}
	return c.await(ctx)
}

func (c *cloneSets) await(ctx context.Context) error {
	for left := c.sets; len(left) > 0; {
		set, found := c.store.Get(kube.KeyOf(left[0]))
		if found && set.Status.ObservedGeneration == set.Generation && set.Status.UpdatedReadyReplicas == *set.Spec.Replicas {
			left = left[1:]
			continue
		}
		select {
		case <-c.changed:
		case <-ctx.Done():
			return fmt.Errorf("%w, waiting for CloneSet %s", context.Cause(ctx), left[0].Name)
		}
	}
	return nil
}

// scale includes the cluster's default scheduler, which places the pods.
func scale(ctx context.Context, r *rig, t trial) (result, error) {
	sets, err := r.cloneSets(ctx, t)
	if err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error { return sets.replace(ctx, "/spec/replicas", fmt.Sprint(t.size)) })
}

func (r *rig) runningSets(ctx context.Context, t trial) (*cloneSets, error) {
	sets, err := r.cloneSets(ctx, t)
	if err != nil {
		return nil, err
	}
	return sets, sets.replace(ctx, "/spec/replicas", fmt.Sprint(t.size))
}

// shrink ends when the kubelets have removed the last pod.
func shrink(ctx context.Context, r *rig, t trial) (result, error) {
	sets, err := r.runningSets(ctx, t)
	if err != nil {
		return result{}, err
	}
	const all = "all pods"
	kube.Watch[*corev1.Pod](r.kubelets).OnChange(func(old, current *corev1.Pod) {
		if current == nil && old.Namespace == r.name {
			r.progress.arrive(all)
		}
	})
	return r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error {
		r.progress.expect(all, t.jobs*t.size)
		if err := sets.replace(ctx, "/spec/replicas", "0"); err != nil {
			return err
		}
		return r.progress.await(ctx)
	})
}

// rollout changes the image in place, a fifth of each set at a time. It fails if a pod is recreated.
func rollout(ctx context.Context, r *rig, t trial) (result, error) {
	sets, err := r.runningSets(ctx, t)
	if err != nil {
		return result{}, err
	}
	var recreated atomic.Int64
	kube.Watch[*corev1.Pod](r.kubelets).OnChange(func(old, current *corev1.Pod) {
		if current == nil && old.Namespace == r.name {
			recreated.Add(1)
		}
	})
	outcome, err := r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error {
		return sets.replace(ctx, "/spec/template/spec/containers/0/image", `"example.com/load:2"`)
	})
	if n := recreated.Load(); err == nil && n > 0 {
		err = fmt.Errorf("%d pods were recreated", n)
	}
	return outcome, err
}
