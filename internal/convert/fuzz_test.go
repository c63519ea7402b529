package convert_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api"
	kruise "fairlead.dev/fairlead/internal/apps/conversion"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/decode"
	karmada "fairlead.dev/fairlead/internal/fleet/conversion"
	kueue "fairlead.dev/fairlead/internal/queueing/conversion"
)

var seeds = [][3]string{
	{"apps.kruise.io/v1beta1", "StatefulSet", `spec: {reserveOrdinals: [1, "3-5"], ordinals: {start: 2}}, status: {updatedReadyReplicas: 1}`},
	{"apps.kruise.io/v1alpha1", "DaemonSet", `metadata: {annotations: {daemonset.kruise.io/progressive-create-pod: "true"}}, spec: {updateStrategy: {rollingUpdate: {rollingUpdateType: Surging}}}, status: {daemonSetHash: h}`},
	{"apps.kruise.io/v1alpha1", "SidecarSet", `metadata: {labels: {apps.kruise.io/sidecarset-custom-version: v1}}, spec: {namespace: a, namespaceSelector: {matchLabels: {a: b}}}`},
	{"apps.kruise.io/v1beta1", "SidecarSet", `metadata: {labels: {apps.kruise.io/sidecarset-custom-version: v1}}, spec: {customVersion: v2}`},
	{"apps.kruise.io/v1beta1", "NodeImage", `spec: {images: {app: {pullSecrets: [{name: a, namespace: x, mode: m}, {name: b, namespace: z}]}}}`},
	{"kueue.x-k8s.io/v1beta1", "ClusterQueue", `spec: {cohort: c, admissionChecks: [a, b], flavorFungibility: {whenCanBorrow: Borrow}, resourceGroups: [{flavors: [{name: f, resources: [{name: cpu, nominalQuota: "1e3"}]}]}]}`},
	{"kueue.x-k8s.io/v1beta1", "Workload", `spec: {priorityClassName: p, podSets: [{name: m, topologyRequest: {podSetSliceSize: 2}}]},
status: {admission: {podSetAssignments: [{name: m, topologyAssignment: {levels: [r, h], domains: [{values: [a, né1], count: 1}, {values: [a, nè2], count: 2}]}}]}}`},
	{"kueue.x-k8s.io/v1beta2", "Workload", `metadata: {annotations: {fairlead.dev/v1beta1-fields: '{"spec.priorityClassRef":{"priorityClassSource":"x"}}'}}, spec: {preemptionGates: [{name: g}]}`},
	{"kueue.x-k8s.io/v1beta2", "Workload", `status: {admission: {podSetAssignments: [{name: m, topologyAssignment: {levels: [h],
slices: [{domainCount: 2, podCounts: {individual: [1, 2]}, valuesPerLevel: [{individual: {prefix: p, roots: [a, b]}}]}]}}]}}`},
	{"work.karmada.io/v1alpha2", "ResourceBinding", `spec: {resource: {kind: Pod, uid: u}, replicas: 2, replicaRequirements: {resourceRequest: {cpu: 100m}}, schedulerName: s}, status: {aggregatedStatus: [{clusterName: a, health: Healthy}]}`},
	{"work.karmada.io/v1alpha1", "ResourceBinding", `spec: {resource: {kind: Pod, replicas: 2, resourcePerReplicas: {cpu: 1}}}`},
}

// FuzzConversion demands that any JSON converts or is refused, and that what fits
// its own version fits the other too, and comes back the same.
func FuzzConversion(f *testing.F) {
	for _, seed := range seeds {
		raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", seed[0], seed[1], seed[2]))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(raw)
	}
	groups, scheme := []convert.Group{kruise.Group, kueue.Group, karmada.Group}, api.NewScheme()
	typed := func(kind schema.GroupVersionKind, raw []byte) (runtime.Object, error) {
		obj, err := scheme.New(kind)
		if err != nil {
			return nil, err
		}
		unknown, err := decode.Strict(raw, obj)
		if len(unknown) > 0 {
			err = unknown.ToAggregate()
		}
		return obj, err
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var header metav1.TypeMeta
		if decode.JSON(raw, &header) != nil {
			return
		}
		from := header.GroupVersionKind()
		i := slices.IndexFunc(groups, func(g convert.Group) bool { return g.Name == from.Group })
		if i < 0 {
			return
		}
		g, via := groups[i], from
		if via.Version = g.New; from.Version == g.New {
			via.Version = g.Old
		}
		if there, err := g.Convert(raw, via.GroupVersion().String()); err == nil && !json.Valid(there) {
			t.Fatalf("it became %s", there)
		}
		original, err := typed(from, raw)
		if err != nil || repeatsAName(raw) {
			return
		}
		stored, _ := json.Marshal(original)
		there, err := g.Convert(stored, via.GroupVersion().String())
		if err == nil {
			_, err = typed(via, there)
		}
		if err != nil {
			t.Fatalf("%s became %s: %v", stored, there, err)
		}
		back, err := g.Convert(there, header.APIVersion)
		if err != nil {
			t.Fatalf("%s cannot come back: %v", there, err)
		}
		// What an object carries for the other version is used up on the way.
		if returned, err := typed(from, back); err != nil || !bytes.Contains(stored, []byte("-fields")) && !equality.Semantic.DeepEqual(original, returned) {
			t.Fatalf("%s came back as %s: %v", stored, back, err)
		}
	})
}

// repeatsAName finds a list with two items of one name, which the schemas of pod sets forbid.
func repeatsAName(raw json.RawMessage) bool {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	if json.Unmarshal(raw, &members) == nil {
		for _, member := range members {
			items = append(items, member)
		}
		return slices.ContainsFunc(items, repeatsAName)
	}
	_ = json.Unmarshal(raw, &items) // a plain value has none
	seen := map[string]bool{}
	return slices.ContainsFunc(items, func(item json.RawMessage) bool {
		var named struct{ Name string }
		_ = json.Unmarshal(item, &named)
		repeated := named.Name != "" && seen[named.Name]
		seen[named.Name] = true
		return repeated || repeatsAName(item)
	})
}
