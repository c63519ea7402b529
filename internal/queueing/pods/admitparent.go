package pods

import (
	"context"
	"errors"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

type parentAdmission struct {
	*parent
	rules *claim.Rules
}

// admit marks a queued parent's templates, so that its pods are gated.
func (a parentAdmission) admit(ctx context.Context, request webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
	obj, old := request.Object, request.Old
	// A controller may queue the pods itself, as a LeaderWorkerSet does those of its
	// StatefulSets. With no controller, the mark came with a copied template.
	if holder := a.holder(obj); holder != "" && holder != a.framework && metav1.GetControllerOfNoCopy(obj) != nil {
		return nil, nil
	}
	wasQueued := old != nil && a.holder(old) == a.framework
	if wasQueued && claim.Queue(old) != "" && claim.Queue(obj) == "" {
		return field.ErrorList{field.Forbidden(claim.LabelPath(kueue.QueueNameLabel), "cannot be removed")}, nil
	}
	if queued, err := a.rules.Intake(ctx, obj, old == nil); !queued {
		return nil, err
	}
	templates, err := a.templates(obj)
	if bad, ok := errors.AsType[*field.Error](err); ok {
		return field.ErrorList{bad}, nil
	} else if err != nil {
		return nil, err
	}

	problems := a.check(obj, templates)
	if old != nil {
		readyPods, _ := workload.Path("status.readyReplicas").Get(old.Object).(int64)
		more, err := a.rules.CheckChange(ctx, old, obj, readyPods == 0)
		if err != nil {
			return nil, err
		}
		problems = append(problems, more...)
	}
	if wasQueued && a.replicas != nil {
		problems = append(problems, a.checkReplicasChange(old, templates)...)
	}
	marked := make([]workload.Directives, len(templates))
	for i := range templates {
		marked[i] = a.marked(&templates[i], old, obj)
	}
	(&workload.Row{}).Steer(obj.Object, templates, marked)
	return problems, nil
}

func (p *parent) check(obj *kube.Unstructured, templates []workload.PodSet) field.ErrorList {
	problems := claim.Check(obj, false)
	if claim.Prebuilt(obj) != "" && !sent(obj) {
		problems = append(problems, field.Forbidden(field.NewPath("metadata"), kueue.PrebuiltWorkloadNameKey+" is not supported on this kind"))
	}
	for _, t := range templates {
		problems = append(problems, checkUnbound(&t.Template.Spec, t.Path.Field().Child("spec"))...)
	}
	if p.replicas == nil {
		lone := podSetFrom(kueue.DefaultPodSetName, 1, &templates[0].Template, "")
		return append(problems, topology.CheckJob(templates, []kueue.PodSet{lone}, false)...)
	}
	if _, bad := p.count(obj); bad != nil {
		problems = append(problems, bad)
	}
	return append(problems, topology.CheckJob(templates, p.podSets(templates), false)...)
}

// checkReplicasChange keeps replicas as their Workloads describe them.
func (p *parent) checkReplicasChange(old *kube.Unstructured, templates []workload.PodSet) (problems field.ErrorList) {
	const fixed = "cannot change while the object is in a queue"
	before, err := p.templates(old)
	if err != nil {
		return nil // what could not be read has no Workload
	} else if len(before) != len(templates) {
		return field.ErrorList{field.Forbidden(p.replicas.leader.Field(), "cannot be added or removed while the object is in a queue")}
	}
	for i, t := range templates {
		for _, path := range reshaped(&before[i].Template.Spec, &t.Template.Spec, t.Path.Field().Child("spec")) {
			problems = append(problems, field.Forbidden(path, "what decides the pods' quota and nodes "+fixed))
		}
	}
	was, is, size := before[len(before)-1].Count, templates[len(templates)-1].Count, p.replicas.size.Field()
	remaining, _ := workload.Path("status.replicas").Get(old.Object).(int64)
	switch {
	case was == is:
	case !p.replicas.pauses:
		problems = append(problems, field.Forbidden(size, fixed))
	case was != 0 && is != 0:
		problems = append(problems, field.Forbidden(size, "can change only to or from 0 while the object is in a queue"))
	case was == 0 && remaining > 0:
		problems = append(problems, field.Forbidden(size, "scaling down is still in progress"))
	}
	return problems
}

// marked returns a template's directives with the marks of a queued parent. old may be nil.
func (p *parent) marked(template *workload.PodSet, old, obj *kube.Unstructured) workload.Directives {
	marks := workload.Directives{Labels: map[string]string{}, Annotations: map[string]string{kueue.PodSuspendingParentAnnotation: p.framework}}
	maps.Copy(marks.Labels, p.labels)
	maps.Copy(marks.Annotations, p.annotations)
	if _, grouped := template.Template.Annotations[kueue.PodSetGroupNameAnnotation]; template.Name == workerRole && !grouped {
		marks.Annotations[kueue.PodIndexOffsetAnnotation] = "1"
	}
	d := workload.DirectivesOf(&template.Template).Overlay(marks)
	if !p.handsDown {
		return d
	}
	if old == nil {
		old = obj
	}
	keys := []string{kueue.QueueNameLabel, kueue.PriorityClassLabel}
	if p.replicas == nil {
		// Each pod's Workload is made from the pod alone.
		keys = append(keys, kueue.MaxExecTimeSecondsLabel)
		d.Annotations = handDown(d.Annotations, old.GetAnnotations(), obj.GetAnnotations(), kueue.AdmissionGatedByAnnotation)
	}
	d.Labels = handDown(d.Labels, old.GetLabels(), obj.GetLabels(), keys...)
	return d
}

// handDown returns to with the keys that a parent has, and without those that it has just lost.
func handDown(to, had, has map[string]string, keys ...string) map[string]string {
	to = labels.Merge(to, nil)
	for _, key := range keys {
		if has[key] != "" {
			to[key] = has[key]
		} else if had[key] != "" {
			delete(to, key)
		}
	}
	return to
}
