// Package scheduler feeds cluster events to the engines and commits their
// decisions. It knows pods and nodes; dialects tell it of gangs, workloads and queues.
package scheduler

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// Name is the scheduler name that Fairlead answers to whichever APIs are on.
const Name = "fairlead"

// Dialect is the API that groups pods into gangs.
type Dialect interface {
	// Membership says where a pod belongs.
	Membership(*corev1.Pod) Membership
	// Explainable says that Explanation now has an answer for a gang.
	Explainable(gang kube.Key)
}

// Membership is a pod's place in a gang of its namespace.
type Membership struct {
	Gang, Role string
	Priority   int32
	Index      int
	Unit       schedule.UnitKey
	// Protected pods are not evicted, and no pod is before ProtectedUntil.
	Protected      bool
	ProtectedUntil time.Time
	// Constraint narrows and ranks the nodes beyond what the pod itself says.
	Constraint filters.Constraint
}

// State is what Update and View give access to.
type State struct {
	*schedule.Engine
	Space *vector.Space
}

// Scheduler runs the engine on one goroutine. Events queue up while it works
// and are then taken in together, so a burst costs few passes and quiet costs none.
type Scheduler struct {
	cluster   *kube.Cluster
	names     []string
	dialect   Dialect // nil if every pod is a gang of its own
	listeners []func(State, schedule.Outcome)
	pods      *kube.Store[*corev1.Pod]
	filters   *filters.Filters
	putOff    sync.Map // since when each gang's marks have waited for a lull
	marker    *kube.Controller
	started   chan struct{}

	inboxMu sync.Mutex
	inbox   []func(State)
	nudge   chan struct{}

	mu      sync.Mutex // guards the rest
	state   State
	commits commits
	budgets []func(*corev1.Pod) []schedule.Budget
	stakes  func(metav1.Object) []admission.Stake
	growing map[string]time.Time // when each incomplete gang last changed
	began   time.Time            // when the latest pass did
}

// New declares the scheduler. It runs from the cluster's next Start, before
// which the dialects attach themselves.
func New(ctx context.Context, c *kube.Cluster) (*Scheduler, error) {
	s := &Scheduler{
		cluster: c, names: []string{Name},
		pods:    kube.Watch[*corev1.Pod](c),
		started: make(chan struct{}), nudge: make(chan struct{}, 1),
		state:   State{schedule.New(schedule.DefaultPolicy()), vector.NewSpace()},
		commits: newCommits(), growing: map[string]time.Time{},
	}
	nodes := kube.Watch[*corev1.Node](c)
	nodes.Lend()
	s.pods.Lend()
	kube.Watch[*corev1.PersistentVolumeClaim](c.Origin()).Lend()
	handle := filters.Handle{Clientset: c.Clientset, Informers: c.Informers}
	if c.IsShadow() {
		handle.Profile = "-shadow"
	}
	var err error
	s.filters, err = filters.New(ctx, filters.Host{
		Handle:    handle,
		Disturbed: func() { s.Update(s.disturbed) },
	})
	if err != nil {
		return nil, err
	}
	nodes.OnChange(func(old, node *corev1.Node) { s.Update(func(State) { s.nodeChanged(old, node) }) })
	s.pods.OnChange(func(old, pod *corev1.Pod) { s.Update(func(State) { s.podChanged(old, pod) }) })
	s.marker = kube.NewController(c, "waiting-pods", 4, s.markWaitingPods)
	s.state.SetQueue(loneQueue, schedule.QueueSpec{})
	s.watchBudgets()
	evictions.For(c).OnChange(func(stopped bool) { s.Update(func(state State) { state.StopEvictions(stopped) }) })
	c.Go(s.run)
	return s, nil
}

// Group has dialect say which pods belong together, for Name and the further scheduler names.
func (s *Scheduler) Group(dialect Dialect, further ...string) {
	s.dialect, s.names = dialect, append(s.names, further...)
}

// Names returns the scheduler names that pods may ask for.
func (s *Scheduler) Names() []string { return s.names }

// Refeed asks the dialect again about a gang's pods. Call it within Update.
func (s *Scheduler) Refeed(gang kube.Key) {
	if g := s.state.Gang(gang.String()); g != nil {
		for _, p := range slices.Collect(g.Pods) {
			pod := rulesOf(p).Object()
			s.podChanged(pod, pod)
		}
	}
}

// OnOutcome calls listen after each pass, on the scheduler's goroutine. It must
// not block or call View. What it changes in the state counts from the next
// pass, which it can ask for with Update.
func (s *Scheduler) OnOutcome(listen func(State, schedule.Outcome)) {
	s.listeners = append(s.listeners, listen)
}

// PassBegan tells a listener of OnOutcome when the pass began.
func (s *Scheduler) PassBegan() time.Time { return s.began }

// Update has change applied before the next pass. It never blocks.
func (s *Scheduler) Update(change func(State)) {
	s.inboxMu.Lock()
	s.inbox = append(s.inbox, change)
	s.inboxMu.Unlock()
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

// View calls read between two passes, and never before the first, when the
// engine would still look empty.
func (s *Scheduler) View(read func(State)) {
	<-s.started
	s.mu.Lock()
	defer s.mu.Unlock()
	read(s.state)
}

func (s *Scheduler) run(ctx context.Context) {
	if !s.filters.WaitUntilReady(ctx) {
		return
	}
	s.Update(s.disturbed)
	next := s.pass(ctx)
	close(s.started)
	for {
		var alarm <-chan time.Time
		if !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-s.nudge:
		case <-alarm:
		}
		next = s.pass(ctx)
	}
}

func (s *Scheduler) pass(ctx context.Context) (next time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.began = now
	s.takeIn()
	outcome := s.state.Run(now)
	for _, placed := range outcome.Placements {
		s.commit(ctx, placed)
	}
	s.evict(ctx, outcome.Evictions)
	if len(outcome.Release) > 0 {
		s.release(ctx, outcome.Release)
	}
	for _, exam := range outcome.Refused {
		exam.(*filters.Exam).FreeDevices()
	}
	s.filters.ProvisionSharedVolumes()
	for _, g := range outcome.Gangs {
		s.noteWait(g, now)
	}
	s.Tell(outcome)
	passes.Observe(time.Since(now).Seconds())
	return outcome.Next
}
