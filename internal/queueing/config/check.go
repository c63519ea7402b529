package config

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	dracel "k8s.io/dynamic-resource-allocation/cel"

	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/valid"
)

func (c *Config) check() field.ErrorList {
	retention := field.NewPath("objectRetentionPolicies", "workloads")
	return slices.Concat(
		checkNamespaces(field.NewPath("managedJobsNamespaceSelector"), c.ManagedJobsNamespaceSelector),
		c.Integrations.check(field.NewPath("integrations")),
		workload.Validate(c.Fairlead.Kinds, field.NewPath("fairlead", "kinds")),
		c.WaitForPodsReady.check(field.NewPath("waitForPodsReady")),
		c.FairSharing.check(field.NewPath("fairSharing")),
		c.AdmissionFairSharing.check(field.NewPath("admissionFairSharing")),
		c.MultiKueue.check(field.NewPath("multiKueue")),
		c.Resources.check(field.NewPath("resources")),
		checkDuration(retention.Child("afterFinished"), c.ObjectRetentionPolicies.Workloads.AfterFinished),
		checkDuration(retention.Child("afterDeactivatedByKueue"), c.ObjectRetentionPolicies.Workloads.AfterDeactivatedByKueue),
		valid.Selector(field.NewPath("metrics", "localQueueMetrics", "localQueueSelector"), c.Metrics.LocalQueueMetrics.LocalQueueSelector),
	)
}

func checkNamespaces(path *field.Path, selector *metav1.LabelSelector) field.ErrorList {
	if parsed, err := metav1.LabelSelectorAsSelector(selector); err == nil && parsed.Matches(labels.Set{corev1.LabelMetadataName: metav1.NamespaceSystem}) {
		return field.ErrorList{field.Forbidden(path, "must not match the namespace kube-system")}
	}
	return valid.Selector(path, selector)
}

func (i Integrations) check(path *field.Path) field.ErrorList {
	problems := slices.Concat(valid.Unique(path.Child("frameworks"), i.Frameworks), valid.Unique(path.Child("externalFrameworks"), i.ExternalFrameworks))
	for n, name := range i.Frameworks {
		problems = append(problems, valid.OneOf(path.Child("frameworks").Index(n), name, frameworks()...)...)
	}
	for n, name := range i.ExternalFrameworks {
		if kind, _ := schema.ParseKindArg(name); kind == nil {
			problems = append(problems, field.Invalid(path.Child("externalFrameworks").Index(n), name, "must be written Kind.version.group"))
		}
	}
	for n, key := range i.LabelKeysToCopy {
		problems = append(problems, valid.Format(path.Child("labelKeysToCopy").Index(n), key, content.IsLabelKey)...)
	}
	return problems
}

func (w *WaitForPodsReady) check(path *field.Path) field.ErrorList {
	if w == nil {
		return nil
	}
	strategy, at := w.RequeuingStrategy, path.Child("requeuingStrategy")
	return slices.Concat(
		checkDuration(path.Child("timeout"), &w.Timeout),
		checkDuration(path.Child("recoveryTimeout"), w.RecoveryTimeout),
		valid.OneOf(at.Child("timestamp"), strategy.Timestamp, Eviction, Creation),
		valid.NotNegative(at.Child("backoffLimitCount"), strategy.BackoffLimitCount),
		valid.NotNegative(at.Child("backoffBaseSeconds"), &strategy.BackoffBaseSeconds),
		valid.NotNegative(at.Child("backoffMaxSeconds"), &strategy.BackoffMaxSeconds),
	)
}

func (f *FairSharing) check(path *field.Path) field.ErrorList {
	if f == nil {
		return nil
	}
	path = path.Child("preemptionStrategies")
	problems := valid.Unique(path, f.PreemptionStrategies)
	for n, strategy := range f.PreemptionStrategies {
		problems = append(problems, valid.OneOf(path.Index(n), strategy, LessThanOrEqualToFinalShare, LessThanInitialShare)...)
		if n > 0 && strategy == LessThanOrEqualToFinalShare {
			problems = append(problems, field.Invalid(path.Index(n), strategy, "must come first"))
		}
	}
	return problems
}

func (a *AdmissionFairSharing) check(path *field.Path) field.ErrorList {
	if a == nil {
		return nil
	}
	problems := slices.Concat(
		checkDuration(path.Child("usageHalfLifeTime"), &a.UsageHalfLifeTime),
		checkDuration(path.Child("usageSamplingInterval"), &a.UsageSamplingInterval),
	)
	for _, name := range slices.Sorted(maps.Keys(a.ResourceWeights)) {
		problems = append(problems, valid.NotNegative(path.Child("resourceWeights").Key(string(name)), new(a.ResourceWeights[name]))...)
	}
	return problems
}

func (r Resources) check(path *field.Path) field.ErrorList {
	problems := valid.OneOf(path.Child("quotaCheckStrategy"), r.QuotaCheckStrategy, BlockUndeclared, IgnoreUndeclared)
	if r.QuotaCheckStrategy == IgnoreUndeclared && len(r.ExcludeResourcePrefixes) > 0 {
		problems = append(problems, field.Forbidden(path.Child("excludeResourcePrefixes"), "cannot be used with quotaCheckStrategy IgnoreUndeclared"))
	}
	for n, t := range r.Transformations {
		at := path.Child("transformations").Index(n)
		problems = slices.Concat(problems, valid.Format(at.Child("input"), t.Input, content.IsLabelKey), valid.OneOf(at.Child("strategy"), t.Strategy, Retain, Replace))
		if slices.ContainsFunc(r.Transformations[:n], func(earlier Transformation) bool { return earlier.Input == t.Input }) {
			problems = append(problems, field.Duplicate(at.Child("input"), t.Input))
		}
		for _, name := range slices.Sorted(maps.Keys(t.Outputs)) {
			if factor := t.Outputs[name]; factor.Sign() < 0 {
				problems = append(problems, field.Invalid(at.Child("outputs").Key(string(name)), factor.String(), mustNotBeNegative))
			}
		}
	}
	for n, m := range r.DeviceClassMappings {
		problems = append(problems, m.check(path.Child("deviceClassMappings").Index(n), r.DeviceClassMappings[:n])...)
	}
	return problems
}

func (m DeviceClassMapping) check(path *field.Path, earlier []DeviceClassMapping) field.ErrorList {
	classes := path.Child("deviceClassNames")
	problems := slices.Concat(valid.Format(path.Child("name"), m.Name, content.IsLabelKey), valid.Unique(classes, m.DeviceClassNames))
	if len(m.DeviceClassNames) == 0 {
		problems = append(problems, field.Required(classes, ""))
	}
	for _, other := range earlier {
		if other.Name == m.Name {
			problems = append(problems, field.Duplicate(path.Child("name"), m.Name))
		}
		// One class may be charged to several resources only for different counters.
		distinct := m.counter() != "" && other.counter() != "" && m.counter() != other.counter()
		for n, class := range m.DeviceClassNames {
			if !distinct && slices.Contains(other.DeviceClassNames, class) {
				problems = append(problems, field.Invalid(classes.Index(n), class, "is already charged to "+string(other.Name)))
			}
		}
	}
	for n, source := range m.Sources {
		problems = append(problems, source.check(path.Child("sources").Index(n))...)
	}
	return problems
}

func (m DeviceClassMapping) counter() string {
	if len(m.Sources) == 0 || m.Sources[0].Counter == nil {
		return ""
	}
	return m.Sources[0].Counter.Name
}

func (s DeviceSource) check(path *field.Path) field.ErrorList {
	if s.Capacity != nil {
		return field.ErrorList{field.Forbidden(path.Child("capacity"), "quota for consumable capacity is not supported")}
	}
	if path = path.Child("counter"); s.Counter == nil {
		return field.ErrorList{field.Required(path, "")}
	}
	problems := slices.Concat(valid.Format(path.Child("name"), s.Counter.Name, content.IsLabelKey), valid.Format(path.Child("driver"), s.Counter.Driver, content.IsLabelKey))
	at, selector := path.Child("deviceSelector", "cel", "expression"), s.Counter.DeviceSelector.CEL
	if selector == nil {
		return append(problems, field.Required(at, ""))
	}
	if compiled := dracel.GetCompiler(dracel.Features{}).CompileCELExpression(selector.Expression, dracel.Options{}); compiled.Error != nil {
		problems = append(problems, field.Invalid(at, selector.Expression, compiled.Error.Error()))
	}
	return problems
}

const mustNotBeNegative = "must not be negative"

func checkDuration(path *field.Path, value *metav1.Duration) field.ErrorList {
	if value != nil && value.Duration < 0 {
		return field.ErrorList{field.Invalid(path, value.Duration.String(), mustNotBeNegative)}
	}
	return nil
}
