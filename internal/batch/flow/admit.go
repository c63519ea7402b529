package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/admission"
	"fairlead.dev/fairlead/internal/batch/flow/probe"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	maxSteps  = 500
	maxProbes = 16
)

var stepsPath = field.NewPath("spec", "flows")

// Hooks declares the admission of JobFlows and JobTemplates.
func Hooks(c *kube.Cluster) []webhook.Hook {
	admitFlow := func(ctx context.Context, request webhook.Request[*flowv1alpha1.JobFlow]) (field.ErrorList, error) {
		if old := request.Old; old != nil && equality.Semantic.DeepEqual(old.Spec.Flows, request.Object.Spec.Flows) {
			return nil, nil
		} else if old != nil && old.Status.State.Phase.Final() {
			return field.ErrorList{field.Forbidden(stepsPath, "cannot change once the JobFlow has ended")}, nil
		}
		if problems := check(request.Object); len(problems) > 0 {
			return problems, nil
		}
		return nil, authorize(ctx, c, request)
	}
	admitTemplate := func(_ context.Context, request webhook.Request[*flowv1alpha1.JobTemplate]) (field.ErrorList, error) {
		// How long the names will be depends on the flow, so this is the shortest.
		return admission.CheckEmbedded("j", &request.Object.Spec, field.NewPath("spec")), nil
	}
	return []webhook.Hook{webhook.For(c, admitFlow, webhook.Create, webhook.Update), webhook.For(c, admitTemplate, webhook.Create, webhook.Update)}
}

// check leaves out the templates, which may be created or changed later.
func check(flow *flowv1alpha1.JobFlow) (problems field.ErrorList) {
	steps := flow.Spec.Flows
	if len(steps) > maxSteps {
		return field.ErrorList{field.TooMany(stepsPath, len(steps), maxSteps)}
	}
	if flow.Name == "" {
		flow = new(*flow)
		flow.Name = names.SimpleNameGenerator.GenerateName(flow.GenerateName)
	}
	waiters, positions := make([]admission.Waiter, len(steps)), map[string]int{}
	for i, step := range steps {
		path, job := stepsPath.Index(i), flow.JobName(step.Name)
		if _, taken := positions[step.Name]; taken {
			problems = append(problems, field.Duplicate(path.Child("name"), step.Name))
		}
		positions[step.Name], waiters[i].Name = i, step.Name
		if complaints := slices.Concat(content.IsDNS1123Subdomain(step.Name), content.IsLabelValue(job)); len(complaints) > 0 {
			problems = append(problems, field.Invalid(path.Child("name"), step.Name, "as part of the Job name "+job+": "+complaints[0]))
		}
		if depends, path := step.DependsOn, path.Child("dependsOn"); depends != nil {
			waiters[i].For, waiters[i].Path = depends.Targets, path.Child("targets")
			problems = append(problems, checkProbes(depends, path)...)
		}
		if step.Patch != nil && step.Patch.JobSpec != nil {
			problems = append(problems, checkPatch(step.Patch.JobSpec.Raw, path.Child("patch", "jobSpec"))...)
		}
	}
	return append(problems, admission.CheckWaits(waiters, positions, "JobFlow", "step")...)
}

func checkPatch(raw []byte, path *field.Path) field.ErrorList {
	problems, err := kube.DecodeStrict(raw, &batchv1alpha1.JobSpec{})
	if bad, ok := errors.AsType[*field.Error](err); ok {
		problems = field.ErrorList{bad}
	} else if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	for _, problem := range problems {
		problem.Field = path.String() + "." + problem.Field
	}
	return problems
}

func checkProbes(depends *flowv1alpha1.DependsOn, path *field.Path) (problems field.ErrorList) {
	switch n := len(testsOf(depends)); {
	case n == 0:
		return nil
	case n > maxProbes:
		return field.ErrorList{field.TooMany(path.Child("probe"), n, maxProbes)}
	case len(depends.Targets) == 0:
		return field.ErrorList{field.Required(path.Child("targets"), "a probe tests the pods of the step's targets")}
	}
	path = path.Child("probe")
	for i, get := range depends.Probe.HTTPGetList {
		problems = append(problems, probe.Check(get, path.Child("httpGetList").Index(i))...)
	}
	for i, socket := range depends.Probe.TCPSocketList {
		if socket.Port == 0 {
			problems = append(problems, field.Required(path.Child("tcpSocketList").Index(i).Child("port"), ""))
		}
	}
	for i, status := range depends.Probe.TaskStatusList {
		if reached[status.Phase] == nil {
			problems = append(problems, field.NotSupported(path.Child("taskStatusList").Index(i).Child("phase"), status.Phase, slices.Sorted(maps.Keys(reached))))
		}
	}
	return problems
}

// authorize refuses what the author could not do without Fairlead. A patch can
// turn a template that someone else wrote into any Job at all.
func authorize(ctx context.Context, c *kube.Cluster, request webhook.Request[*flowv1alpha1.JobFlow]) error {
	flow := request.Object
	for _, need := range []struct {
		usedBy     func(flowv1alpha1.Flow) bool
		field, may string
		right      authorizationv1.ResourceAttributes
	}{
		{func(step flowv1alpha1.Flow) bool { return step.Patch != nil }, "patch", "create jobs." + batchv1alpha1.GroupName,
			authorizationv1.ResourceAttributes{Verb: "create", Group: batchv1alpha1.GroupName, Resource: "jobs"}},
		{func(step flowv1alpha1.Flow) bool {
			return slices.ContainsFunc(testsOf(step.DependsOn), func(t test) bool { return t.call != nil })
		}, "dependsOn.probe", "get pods/proxy", authorizationv1.ResourceAttributes{Verb: "get", Resource: "pods", Subresource: "proxy"}},
	} {
		i := slices.IndexFunc(flow.Spec.Flows, need.usedBy)
		if i < 0 {
			continue
		}
		need.right.Namespace = flow.Namespace
		if allowed, err := webhook.Allowed(ctx, c, request.User, need.right); err != nil {
			return err
		} else if !allowed {
			denial := field.Forbidden(stepsPath.Index(i).Child(need.field), fmt.Sprintf("user %q may not %s in this namespace", request.User.Username, need.may))
			return apierrors.NewForbidden(flowv1alpha1.SchemeGroupVersion.WithResource("jobflows").GroupResource(), flow.Name, denial)
		}
	}
	return nil
}
