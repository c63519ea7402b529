package topology

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/workload"
	_ "fairlead.dev/fairlead/internal/seeded"
)

func TestAssignmentsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lots := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) placement.Lot {
			return placement.Lot{Leaf: rapid.StringMatching(`[ab]{1,3}/n-[ab]{1,3}`).Draw(t, "leaf"), Count: rapid.IntRange(1, 2).Draw(t, "count")}
		}), 1, 6).Draw(t, "lots")
		if got := Lots(Assign([]string{"block", "rack"}, lots)); !reflect.DeepEqual(got, lots) {
			t.Fatalf("%v came back as %v", lots, got)
		}
	})
}

func TestAssignmentsAreCompact(t *testing.T) {
	got := Assign([]string{"rack", corev1.LabelHostname}, []placement.Lot{{Leaf: "gpu-7.zone", Count: 8}, {Leaf: "gpu-12.zone", Count: 8}})
	want := &kueue.TopologyAssignment{Levels: []string{corev1.LabelHostname}, Slices: []kueue.TopologyAssignmentSlice{{
		DomainCount: 2, PodCounts: kueue.SlicePodCounts{Universal: new(int32(8))},
		ValuesPerLevel: []kueue.SliceLevelValues{{Individual: &kueue.SliceIndividualValues{Prefix: new("gpu-"), Suffix: new(".zone"), Roots: []string{"7", "12"}}}},
	}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got.Slices)
	}
}

func TestCheckJob(t *testing.T) {
	type set map[string]string
	group := set{required: "rack", groupName: "g"}
	for _, test := range []struct {
		want string // the annotation that is refused
		sets []set  // of 4 pods, then 1, then 4
	}{
		{"", []set{{required: "rack", sliceLevel: "host", sliceSize: "2"}, {unconstrained: "false"}}},
		{"", []set{{sliceLayers: `[{"topology": "rack", "size": 4}, {"topology": "host", "size": 2}]`}}},
		{"", []set{group, group}},
		{required, []set{{required: "rack", preferred: "rack"}}},
		{preferred, []set{{preferred: "no spaces"}}},
		{required, []set{{required: ""}}},
		{unconstrained, []set{{unconstrained: "yes"}}},
		{sliceSize, []set{{sliceLevel: "host"}}},
		{sliceSize, []set{{sliceSize: "2"}}},
		{sliceSize, []set{{sliceLevel: "host", sliceSize: "0"}}},
		{sliceSize, []set{{sliceLevel: "host", sliceSize: "5"}}},
		{sliceLayers, []set{{sliceLayers: `[]`}}},
		{sliceLayers, []set{{sliceLayers: `rack`}}},
		{sliceLayers, []set{{sliceLayers: `[{"topology": "rack", "size": 4}, {"topology": "host", "size": 3}]`}}},
		{sliceLayers, []set{{sliceLayers: `[{"topology": "rack", "size": 4}]`, sliceLevel: "host", sliceSize: "2"}}},
		{groupName, []set{group}},
		{groupName, []set{group, {}, group}},
		{groupName, []set{group, {preferred: "rack", groupName: "g"}}},
		{groupName, []set{{groupName: "g"}, {groupName: "g"}}},
		{groupName, []set{{required: "rack", groupName: "7"}, {required: "rack", groupName: "7"}}},
		{kueue.PodIndexOffsetAnnotation, []set{{kueue.PodIndexOffsetAnnotation: "-1"}}},
	} {
		templates, sets := make([]workload.PodSet, len(test.sets)), make([]kueue.PodSet, len(test.sets))
		for i, annotations := range test.sets {
			templates[i].Path, templates[i].Template.Annotations = "spec.template", annotations
			sets[i] = kueue.PodSet{Count: []int32{4, 1, 4}[i], TopologyRequest: Request(annotations, workload.Ranks{})}
		}
		problems := CheckJob(templates, sets, false)
		if (len(problems) == 0) != (test.want == "") || len(problems) > 0 && problems[0].Field != "spec.template.metadata.annotations["+test.want+"]" {
			t.Errorf("%v: got %v, want %q refused", test.sets, problems, test.want)
		}
	}
}

func TestSeat(t *testing.T) {
	const host = corev1.LabelHostname
	assignment := Assign([]string{host}, []placement.Lot{{Leaf: "a", Count: 2}, {Leaf: "b", Count: 2}})
	for name, test := range map[string]struct {
		pods           string // each is its index, perhaps after its Job's and a dot, or @ and where it already is
		groups         int32
		offset, failed string
		led            bool
		want           string
	}{
		"by rank":                             {pods: "3 0 2 1", want: "b a b a"},
		"by job, then by index":               {pods: "1.0 0.1 1.1", groups: 2, want: "b a b"},
		"less an offset":                      {pods: "2 3", offset: "1", want: "a b"},
		"after a leader":                      {pods: "1 2 3 4", led: true, want: "a a b b"},
		"those without a rank fill the gaps":  {pods: "x 9 0 1 x", want: "b b a a -"},
		"a full domain takes no more":         {pods: "@a @a 1", want: "b"},
		"a failed node's pods wait for a new": {pods: "0 2 x x", failed: "a", want: "- b b -"},
	} {
		request := &kueue.PodSetTopologyRequest{PodIndexLabel: new("i"), SubGroupIndexLabel: new("j"), SubGroupCount: &test.groups}
		wl := &kueue.Workload{Spec: kueue.WorkloadSpec{PodSets: []kueue.PodSet{{Count: 4, TopologyRequest: request}, {Count: 1, TopologyRequest: request}}}}
		if wl.Status.UnhealthyNodes = []kueue.UnhealthyNode{{Name: test.failed}}; test.led {
			request.PodSetGroupName = new("g")
		}
		var members, waiting []*corev1.Pod
		for i, word := range strings.Fields(test.pods) {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(i), Labels: map[string]string{"i": word}}}
			if job, index, ok := strings.Cut(word, "."); ok {
				pod.Labels = map[string]string{"j": job, "i": index}
			}
			if test.offset != "" {
				pod.Annotations = map[string]string{kueue.PodIndexOffsetAnnotation: test.offset}
			}
			if at, ok := strings.CutPrefix(word, "@"); ok {
				pod.Spec.NodeSelector, members = map[string]string{host: at}, append(members, pod)
			} else {
				waiting = append(waiting, pod)
			}
		}
		seats, got := seat(wl, &wl.Spec.PodSets[0], assignment, members, waiting), []string{}
		for _, pod := range waiting {
			if got = append(got, seats[pod][host]); seats[pod] == nil {
				got[len(got)-1] = "-"
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}
