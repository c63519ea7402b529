package clients

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	apps "github.com/openkruise/kruise-api/apps/v1alpha1"
	kruiseinformers "github.com/openkruise/kruise-api/client/informers/externalversions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/test/harness"
)

func synced(e *harness.Env, wait func(<-chan struct{}) map[reflect.Type]bool) {
	e.T.Helper()
	ctx, cancel := context.WithTimeout(e.Ctx, 2*time.Minute)
	defer cancel()
	for kind, ok := range wait(ctx.Done()) {
		if !ok {
			e.T.Fatalf("the informer of %s did not fill", kind)
		}
	}
}

// cached returns the object that is named after the namespace, once a lister shows it as wanted.
func cached[T metav1.Object](e *harness.Env, get func(string) (T, error), what string, holds func(T) bool) (obj T) {
	e.T.Helper()
	e.Eventually(fmt.Sprintf("a cached %T %s", obj, what), func() (err error) {
		if obj, err = get(e.Namespace); err == nil && !holds(obj) {
			return fmt.Errorf("it is %+v", obj)
		}
		return err
	})
	return obj
}

// OpenKruise's client has no Apply methods, so its users send the patch.
func TestKruiseServerSideApplyThroughInformers(t *testing.T) {
	e, k := connect(t)
	factory := kruiseinformers.NewSharedInformerFactory(k, 0)
	sets, alpha := factory.Apps().V1alpha1().CloneSets().Lister().CloneSets(e.Namespace), factory.Apps().V1alpha1()
	converted := alpha.StatefulSets().Lister().StatefulSets(e.Namespace)
	alpha.SidecarSets().Informer()
	alpha.DaemonSets().Informer()
	alpha.UnitedDeployments().Informer()
	alpha.NodeImages().Informer()
	factory.Policy().V1alpha1().PodUnavailableBudgets().Informer()
	factory.Start(t.Context().Done())
	synced(e, factory.WaitForCacheSync)

	manifest := func(kind, spec string) []byte {
		return []byte(strings.ReplaceAll("apiVersion: apps.kruise.io/v1alpha1\nkind: "+kind+"\nmetadata: {name: $NS}\nspec: {"+spec+"}", "$NS", e.Namespace))
	}
	apply := func(manager, spec string) (*apps.CloneSet, error) {
		return k.AppsV1alpha1().CloneSets(e.Namespace).Patch(e.Ctx, e.Namespace, types.ApplyPatchType, manifest("CloneSet", spec), metav1.PatchOptions{FieldManager: manager})
	}
	const spec = pods + ", updateStrategy: {type: InPlaceIfPossible}"
	_, err := apply("team", spec)
	e.Must(err)
	scaled, err := apply("autoscaler", "replicas: 3")
	e.Must(err)
	cached(e, sets.Get, "to have 3 pods", func(s *apps.CloneSet) bool { return s.Status.ReadyReplicas == 3 })
	again, err := apply("team", spec)
	if e.Must(err); again.Generation != scaled.Generation {
		t.Errorf("applying the same again changed %+v to %+v", scaled.Spec, again.Spec)
	}
	if _, err := apply("team", spec+", replicas: 1"); !apierrors.IsConflict(err) {
		t.Errorf("applying another manager's field gave %v", err)
	}
	_, err = apply("team", strings.Replace(spec, "app:1", "app:2", 1))
	e.Must(err)
	cached(e, sets.Get, "to be updated", func(s *apps.CloneSet) bool {
		return s.Generation > scaled.Generation && s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReadyReplicas == 3
	})

	// This version is not the stored one, so its field ownership passes through conversion.
	for _, replicas := range []int32{1, 2} {
		_, err = k.AppsV1alpha1().StatefulSets(e.Namespace).Patch(e.Ctx, e.Namespace, types.ApplyPatchType,
			manifest("StatefulSet", fmt.Sprintf("%s, serviceName: s, replicas: %d", pods, replicas)), metav1.PatchOptions{FieldManager: "team"})
		e.Must(err)
		cached(e, converted.Get, "to be ready", func(s *apps.StatefulSet) bool { return s.Status.ReadyReplicas == replicas })
	}
}
