package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/sandbox/plane"
)

// absentVersion is given to references to owners that are not revived. No such
// API exists, so the garbage collector leaves their dependents alone.
const absentVersion = "snapshot.fairlead.dev/v1"

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"`)

// revive has the cluster start with a snapshot's objects. They go straight into
// etcd, since the API server would give them new UIDs, ages and statuses.
func (s *supervisor) revive() error {
	if s.folder.Record.Seeded {
		return errors.New("--from needs a new folder; to reopen this sandbox, leave the flag out")
	}
	entries, err := entriesOf(s.snapshot, time.Since(s.snapshot.Taken).Truncate(time.Second))
	if err != nil {
		return err
	}
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	if config := s.snapshot.Settings.Config; config != "" {
		err = s.folder.Write(folder.SnapshotConfig, []byte(config))
	}
	return errors.Join(err, s.folder.Write(folder.Preload, text))
}

// revived is false for the controllers of services, which would roll out their scrubbed
// templates, for jobs whose operators are absent, and for what needs a network.
func revived(k *snapshot.Kind) bool {
	return k.Kind == "ConfigMap" || snapshot.Stored(k.Resource().GroupKind()) != "" &&
		!slices.Contains([]string{"apps", "apps.kruise.io"}, k.Group) && !slices.Contains([]string{"Service", "ReplicationController"}, k.Kind)
}

// entriesOf moves every time on by shift, so that all ages are what they were.
func entriesOf(s *snapshot.Snapshot, shift time.Duration) (entries []plane.Entry, err error) {
	kinds := slices.DeleteFunc(slices.Clone(s.Kinds), func(k snapshot.Kind) bool { return !revived(&k) })
	present := map[types.UID]bool{}
	for _, k := range kinds {
		for _, obj := range k.Items {
			present[obj.GetUID()] = true
		}
	}
	for _, k := range kinds {
		prefix := path.Join(k.Group, k.Plural)
		if k.Resource().BuiltIn() {
			prefix = cmp.Or(map[string]string{"nodes": "minions"}[k.Plural], k.Plural)
		}
		version := func(obj *kube.Unstructured) uint64 {
			n, _ := strconv.ParseUint(obj.GetResourceVersion(), 10, 64) // any order will do without it
			return n
		}
		for _, obj := range slices.SortedStableFunc(slices.Values(k.Items), func(a, b *kube.Unstructured) int { return cmp.Compare(version(a), version(b)) }) {
			obj = obj.DeepCopy()
			adapt(obj, present)
			text, err := obj.MarshalJSON()
			if err != nil {
				return nil, err
			}
			entries = append(entries, plane.Entry{
				Key: path.Join("/registry", prefix, obj.GetNamespace(), obj.GetName()), Ordered: k.Kind == "PodGroup",
				Value: timestamp.ReplaceAllFunc(text, func(quoted []byte) []byte {
					at, err := time.Parse(time.RFC3339, strings.TrimSuffix(string(quoted), `"`))
					if err != nil {
						return quoted
					}
					return []byte(at.Add(shift).Format(time.RFC3339) + `"`)
				}),
			})
		}
	}
	return entries, nil
}

func adapt(obj *kube.Unstructured, present map[types.UID]bool) {
	obj.SetResourceVersion("")
	owners, orphaned := obj.GetOwnerReferences(), false
	for i := range owners {
		if !present[owners[i].UID] {
			owners[i].APIVersion, orphaned = absentVersion, true
		}
	}
	obj.SetOwnerReferences(owners)
	switch obj.GetKind() {
	case "Workload":
		if orphaned { // so that it gives up its quota by itself when it is evicted
			obj.SetOwnerReferences(nil)
			obj.SetFinalizers(nil)
			unstructured.RemoveNestedField(obj.Object, "metadata", "labels", kueue.JobUIDLabel)
		}
	case "Node":
		marks := labels.Set{kubelet.Simulated: "true", kubelet.Unready: "true"}
		conditions, _, _ := unstructured.NestedSlice(obj.Object, "status", "conditions")
		for _, c := range conditions {
			if c, ok := c.(map[string]any); ok && c["type"] == "Ready" && c["status"] == string(metav1.ConditionTrue) {
				delete(marks, kubelet.Unready)
			}
		}
		obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), marks))
	}
}
