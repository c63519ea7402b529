package inplace_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inplace"
)

var errLost = errors.New("the write was lost")

// world is an API server for pods, and their kubelet.
type world struct {
	pods    map[string]*corev1.Pod
	now     time.Time
	version int
	writes  int
	// fails, if set, says whether a write by the driver fails. wrote hears of those that do not.
	fails func() bool
	wrote func(before, after *corev1.Pod)
}

func newWorld() *world {
	return &world{pods: map[string]*corev1.Pod{}, now: time.Unix(1e9, 0), wrote: func(_, _ *corev1.Pod) {}}
}

func (w *world) driver() *inplace.Driver {
	return &inplace.Driver{Pods: w, Now: func() time.Time { return w.now }, Ask: func(context.Context, *corev1.Pod, budget.Operation) error { return nil }}
}

func (w *world) put(pod *corev1.Pod) *corev1.Pod {
	w.version++
	pod.ResourceVersion, w.pods[pod.Name] = strconv.Itoa(w.version), pod
	return pod
}

func (w *world) edit(name string, change func(*corev1.Pod)) {
	pod := w.pods[name].DeepCopy()
	change(pod)
	w.put(pod)
}

func (w *world) write(name, version string, change func(stored *corev1.Pod) *corev1.Pod) (*corev1.Pod, error) {
	w.writes++
	before := w.pods[name]
	switch {
	case w.fails != nil && w.fails():
		return nil, errLost
	case before == nil:
		return nil, apierrors.NewNotFound(corev1.Resource("pods"), name)
	case version != "" && version != before.ResourceVersion:
		return nil, apierrors.NewConflict(corev1.Resource("pods"), name, errLost)
	}
	after := change(before.DeepCopy())
	if after == nil {
		delete(w.pods, name)
	} else {
		w.put(after)
	}
	w.wrote(before, after)
	return after, nil
}

func (w *world) Update(_ context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	return w.write(pod.Name, pod.ResourceVersion, func(stored *corev1.Pod) *corev1.Pod {
		pod = pod.DeepCopy()
		pod.Status = stored.Status
		return pod
	})
}

func (w *world) UpdateStatus(_ context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	return w.write(pod.Name, pod.ResourceVersion, func(stored *corev1.Pod) *corev1.Pod {
		stored.Status = *pod.Status.DeepCopy()
		return stored
	})
}

func (w *world) Patch(_ context.Context, pod *corev1.Pod, _ types.PatchType, patch []byte, _ ...string) (*corev1.Pod, error) {
	patched := &corev1.Pod{}
	encoded, err := json.Marshal(w.pods[pod.Name])
	if err == nil {
		encoded, err = strategicpatch.StrategicMergePatch(encoded, patch, patched)
	}
	if err = errors.Join(err, json.Unmarshal(encoded, patched)); err != nil {
		return nil, err
	}
	return w.write(pod.Name, patched.ResourceVersion, func(*corev1.Pod) *corev1.Pod { return patched })
}

func (w *world) Delete(_ context.Context, pod *corev1.Pod) error {
	_, err := w.write(pod.Name, "", func(*corev1.Pod) *corev1.Pod { return nil })
	return err
}

func (w *world) DeleteUnchanged(_ context.Context, pod *corev1.Pod) error {
	_, err := w.write(pod.Name, pod.ResourceVersion, func(*corev1.Pod) *corev1.Pod { return nil })
	return err
}

func gatesOpen(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		_, c := podutil.GetPodCondition(&pod.Status, gate.ConditionType)
		return c == nil || c.Status != corev1.ConditionTrue
	})
}

// kubelet makes a pod's status follow its spec.
func (w *world) kubelet(name string, healthy bool) {
	pod := w.pods[name].DeepCopy()
	pod.Spec.NodeName, pod.Status.Phase, pod.Status.ContainerStatuses = "node", corev1.PodRunning, nil
	for _, c := range pod.Spec.Containers {
		status, _ := podutil.GetContainerStatus(w.pods[name].Status.ContainerStatuses, c.Name)
		if status.Image != c.Image {
			status = corev1.ContainerStatus{Name: c.Name, Image: c.Image, ImageID: "id-" + c.Image, ContainerID: fmt.Sprint(w.version)}
		}
		status.Ready, status.Resources = healthy, &c.Resources
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
	}
	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse}
	if healthy && gatesOpen(pod) {
		ready.Status = corev1.ConditionTrue
	}
	if i, _ := podutil.GetPodCondition(&pod.Status, corev1.PodReady); i >= 0 {
		pod.Status.Conditions[i] = ready
	} else {
		pod.Status.Conditions = append(pod.Status.Conditions, ready)
	}
	if !reflect.DeepEqual(pod, w.pods[name]) {
		w.put(pod)
	}
}
