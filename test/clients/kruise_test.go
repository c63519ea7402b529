// Package clients drives the sandbox with the upstreams' own generated clients.
// It is a module of its own, so that the product depends on none of them.
package clients

import (
	"context"
	"os"
	"strings"
	"testing"

	apps "github.com/openkruise/kruise-api/apps/v1alpha1"
	appsbeta "github.com/openkruise/kruise-api/apps/v1beta1"
	"github.com/openkruise/kruise-api/client/clientset/versioned"
	policy "github.com/openkruise/kruise-api/policy/v1alpha1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

const (
	selector = `selector: {matchLabels: {app: $NS}}`
	pods     = selector + `, template: {metadata: {labels: {app: $NS}}, spec: {containers: [{name: app, image: "app:1"}]}}`
)

func connect(t *testing.T) (*harness.Env, *versioned.Clientset) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2)
	return e, versioned.NewForConfigOrDie(e.Config)
}

// client is what the generated client of every kind can do.
type client[T metav1.Object] interface {
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Get(context.Context, string, metav1.GetOptions) (T, error)
	Update(context.Context, T, metav1.UpdateOptions) (T, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

type scaler interface {
	GetScale(context.Context, string, metav1.GetOptions) (*autoscalingv1.Scale, error)
	UpdateScale(context.Context, string, *autoscalingv1.Scale, metav1.UpdateOptions) (*autoscalingv1.Scale, error)
}

// object is one object, named after the test's namespace.
type object[T metav1.Object] struct {
	e      *harness.Env
	client client[T]
}

func create[T metav1.Object](e *harness.Env, c client[T], spec string) object[T] {
	e.T.Helper()
	var obj T
	e.Must(yaml.UnmarshalStrict([]byte(strings.ReplaceAll("{metadata: {name: $NS}, spec: {"+spec+"}}", "$NS", e.Namespace)), &obj))
	_, err := c.Create(e.Ctx, obj, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	e.Must(err)
	e.T.Cleanup(func() { e.Must(c.Delete(e.Ctx, e.Namespace, metav1.DeleteOptions{})) })
	return object[T]{e, c}
}

func (o object[T]) await(what string, holds func(T) bool) {
	o.e.T.Helper()
	w, err := o.client.Watch(o.e.Ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + o.e.Namespace, TimeoutSeconds: new(int64(60))})
	o.e.Must(err)
	defer w.Stop()
	var last watch.Event
	for last = range w.ResultChan() {
		if obj, ok := last.Object.(T); ok && holds(obj) {
			return
		}
	}
	o.e.T.Fatalf("never saw %s; last saw %+v", what, last.Object)
}

func (o object[T]) retrying(write func() error) {
	o.e.T.Helper()
	o.e.Must(retry.RetryOnConflict(retry.DefaultBackoff, write))
}

func (o object[T]) update(change func(T)) {
	o.e.T.Helper()
	o.retrying(func() error {
		obj, err := o.client.Get(o.e.Ctx, o.e.Namespace, metav1.GetOptions{})
		if err == nil {
			change(obj)
			_, err = o.client.Update(o.e.Ctx, obj, metav1.UpdateOptions{})
		}
		return err
	})
}

func (o object[T]) scale(replicas int32) {
	o.e.T.Helper()
	o.retrying(func() error {
		scale, err := o.client.(scaler).GetScale(o.e.Ctx, o.e.Namespace, metav1.GetOptions{})
		if err == nil {
			scale.Spec.Replicas = replicas
			_, err = o.client.(scaler).UpdateScale(o.e.Ctx, o.e.Namespace, scale, metav1.UpdateOptions{})
		}
		return err
	})
}

func TestCloneSetWithItsPolicies(t *testing.T) {
	e, k := connect(t)
	sidecars := create(e, k.AppsV1alpha1().SidecarSets(), selector+`, namespace: $NS, containers: [{name: log, image: "log:1"}]`)
	spread := create(e, k.AppsV1alpha1().WorkloadSpreads(e.Namespace),
		`targetRef: {apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, name: $NS}, subsets: [{name: a, maxReplicas: 1}, {name: b}]`)
	budget := create(e, k.PolicyV1alpha1().PodUnavailableBudgets(e.Namespace), selector+`, maxUnavailable: 1`)
	set := create(e, k.AppsV1alpha1().CloneSets(e.Namespace), pods+`, updateStrategy: {type: InPlaceIfPossible}`)

	set.await("a ready pod", func(s *apps.CloneSet) bool { return s.Status.ReadyReplicas == 1 })
	set.scale(3)
	set.update(func(s *apps.CloneSet) { s.Spec.Template.Spec.Containers[0].Image = "app:2" })
	set.await("3 updated pods", func(s *apps.CloneSet) bool {
		return s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReadyReplicas == 3
	})

	sidecars.update(func(s *apps.SidecarSet) { s.Spec.Containers[0].Image = "log:2" })
	sidecars.await("3 upgraded pods", func(s *apps.SidecarSet) bool {
		return s.Spec.Namespace == e.Namespace && s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReadyPods == 3
	})

	spread.await("a split of 1 and 2", func(s *apps.WorkloadSpread) bool {
		subsets := s.Status.SubsetStatuses
		return len(subsets) == 2 && subsets[0].Replicas == 1 && subsets[1].Replicas == 2
	})
	spread.update(func(s *apps.WorkloadSpread) { s.Spec.Subsets[0].MaxReplicas = new(intstr.FromInt32(5)) })
	spread.await("room for 4", func(s *apps.WorkloadSpread) bool { return s.Status.SubsetStatuses[0].MissingReplicas == 4 })

	budget.update(func(b *policy.PodUnavailableBudget) { b.Spec.MaxUnavailable = new(intstr.FromInt32(2)) })
	budget.await("2 to spare", func(b *policy.PodUnavailableBudget) bool { return b.Status.UnavailableAllowed == 2 })
}

func TestStatefulSet(t *testing.T) {
	e, k := connect(t)
	set := create(e, k.AppsV1beta1().StatefulSets(e.Namespace), pods+`, serviceName: s, reserveOrdinals: [0]`)
	set.await("a ready pod", func(s *appsbeta.StatefulSet) bool { return s.Status.ReadyReplicas == 1 })

	alpha := object[*apps.StatefulSet]{e, k.AppsV1alpha1().StatefulSets(e.Namespace)}
	alpha.scale(2)
	alpha.update(func(s *apps.StatefulSet) { s.Spec.Template.Spec.Containers[0].Image = "app:2" })
	set.await("2 updated pods, with the reserved ordinal kept", func(s *appsbeta.StatefulSet) bool {
		return s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReadyReplicas == 2 && len(s.Spec.ReserveOrdinals) == 1
	})
}

func TestDaemonSet(t *testing.T) {
	e, k := connect(t)
	set := create(e, k.AppsV1alpha1().DaemonSets(e.Namespace),
		strings.Replace(pods, "containers:", "nodeSelector: {"+harness.NodeLabel+": $NS}, containers:", 1))
	set.await("2 ready pods", func(s *apps.DaemonSet) bool { return s.Status.NumberReady == 2 })
	set.update(func(s *apps.DaemonSet) { s.Spec.Template.Spec.Containers[0].Image = "app:2" })
	set.await("2 updated pods", func(s *apps.DaemonSet) bool {
		return s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedNumberScheduled == 2 && s.Status.NumberReady == 2
	})
}

func TestUnitedDeployment(t *testing.T) {
	e, k := connect(t)
	set := create(e, k.AppsV1alpha1().UnitedDeployments(e.Namespace), selector+`, replicas: 2, topology: {subsets: [{name: a}, {name: b}]},
  template: {cloneSetTemplate: {metadata: {labels: {app: $NS}}, spec: {`+pods+`}}}`)
	set.await("2 ready pods", func(s *apps.UnitedDeployment) bool { return s.Status.ReadyReplicas == 2 })
	set.scale(4)
	set.update(func(s *apps.UnitedDeployment) {
		s.Spec.Template.CloneSetTemplate.Spec.Template.Spec.Containers[0].Image = "app:2"
	})
	set.await("4 updated pods", func(s *apps.UnitedDeployment) bool {
		return s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReadyReplicas == 4 && s.Status.SubsetReplicas["a"] == 2
	})
}
