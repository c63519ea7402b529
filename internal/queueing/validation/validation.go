// Package validation checks Kueue's own kinds before they are stored. Their
// defaults are all constants, and so are in the CRDs. No check reads the
// cluster: a queue may name a flavor or a cohort that is yet to come.
package validation

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

var (
	specPath        = field.NewPath("spec")
	annotationsPath = field.NewPath("metadata", "annotations")
)

// Hooks declares the hooks. They see v1beta1 objects after conversion.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		hook(c, checkWorkload, kueue.AdmissionGatedByAnnotation, kueue.ElasticJobAnnotation, kueue.PriorityBoostAnnotation, kueue.AllowedResourceFlavorsAnnotation),
		statusHook(c),
		hook(c, checkClusterQueue, kueue.MinimumRunTimeAnnotation),
		hook(c, checkCohort),
		hook(c, checkLocalQueue),
		hook(c, checkFlavor, kueue.FitNodesAnnotation),
		hook(c, checkTopology),
		hook(c, checkAdmissionCheck),
		hook(c, checkProvisioning),
	}
}

// hook calls check, whose old is nil on create, also when only one of keys changes.
func hook[T kube.Object](c *kube.Cluster, check func(obj, old T) field.ErrorList, keys ...string) webhook.Hook {
	h := webhook.For(c, func(_ context.Context, request webhook.Request[T]) (field.ErrorList, error) {
		return check(request.Object, request.Old), nil
	}, webhook.Create, webhook.Update)
	h.Keys = keys
	return h
}

// reference checks the name of another object, which may be left out.
func reference(path *field.Path, name string) field.ErrorList {
	if name == "" {
		return nil
	}
	return valid.Format(path, name, content.IsDNS1123Subdomain)
}

const mustNotBeNegative = "must not be negative"

func notNegative(path *field.Path, amount *resource.Quantity) field.ErrorList {
	if amount != nil && amount.Sign() < 0 {
		return field.ErrorList{field.Invalid(path, amount.String(), mustNotBeNegative)}
	}
	return nil
}

// fixed refuses a change. when completes "cannot change".
func fixed[T any](path *field.Path, current, old T, when string) field.ErrorList {
	if equality.Semantic.DeepEqual(current, old) {
		return nil
	}
	return field.ErrorList{field.Forbidden(path, "cannot change "+when)}
}

const onceCreated = "once the object is created"

// seen finds repeats.
type seen[T comparable] []T

func (s *seen[T]) once(path *field.Path, value T) field.ErrorList {
	if slices.Contains(*s, value) {
		return field.ErrorList{field.Duplicate(path, value)}
	}
	*s = append(*s, value)
	return nil
}
