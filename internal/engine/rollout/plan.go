package rollout

// Goal is what a Set is steered towards, in numbers of pods.
type Goal struct {
	Replicas int
	// Partition is how many pods stay old.
	Partition             int
	Surge, MaxUnavailable int
	// ScaleUnavailable, if set, stops creation while that many pods are unavailable.
	ScaleUnavailable *int
	// Paused starts no update, and creates only old pods.
	Paused bool
	// Manual leaves old pods alone until someone deletes them.
	Manual bool
	// Rollback takes updated pods back when too few are old.
	Rollback bool
	// ReplaceEarly replaces a pod while its preDelete hook still holds it.
	ReplaceEarly bool
	// Final means that a pod that is prepared for deletion cannot come back.
	Final bool
	// Frozen spares every available pod, because another budget has said no.
	Frozen bool
}

// Verb is something to do to a pod.
type Verb string

// The verbs.
const (
	// Delete deletes a pod, or prepares it for deletion if a hook holds it.
	Delete Verb = "delete"
	// Update moves a pod to the other side of the partition, or prepares it for that.
	Update Verb = "update"
	// Revive takes a pod back from PreparingDelete.
	Revive Verb = "revive"
	// Abort takes a pod back from PreparingUpdate.
	Abort Verb = "abort"
)

// Step is a Verb and the pod as it was known. The steps for pods that were not
// available are only safe while that is still so.
type Step struct {
	Verb Verb
	Pod  Pod
}

// Plan is what to do now. Its parts are safe in any order, and without each other.
type Plan struct {
	CreateOld, CreateUpdated int
	Steps                    []Step
}

// Size counts the pods that the plan concerns.
func (p Plan) Size() int { return p.CreateOld + p.CreateUpdated + len(p.Steps) }

// Plan decides on up to limit pods. The Set then assumes that the steps were
// taken: before the next call, Put or Drop each of their pods, and Put those created.
func (s *Set) Plan(goal Goal, limit int) Plan {
	p := planner{Set: s, Goal: goal, limit: limit, stepped: map[string]bool{}}
	p.revive()
	p.finish()
	p.replace()
	p.trim()
	p.create()
	p.update(false)
	p.update(true)
	return p.plan
}

type planner struct {
	*Set
	Goal
	limit   int
	plan    Plan
	stepped map[string]bool
}

func (p *planner) step(verb Verb, m *member) bool {
	if m == nil || p.stepped[m.Name] || p.plan.Size() >= p.limit || m.Available && !p.slack() {
		return false
	}
	p.plan.Steps, p.stepped[m.Name] = append(p.plan.Steps, Step{verb, m.Pod}), true
	after := m.Pod
	after.Available, after.Held = false, true
	// A deletion may fail or be held, so its pod keeps its place until it is seen gone.
	switch verb {
	case Delete:
		after.State, after.Marked = PreparingDelete, true
	case Update:
		after.State = PreparingUpdate
	case Revive, Abort:
		after.State = PreparingNormal
	}
	p.Put(after)
	return true
}

// slack reports whether an available pod can be spared.
func (p *planner) slack() bool {
	return !p.Frozen && p.counts.Available > p.Replicas-p.MaxUnavailable
}

// size counts the pods on one side, with those about to be created.
func (p *planner) size(updated bool) int { return p.side(updated).pods + p.created(updated) }

func (p *planner) created(updated bool) int {
	if updated {
		return p.plan.CreateUpdated
	}
	return p.plan.CreateOld
}

// owed is how many pods have yet to move away from one side.
func (p *planner) owed(updated bool) int {
	oldExcess, updatedLack := p.size(false)-p.Partition, p.Replicas-p.Partition-p.size(true)
	switch {
	case p.Manual || updated && !p.Rollback:
		return 0
	case updated:
		return max(0, min(-oldExcess, -updatedLack))
	}
	return max(0, min(oldExcess, updatedLack))
}

// wanted is Replicas and the surge that is of use now.
func (p *planner) wanted() int {
	unavailable := p.counts.Pods - p.counts.Available - p.down
	useful := max(0, min(unavailable+p.marked-p.MaxUnavailable, p.marked))
	if !p.Paused {
		useful = max(useful, p.owed(false), p.owed(true))
	}
	return p.Replicas + min(p.Surge, useful)
}

func (p *planner) revive() {
	for !p.Final && p.counts.Pods-p.leaving < p.Replicas && p.step(Revive, p.first(queueKey{purpose: toRevive})) {
	}
}

func (p *planner) drain(key queueKey) {
	for p.step(Delete, p.first(key)) {
	}
}

func (p *planner) finish() { p.drain(queueKey{purpose: toFinish}) }

func (p *planner) replace() {
	p.drain(queueKey{purpose: toReplace})
	p.drain(queueKey{purpose: toReplace, available: true})
}

func (p *planner) trim() {
	excess := p.old.pods + p.updated.pods - p.wanted()
	fromOld := max(0, min(excess, p.old.pods-p.Partition))
	for i, n := range []int{fromOld, excess - fromOld} {
		for n > 0 && p.step(Delete, p.first(queueKey{purpose: toTrim, updated: i == 1})) {
			n--
		}
	}
}

func (p *planner) create() {
	n := p.wanted() - p.counts.Pods
	if p.ReplaceEarly {
		n += p.leaving
		for _, step := range p.plan.Steps {
			if step.Verb == Delete && step.Pod.State != PreparingDelete {
				n--
			}
		}
	}
	if p.ScaleUnavailable != nil {
		n = min(n, *p.ScaleUnavailable-(p.counts.Pods-p.counts.Available))
	}
	n = max(0, min(n, p.limit-p.plan.Size()))
	if p.plan.CreateOld = n; !p.Paused {
		p.plan.CreateOld = max(0, min(n, p.Partition-p.old.pods))
	}
	p.plan.CreateUpdated = n - p.plan.CreateOld
}

func (p *planner) update(updated bool) {
	from, to := p.side(updated), p.side(!updated)
	released, held := queueKey{purpose: toResume, updated: updated}, queueKey{purpose: toAwait, updated: updated}
	for from.preparing > p.owed(updated) && (p.step(Abort, p.first(held)) || p.step(Abort, p.first(released))) {
	}
	if p.Paused || from.preparing > p.owed(updated) {
		return
	}
	for p.step(Update, p.first(released)) {
	}
	// This stops a broken revision from spreading to pods that were only down for a moment.
	budget := max(1, p.MaxUnavailable+max(0, p.counts.Pods+p.created(false)+p.created(true)-p.Replicas))
	for from.preparing < p.owed(updated) {
		next := p.nextToUpdate(updated)
		if next == nil || !next.Available && to.unavailable+p.created(!updated)+from.preparing >= budget || !p.step(Update, next) {
			return
		}
	}
}

func (p *planner) nextToUpdate(updated bool) (next *member) {
	// Where order decides only when a pod's turn comes, and not whether, one that is down anyway need not wait.
	onlyDown := !p.slack() && p.Partition == 0
	for key, queue := range p.queues {
		if key.purpose != toUpdate || key.updated != updated || key.available && onlyDown {
			continue
		}
		if top := queue.Top(); next == nil || p.scatter.before(&top.Pod, &next.Pod) {
			next = top
		}
	}
	return next
}
