package pods

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

var podKind = corev1.SchemeGroupVersion.WithKind("Pod")

// step is one unit's turn: what was found, and what is to be written.
type step struct {
	*controller
	address
	unit
	plan
	// subject gets the unit's Events: its parent, or one of its pods.
	subject kube.Object
}

func (s *step) apply(ctx context.Context) error {
	if s.problem != "" {
		s.cluster.Warn(s.subject, s.problemReason, s.problem)
	}
	if s.status != nil {
		if err := s.report(ctx, s.status); err != nil {
			return kube.UnlessGone(err)
		}
	}
	// A Workload that cannot be made must not keep pods from going.
	var failure error
	if s.workload != nil {
		if err := s.maintain(ctx); err != nil {
			return kube.UnlessGone(err)
		}
	} else if s.sets != nil {
		failure = s.blocking(s.create(ctx))
	}
	return errors.Join(failure, s.blocking(s.launch(ctx)), kube.Each(ctx, s.relabel, s.showQueue), s.halt(ctx), s.trim(ctx), kube.Each(ctx, s.release, s.releasePod))
}

// blocking turns a missing class or flavor into a wait for it.
func (s *step) blocking(err error) error {
	if !errors.Is(err, claim.ErrMissing) {
		return err
	}
	s.cluster.Warn(s.subject, reasonCompose, err.Error())
	s.blocked.Store(s.key(), true)
	s.queue.EnqueueAfter(s.key(), time.Minute) // it may have come a moment ago
	return nil
}

func (s *step) note(reason, message string) {
	if s.subject != nil {
		s.cluster.Note(s.subject, reason, message)
	}
}

func (s *step) report(ctx context.Context, edited *kueue.Workload) error {
	stored, err := s.workloads.UpdateStatus(ctx, state.StatusOnly(edited))
	if err != nil {
		return err
	}
	if state.Finished(stored) && !state.Finished(s.workload) {
		s.note(kueue.EventFinishedWorkload, fmt.Sprintf("Workload %s has finished", stored.Name))
	}
	s.workload = stored
	return nil
}

func (s *step) create(ctx context.Context) error {
	kind := podKind
	if s.parent != nil {
		kind = s.parent.resource.GroupVersionKind
	}
	wl, err := s.workloads.New(s.lead, kind, s.sets, "")
	if err != nil {
		return err
	}
	switch s.address.form {
	case group:
		wl.Name, wl.OwnerReferences = s.name, nil
		delete(wl.Labels, kueue.JobUIDLabel) // with it, having no owner would mean the end
		s.own(wl)
	case replica:
		s.parent.describe(wl, s.lead, s.index)
		s.parent.own(wl, s.lead)
		markGroup(wl)
	}
	if _, err = s.workloads.Create(ctx, wl); err == nil {
		s.note(kueue.EventCreatedWorkload, "Created Workload: "+kube.KeyOf(wl).String())
	} else if !apierrors.IsAlreadyExists(err) {
		s.cluster.Warn(s.subject, reasonCompose, err.Error())
	}
	return err
}

func markGroup(wl *kueue.Workload) {
	metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.IsGroupWorkloadAnnotation, "true")
}

func (s *step) own(wl *kueue.Workload) {
	if s.address.form == lone {
		claim.Own(wl, s.owners[0], podKind)
		return
	}
	markGroup(wl)
	wl.OwnerReferences = slices.DeleteFunc(wl.OwnerReferences, isPod)
	for _, pod := range s.owners {
		wl.OwnerReferences = append(wl.OwnerReferences, metav1.OwnerReference{APIVersion: podKind.Version, Kind: podKind.Kind, Name: pod.Name, UID: pod.UID})
	}
}

// maintain writes all of the plan for an existing Workload but its status.
func (s *step) maintain(ctx context.Context) (err error) {
	edited, changed := *s.workload, s.sets != nil || s.reown
	if s.sets != nil {
		edited.Spec.PodSets = s.sets
	}
	if s.reown {
		s.workload.ObjectMeta.DeepCopyInto(&edited.ObjectMeta)
		s.own(&edited)
	}
	if s.lead != nil {
		followed, err := s.workloads.Follow(&edited, s.lead)
		if err = s.blocking(err); err != nil {
			return err
		}
		changed = changed || followed
	}
	if changed {
		if s.workload, err = s.workloads.Update(ctx, &edited); err != nil {
			return err
		}
	}
	if s.unpin {
		err = s.workloads.LetGo(ctx, s.workload)
	}
	if s.discard && err == nil {
		err = s.workloads.Delete(ctx, s.workload)
	}
	return err
}

// launch lets pods through, all of them or, if one cannot take its additions, none.
func (s *step) launch(ctx context.Context) error {
	if len(s.start) == 0 {
		return nil
	}
	waiting, seats := map[string][]*corev1.Pod{}, map[string]map[*corev1.Pod]map[string]string{}
	for _, l := range s.start {
		waiting[l.set] = append(waiting[l.set], l.pod)
	}
	for set, pods := range waiting {
		seats[set] = s.usher.Seat(s.workload, set, pods)
	}
	var changes []change
	for _, l := range s.start {
		pod := l.pod
		directives, err := s.workloads.Start(s.workload, l.set, workload.DirectivesOf(&corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}))
		if errors.Is(err, claim.ErrConflict) {
			failed := state.Edit(s.workload)
			state.Finish(failed, kueue.ReasonFailedToStart, fmt.Sprintf("Pod %s: %v", pod.Name, err), time.Now())
			return s.report(ctx, failed)
		} else if err != nil {
			return err
		}
		if s.address.form == replica {
			directives = directives.Overlay(groupMarks(s.workload, l.set))
		}
		if domain := seats[l.set][pod]; domain != nil || seats[l.set] == nil {
			changes = append(changes, change{pod, directives.Overlay(workload.Directives{NodeSelector: domain})})
		}
	}
	err := kube.Each(kube.InLane(ctx, kube.Urgent), changes, s.startPod)
	if err == nil && len(changes) > 0 {
		s.note("Started", "Admitted by ClusterQueue "+s.workload.Status.Admission.ClusterQueue)
	}
	return err
}

// groupMarks show a replica's pod as the member of a pod group that Kueue's tools expect.
func groupMarks(wl *kueue.Workload, set string) workload.Directives {
	return workload.Directives{
		Labels: map[string]string{kueue.QueueNameLabel: wl.Spec.QueueName},
		Annotations: map[string]string{
			kueue.PodGroupNameKey: wl.Name, kueue.PrebuiltWorkloadNameKey: wl.Name, kueue.RoleHashAnnotation: set,
			kueue.PodGroupTotalCountAnnotation: strconv.Itoa(int(total(wl.Spec.PodSets))), kueue.PodGroupServingAnnotation: "true",
		},
	}
}

func (s *step) halt(ctx context.Context) error {
	if len(s.stop) == 0 {
		return nil
	}
	if s.workload == nil && s.address.form != replica {
		// A copy of a queued pod has its marks, wherever it runs.
		if covered, err := s.rules.Covers(ctx, s.namespace); !covered || !s.rules.Asks(s.stop[0]) {
			return err
		}
	}
	err := kube.Each(ctx, s.stop, func(ctx context.Context, pod *corev1.Pod) error {
		return s.stopPod(ctx, pod, s.stopReason, s.stopMessage)
	})
	if err == nil {
		s.note("Stopped", s.stopMessage)
	}
	return err
}

func (s *step) trim(ctx context.Context) error {
	return kube.Each(ctx, s.remove, func(ctx context.Context, pod *corev1.Pod) error {
		taken, err := s.controller.pods.Take(ctx, pod)
		if taken {
			s.cluster.Note(pod, "ExcessPodDeleted", "The group already has all the pods of this role")
		}
		return err
	})
}
