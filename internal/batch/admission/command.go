package admission

import (
	"context"
	"fmt"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// A Command has no field for a task or a pod, so it takes only whole-Job actions.
var (
	jobCommands = []busv1alpha1.Action{
		busv1alpha1.AbortJobAction, busv1alpha1.ResumeJobAction, busv1alpha1.RestartJobAction,
		busv1alpha1.CompleteJobAction, busv1alpha1.TerminateJobAction, busv1alpha1.SyncJobAction,
	}
	queueCommands = []busv1alpha1.Action{busv1alpha1.OpenQueueAction, busv1alpha1.CloseQueueAction, busv1alpha1.SyncQueueAction}
)

func (a admitter) command(ctx context.Context, request webhook.Request[*busv1alpha1.Command]) (field.ErrorList, error) {
	command, path := request.Object, field.NewPath("target")
	target := command.Target
	if target == nil {
		return field.ErrorList{field.Required(path, "name a Job or a Queue")}, nil
	}
	right := authorizationv1.ResourceAttributes{Verb: "update", Name: target.Name}
	version, actions := batchv1alpha1.SchemeGroupVersion, jobCommands
	switch target.Kind {
	case "Job":
		right.Resource, right.Namespace = "jobs", command.Namespace
	case "Queue":
		right.Resource, version, actions = "queues", schedulingv1beta1.SchemeGroupVersion, queueCommands
	default:
		return field.ErrorList{field.NotSupported(path.Child("kind"), target.Kind, []string{"Job", "Queue"})}, nil
	}
	right.Group, right.Version = version.Group, version.Version

	var problems field.ErrorList
	if target.APIVersion != version.String() {
		problems = append(problems, field.NotSupported(path.Child("apiVersion"), target.APIVersion, []string{version.String()}))
	}
	if target.Name == "" {
		problems = append(problems, field.Required(path.Child("name"), ""))
	}
	if !slices.Contains(actions, command.Action) {
		problems = append(problems, field.NotSupported(field.NewPath("action"), command.Action, actions))
	} else if command.Action == busv1alpha1.CloseQueueAction && target.Name == schedulingv1beta1.RootQueue {
		problems = append(problems, field.Forbidden(path.Child("name"), "root cannot be closed"))
	}
	if len(problems) > 0 {
		return problems, nil
	}

	allowed, err := a.allowed(ctx, request.User, right)
	if err == nil && !allowed {
		denial := field.Forbidden(path, fmt.Sprintf("user %q may not update %s %q, and so may not command it", request.User.Username, target.Kind, target.Name))
		err = apierrors.NewForbidden(busv1alpha1.SchemeGroupVersion.WithResource("commands").GroupResource(), command.Name, denial)
	}
	return nil, err
}
