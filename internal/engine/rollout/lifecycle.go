package rollout

import "slices"

// State is a pod's place among the lifecycle hooks. The empty State is as good as Normal.
type State string

// The states, as pods' labels spell them.
const (
	PreparingNormal State = "PreparingNormal"
	Normal          State = "Normal"
	PreparingUpdate State = "PreparingUpdate"
	Updating        State = "Updating"
	Updated         State = "Updated"
	PreparingDelete State = "PreparingDelete"
)

// Serving reports whether a ready pod in this state counts as available.
func (s State) Serving() bool { return s == "" || s == Normal }

// Marks are the labels and finalizers of a pod, or those that a hook asks for.
type Marks struct {
	Labels     map[string]string
	Finalizers []string
}

// Hook lets another controller hold a pod. The zero Hook holds nothing and is always armed.
type Hook struct {
	Marks
	// NotReady takes a held pod out of service.
	NotReady bool
}

func (h Hook) size() int { return len(h.Labels) + len(h.Finalizers) }

func (h Hook) found(pod Marks) (n int) {
	for key, value := range h.Labels {
		if has, ok := pod.Labels[key]; ok && has == value {
			n++
		}
	}
	for _, name := range h.Finalizers {
		if slices.Contains(pod.Finalizers, name) {
			n++
		}
	}
	return n
}

// InUse reports whether the hook asks for anything.
func (h Hook) InUse() bool { return h.size() > 0 }

// Holds reports whether the pod has any of the hook's marks.
func (h Hook) Holds(pod Marks) bool { return h.found(pod) > 0 }

// Armed reports whether the pod has all of the hook's marks.
func (h Hook) Armed(pod Marks) bool { return h.found(pod) == h.size() }

// Hooks are those of one workload.
type Hooks struct{ PreNormal, InPlaceUpdate, PreDelete Hook }

// Settle returns the state that a pod comes to without any decision of its workload.
func (h Hooks) Settle(state State, pod Marks, updating bool) State {
	if state == Updating && !updating {
		state = Updated
	}
	if state == Updated && h.InPlaceUpdate.Armed(pod) || state == PreparingNormal && h.PreNormal.Armed(pod) {
		return Normal
	}
	return state
}
