// Package vacancy makes sure that nothing on a hub runs its templates. No API
// says which stock controllers are on, so it keeps two canaries: workloads that
// ask for no pods, and whose status only such a controller would write.
package vacancy

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	canaryName = "fairlead-hub-canary"
	advice     = "a hub needs an API server of its own, with no nodes and no workload controllers"
	// patience is the wait for a controller to touch a new canary. A slower one is caught by Watch.
	patience = 2 * time.Second
)

// CheckNodes returns an error if the cluster has a node. It writes nothing.
func CheckNodes(ctx context.Context, c *kube.Cluster) error {
	nodes, err := kube.ClientFor[*corev1.Node](c).FetchAll(ctx, "", metav1.ListOptions{Limit: 1})
	if err == nil && len(nodes) > 0 {
		return fmt.Errorf("this cluster has nodes, such as %s, and would run the templates: %s", nodes[0].Name, advice)
	}
	return err
}

// CheckControllers returns an error if a stock controller acts on workloads.
func CheckControllers(ctx context.Context, c *kube.Cluster, namespace string) error {
	sets, jobs := replicaSet(namespace), job(namespace)
	setIsNew, setErr := sets.place(ctx, c)
	jobIsNew, jobErr := jobs.place(ctx, c)
	if err := errors.Join(setErr, jobErr); err != nil {
		return err
	}
	check := func(context.Context) (bool, error) {
		if err := sets.check(ctx, c); err != nil {
			return false, err
		}
		return !setIsNew && !jobIsNew, jobs.check(ctx, c)
	}
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, check)
	if wait.Interrupted(err) {
		return ctx.Err()
	}
	if err != nil {
		// Without them, the next start is judged afresh.
		return errors.Join(err, sets.remove(ctx, c), jobs.remove(ctx, c))
	}
	return nil
}

// Watch calls refuse if a stock controller turns up later.
func Watch(c *kube.Cluster, namespace string, refuse func(error)) {
	replicaSet(namespace).watch(c, refuse)
	job(namespace).watch(c, refuse)
}

type canary[T kube.Object] struct {
	object     T
	controller string
	touched    func(T) bool
}

func template(policy corev1.RestartPolicy) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"fairlead.dev/canary": "true"}},
		Spec:       corev1.PodSpec{RestartPolicy: policy, Containers: []corev1.Container{{Name: "none", Image: "none.invalid/none"}}},
	}
}

func replicaSet(namespace string) canary[*appsv1.ReplicaSet] {
	pod := template(corev1.RestartPolicyAlways)
	return canary[*appsv1.ReplicaSet]{
		controller: "ReplicaSet", touched: func(set *appsv1.ReplicaSet) bool { return set.Status.ObservedGeneration > 0 },
		object: &appsv1.ReplicaSet{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: canaryName},
			Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: pod},
		},
	}
}

func job(namespace string) canary[*batchv1.Job] {
	return canary[*batchv1.Job]{
		controller: "Job", touched: func(job *batchv1.Job) bool { return len(job.Status.Conditions) > 0 },
		object: &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: canaryName},
			Spec:       batchv1.JobSpec{Suspend: new(true), Template: template(corev1.RestartPolicyNever)},
		},
	}
}

func (k canary[T]) fetch(ctx context.Context, c *kube.Cluster) (T, error) {
	return kube.ClientFor[T](c).Fetch(ctx, k.object.GetNamespace(), canaryName)
}

func (k canary[T]) place(ctx context.Context, c *kube.Cluster) (isNew bool, err error) {
	if _, err := k.fetch(ctx, c); !apierrors.IsNotFound(err) {
		return false, err
	}
	if _, err = kube.ClientFor[T](c).Create(ctx, k.object); apierrors.IsAlreadyExists(err) {
		err = nil
	}
	return true, err
}

func (k canary[T]) check(ctx context.Context, c *kube.Cluster) error {
	stored, err := k.fetch(ctx, c)
	if err == nil && k.touched(stored) {
		return k.refusal()
	}
	return err
}

func (k canary[T]) remove(ctx context.Context, c *kube.Cluster) error {
	stored, err := k.fetch(ctx, c)
	if err == nil {
		err = kube.ClientFor[T](c).Delete(ctx, stored)
	}
	return kube.UnlessGone(err)
}

func (k canary[T]) refusal() error {
	return fmt.Errorf("this cluster's %s controller is on, and would run the templates: %s", k.controller, advice)
}

func (k canary[T]) watch(c *kube.Cluster, refuse func(error)) {
	key := kube.KeyOf(k.object)
	store := kube.WatchOne[T](c, key)
	controller := kube.NewController(c, "canary-"+store.Name(), 1, func(ctx context.Context, _ kube.Key) error {
		stored, ok := store.Get(key)
		if !ok {
			_, err := k.place(ctx, c)
			return err
		}
		if k.touched(stored) {
			refuse(errors.Join(k.refusal(), k.remove(ctx, c)))
		}
		return nil
	})
	store.OnChange(func(_, _ T) { controller.Enqueue(key) })
}
