package flow

import (
	"context"
	"slices"
	"strings"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// templateOf never names a template of another namespace.
func templateOf(job *batchv1alpha1.Job) (kube.Key, bool) {
	if job == nil {
		return kube.Key{}, false
	}
	namespace, name, _ := strings.Cut(job.Annotations[flowv1alpha1.CreatedByJobTemplateKey], ".")
	return kube.Key{Namespace: namespace, Name: name}, namespace == job.Namespace
}

// reportTemplates lists in each template's status the Jobs made from it.
func reportTemplates(templates *kube.Store[*flowv1alpha1.JobTemplate], jobs *kube.Store[*batchv1alpha1.Job]) {
	madeFrom := jobs.Index("template", func(job *batchv1alpha1.Job) []string {
		if key, ok := templateOf(job); ok {
			return []string{key.String()}
		}
		return nil
	})
	reporter := kube.NewReporter(templates, "jobtemplate-status", func(ctx context.Context, template *flowv1alpha1.JobTemplate) error {
		var names []string
		for _, job := range madeFrom(kube.KeyOf(template).String()) {
			names = append(names, job.Name)
		}
		if slices.Sort(names); slices.Equal(names, template.Status.JobDependsOnList) {
			return nil
		}
		updated := *template
		updated.Status.JobDependsOnList = names
		_, err := templates.UpdateStatus(ctx, &updated)
		return err
	})
	templates.OnChange(func(old, template *flowv1alpha1.JobTemplate) { reporter.Touch(kube.KeyOf(kube.Either(old, template))) })
	jobs.OnChange(func(old, current *batchv1alpha1.Job) {
		for _, job := range []*batchv1alpha1.Job{old, current} {
			if key, ok := templateOf(job); ok {
				reporter.Touch(key)
			}
		}
	})
}
