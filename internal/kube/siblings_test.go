package kube

import (
	"fmt"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

func TestSiblingsShareWhatIsEqualAndKeepTheirValues(t *testing.T) {
	store := Watch[*corev1.Pod](must(Connect("test", &rest.Config{}, scheme.Scheme)))
	version := 0
	see := func(name, cpu string) *corev1.Pod {
		version++
		resources := corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}}
		sent := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: fmt.Sprint(version), OwnerReferences: []metav1.OwnerReference{{UID: "set", Controller: new(true)}}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: resources, VolumeMounts: []corev1.VolumeMount{{Name: "token-" + name}}}}},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "main", Resources: &resources}}},
		}
		must(0, feed[*corev1.Pod]{store}.Update(sent.DeepCopy()))
		cached, _ := store.Get(Key{Name: name})
		if !reflect.DeepEqual(cached, sent) {
			t.Errorf("%s is cached as %v, not %v", name, cached, sent)
		}
		return cached
	}
	requests := func(pod *corev1.Pod) uintptr {
		return reflect.ValueOf(pod.Status.ContainerStatuses[0].Resources.Requests).Pointer()
	}
	a, b := see("a", "1"), see("b", "1")
	if requests(a) != requests(b) || requests(a) != requests(see("b", "1")) {
		t.Error("equal requests are held twice")
	}
	if see("b", "2"); a.Spec.Containers[0].Resources.Requests.Cpu().Value() != 1 {
		t.Error("a change to one pod reached its sibling")
	}
}
