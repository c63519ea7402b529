package inplace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/engine/moment"
)

// A container gets a changed label or annotation as a variable only by starting
// again. The node's agent stops it, and records what the next run was given.

// agentPatience is how long an agent may take beyond the containers' grace periods.
const agentPatience = 5 * time.Minute

// feed notes the changed labels and annotations that a container reads.
func (c *Change) feed(container *corev1.Container) {
	for _, v := range metaenv.Variables(container) {
		changes, set := c.Metadata.Labels, metav1.SetMetaDataLabel
		if v.Field == metaenv.Annotations {
			changes, set = c.Metadata.Annotations, metav1.SetMetaDataAnnotation
		}
		if value, changed := changes[v.Key]; changed {
			read := c.Env[container.Name]
			if value != nil {
				set(&read, v.Key, *value)
			}
			c.Env = overlay(c.Env, map[string]metav1.ObjectMeta{container.Name: read})
		}
	}
}

// checkEnv takes a pod's record as the sign that its node has an agent.
func (c *Change) checkEnv(pod *corev1.Pod) error {
	if _, recorded := pod.Annotations[metaenv.RecordKey]; len(c.Env) == 0 || recorded && hasGate(pod, pub.InPlaceUpdateReady) {
		return nil
	}
	return fmt.Errorf("a variable of container %s reads a changed label or annotation, and no node agent is there to restart it",
		slices.Min(slices.Collect(maps.Keys(c.Env))))
}

// releaseEnv ends a container's wait for its turn. OpenKruise holds the values back until then.
func (s *State) releaseEnv(pod *corev1.Pod, container string) {
	if read, waiting := s.NextContainerRefMetadata[container]; waiting {
		pod.Labels, pod.Annotations = overlay(pod.Labels, read.Labels), overlay(pod.Annotations, read.Annotations)
		s.NextContainerRefMetadata, s.UpdateEnvFromMetadata = maps.Clone(s.NextContainerRefMetadata), true
		delete(s.NextContainerRefMetadata, container)
	}
}

// envWait is a container whose turn has come, and that is not known to have the new values.
type envWait struct {
	status   corev1.ContainerStatus
	image    string
	since    time.Time
	outdated bool // and not merely unknown
}

func (s *State) envWaits(pod *corev1.Pod) (waits []envWait) {
	if !s.UpdateEnvFromMetadata {
		return nil
	}
	record := metaenv.RecordOf(pod)
	for i := range pod.Spec.Containers {
		c := &pod.Spec.Containers[i]
		var since time.Time
		for _, batch := range s.ContainerBatchesRecord {
			if slices.Contains(batch.Containers, c.Name) {
				since = batch.Timestamp.Time
			}
		}
		if _, queued := s.NextContainerRefMetadata[c.Name]; queued || since.IsZero() || len(metaenv.Variables(c)) == 0 {
			continue
		}
		status := podutil.GetExistingContainerStatus(pod.Status.ContainerStatuses, c.Name)
		if run, known := record.Find(status.ContainerID); !known || run.Hashes.Env != metaenv.Hash(c, metaenv.Wanted(pod, c)) {
			waits = append(waits, envWait{status, c.Image, since, known})
		}
	}
	return waits
}

// OutdatedEnv lists the running containers that the pod's update needs stopped now.
func OutdatedEnv(pod *corev1.Pod) (names []string) {
	if _, parked := pod.Annotations[pub.InPlaceUpdateGraceKey]; parked || !conditionIs(pod, pub.InPlaceUpdateReady, corev1.ConditionFalse) {
		return nil
	}
	state := stateOf(pod)
	for _, w := range state.envWaits(pod) {
		// The kubelet stops a container whose image has changed.
		last, changed := state.LastContainerStatuses[w.status.Name]
		leaving := changed && last.ContainerID == w.status.ContainerID && shortName(w.status.Image) != shortName(w.image)
		if w.outdated && w.status.State.Running != nil && !leaving {
			names = append(names, w.status.Name)
		}
	}
	return names
}

// awaitAgent returns when to give up on the agent, or an error if that time has passed.
func (s *State) awaitAgent(pod *corev1.Pod, now time.Time) (deadline time.Time, err error) {
	if !conditionIs(pod, pub.InPlaceUpdateReady, corev1.ConditionFalse) {
		return deadline, nil
	}
	for _, w := range s.envWaits(pod) {
		running := w.status.State.Running
		if running == nil {
			continue
		}
		if running.StartedAt.After(w.since) {
			w.since = running.StartedAt.Time
		}
		grace := *cmp.Or(pod.Spec.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
		end := w.since.Add(agentPatience)
		for range pod.Spec.Containers { // which are stopped one by one
			end = end.Add(agent.Seconds(grace))
		}
		if !end.After(now) {
			return time.Time{}, fmt.Errorf("%w: the node agent has not restarted container %s with its new variables", ErrUnfinishable, w.status.Name)
		}
		deadline = moment.Sooner(deadline, end)
	}
	return deadline, nil
}
