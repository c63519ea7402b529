package cronjob

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/broadcast"
	"fairlead.dev/fairlead/internal/apps/imagepull"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// maxName leaves room for a slot in a job's name, which becomes a label.
const maxName = 52

var (
	specPath     = field.NewPath("spec")
	templatePath = specPath.Child("template")
)

// Hook defaults and checks AdvancedCronJobs.
func Hook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	return webhook.For(c, func(ctx context.Context, in webhook.Request[*cronJob]) (field.ErrorList, error) {
		spec, name := &in.Object.Spec, cmp.Or(in.Object.Name, names.SimpleNameGenerator.GenerateName(in.Object.GenerateName))
		if len(name) > maxName {
			return field.ErrorList{field.TooLong(field.NewPath("metadata", "name"), name, maxName)}, nil
		}
		spec.ConcurrencyPolicy, spec.Paused = concurrencyOf(spec), cmp.Or(spec.Paused, new(false))
		spec.SuccessfulJobsHistoryLimit = cmp.Or(spec.SuccessfulJobsHistoryLimit, new(int32(3)))
		spec.FailedJobsHistoryLimit = cmp.Or(spec.FailedJobsHistoryLimit, new(int32(1)))
		problems := slices.Concat(
			valid.NotNegative(specPath.Child("startingDeadlineSeconds"), spec.StartingDeadlineSeconds),
			valid.NotNegative(specPath.Child("successfulJobsHistoryLimit"), spec.SuccessfulJobsHistoryLimit),
			valid.NotNegative(specPath.Child("failedJobsHistoryLimit"), spec.FailedJobsHistoryLimit),
		)
		if _, problem := scheduleOf(spec); problem != nil {
			problems = append(problems, problem)
		}
		inTemplate, err := admitTemplate(ctx, c, s, in, name)
		return append(problems, inTemplate...), err
	}, webhook.Create, webhook.Update)
}

func admitTemplate(ctx context.Context, c *kube.Cluster, s settings.Settings, in webhook.Request[*cronJob], name string) (field.ErrorList, error) {
	t, old := &in.Object.Spec.Template, &cmp.Or(in.Old, &cronJob{}).Spec.Template
	given := slices.DeleteFunc([]bool{t.JobTemplate != nil, t.BroadcastJobTemplate != nil, t.ImageListPullJobTemplate != nil}, func(set bool) bool { return !set })
	switch {
	case len(given) != 1:
		return field.ErrorList{field.Invalid(templatePath, field.OmitValueType{}, "must have exactly one of jobTemplate, broadcastJobTemplate and imageListPullJobTemplate")}, nil
	case t.BroadcastJobTemplate != nil:
		at, was := templatePath.Child("broadcastJobTemplate"), cmp.Or(old.BroadcastJobTemplate, &v1beta1.BroadcastJobTemplateSpec{})
		return append(validateMeta(t.BroadcastJobTemplate.Metadata, at), broadcast.Admit(&t.BroadcastJobTemplate.Spec, &was.Spec, s, at.Child("spec"))...), nil
	case t.ImageListPullJobTemplate != nil:
		at, was := templatePath.Child("imageListPullJobTemplate"), cmp.Or(old.ImageListPullJobTemplate, &v1beta1.ImageListPullJobTemplateSpec{})
		spec := &t.ImageListPullJobTemplate.Spec
		problems, err := imagepull.AdmitList(ctx, c, in.User, in.Object.Namespace, spec, &was.Spec, at.Child("spec"))
		if spec.CompletionPolicy.Type == v1beta1.Never {
			problems = append(problems, field.Forbidden(at.Child("spec", "completionPolicy", "type"), "each run must end"))
		}
		if policy := in.Object.Spec.ConcurrencyPolicy; policy == v1beta1.AllowConcurrent {
			problems = append(problems, field.NotSupported(specPath.Child("concurrencyPolicy"), policy, []v1beta1.ConcurrencyPolicy{v1beta1.ReplaceConcurrent, v1beta1.ForbidConcurrent}))
		}
		return append(problems, validateMeta(t.ImageListPullJobTemplate.Metadata, at)...), err
	case equality.Semantic.DeepEqual(t.JobTemplate, old.JobTemplate):
		return nil, nil
	default:
		if !s.On(settings.TemplateNoDefaults) {
			template.Default(&t.JobTemplate.Spec.Template, nil)
		}
		job := makeJob(t)
		job.Namespace, job.Name = in.Object.Namespace, jobName(name, time.Now())
		return webhook.Blame(kube.ClientFor[*batchv1.Job](c).Rehearse(ctx, job), templatePath.Child("jobTemplate")), nil
	}
}

func validateMeta(meta v1beta1.TemplateMeta, parent *field.Path) field.ErrorList {
	path := parent.Child("metadata")
	return append(metavalidation.ValidateLabels(meta.Labels, path.Child("labels")), validation.ValidateAnnotations(meta.Annotations, path.Child("annotations"))...)
}

func concurrencyOf(spec *v1beta1.AdvancedCronJobSpec) v1beta1.ConcurrencyPolicy {
	if spec.Template.ImageListPullJobTemplate != nil {
		return cmp.Or(spec.ConcurrencyPolicy, v1beta1.ReplaceConcurrent)
	}
	return cmp.Or(spec.ConcurrencyPolicy, v1beta1.AllowConcurrent)
}

// scheduleOf also takes the zone from the start of the schedule, if timeZone is not set.
func scheduleOf(spec *v1beta1.AdvancedCronJobSpec) (cron.Schedule, *field.Error) {
	first, rest, _ := strings.Cut(spec.Schedule, " ")
	if zone, named := strings.CutPrefix(strings.TrimPrefix(first, "CRON_"), "TZ="); named && spec.TimeZone == nil {
		schedule, problem := cron.FromSpec(strings.TrimSpace(rest), &zone)
		if problem != nil {
			problem = field.Invalid(specPath.Child("schedule"), spec.Schedule, problem.Detail)
		}
		return schedule, problem
	}
	return cron.FromSpec(spec.Schedule, spec.TimeZone)
}
