package metaenv

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	hashutil "k8s.io/kubernetes/pkg/util/hash"
)

// RecordKey is the annotation in which a pod's agent keeps its Record.
const RecordKey = "apps.kruise.io/runtime-containers-meta"

// Record says what a pod's containers were started with, in OpenKruise's format.
type Record struct {
	Containers []Run `json:"containers"`
}

// Run is one run of a container.
type Run struct {
	Name         string `json:"name"`
	ContainerID  string `json:"containerID"`
	RestartCount int32  `json:"restartCount"`
	Hashes       Hashes `json:"hashes"`
}

// Hashes stand for a container's spec, and for the values of its Variables.
type Hashes struct {
	Spec uint64 `json:"plainHash"`
	Env  uint64 `json:"extractedEnvFromMetadataHash,omitempty"`
}

// RecordOf reads a pod's Record. A damaged one is empty, and so gets rewritten.
func RecordOf(pod *corev1.Pod) (record Record) {
	_ = json.Unmarshal([]byte(pod.Annotations[RecordKey]), &record)
	return record
}

// Find returns the run with an ID, if its environment is known.
func (r Record) Find(containerID string) (Run, bool) {
	if i := slices.IndexFunc(r.Containers, func(run Run) bool { return run.ContainerID == containerID && run.Hashes.Env != 0 }); i >= 0 {
		return r.Containers[i], true
	}
	return Run{}, false
}

// Hash sums up the values that c's Variables have in env. It must equal
// OpenKruise's, since each of the two reads the Records of the other.
func Hash(c *corev1.Container, env map[string]string) uint64 {
	var values []corev1.EnvVar
	for _, v := range Variables(c) {
		values = append(values, corev1.EnvVar{Name: v.Name, Value: env[v.Name]})
	}
	slices.SortFunc(values, func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) })
	text, _ := json.Marshal(values) // strings only
	sum := fnv.New32a()
	hashutil.DeepHashObject(sum, text)
	return uint64(sum.Sum32())
}
