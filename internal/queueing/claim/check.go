package claim

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// MaxPodSets is how many pod sets a Workload can have.
const MaxPodSets = 18

// LabelPath is the path of an object's label.
func LabelPath(key string) *field.Path { return field.NewPath("metadata", "labels").Key(key) }

// AnnotationPath is the path of an object's annotation.
func AnnotationPath(key string) *field.Path { return field.NewPath("metadata", "annotations").Key(key) }

// Prebuilt names the existing Workload that obj is to adopt, or is "".
func Prebuilt(obj metav1.Object) string {
	return cmp.Or(obj.GetAnnotations()[kueue.PrebuiltWorkloadNameKey], obj.GetLabels()[kueue.PrebuiltWorkloadNameKey])
}

func prebuiltPath(obj metav1.Object) *field.Path {
	if obj.GetAnnotations()[kueue.PrebuiltWorkloadNameKey] != "" {
		return AnnotationPath(kueue.PrebuiltWorkloadNameKey)
	}
	return LabelPath(kueue.PrebuiltWorkloadNameKey)
}

// Elastic reports whether obj may change its size while it runs.
func Elastic(obj metav1.Object) bool {
	return obj.GetAnnotations()[kueue.ElasticJobAnnotation] == "true"
}

// maxTime returns nil unless obj has a valid limit.
func maxTime(obj metav1.Object) *int32 {
	if seconds, err := strconv.ParseInt(obj.GetLabels()[kueue.MaxExecTimeSecondsLabel], 10, 32); err == nil && seconds > 0 {
		return new(int32(seconds))
	}
	return nil
}

func gates(obj metav1.Object) (names []string) {
	if text := obj.GetAnnotations()[kueue.AdmissionGatedByAnnotation]; text != "" {
		for name := range strings.SplitSeq(text, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// Check covers the labels and annotations that any queued object may have.
// elastic says whether its kind can be.
func Check(obj metav1.Object, elastic bool) (problems field.ErrorList) {
	name := func(path *field.Path, value string) {
		if complaints := validation.IsDNS1123Subdomain(value); value != "" && len(complaints) > 0 {
			problems = append(problems, field.Invalid(path, value, complaints[0]))
		}
	}
	name(LabelPath(kueue.QueueNameLabel), Queue(obj))
	name(LabelPath(kueue.PriorityClassLabel), obj.GetLabels()[kueue.PriorityClassLabel])
	name(prebuiltPath(obj), Prebuilt(obj))
	if text, set := obj.GetLabels()[kueue.MaxExecTimeSecondsLabel]; set && maxTime(obj) == nil {
		problems = append(problems, field.Invalid(LabelPath(kueue.MaxExecTimeSecondsLabel), text, "must be a number of seconds from 1 to 2147483647"))
	}
	if Elastic(obj) && !elastic {
		problems = append(problems, field.Forbidden(AnnotationPath(kueue.ElasticJobAnnotation), "this kind cannot be elastic"))
	}
	return append(problems, CheckGates(obj)...)
}

// CheckGatesChange refuses new names in the annotation that keeps a job or a Workload out of its queue.
func CheckGatesChange(old, obj metav1.Object) field.ErrorList {
	before := gates(old)
	if slices.ContainsFunc(gates(obj), func(gate string) bool { return !slices.Contains(before, gate) }) {
		return field.ErrorList{field.Forbidden(AnnotationPath(kueue.AdmissionGatedByAnnotation), "gates can be removed, but not added")}
	}
	return nil
}

// CheckGates covers the form of that annotation.
func CheckGates(obj metav1.Object) (problems field.ErrorList) {
	path, seen := AnnotationPath(kueue.AdmissionGatedByAnnotation), map[string]bool{}
	for _, gate := range gates(obj) {
		switch {
		case seen[gate]:
			problems = append(problems, field.Duplicate(path, gate))
		case len(gate) > validation.LabelValueMaxLength || len(validation.IsDomainPrefixedPath(path, gate)) > 0:
			problems = append(problems, field.Invalid(path, gate, "must list names such as example.com/controller, of at most 63 characters each"))
		}
		seen[gate] = true
	}
	return problems
}

// CheckChange covers changes to what Check covers. waiting says that the object has no running pods.
func (r *Rules) CheckChange(ctx context.Context, old, obj metav1.Object, waiting bool) (problems field.ErrorList, err error) {
	forbid := func(changed bool, path *field.Path, why string) {
		if changed {
			problems = append(problems, field.Forbidden(path, why))
		}
	}
	const running = "cannot change unless the job is suspended"
	was, is := old.GetLabels(), obj.GetLabels()
	forbid(!waiting && Queue(old) != Queue(obj), LabelPath(kueue.QueueNameLabel), running)
	forbid(!waiting && Prebuilt(old) != Prebuilt(obj), prebuiltPath(obj), running)
	forbid(!waiting && was[kueue.MaxExecTimeSecondsLabel] != is[kueue.MaxExecTimeSecondsLabel], LabelPath(kueue.MaxExecTimeSecondsLabel), running)
	had, has := was[kueue.PriorityClassLabel] != "", is[kueue.PriorityClassLabel] != ""
	forbid(had && !has, LabelPath(kueue.PriorityClassLabel), "cannot be removed")
	forbid(!had && has && !waiting, LabelPath(kueue.PriorityClassLabel), "cannot be added unless the job is suspended")
	if !r.Asks(old) {
		return problems, nil // it joins a queue only now
	}
	forbid(Elastic(old) != Elastic(obj), AnnotationPath(kueue.ElasticJobAnnotation), "cannot change")
	problems = append(problems, CheckGatesChange(old, obj)...)
	if waiting && Queue(old) != "" && Queue(obj) == "" {
		var exists bool
		exists, err = r.HasDefaultQueue(ctx, obj.GetNamespace())
		forbid(exists, LabelPath(kueue.QueueNameLabel), "cannot be removed in a namespace that has a default LocalQueue")
	}
	return problems, err
}
