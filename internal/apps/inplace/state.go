package inplace

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/apps/launch"
)

// State is the record of a pod's latest in-place update, as its annotation holds it.
type State struct {
	Revision        string      `json:"revision"`
	UpdateTimestamp metav1.Time `json:"updateTimestamp"`
	// LastContainerStatuses holds what ran in each container when its image was changed.
	LastContainerStatuses  map[string]Run                         `json:"lastContainerStatuses"`
	UpdateImages           bool                                   `json:"updateImages,omitempty"`
	UpdateResources        bool                                   `json:"updateResources,omitempty"`
	NextContainerImages    map[string]string                      `json:"nextContainerImages,omitempty"`
	NextContainerResources map[string]corev1.ResourceRequirements `json:"nextContainerResources,omitempty"`
	PreCheckBeforeNext     *PreCheck                              `json:"preCheckBeforeNext,omitempty"`
	ContainerBatchesRecord []Batch                                `json:"containerBatchesRecord,omitempty"`
	// ResizedTo holds each container's amounts as the update left them, to tell its resize from a later one.
	ResizedTo map[string]corev1.ResourceRequirements `json:"resizedTo,omitempty"`
	// NextContainerRefMetadata is what is left of Change.Env.
	NextContainerRefMetadata map[string]metav1.ObjectMeta `json:"nextContainerRefMetadata,omitempty"`
	UpdateEnvFromMetadata    bool                         `json:"updateEnvFromMetadata,omitempty"`
}

// Run identifies one run of a container. The container's ID tells of a restart
// even when the new image is the old one under another name.
type Run struct {
	ImageID     string `json:"imageID,omitempty"`
	ContainerID string `json:"containerID,omitempty"`
}

// PreCheck lists the containers that the next batch waits for.
type PreCheck struct {
	ContainersRequiredReady []string `json:"containersRequiredReady,omitempty"`
}

// Batch is containers that were changed together.
type Batch struct {
	Timestamp  metav1.Time `json:"timestamp"`
	Containers []string    `json:"containers"`
}

// parked is a change that waits out its grace period.
type parked struct {
	Revision           string                                 `json:"revision"`
	ContainerImages    map[string]string                      `json:"containerImages,omitempty"`
	ContainerResources map[string]corev1.ResourceRequirements `json:"containerResources,omitempty"`
	MetaDataPatch      []byte                                 `json:"metaDataPatch,omitempty"`
	GraceSeconds       int32                                  `json:"graceSeconds,omitempty"`

	ContainerRefMetadata  map[string]metav1.ObjectMeta `json:"containerRefMetadata,omitempty"`
	UpdateEnvFromMetadata bool                         `json:"updateEnvFromMetadata,omitempty"`
}

// annotation decodes what it can. A damaged record must not hold its pod out of service for good.
func annotation[T any](pod *corev1.Pod, key string) (value T, present bool) {
	text, present := pod.Annotations[key]
	if present {
		_ = json.Unmarshal([]byte(text), &value)
	}
	return value, present
}

func stateOf(pod *corev1.Pod) State {
	state, _ := annotation[State](pod, pub.InPlaceUpdateStateKey)
	return state
}

func (s *State) store(pod *corev1.Pod) {
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, pub.InPlaceUpdateStateKey, string(encode(s)))
}

// unapplied returns what has yet to be written of the pod's latest update.
func unapplied(pod *corev1.Pod, state *State) *Change {
	waiting, _ := annotation[parked](pod, pub.InPlaceUpdateGraceKey)
	var patch metadataPatch
	_ = json.Unmarshal(waiting.MetaDataPatch, &patch)
	change := &Change{waiting.ContainerImages, waiting.ContainerResources, patch.Metadata, waiting.ContainerRefMetadata}
	return change.after(&Change{Images: state.NextContainerImages, Resources: state.NextContainerResources, Env: state.NextContainerRefMetadata})
}

// Updating reports whether an in-place update of pod has yet to take full effect.
func Updating(pod *corev1.Pod) bool {
	if _, waiting := pod.Annotations[pub.InPlaceUpdateGraceKey]; waiting {
		return true
	}
	state := stateOf(pod)
	if state.unwritten() {
		return true
	}
	// An update that restarts containers closes the gate first, so an open gate says that it is over.
	if (state.UpdateImages || state.UpdateEnvFromMetadata) && conditionIs(pod, pub.InPlaceUpdateReady, corev1.ConditionTrue) && hasGate(pod, pub.InPlaceUpdateReady) {
		return false
	}
	return !state.Landed(pod)
}

// unwritten reports whether some container has yet to be given its change.
func (s *State) unwritten() bool {
	return len(s.NextContainerImages)+len(s.NextContainerResources)+len(s.NextContainerRefMetadata) > 0
}

// Record notes what runs in a container whose image is about to change.
func (s *State) Record(pod *corev1.Pod, container string) {
	s.UpdateImages = true
	if status, ok := podutil.GetContainerStatus(pod.Status.ContainerStatuses, container); ok {
		s.LastContainerStatuses = overlay(s.LastContainerStatuses, map[string]Run{container: {status.ImageID, status.ContainerID}})
	}
}

// Landed reports whether the kubelet has acted on all that was written.
func (s *State) Landed(pod *corev1.Pod) bool {
	if len(s.envWaits(pod)) > 0 {
		return false
	}
	if !s.UpdateImages && !s.UpdateResources && len(s.LastContainerStatuses) == 0 {
		return true
	}
	// Older kubelets do not say which spec their status is about.
	if seen := pod.Status.ObservedGeneration; seen != 0 && seen < pod.Generation && len(pod.Status.ContainerStatuses) > 0 {
		return false
	}
	resizing := s.ownsResize(pod)
	for _, c := range pod.Spec.Containers {
		status, _ := podutil.GetContainerStatus(pod.Status.ContainerStatuses, c.Name)
		if last, changed := s.LastContainerStatuses[c.Name]; changed {
			restarted := status.ImageID != last.ImageID || last.ContainerID != "" && status.ContainerID != last.ContainerID
			if !restarted && shortName(status.Image) != shortName(c.Image) {
				return false
			}
		}
		if has := status.Resources; resizing && has != nil &&
			(!sameAmounts(has.Requests, c.Resources.Requests) || !sameAmounts(has.Limits, c.Resources.Limits)) {
			return false
		}
	}
	return true
}

// ownsResize reports whether the pod's amounts are this update's doing, and not, say, an autoscaler's.
func (s *State) ownsResize(pod *corev1.Pod) bool {
	return s.UpdateResources && !slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		left, known := s.ResizedTo[c.Name]
		return known && (!sameAmounts(left.Requests, c.Resources.Requests) || !sameAmounts(left.Limits, c.Resources.Limits))
	})
}

// shortName undoes what runtimes add to an image's name.
func shortName(image string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(image, "docker.io/"), "library/"), ":latest")
}

// Infeasible reports whether the pod's node can never give it the resources that its update asks for.
func Infeasible(pod *corev1.Pod) bool {
	_, c := podutil.GetPodCondition(&pod.Status, corev1.PodResizePending)
	return c != nil && c.Reason == corev1.PodReasonInfeasible && (c.ObservedGeneration == 0 || c.ObservedGeneration == pod.Generation) &&
		new(stateOf(pod)).ownsResize(pod) && Updating(pod)
}

// start writes a change into pod, as far as it can be written at once.
func (s *State) start(pod *corev1.Pod, change *Change, now time.Time) {
	delete(pod.Annotations, pub.InPlaceUpdateGraceKey)
	change.Metadata.apply(pod)
	s.NextContainerImages, s.NextContainerResources, s.NextContainerRefMetadata = change.Images, change.Resources, change.Env
	s.UpdateResources = s.UpdateResources || len(change.Resources) > 0
	s.nextBatch(pod, now)
}

// nextBatch changes the images and variables of the waiting containers that launch first, and makes their resizes due.
func (s *State) nextBatch(pod *corev1.Pod, now time.Time) {
	newImage := func(c *corev1.Container) bool {
		image, listed := s.NextContainerImages[c.Name]
		return listed && image != c.Image
	}
	waiting := func(c *corev1.Container) bool {
		_, fed := s.NextContainerRefMetadata[c.Name]
		_, resized := s.NextContainerResources[c.Name]
		return fed || resized || newImage(c)
	}
	highest := math.MinInt
	for i := range pod.Spec.Containers {
		if c := &pod.Spec.Containers[i]; waiting(c) {
			highest = max(highest, launchPriority(c))
		}
	}
	var batch []string
	later, last := map[string]string{}, true
	for i := range pod.Spec.Containers {
		switch c := &pod.Spec.Containers[i]; {
		case !waiting(c):
		case launchPriority(c) < highest:
			if last = false; newImage(c) {
				later[c.Name] = s.NextContainerImages[c.Name]
			}
		default:
			if newImage(c) {
				s.Record(pod, c.Name)
				c.Image = s.NextContainerImages[c.Name]
			}
			s.releaseEnv(pod, c.Name)
			batch = append(batch, c.Name)
		}
	}
	if batch == nil {
		s.NextContainerRefMetadata = nil // of containers that the pod lacks
	}
	if s.NextContainerImages, s.PreCheckBeforeNext = later, nil; !last || len(s.NextContainerRefMetadata) > 0 {
		s.PreCheckBeforeNext = &PreCheck{batch}
	}
	if batch != nil {
		s.ContainerBatchesRecord = append(s.ContainerBatchesRecord, Batch{metav1.NewTime(now), batch})
	}
	s.store(pod)
}

// dueResizes returns the amounts that wait for no other batch.
func (s *State) dueResizes(pod *corev1.Pod) map[string]corev1.ResourceRequirements {
	due := maps.Clone(s.NextContainerResources)
	for _, c := range pod.Spec.Containers {
		if s.PreCheckBeforeNext != nil && !slices.Contains(s.PreCheckBeforeNext.ContainersRequiredReady, c.Name) {
			delete(due, c.Name)
		}
	}
	return due
}

func (s *State) batchReady(pod *corev1.Pod) bool {
	return s.Landed(pod) && (s.PreCheckBeforeNext == nil || !slices.ContainsFunc(s.PreCheckBeforeNext.ContainersRequiredReady, func(name string) bool {
		status, _ := podutil.GetContainerStatus(pod.Status.ContainerStatuses, name)
		return !status.Ready
	}))
}

func launchPriority(c *corev1.Container) int {
	priority, _ := launch.Priority(c)
	return priority
}
