package conversion

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/randfill"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/decode"
)

var (
	older, newer = v1beta1.SchemeGroupVersion, v1beta2.SchemeGroupVersion
	other        = map[schema.GroupVersion]schema.GroupVersion{older: newer, newer: older}
)

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func to(version schema.GroupVersion, raw []byte) []byte {
	return check(Group.Convert(raw, version.String()))
}

func tree(raw []byte) (fields map[string]any) {
	check(0, json.Unmarshal(raw, &fields))
	return fields
}

func manifest(version schema.GroupVersion, kind, fields string) []byte {
	return check(yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", version, kind, fields)))
}

// filler makes objects of any content, valid or not, from few enough words that special ones meet.
func filler(seed int64) *randfill.Filler {
	words := []string{
		"", "a", "b", "<é\n\">", v1beta1.Borrow, v1beta1.Preempt, string(v1beta2.MayStopSearch),
		v1beta1.WorkloadPriorityClassSource, v1beta1.PodPriorityClassSource, v1beta2.GroupName, v1beta2.WorkloadPriorityClassKind,
	}
	var names int
	unique := func(name *string) { names++; *name = fmt.Sprint("set", names) }
	return randfill.NewWithSeed(seed).NilChance(0.25).NumElements(0, 3).Funcs(
		func(s *string, c randfill.Continue) { *s = words[c.Intn(len(words))] },
		func(p *v1beta2.FlavorFungibilityPolicy, c randfill.Continue) { c.Fill((*string)(p)) },
		func(n *int32, c randfill.Continue) { *n = c.Int31n(3) },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(5000), resource.DecimalSI)
		},
		func(m *metav1.ObjectMeta, c randfill.Continue) { c.Fill(&m.Name); c.Fill(&m.Annotations) },
		func(p *corev1.PodTemplateSpec, c randfill.Continue) { c.Fill(&p.Spec.PriorityClassName) },
		// The API server sees to defaults and to unique keys.
		func(s *v1beta1.AdmissionCheckSpec, c randfill.Continue) {
			c.FillNoCustom(s)
			s.RetryDelayMinutes = new(14 + c.Int63n(2))
		},
		func(s *v1beta1.PodSet, c randfill.Continue) { c.FillNoCustom(s); unique(&s.Name) },
		func(s *v1beta2.PodSet, c randfill.Continue) { c.FillNoCustom(s); unique(&s.Name) },
		func(s *v1beta1.PodSetAssignment, c randfill.Continue) { c.FillNoCustom(s); unique(&s.Name) },
		func(s *v1beta2.PodSetAssignment, c randfill.Continue) { c.FillNoCustom(s); unique(&s.Name) },
	)
}

func TestRoundTripsLoseNothing(t *testing.T) {
	scheme := api.NewScheme()
	for _, crd := range crds.For(Group.Name) {
		for from, via := range other {
			kind := crd.Spec.Names.Kind
			for seed := range int64(200) {
				obj := check(scheme.New(from.WithKind(kind)))
				filler(seed).Fill(obj)
				obj.GetObjectKind().SetGroupVersionKind(from.WithKind(kind))
				original := check(json.Marshal(obj))
				there := to(via, original)
				if unknown, err := decode.Strict(there, check(scheme.New(via.WithKind(kind)))); err != nil || len(unknown) > 0 {
					t.Fatalf("%s, seed %d: not a %s: %v %v", kind, seed, via, unknown, err)
				}
				if diff := cmp.Diff(tree(original), tree(to(from, there))); diff != "" {
					t.Fatalf("%s from %s, seed %d:\n%s", kind, from, seed, diff)
				}
			}
		}
	}
}

// A round trip alone would also pass if everything travelled in the annotation.
func TestWhatBothVersionsCanSayNeedsNoAnnotation(t *testing.T) {
	const assignment = "spec: {%s}, status: {admission: {podSetAssignments: [{name: main, topologyAssignment: {levels: [rack, host], %s}}]}}"
	for _, c := range []struct{ kind, old, new string }{
		{"ClusterQueue", "spec: {cohort: c, admissionChecksStrategy: {admissionChecks: [{name: a}]}}", "spec: {cohortName: c, admissionChecksStrategy: {admissionChecks: [{name: a}]}}"},
		{"LocalQueue", "status: {flavorUsage: [{name: f}]}", "status: {flavorsUsage: [{name: f}]}"},
		{"AdmissionCheck", "spec: {retryDelayMinutes: 15}", "spec: {}"},
		{"Workload", "spec: {priorityClassSource: ''}, status: {accumulatedPastExexcutionTimeSeconds: 3}", "spec: {}, status: {accumulatedPastExecutionTimeSeconds: 3}"},
		{"Workload", "spec: {priorityClassName: p, priorityClassSource: kueue.x-k8s.io/workloadpriorityclass}", "spec: {priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: p}}"},
		{"Workload", "spec: {priorityClassName: p, priorityClassSource: scheduling.k8s.io/priorityclass}", "spec: {priorityClassRef: {group: scheduling.k8s.io, kind: PriorityClass, name: p}}"},
		{
			"Workload", fmt.Sprintf(assignment, "priorityClassSource: ''", "domains: [{values: [r, a], count: 1}, {values: [r, b], count: 2}]"),
			fmt.Sprintf(assignment, "", "slices: [{domainCount: 2, podCounts: {individual: [1, 2]}, valuesPerLevel: [{universal: r}, {individual: {roots: [a, b]}}]}]"),
		},
	} {
		old, current := manifest(older, c.kind, c.old), manifest(newer, c.kind, c.new)
		if diff := cmp.Diff(tree(current), tree(to(newer, old))) + cmp.Diff(tree(old), tree(to(older, current))); diff != "" {
			t.Errorf("%s:\n%s", c.old, diff)
		}
	}
}

// through converts raw to the version of T, edits it there, and converts it back into R.
func through[T, R any](raw []byte, via schema.GroupVersion, edit func(*T)) (result R) {
	var obj T
	check(0, json.Unmarshal(to(via, raw), &obj))
	edit(&obj)
	check(0, json.Unmarshal(to(other[via], check(json.Marshal(obj))), &result))
	return result
}

func TestAnEditOutranksWhatIsCarried(t *testing.T) {
	queue := manifest(older, "ClusterQueue", "spec: {admissionChecks: [a], flavorFungibility: {whenCanBorrow: Borrow, whenCanPreempt: Preempt}}")
	got := through[v1beta2.ClusterQueue, v1beta1.ClusterQueue](queue, newer, func(q *v1beta2.ClusterQueue) {
		if f := q.Spec.FlavorFungibility; f.WhenCanBorrow != v1beta2.MayStopSearch || f.WhenCanPreempt != v1beta2.MayStopSearch {
			t.Errorf("v1beta2 has %+v", f)
		}
		q.Spec.AdmissionChecksStrategy.AdmissionChecks[0].Name = "b"
		q.Spec.FlavorFungibility.WhenCanBorrow = v1beta2.TryNextFlavor
	})
	want := v1beta1.ClusterQueueSpec{
		AdmissionChecksStrategy: &v1beta1.AdmissionChecksStrategy{AdmissionChecks: []v1beta1.AdmissionCheckStrategyRule{{Name: "b"}}},
		FlavorFungibility:       &v1beta1.FlavorFungibility{WhenCanBorrow: v1beta2.TryNextFlavor, WhenCanPreempt: v1beta1.Preempt},
	}
	if diff := cmp.Diff(want, got.Spec); diff != "" || got.Annotations != nil {
		t.Errorf("annotations %v\n%s", got.Annotations, diff)
	}

	const sliced = "topologyRequest: {podsetSliceRequiredTopologyConstraints: [{topology: rack, size: 2}]}"
	wl := manifest(newer, "Workload", "spec: {podSets: [{name: a, "+sliced+"}, {name: b, "+sliced+"}]}")
	sets := through[v1beta1.Workload, v1beta2.Workload](wl, older, func(w *v1beta1.Workload) {
		w.Spec.PodSets[0].TopologyRequest.PodSetSliceSize = new(int32(4))
		w.Spec.PodSets[0], w.Spec.PodSets[1] = w.Spec.PodSets[1], w.Spec.PodSets[0]
	}).Spec.PodSets
	if b, a := sets[0].TopologyRequest, sets[1].TopologyRequest; len(b.PodsetSliceRequiredTopologyConstraints) != 1 || a.PodsetSliceRequiredTopologyConstraints != nil {
		t.Errorf("a has %+v, and b %+v", a, b)
	}
}

func TestASpoiltAnnotationIsDropped(t *testing.T) {
	for _, text := range []string{`nonsense`, `null`, `[]`, `{"status.flavors": {"flavors": 5}}`} {
		queue := manifest(newer, "LocalQueue", fmt.Sprintf("metadata: {annotations: {%s: %q}}, status: {}", convert.Annotation(older.Version), text))
		if diff := cmp.Diff(tree(manifest(older, "LocalQueue", "metadata: {}, status: {}")), tree(to(older, queue))); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestAHugePlacementKeepsItsMeaningAndFitsTheAnnotations(t *testing.T) {
	roots := make([]string, 40_000)
	for i := range roots {
		roots[i] = fmt.Sprint(i)
	}
	wl := &v1beta2.Workload{Status: v1beta2.WorkloadStatus{Admission: &v1beta2.Admission{PodSetAssignments: []v1beta2.PodSetAssignment{{
		TopologyAssignment: &v1beta2.TopologyAssignment{Slices: []v1beta2.TopologyAssignmentSlice{{
			DomainCount: 1 << 30, PodCounts: v1beta2.SlicePodCounts{Universal: new(int32(1))},
			ValuesPerLevel: []v1beta2.SliceLevelValues{{Individual: &v1beta2.SliceIndividualValues{Prefix: new("node-"), Roots: roots}}},
		}}},
	}}}}}
	wl.SetGroupVersionKind(newer.WithKind("Workload"))
	back := through[v1beta1.Workload, v1beta2.Workload](check(json.Marshal(wl)), older, func(w *v1beta1.Workload) {
		if len(w.Annotations) > 0 {
			t.Error("the annotation is larger than the API server allows")
		}
	})
	before, after := wl.Status.Admission.PodSetAssignments[0].TopologyAssignment, back.Status.Admission.PodSetAssignments[0].TopologyAssignment
	if domains := unpack(packed{after.Slices}); !reflect.DeepEqual(domains, unpack(packed{before.Slices})) || domains.Domains[39_999].Values[0] != "node-39999" {
		t.Error("the domains changed")
	}
}

func TestABadValueIsNamed(t *testing.T) {
	_, err := Group.Convert(manifest(older, "ClusterQueue", "spec: {admissionChecks: a}"), newer.String())
	if err == nil || !strings.Contains(err.Error(), "admissionChecks") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkAnAdmittedWorkload(b *testing.B) {
	obj := &v1beta2.Workload{
		TypeMeta: metav1.TypeMeta{APIVersion: newer.String(), Kind: "Workload"},
		Spec: v1beta2.WorkloadSpec{PodSets: []v1beta2.PodSet{{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Env: make([]corev1.EnvVar, 100)}},
		}}}}},
		Status: v1beta2.WorkloadStatus{Conditions: make([]metav1.Condition, 3), Admission: &v1beta2.Admission{}},
	}
	raw := check(json.Marshal(obj))
	b.SetBytes(int64(len(raw)))
	for b.Loop() {
		to(older, raw)
	}
}
