// Package sidecarset serves SidecarSet: it injects sidecars into new pods, and
// upgrades their images in running ones.
package sidecarset

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/rand"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// set is a SidecarSet with its defaults, ready to be matched against pods.
type set struct {
	*v1beta1.SidecarSet
	stored *v1beta1.SidecarSet
	latest edition

	pods, namespaces, upgraded labels.Selector
}

// edition is one state of a set's content.
type edition struct {
	*v1beta1.SidecarSetContent
	hash, hashWithoutImage string
	revision               string
}

func compile(stored *v1beta1.SidecarSet) *set {
	s := &set{SidecarSet: stored.DeepCopy(), stored: stored}
	setDefaults(&s.Spec)
	s.latest = editionOf(&s.Spec.SidecarSetContent, s.Annotations)
	s.pods, s.namespaces, s.upgraded = selector(s.Spec.Selector), selector(s.Spec.NamespaceSelector), selector(s.Spec.UpdateStrategy.Selector)
	if s.pods.Empty() {
		s.pods = labels.Nothing()
	}
	return s
}

func selector(given *metav1.LabelSelector) labels.Selector {
	parsed, err := metav1.LabelSelectorAsSelector(cmp.Or(given, &metav1.LabelSelector{}))
	if err != nil {
		return labels.Nothing()
	}
	return parsed
}

// editionOf trusts stored hashes, which pods carry, over its own, which vary with the Go types.
func editionOf(content *v1beta1.SidecarSetContent, annotations map[string]string) edition {
	e := edition{SidecarSetContent: content, hash: annotations[hashKey], hashWithoutImage: annotations[hashWithoutImageKey]}
	if e.hash == "" || e.hashWithoutImage == "" {
		e.hash, e.hashWithoutImage = hashes(content)
	}
	return e
}

func hashes(content *v1beta1.SidecarSetContent) (whole, withoutImage string) {
	hashed := map[string][]v1beta1.SidecarContainer{"containers": slices.Clone(content.Containers)}
	if slices.ContainsFunc(content.InitContainers, func(c v1beta1.SidecarContainer) bool { return native(&c.Container) }) {
		hashed["initContainers"] = slices.Clone(content.InitContainers)
	}
	digest := func() string {
		sum := sha256.Sum256([]byte(encode(hashed)))
		return rand.SafeEncodeString(hex.EncodeToString(sum[:]))
	}
	whole = digest()
	for _, containers := range hashed {
		for i := range containers {
			containers[i].Image = ""
		}
	}
	return whole, digest()
}

// encode is for values that came from JSON, and so can go back.
func encode[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func native(c *corev1.Container) bool {
	return c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

func hot(c *v1beta1.SidecarContainer) bool {
	return c.UpgradeStrategy.UpgradeType == v1beta1.SidecarContainerHotUpgrade
}

// lasting names, in order, the sidecars that run for as long as the pod does.
func (e edition) lasting() []string {
	names := []string{}
	for _, c := range e.InitContainers {
		if native(&c.Container) {
			names = append(names, c.Name)
		}
	}
	for _, c := range e.Containers {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return names
}

func setDefaults(spec *v1beta1.SidecarSetSpec) {
	u := &spec.UpdateStrategy
	u.Type = cmp.Or(u.Type, v1beta1.RollingUpdateSidecarSetStrategyType)
	u.MaxUnavailable = cmp.Or(u.MaxUnavailable, new(intstr.FromInt32(1)))
	u.Partition = cmp.Or(u.Partition, new(intstr.FromInt32(0)))
	spec.RevisionHistoryLimit = cmp.Or(spec.RevisionHistoryLimit, new(int32(10)))
	setContentDefaults(&spec.SidecarSetContent)
}

func setContentDefaults(content *v1beta1.SidecarSetContent) {
	for i := range content.InitContainers {
		setContainerDefaults(&content.InitContainers[i], v1beta1.AfterAppContainerType)
	}
	for i := range content.Containers {
		setContainerDefaults(&content.Containers[i], v1beta1.BeforeAppContainerType)
	}
	setCoreDefaults(corev1.PodSpec{Volumes: content.Volumes})
	for i := range content.PatchPodMetadata {
		patch := &content.PatchPodMetadata[i]
		patch.PatchPolicy = cmp.Or(patch.PatchPolicy, v1beta1.SidecarSetRetainPatchPolicy)
	}
}

func setContainerDefaults(c *v1beta1.SidecarContainer, place v1beta1.PodInjectPolicyType) {
	c.PodInjectPolicy = cmp.Or(c.PodInjectPolicy, place)
	c.UpgradeStrategy.UpgradeType = cmp.Or(c.UpgradeStrategy.UpgradeType, v1beta1.SidecarContainerColdUpgrade)
	c.ShareVolumePolicy.Type = cmp.Or(c.ShareVolumePolicy.Type, v1beta1.ShareVolumePolicyDisabled)
	for _, transfer := range c.TransferEnv {
		if from := transfer.SourceContainerNameFrom; from != nil && from.FieldRef != nil {
			coredefaults.SetDefaults_ObjectFieldSelector(from.FieldRef)
		}
	}
	one := []corev1.Container{c.Container}
	setCoreDefaults(corev1.PodSpec{Containers: one})
	c.Container = one[0]
}

// setCoreDefaults fills in the items of spec's lists.
func setCoreDefaults(spec corev1.PodSpec) {
	coredefaults.SetObjectDefaults_PodTemplate(&corev1.PodTemplate{Template: corev1.PodTemplateSpec{Spec: spec}})
}
