package multikueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// roundTime is how long the incremental dispatcher waits before it adds workers.
const roundTime = 5 * time.Minute

// errand is one look at a Workload that has a check for MultiKueue.
type errand struct {
	*manager
	wl    *kueue.Workload
	check *kueue.AdmissionCheck
	job   job
}

// dispatch takes one step. Each write calls for the next.
func (m *manager) dispatch(ctx context.Context, key kube.Key) error {
	wl, ok := m.workloads.Get(key)
	if !ok || state.Finished(wl) {
		return nil
	}
	e, holder := errand{manager: m, wl: wl, check: m.checkOf(wl)}, wl.Annotations[holderAnnotation]
	if e.check == nil && holder == "" {
		return nil
	}
	var err error
	e.job, err = m.jobOf(wl)
	why, refused := errors.AsType[refusal](err)
	switch {
	case err != nil && !refused:
	case holder != "" && (!live(wl) || holder != wl.Status.ClusterName):
		err = e.reclaim(ctx, holder)
	case !state.Reserved(wl):
		_, err = m.workloads.Report(ctx, wl, func(wl *kueue.Workload) bool { return place(wl, "", nil) })
	case !live(wl) || e.check == nil && e.job == nil:
		err = nil
	case e.check == nil: // the check was taken off its queue while it runs
		err = e.supervise(ctx)
	case e.settled():
		err = nil
	case state.Admitted(wl) && wl.Status.ClusterName == "" && (refused || m.gated.Unit(wl) != nil):
		err = e.answer(ctx, kueue.CheckStateReady, "It was running here before its queue had this check", nil)
	case refused:
		err = e.answer(ctx, kueue.CheckStateRejected, string(why), nil)
	case e.job == nil:
		err = e.answer(ctx, kueue.CheckStatePending, "Waiting for its job", nil)
	case wl.Status.ClusterName == "":
		err = e.seek(ctx)
	default:
		err = e.supervise(ctx)
	}
	return kube.UnlessGone(err)
}

// settled reports whether the check has given an answer that is yet to be acted on.
func (e errand) settled() bool {
	answered := state.Check(e.wl, e.check.Name).State
	return answered == kueue.CheckStateRetry || answered == kueue.CheckStateRejected
}

func place(wl *kueue.Workload, worker string, nominated []string) (changed bool) {
	changed = wl.Status.ClusterName != worker || !slices.Equal(wl.Status.NominatedClusterNames, nominated)
	wl.Status.ClusterName, wl.Status.NominatedClusterNames = worker, nominated
	return changed
}

// answer stores the check's answer together with what also, unless nil, changes.
func (e errand) answer(ctx context.Context, verdict kueue.CheckState, message string, also func(*kueue.Workload) bool) error {
	_, err := e.workloads.Report(ctx, e.wl, func(wl *kueue.Workload) bool {
		if e.check == nil {
			return verdict == kueue.CheckStateRetry && !e.evictions.Stopped() && state.Evict(wl, kueue.ReasonAdmissionCheck, "", message, time.Now())
		}
		changed := state.SetCheck(wl, kueue.AdmissionCheckState{Name: e.check.Name, State: verdict, Message: fmt.Sprintf("%.8000s", message)}, time.Now())
		return also != nil && also(wl) || changed
	})
	return err
}

// reclaim forgets the worker of an earlier round, once the job is gone from it.
func (e errand) reclaim(ctx context.Context, holder string) error {
	key := kube.KeyOf(e.wl)
	if w := e.synced(holder); w == nil && !e.lost(holder, key) || w != nil && w.has(key) {
		if !live(e.wl) || e.check == nil || e.settled() {
			return nil
		}
		return e.answer(ctx, kueue.CheckStatePending, fmt.Sprintf("Waiting for its last run to be removed from %s", holder), nil)
	}
	// Its quota here is given up only when the job has no pods.
	if e.job != nil {
		if err := e.job.stop(ctx); err != nil {
			return err
		}
	}
	return e.hold(ctx, "null")
}

// hold sets the annotation to a JSON value.
func (e errand) hold(ctx context.Context, value string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"annotations":{%q:%s}}}`, e.wl.ResourceVersion, holderAnnotation, value)
	_, err := e.workloads.Patch(ctx, e.wl, types.MergePatchType, patch)
	return err
}

// seek offers the Workload to workers, and chooses the first that has admitted it.
func (e errand) seek(ctx context.Context) error {
	// A worker's quota is not held while other checks make up their minds.
	if slices.ContainsFunc(e.wl.Status.AdmissionChecks, func(c kueue.AdmissionCheckState) bool {
		return c.Name != e.check.Name && c.State != kueue.CheckStateReady
	}) {
		return e.answer(ctx, kueue.CheckStatePending, "Waiting for its other checks", nil)
	}
	key := kube.KeyOf(e.wl)
	listed, fault := e.workersOf(e.check)
	nominated, again := nominate(e.settings, listed, e.wl.Status.NominatedClusterNames, e.active, time.Since(state.True(e.wl, kueue.WorkloadQuotaReserved).LastTransitionTime.Time))
	if leader, follows := e.leader(); follows && leader == "" {
		return e.answer(ctx, kueue.CheckStatePending, "Waiting for a worker to admit the first replica", func(wl *kueue.Workload) bool { return place(wl, "", nil) })
	} else if follows {
		nominated = []string{leader}
	} else if again > 0 {
		e.dispatcher.EnqueueAfter(key, again)
	}
	reasons := []string{cmp.Or(fault, "Waiting for a worker to admit it")}
	if len(nominated) == 0 && fault == "" {
		reasons[0] = "Waiting for " + e.settings.DispatcherName + " to nominate workers"
	}
	for _, name := range nominated {
		w := e.synced(name)
		switch {
		case !slices.Contains(listed, name):
			reasons = append(reasons, name+": not in the "+configKind)
		case !e.active(name):
			reasons = append(reasons, name+": not connected")
		case w != nil:
			offered := w.current(e.wl)
			if offered != nil && state.MayRun(offered) {
				return e.choose(kube.InLane(ctx, kube.Urgent), name, "")
			} else if why := w.obstacle(key, offered); why != "" {
				reasons = append(reasons, name+": "+why)
			}
			if offered == nil {
				w.prompt(key)
			}
		}
	}
	return e.answer(ctx, kueue.CheckStatePending, strings.Join(reasons, "; "), func(wl *kueue.Workload) bool { return place(wl, "", nominated) })
}

// leader returns the worker, if it has one, of the Workload that this one must follow.
func (e errand) leader() (worker string, follows bool) {
	r, ok := e.job.(*replica)
	if follows = ok && r.Index > 0; follows && r.First != nil {
		worker = r.First.Status.ClusterName
	}
	return worker, follows
}

// nominate returns the workers to offer a Workload to when it has waited so long, and when to ask again.
func nominate(settings config.MultiKueue, listed, before []string, active func(string) bool, waited time.Duration) (nominated []string, again time.Duration) {
	switch settings.DispatcherName {
	case config.AllAtOnce:
		return listed, 0
	case config.Incremental:
	default:
		return before, 0
	}
	waited = max(waited, 0)
	room := int(settings.Incremental.StepSize) * int(1+waited/roundTime)
	for _, name := range before {
		if slices.Contains(listed, name) && active(name) {
			room--
		}
	}
	for _, name := range listed {
		switch {
		case slices.Contains(before, name):
		case room > 0 && active(name):
			room--
		default:
			again = roundTime - waited%roundTime
			continue
		}
		nominated = append(nominated, name)
	}
	return nominated, again
}

func (e errand) choose(ctx context.Context, name, trouble string) error {
	message := fmt.Sprintf("The workload got reservation on %q", name)
	if trouble != "" {
		message += ", but " + trouble
	}
	return e.answer(ctx, kueue.CheckStateReady, message, func(wl *kueue.Workload) bool {
		for i, set := range wl.Status.Admission.PodSetAssignments {
			if state.AwaitsTopology(set) { // the worker has placed the pods, on nodes of its own
				wl.Status.Admission.PodSetAssignments[i].DelayedTopologyRequest = kueue.DelayedTopologyRequestReady
			}
		}
		return place(wl, name, nil)
	})
}

// supervise follows a Workload in the worker that was chosen.
func (e errand) supervise(ctx context.Context) error {
	key, name := kube.KeyOf(e.wl), e.wl.Status.ClusterName
	retry := func(why string) error { return e.answer(ctx, kueue.CheckStateRetry, "The worker "+name+" "+why, nil) }
	if leader, follows := e.leader(); follows && leader != name {
		return retry("no longer has the first replica")
	}
	w := e.synced(name)
	if w == nil {
		// A Retry would stand though the worker returned, and end the following of its job.
		if !e.evictions.Stopped() && e.lost(name, key) {
			return retry("has been lost for " + e.settings.WorkerLostTimeout.Duration.String())
		}
		return nil
	}
	made, known := w.made(e.job.resource(), key)
	if !known {
		return nil // it may have finished
	}
	offered := w.current(e.wl)
	if done, err := e.job.mirror(ctx, offered, made); err != nil || done {
		return err
	}
	if offered == nil {
		return retry("no longer has its Workload")
	}
	switch end := state.True(offered, kueue.WorkloadFinished); {
	case end != nil && end.Reason == kueue.ReasonOwnerNotFound:
		return retry("no longer has its job")
	case end != nil:
		_, err := e.workloads.Report(ctx, e.wl, func(wl *kueue.Workload) bool {
			return state.Finish(wl, end.Reason, "In "+name+": "+end.Message, time.Now())
		})
		return err
	case state.Evicted(offered):
		return retry("has evicted it: " + state.True(offered, kueue.WorkloadEvicted).Message)
	case !state.MayRun(offered):
		return retry("no longer admits it")
	case e.wl.Annotations[holderAnnotation] != name:
		return e.hold(ctx, fmt.Sprintf("%q", name))
	}
	if len(made) == 0 {
		w.prompt(key)
	}
	return e.choose(ctx, name, w.obstacle(key, nil))
}
