package sidecarset

import (
	"encoding/json"
	"iter"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/fieldpath"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/podspec"
	"fairlead.dev/fairlead/internal/valid"
)

// report collects what is wrong with a set.
type report struct{ field.ErrorList }

func (r *report) add(problems ...*field.Error) { r.ErrorList = append(r.ErrorList, problems...) }

// sidecars yields the init containers and the containers, with their paths.
func sidecars(spec *v1beta1.SidecarSetSpec) iter.Seq2[*field.Path, *v1beta1.SidecarContainer] {
	return func(yield func(*field.Path, *v1beta1.SidecarContainer) bool) {
		for i := range spec.InitContainers {
			if !yield(specPath.Child("initContainers").Index(i), &spec.InitContainers[i]) {
				return
			}
		}
		for i := range spec.Containers {
			if !yield(specPath.Child("containers").Index(i), &spec.Containers[i]) {
				return
			}
		}
	}
}

// validate checks a defaulted set. old is empty on create.
func validate(s, old *v1beta1.SidecarSet) field.ErrorList {
	r, spec := &report{}, &s.Spec
	r.labelValue(field.NewPath("metadata", "name"), s.Name)
	r.labelValue(specPath.Child("customVersion"), spec.CustomVersion)
	if spec.Selector == nil {
		r.add(field.Required(specPath.Child("selector"), "must select by at least one label"))
	}
	r.selector(specPath.Child("selector"), spec.Selector)
	r.selector(specPath.Child("namespaceSelector"), spec.NamespaceSelector)
	if pin := spec.InjectionStrategy.Revision; pin != nil && pin.RevisionName == nil && pin.CustomVersion == nil {
		r.add(field.Required(specPath.Child("injectionStrategy", "revision"), "needs revisionName or customVersion"))
	}
	r.add(apivalidation.ValidateNonnegativeField(int64(*spec.RevisionHistoryLimit), specPath.Child("revisionHistoryLimit"))...)
	r.strategy(specPath.Child("updateStrategy"), &spec.UpdateStrategy)
	r.patches(specPath.Child("patchPodMetadata"), spec.PatchPodMetadata)
	r.asPod(spec)
	for path, c := range sidecars(spec) {
		r.sidecar(path, c)
	}
	for i, c := range spec.InitContainers {
		path := specPath.Child("initContainers").Index(i)
		if native(&c.Container) && spec.UpdateStrategy.Type != v1beta1.NotUpdateSidecarSetStrategyType {
			r.add(field.Forbidden(path.Child("restartPolicy"), "a native sidecar needs spec.updateStrategy.type NotUpdate"))
		}
		if !native(&c.Container) && c.ResourcesPolicy != nil {
			r.add(field.Forbidden(path.Child("resourcesPolicy"), "needs restartPolicy Always"))
		}
	}
	for i, c := range spec.Containers {
		if slices.ContainsFunc(old.Spec.Containers, func(was v1beta1.SidecarContainer) bool { return was.Name == c.Name && hot(&was) != hot(&c) }) {
			r.add(field.Forbidden(specPath.Child("containers").Index(i).Child("upgradeStrategy", "upgradeType"), "cannot change"))
		}
	}
	return r.ErrorList
}

// labelValue checks a name that goes into a label of the set's revisions.
func (r *report) labelValue(path *field.Path, value string) {
	if reasons := validation.IsValidLabelValue(value); reasons != nil {
		r.add(field.Invalid(path, value, reasons[0]))
	}
}

func (r *report) selector(path *field.Path, given *metav1.LabelSelector) {
	if given != nil && len(given.MatchLabels)+len(given.MatchExpressions) == 0 {
		r.add(field.Required(path, "must select by at least one label"))
	}
	r.add(valid.Selector(path, given)...)
}

func (r *report) strategy(path *field.Path, u *v1beta1.SidecarSetUpdateStrategy) {
	r.add(valid.OneOf(path.Child("type"), u.Type, v1beta1.RollingUpdateSidecarSetStrategyType, v1beta1.NotUpdateSidecarSetStrategyType)...)
	if u.Type != v1beta1.RollingUpdateSidecarSetStrategyType {
		return
	}
	if u.Selector != nil && *u.Partition != intstr.FromInt32(0) {
		r.add(field.Forbidden(path.Child("partition"), "cannot be combined with selector"))
	}
	r.selector(path.Child("selector"), u.Selector)
	r.add(slices.Concat(
		template.ValidateAmount(u.Partition, path.Child("partition")),
		template.ValidateAmount(u.MaxUnavailable, path.Child("maxUnavailable")),
		template.ValidatePriority(u.PriorityStrategy, path.Child("priorityStrategy")),
		template.ValidateScatter(u.ScatterStrategy, path.Child("scatterStrategy")),
	)...)
}

func (r *report) patches(path *field.Path, patches []v1beta1.SidecarSetPatchPodMetadata) {
	seen := map[string]bool{}
	for i, patch := range patches {
		at := path.Index(i).Child("annotations")
		r.add(valid.OneOf(path.Index(i).Child("patchPolicy"), patch.PatchPolicy,
			v1beta1.SidecarSetRetainPatchPolicy, v1beta1.SidecarSetOverwritePatchPolicy, v1beta1.SidecarSetMergePatchJSONPatchPolicy)...)
		if len(patch.Annotations) == 0 {
			r.add(field.Required(at, ""))
		}
		r.add(apivalidation.ValidateAnnotations(patch.Annotations, at)...)
		for _, key := range slices.Sorted(maps.Keys(patch.Annotations)) {
			if seen[key] {
				r.add(field.Duplicate(at, key))
			}
			seen[key] = true
			if value := patch.Annotations[key]; patch.PatchPolicy == v1beta1.SidecarSetMergePatchJSONPatchPolicy && !json.Valid([]byte(value)) {
				r.add(field.Invalid(at.Key(key), value, "must be JSON"))
			}
		}
	}
}

// asPod applies Kubernetes' own rules, to a pod that holds just the sidecars.
func (r *report) asPod(spec *v1beta1.SidecarSetSpec) {
	pod := corev1.PodSpec{Volumes: spec.Volumes, ImagePullSecrets: spec.ImagePullSecrets}
	for _, c := range spec.InitContainers {
		pod.InitContainers = append(pod.InitContainers, c.Container)
	}
	for _, c := range spec.Containers {
		pod.Containers = append(pod.Containers, c.Container)
	}
	if len(pod.Containers) == 0 {
		if len(pod.InitContainers) == 0 {
			r.add(field.Required(specPath.Child("containers"), "needs a container or an init container"))
		}
		pod.Containers = []corev1.Container{{Name: "stands-for-the-app", Image: "app"}}
	}
	r.add(podspec.Validate(&corev1.PodTemplateSpec{Spec: pod}, nil)...)
}

func (r *report) sidecar(path *field.Path, c *v1beta1.SidecarContainer) {
	r.add(valid.OneOf(path.Child("podInjectPolicy"), c.PodInjectPolicy, v1beta1.BeforeAppContainerType, v1beta1.AfterAppContainerType)...)
	r.add(valid.OneOf(path.Child("upgradeStrategy", "upgradeType"), c.UpgradeStrategy.UpgradeType, v1beta1.SidecarContainerColdUpgrade, v1beta1.SidecarContainerHotUpgrade)...)
	r.add(valid.OneOf(path.Child("shareVolumePolicy", "type"), c.ShareVolumePolicy.Type, v1beta1.ShareVolumePolicyEnabled, v1beta1.ShareVolumePolicyDisabled)...)
	if p := c.ShareVolumeDevicePolicy; p != nil && p.Type != "" {
		r.add(valid.OneOf(path.Child("shareVolumeDevicePolicy", "type"), p.Type, v1beta1.ShareVolumePolicyEnabled, v1beta1.ShareVolumePolicyDisabled)...)
	}
	if hot(c) {
		if c.UpgradeStrategy.HotUpgradeEmptyImage == "" {
			r.add(field.Required(path.Child("upgradeStrategy", "hotUpgradeEmptyImage"), "the idle twin needs an image"))
		}
		if limit := validation.DNS1123LabelMaxLength - len(twinsOf("")[0]); len(c.Name) > limit {
			r.add(field.TooLong(path.Child("name"), c.Name, limit))
		}
		if i := slices.IndexFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 }); i >= 0 {
			r.add(field.Forbidden(path.Child("ports").Index(i).Child("hostPort"), "the twins of a hot sidecar cannot share it"))
		}
	}
	for i, transfer := range c.TransferEnv {
		if from := transfer.SourceContainerNameFrom; from != nil && from.FieldRef != nil {
			if _, err := fieldpath.ExtractFieldPathAsString(&corev1.Pod{}, from.FieldRef.FieldPath); err != nil || !strings.HasSuffix(from.FieldRef.FieldPath, "']") {
				r.add(field.Invalid(path.Child("transferEnv").Index(i).Child("sourceContainerNameFrom", "fieldRef", "fieldPath"),
					from.FieldRef.FieldPath, "must be metadata.labels['KEY'] or metadata.annotations['KEY']"))
			}
		}
	}
	if c.ResourcesPolicy != nil {
		r.resources(path.Child("resourcesPolicy"), c)
	}
}

func (r *report) resources(path *field.Path, c *v1beta1.SidecarContainer) {
	policy := c.ResourcesPolicy
	if len(c.Resources.Limits)+len(c.Resources.Requests) > 0 {
		r.add(field.Forbidden(path, "cannot be combined with resources"))
	}
	if _, err := regexp.Compile(policy.TargetContainersNameRegex); err != nil {
		r.add(field.Invalid(path.Child("targetContainersNameRegex"), policy.TargetContainersNameRegex, err.Error()))
	}
	if policy.ResourcesExpr.Limits == nil && policy.ResourcesExpr.Requests == nil {
		r.add(field.Required(path.Child("resourcesExpr"), "needs limits or requests"))
	}
	for _, f := range formulas(policy) {
		if _, err := evaluate(f.expression, string(f.resource), big.NewRat(1, 1)); err != nil {
			r.add(field.Invalid(path.Child("resourcesExpr", f.section(), string(f.resource)), field.OmitValueType{}, err.Error()))
		}
	}
}
