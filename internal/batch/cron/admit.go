package cron

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/admission"
	slots "fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const maxName = 52

var specPath = field.NewPath("spec")

// Hook declares the admission of CronJobs.
func Hook(c *kube.Cluster) webhook.Hook { return webhook.For(c, admit, webhook.Create, webhook.Update) }

func admit(_ context.Context, request webhook.Request[*batchv1alpha1.CronJob]) (field.ErrorList, error) {
	name, spec := request.Object.Name, &request.Object.Spec
	if name == "" {
		name = names.SimpleNameGenerator.GenerateName(request.Object.GenerateName)
	}
	if len(name) > maxName {
		return field.ErrorList{field.TooLong(field.NewPath("metadata", "name"), name, maxName)}, nil
	}
	meta, path := &spec.JobTemplate.Metadata, specPath.Child("jobTemplate")
	problems := slices.Concat(
		metavalidation.ValidateLabels(meta.Labels, path.Child("metadata", "labels")),
		validation.ValidateAnnotations(meta.Annotations, path.Child("metadata", "annotations")),
		validation.ValidateFinalizers(meta.Finalizers, path.Child("metadata", "finalizers")),
		admission.CheckEmbedded(jobName(name, time.Now()), &spec.JobTemplate.Spec, path.Child("spec")),
	)
	if _, problem := slots.FromSpec(spec.Schedule, spec.TimeZone); problem != nil {
		problems = append(problems, problem)
	}
	return problems, nil
}
