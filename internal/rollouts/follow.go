package rollouts

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	coreinformers "k8s.io/client-go/informers/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const refresh = 500 * time.Millisecond

// Follow reports until the rollout has ended or failed, or once unless watch is set.
func (t Target) Follow(ctx context.Context, watch bool, report func(Progress) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	obj, err := t.fetch(ctx)
	if err != nil {
		return err
	}
	uid := obj.GetUID()
	pods, err := t.watchPods(ctx, obj)
	if err != nil {
		return err
	}
	for {
		v := view{kind: t.kind, obj: obj, pods: pods(), now: time.Now()}
		if len(v.pods) > 0 {
			// A user who may not read budgets still gets the rest.
			v.budgets, _ = kube.ClientFor[*policy.PodUnavailableBudget](t.cluster).FetchAll(ctx, t.Namespace, metav1.ListOptions{})
		}
		if v.nodes, err = t.selectedNodes(ctx, obj); err != nil {
			return err
		}
		p := v.progress()
		if err := report(p); err != nil {
			return err
		} else if p.State == failed {
			return fmt.Errorf("%s passed its progress deadline", t)
		} else if p.State != progressing && p.State != paused || !watch {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(refresh):
		}
		if obj, err = t.fetch(ctx); apierrors.IsNotFound(err) || err == nil && obj.GetUID() != uid {
			return fmt.Errorf("%s was deleted", t)
		} else if err != nil {
			return err
		}
	}
}

// watchPods returns a lookup of obj's pods. It finds none for a user who may not read them.
func (t Target) watchPods(ctx context.Context, obj *kube.Unstructured) (func() []*corev1.Pod, error) {
	selector, err := fields(obj.Object).selector("spec.selector")
	if err != nil {
		return nil, err
	}
	none := func() []*corev1.Pod { return nil }
	_, err = t.cluster.Clientset.CoreV1().Pods(t.Namespace).List(ctx, metav1.ListOptions{Limit: 1})
	if selector.Empty() || apierrors.IsForbidden(err) {
		return none, nil
	} else if err != nil {
		return nil, err
	}
	informer := coreinformers.NewFilteredPodInformer(t.cluster.Clientset, t.Namespace, 0, cache.Indexers{}, func(o *metav1.ListOptions) { o.LabelSelector = selector.String() })
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return nil, ctx.Err()
	}
	return func() (pods []*corev1.Pod) {
		all, _ := corelisters.NewPodLister(informer.GetIndexer()).List(labels.Everything()) // a cache cannot fail
		for _, pod := range all {
			if t.has(obj, pod) {
				pods = append(pods, pod)
			}
		}
		return pods
	}, nil
}

func (t Target) selectedNodes(ctx context.Context, obj *kube.Unstructured) (sets.Set[string], error) {
	selector, err := fields(obj.Object).selector(t.pace + ".selector")
	if t.kind != daemonSets || err != nil || selector.Empty() {
		return nil, err
	}
	nodes, err := kube.ClientFor[*corev1.Node](t.cluster).FetchAll(ctx, "", metav1.ListOptions{LabelSelector: selector.String()})
	selected := sets.New[string]()
	for _, node := range nodes {
		selected.Insert(node.Name)
	}
	return selected, err
}

// has reports whether a pod that obj's selector matches is one of its own.
func (k *kind) has(obj *kube.Unstructured, pod *corev1.Pod) bool {
	if k == sidecarSets {
		return strings.Contains(","+pod.Annotations["kruise.io/sidecarset-injected-list"]+",", ","+obj.GetName()+",")
	}
	return k == unitedDeployments || metav1.IsControlledBy(pod, obj)
}
