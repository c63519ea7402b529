package sidecarset

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What a pod carries of its sets. The first two are also on the sets and their revisions.
const (
	hashKey             = "kruise.io/sidecarset-hash"
	hashWithoutImageKey = "kruise.io/sidecarset-hash-without-image"
	injectedKey         = "kruise.io/sidecarset-injected-list"
	upgradeStateKey     = "kruise.io/sidecarset-inplace-update-state"
	workingTwinKey      = "kruise.io/sidecarset-working-hotupgrade-container"
	versionPrefix       = "version.sidecarset.kruise.io/"
	altVersionPrefix    = "versionalt.sidecarset.kruise.io/"
	injectedEnv         = "IS_INJECTED"

	upgradableCondition corev1.PodConditionType = "SidecarSetUpgradable"
)

// record says which edition of a set a pod has.
type record struct {
	UpdateTimestamp metav1.Time `json:"updateTimestamp"`
	Hash            string      `json:"hash"`
	Set             string      `json:"sidecarSetName"`
	Sidecars        []string    `json:"sidecarList"`
	Revision        string      `json:"controllerRevision,omitempty"`
}

// entries reads a JSON object. Anyone who can edit a pod can spoil one, which then counts as empty.
func entries(text string) map[string]json.RawMessage {
	var all map[string]json.RawMessage
	if text == "" || json.Unmarshal([]byte(text), &all) != nil || all == nil {
		return map[string]json.RawMessage{}
	}
	return all
}

// entry reads one member of a JSON object, or returns the zero value.
func entry[T any](text, name string) (value T) {
	if raw, ok := entries(text)[name]; ok {
		_ = json.Unmarshal(raw, &value)
	}
	return value
}

// withEntry sets one member of a JSON object, and leaves the others as they are.
func withEntry[T any](text, name string, value T) string {
	all := entries(text)
	all[name] = json.RawMessage(encode(value))
	return encode(all)
}

func annotateEntry[T any](pod *corev1.Pod, key, name string, value T) {
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, withEntry(pod.Annotations[key], name, value))
}

func injectedSets(pod *corev1.Pod) []string {
	return strings.FieldsFunc(pod.Annotations[injectedKey], func(r rune) bool { return r == ',' })
}

// stamp records that the pod has this edition of the named set.
func (e edition) stamp(pod *corev1.Pod, name string, now metav1.Time) {
	r := record{UpdateTimestamp: now, Hash: e.hashWithoutImage, Set: name, Sidecars: e.lasting()}
	annotateEntry(pod, hashWithoutImageKey, name, r)
	r.Hash, r.Revision = e.hash, e.revision
	annotateEntry(pod, hashKey, name, r)
	names := append(injectedSets(pod), name)
	slices.Sort(names)
	pod.Annotations[injectedKey] = strings.Join(slices.Compact(names), ",")
}

func twinsOf(sidecar string) [2]string { return [2]string{sidecar + "-1", sidecar + "-2"} }

func containerNamed(containers []corev1.Container, name string) *corev1.Container {
	for i := range containers {
		if containers[i].Name == name {
			return &containers[i]
		}
	}
	return nil
}
