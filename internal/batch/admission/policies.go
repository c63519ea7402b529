package admission

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/valid"
)

var (
	policyEvents = []busv1alpha1.Event{
		busv1alpha1.AnyEvent, busv1alpha1.PodFailedEvent, busv1alpha1.PodEvictedEvent, busv1alpha1.PodPendingEvent,
		busv1alpha1.TaskCompletedEvent, busv1alpha1.TaskFailedEvent, busv1alpha1.JobUnknownEvent, busv1alpha1.JobUpdatedEvent,
	}
	policyActions = []busv1alpha1.Action{
		busv1alpha1.RestartJobAction, busv1alpha1.RestartTaskAction, busv1alpha1.RestartPodAction, busv1alpha1.RestartPartitionAction,
		busv1alpha1.AbortJobAction, busv1alpha1.ResumeJobAction, busv1alpha1.CompleteJobAction, busv1alpha1.TerminateJobAction,
	}
)

func checkPolicies(policies []batchv1alpha1.LifecyclePolicy, path *field.Path) (problems field.ErrorList) {
	codes := sets.New[int32]()
	claimed := map[busv1alpha1.Event]int{} // by the position of the policy, which may repeat itself
	claim := func(position int, event busv1alpha1.Event, at *field.Path) {
		holder, taken := claimed[event]
		_, wildcard := claimed[busv1alpha1.AnyEvent]
		switch {
		case !slices.Contains(policyEvents, event):
			problems = append(problems, field.NotSupported(at, event, policyEvents))
		case taken && holder != position:
			problems = append(problems, field.Duplicate(at, event))
		case !taken && len(claimed) > 0 && (wildcard || event == busv1alpha1.AnyEvent):
			problems = append(problems, field.Invalid(at, event, `"*" covers every event, so these policies can name no other`))
		default:
			claimed[event] = position
		}
	}
	for i, policy := range policies {
		at := path.Index(i)
		problems = append(problems, valid.OneOf(at.Child("action"), policy.Action, policyActions...)...)
		if policy.Timeout != nil && policy.Timeout.Duration < 0 {
			problems = append(problems, field.Invalid(at.Child("timeout"), policy.Timeout.Duration.String(), "must not be negative"))
		}
		if policy.Event != "" {
			claim(i, policy.Event, at.Child("event"))
		}
		for j, event := range policy.Events {
			claim(i, event, at.Child("events").Index(j))
		}
		switch code, hasEvent := policy.ExitCode, policy.Event != "" || len(policy.Events) > 0; {
		case code == nil && !hasEvent:
			problems = append(problems, field.Required(at.Child("event"), "a policy needs an event or an exitCode"))
		case code == nil:
		case hasEvent:
			problems = append(problems, field.Forbidden(at.Child("exitCode"), "a policy takes events or an exitCode, not both"))
		case *code == 0:
			problems = append(problems, field.Invalid(at.Child("exitCode"), 0, "0 is success; use the event TaskCompleted"))
		case codes.Has(*code):
			problems = append(problems, field.Duplicate(at.Child("exitCode"), *code))
		default:
			codes.Insert(*code)
		}
	}
	return problems
}
