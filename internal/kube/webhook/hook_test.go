package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	patching "gopkg.in/evanphx/json-patch.v4"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestUnknownFieldsStayWhereTheyBelong(t *testing.T) {
	const sent = `{"spec":{"future":1,"containers":[{"name":"app","future":2,"resources":{"limits":{"cpu":"0.5"}}}],"schedulingGates":[{"name":"a"},{"name":"b","future":3}]}}`
	review := reviewer(func(_ context.Context, request Request[*corev1.Pod]) (field.ErrorList, error) {
		spec := &request.Object.Spec
		spec.Containers[0].Image = "new"
		spec.Containers = slices.Insert(spec.Containers, 0, corev1.Container{Name: "sidecar"})
		spec.SchedulingGates = spec.SchedulingGates[1:]
		return nil, nil
	}, false)
	operations, err := review(t.Context(), &admissionv1.AdmissionRequest{Object: runtime.RawExtension{Raw: []byte(sent)}})
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(operations)
	patch, _ := patching.DecodePatch(encoded)
	got, err := patch.Apply([]byte(sent))
	const want = `{"spec":{"future":1,"schedulingGates":[{"name":"b","future":3}],"containers":[{"name":"sidecar","resources":{}},
		{"name":"app","image":"new","future":2,"resources":{"limits":{"cpu":"0.5"}}}]}}`
	if err != nil || !patching.Equal(got, []byte(want)) {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestReachWidensAtOnceAndNarrowsLate(t *testing.T) {
	var needed []string
	reach, stored, start := NewReach("r", func() []string { return needed }), reached{}, time.Unix(1e9, 0)
	expect := func(why string, after time.Duration, want ...string) {
		t.Helper()
		stored.settle([]*Reach{reach}, start.Add(after))
		if got := stored.of(reach); !slices.Equal(got, want) {
			t.Fatalf("%s: reached %v, want %v", why, got, want)
		}
	}
	stored.promise(reach, []string{"stored", "refused"}, start)
	expect("the leader has seen neither object", time.Second, "refused", "stored")
	needed = []string{"stored", "older"}
	expect("the promise has run out", promise, "older", "stored")
	for i := range maxMembers {
		needed = append(needed, fmt.Sprint(i))
	}
	expect("too many to list", promise, Everywhere)
	stored.promise(reach, []string{"another"}, start.Add(promise))
	needed = needed[:1]
	expect("a promise is among them", promise+time.Second, Everywhere)
	expect("few again", 2*promise, "stored")
}

func TestABurstOfPromisesEndsInFewNarrowings(t *testing.T) {
	reach, stored, now := NewReach("r", func() []string { return nil }), reached{}, time.Unix(1e9, 0)
	for i := range 30 {
		now = now.Add(time.Second)
		stored.promise(reach, []string{fmt.Sprint(i)}, now)
	}
	narrowings := -1
	for ; !now.IsZero(); narrowings++ {
		now = stored.settle([]*Reach{reach}, now)
	}
	if narrowings > 2 || len(stored) > 0 {
		t.Errorf("%d narrowings left %v", narrowings, stored)
	}
}

func TestACrowdedReachCoarsensBeforeItGoesEverywhere(t *testing.T) {
	needed := []string{"b/small", "a/" + strings.Repeat("x", maxBytes)}
	reach, stored, start := NewReach("r", func() []string { return needed }), reached{}, time.Unix(1e9, 0)
	reach.Coarsen = func(member string) string { return member[:1] }
	expect := func(want ...string) {
		t.Helper()
		if got := stored.of(reach); !slices.Equal(got, want) {
			t.Fatalf("reached %.20q, want %v", got, want)
		}
	}
	stored.promise(reach, needed, start)
	expect("a", "b")
	stored.settle([]*Reach{reach}, start.Add(promise))
	expect("a", "b")
	needed = needed[:1]
	stored.settle([]*Reach{reach}, start.Add(promise))
	expect("b/small")
}
