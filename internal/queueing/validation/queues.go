package validation

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/valid"
)

const (
	// maxNames bounds the flavors of a queue or cohort, and also its resources.
	maxNames = 256
	// maxGroupQuotas bounds flavors times resources in one group.
	maxGroupQuotas = 512
	maxChecks      = 64
)

func checkClusterQueue(queue, old *kueue.ClusterQueue) field.ErrorList {
	spec := &queue.Spec
	rules := quotaRules{parentField: "cohortName", parent: spec.CohortName, lendsOnlyItsOwn: true}
	problems := slices.Concat(
		rules.check(spec.ResourceGroups),
		checkWeight(spec.FairSharing),
		checkPolicies(spec),
		valid.Selector(specPath.Child("namespaceSelector"), spec.NamespaceSelector),
		checkStrategy(spec, old),
	)
	if text, ok := queue.Annotations[kueue.MinimumRunTimeAnnotation]; ok {
		if duration, err := time.ParseDuration(text); err != nil || duration < 0 {
			problems = append(problems, field.Invalid(annotationsPath.Key(kueue.MinimumRunTimeAnnotation), text, "must be a duration that is not negative, such as 90s or 1h30m"))
		}
	}
	if spec.ConcurrentAdmissionPolicy != nil {
		problems = append(problems, valid.Unsupported(specPath.Child("concurrentAdmissionPolicy"), "concurrent admission"))
	}
	return problems
}

func checkCohort(cohort, _ *kueue.Cohort) field.ErrorList {
	rules := quotaRules{parentField: "parentName", parent: cohort.Spec.ParentName}
	problems := slices.Concat(rules.check(cohort.Spec.ResourceGroups), checkWeight(cohort.Spec.FairSharing))
	if rules.parent != "" && rules.parent == cohort.Name {
		problems = append(problems, field.Invalid(specPath.Child("parentName"), cohort.Name, "a cohort cannot be its own parent"))
	}
	return problems
}

func checkLocalQueue(queue, old *kueue.LocalQueue) field.ErrorList {
	path := specPath.Child("clusterQueue")
	problems := slices.Concat(reference(path, queue.Spec.ClusterQueue), checkWeight(queue.Spec.FairSharing))
	if old != nil && old.Spec.ClusterQueue != "" {
		problems = append(problems, fixed(path, queue.Spec.ClusterQueue, old.Spec.ClusterQueue, "once it is set")...)
	}
	return problems
}

// quotaRules is how the quota of a ClusterQueue differs from that of a Cohort.
type quotaRules struct {
	parentField, parent string
	// lendsOnlyItsOwn is false for a cohort, which also lends what its children have.
	lendsOnlyItsOwn bool
}

func (r quotaRules) check(groups []kueue.ResourceGroup) field.ErrorList {
	path := specPath.Child("resourceGroups")
	problems := reference(specPath.Child(r.parentField), r.parent)
	var resources seen[corev1.ResourceName]
	var flavors seen[string]
	for i, group := range groups {
		at := path.Index(i)
		if len(resources)+len(group.CoveredResources) > maxNames || len(flavors)+len(group.Flavors) > maxNames {
			return append(problems, field.Forbidden(path, fmt.Sprintf("may name at most %d resources and %[1]d flavors in all", maxNames)))
		}
		if len(group.Flavors)*len(group.CoveredResources) > maxGroupQuotas {
			return append(problems, field.Forbidden(at, fmt.Sprintf("may hold at most %d pairs of a flavor and a resource", maxGroupQuotas)))
		}
		for j, name := range group.CoveredResources {
			at := at.Child("coveredResources").Index(j)
			problems = slices.Concat(problems, valid.Format(at, name, content.IsLabelKey), resources.once(at, name))
		}
		for j, flavor := range group.Flavors {
			at := at.Child("flavors").Index(j)
			problems = slices.Concat(problems,
				valid.Format(at.Child("name"), flavor.Name, content.IsDNS1123Subdomain), flavors.once(at.Child("name"), flavor.Name),
				r.checkQuotas(at.Child("resources"), flavor.Resources, group.CoveredResources))
		}
	}
	return problems
}

func (r quotaRules) checkQuotas(path *field.Path, quotas []kueue.ResourceQuota, covered []corev1.ResourceName) (problems field.ErrorList) {
	if len(quotas) != len(covered) {
		return field.ErrorList{field.Invalid(path, len(quotas), fmt.Sprintf("must have one entry for each of the coveredResources %v", covered))}
	}
	for i, quota := range quotas {
		at := path.Index(i)
		if quota.Name != covered[i] {
			problems = append(problems, field.Invalid(at.Child("name"), quota.Name, fmt.Sprintf("must be %s, to follow the order of coveredResources", covered[i])))
		}
		problems = slices.Concat(problems, notNegative(at.Child("nominalQuota"), &quota.NominalQuota),
			r.checkLimit(at.Child("borrowingLimit"), quota.BorrowingLimit), r.checkLimit(at.Child("lendingLimit"), quota.LendingLimit))
		if r.lendsOnlyItsOwn && quota.LendingLimit != nil && quota.LendingLimit.Cmp(quota.NominalQuota) > 0 {
			problems = append(problems, field.Invalid(at.Child("lendingLimit"), quota.LendingLimit.String(), "must not exceed nominalQuota"))
		}
	}
	return problems
}

func (r quotaRules) checkLimit(path *field.Path, limit *resource.Quantity) field.ErrorList {
	if limit != nil && r.parent == "" {
		return field.ErrorList{field.Forbidden(path, "needs spec."+r.parentField+": there is nobody to borrow from or lend to")}
	}
	return notNegative(path, limit)
}

// leastWeight is what any smaller fraction is rounded up to when it is parsed.
var leastWeight = resource.MustParse("1n")

func checkWeight(sharing *kueue.FairSharing) field.ErrorList {
	if sharing == nil || sharing.Weight == nil || sharing.Weight.IsZero() || sharing.Weight.Cmp(leastWeight) > 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(specPath.Child("fairSharing", "weight"), sharing.Weight.String(), "must be 0 or more than 1e-9")}
}

func checkPolicies(spec *kueue.ClusterQueueSpec) (problems field.ErrorList) {
	if f := spec.FlavorFungibility; f != nil && f.Preference != "" && (f.WhenCanBorrow != kueue.TryNextFlavor || f.WhenCanPreempt != kueue.TryNextFlavor) {
		problems = append(problems, field.Forbidden(specPath.Child("flavorFungibility", "preference"), "needs both whenCanBorrow and whenCanPreempt to be TryNextFlavor"))
	}
	if p := spec.Preemption; p != nil && p.ReclaimWithinCohort == kueue.PreemptionPolicyNever && p.BorrowWithinCohort != nil && p.BorrowWithinCohort.Policy != kueue.PreemptionPolicyNever {
		problems = append(problems, field.Forbidden(specPath.Child("preemption", "borrowWithinCohort", "policy"), "must be Never while reclaimWithinCohort is Never"))
	}
	// This and the bounds in checkStrategy are in v1beta2's schema, which an object written as v1beta1 never meets.
	modes := []kueue.AdmissionMode{kueue.UsageBasedAdmissionFairSharing, kueue.NoAdmissionFairSharing}
	if scope := spec.AdmissionScope; scope != nil && !slices.Contains(modes, scope.AdmissionMode) {
		problems = append(problems, field.NotSupported(specPath.Child("admissionScope", "admissionMode"), scope.AdmissionMode, modes))
	}
	return problems
}

func checkStrategy(spec *kueue.ClusterQueueSpec, old *kueue.ClusterQueue) (problems field.ErrorList) {
	path, rules := specPath.Child("admissionChecksStrategy", "admissionChecks"), rulesOf(spec)
	if len(rules) > maxChecks {
		return field.ErrorList{field.TooMany(path, len(rules), maxChecks)}
	}
	known := map[string]bool{}
	for _, group := range spec.ResourceGroups {
		for _, flavor := range group.Flavors {
			known[flavor.Name] = true
		}
	}
	if old != nil {
		// A flavor may be taken out of the queue before it is taken out of the rules.
		for _, rule := range rulesOf(&old.Spec) {
			for _, flavor := range rule.OnFlavors {
				known[flavor] = true
			}
		}
	}
	var names seen[string]
	for i, rule := range rules {
		at := path.Index(i)
		problems = slices.Concat(problems, valid.Format(at.Child("name"), rule.Name, content.IsDNS1123Subdomain), names.once(at.Child("name"), rule.Name))
		if at = at.Child("onFlavors"); len(rule.OnFlavors) > maxChecks {
			return append(problems, field.TooMany(at, len(rule.OnFlavors), maxChecks))
		}
		for j, flavor := range rule.OnFlavors {
			if !known[flavor] {
				problems = append(problems, field.Invalid(at.Index(j), flavor, "is not one of the flavors in spec.resourceGroups"))
			}
		}
	}
	return problems
}

func rulesOf(spec *kueue.ClusterQueueSpec) []kueue.AdmissionCheckStrategyRule {
	if spec.AdmissionChecksStrategy == nil {
		return nil
	}
	return spec.AdmissionChecksStrategy.AdmissionChecks
}
