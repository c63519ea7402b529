package rollout

// Serving reports whether the pod takes traffic and is not about to stop. It need not be available yet.
func (p *Pod) Serving() bool { return p.Ready && !p.Preparing() }

// Preparing reports whether the pod has been told that it will be updated or deleted.
func (p *Pod) Preparing() bool { return p.State == PreparingUpdate || p.State == PreparingDelete }

// Heeds reports whether verb would have any effect, or has to wait for a hook.
func (p *Pod) Heeds(verb Verb) bool {
	return !p.Held || verb == Abort || verb == Delete && p.State != PreparingDelete
}

// Allowance is maxUnavailable for kinds in which each pod has a place of its own.
// A pod that serves is not free to take merely because it is not available yet, or
// two edits within minReadySeconds would stop every pod at once.
type Allowance struct {
	Max int
	// Unavailable counts the places with no available pod, and Dark those with no serving pod.
	Unavailable, Dark int
}

// Count takes in a pod, whose place was counted as empty. A negative sign takes it out again.
func (a *Allowance) Count(p *Pod, sign int) {
	if p.Available {
		a.Unavailable -= sign
	}
	if p.Serving() {
		a.Dark -= sign
	}
}

// Take reports whether a counted pod may go down, and if so counts it as down.
func (a *Allowance) Take(p *Pod) bool {
	if p.Available && a.Unavailable >= a.Max || p.Serving() && a.Dark >= a.Max {
		return false
	}
	if p.Available {
		a.Unavailable++
	}
	if p.Serving() {
		a.Dark++
	}
	return true
}
