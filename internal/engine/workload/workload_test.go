package workload

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/decode"
)

func parse(t *testing.T, text string, into any) {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(text, "$POD", "{spec: {containers: [{name: node, image: app, future: kept, resources: {requests: {cpu: 1}}}]}}")))
	if err = cmp.Or(err, decode.JSON(raw, into)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
}

// scene is the state of testdata/rows, whose head gives the notation.
type scene struct {
	rows   []Row
	row    *Row
	job    Object
	others map[string]Object
}

func (s *scene) lookup(kind schema.GroupVersionKind, _, name string) Object {
	if !slices.Contains(s.row.Reads, kind) {
		return nil
	}
	return s.others[kind.Kind+"/"+name]
}

func TestRows(t *testing.T) {
	text, err := os.ReadFile("testdata/rows")
	if err != nil {
		t.Fatal(err)
	}
	s, untried := &scene{rows: Builtin(), others: map[string]Object{}}, map[string]bool{}
	for _, row := range s.rows {
		untried[row.Name()] = true
	}
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\n  ", " \r"), "\n") {
		verb, rest, _ := strings.Cut(strings.ReplaceAll(line, "\r", ""), " ")
		name, body, _ := strings.Cut(rest, " ")
		var value Object
		var got string
		switch verb {
		case "", "#":
			continue
		case "row":
			s.rows = append(s.rows, Row{})
			parse(t, rest, &s.rows[len(s.rows)-1])
			if problems := Validate(s.rows[len(s.rows)-1:], nil); len(problems) > 0 {
				t.Fatal(problems)
			}
			continue
		case "other":
			parse(t, body, &value)
			s.others[name] = value
			continue
		case "job":
			parse(t, body, &value)
			s.row = &s.rows[slices.IndexFunc(s.rows, func(row Row) bool { return row.Name() == name })]
			s.job = Object{"metadata": Object{"name": "j"}, "spec": value}
			delete(untried, name)
			continue
		case "status":
			parse(t, rest, &value)
			s.job["status"] = value
			continue
		case "=":
			got = s.String()
		case "steered":
			parse(t, "{is: "+body+"}", &value)
			got, rest = fmt.Sprint(Path(name).Get(s.steer(t))), fmt.Sprint(value["is"])
		default:
			t.Fatalf("no such step: %s", line)
		}
		if got != rest {
			t.Errorf("step %d, %s:\n got %s\nwant %s", i+1, s.row.Name(), got, rest)
		}
	}
	if len(untried) > 0 {
		t.Errorf("these rows have no scenario: %v", untried)
	}
}

func (s *scene) String() string {
	sets, err := s.row.Read(s.job, s.lookup)
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, set := range sets {
		var asks []string
		for _, c := range set.Template.Spec.Containers {
			for _, name := range slices.Sorted(maps.Keys(c.Resources.Requests)) {
				asks = append(asks, new(c.Resources.Requests[name]).String())
			}
		}
		words = append(words, fmt.Sprintf("%s=%dx%s", set.Name, set.Count, strings.Join(asks, "+")))
		if done := s.row.Reclaimable(s.job, set); done > 0 {
			words = append(words, fmt.Sprintf("(%d done)", done))
		}
	}
	outcome := s.row.Finished(s.job)
	for _, flag := range []struct {
		word  string
		holds bool
	}{
		{"active", s.row.Active.Holds(s.job)}, {"ready", s.row.Ready(s.job, sets)}, {"paused", s.row.Paused.Holds(s.job)},
		{"succeeded", outcome != nil && outcome.Succeeded}, {"failed", outcome != nil && !outcome.Succeeded},
	} {
		if flag.holds {
			words = append(words, flag.word)
		}
	}
	if outcome != nil && outcome.Message != "" {
		words = append(words, outcome.Message)
	}
	for _, problem := range s.row.Check(s.job, false) {
		words = append(words, "refused:"+problem.Field)
	}
	return strings.Join(words, " ")
}

// steer returns the job as it would run, having checked that steering shows in
// its pod sets, drops nothing and can be undone.
func (s *scene) steer(t *testing.T) Object {
	t.Helper()
	read := func(obj Object) (sets []PodSet, directives []Directives) {
		sets, err := s.row.Read(obj, s.lookup)
		if err != nil {
			t.Fatal(err)
		}
		for i := range sets {
			directives = append(directives, DirectivesOf(&sets[i].Template))
		}
		return sets, directives
	}
	job := runtime.DeepCopyJSON(s.job)
	s.row.SetSuspended(job, true)
	sets, originals := read(job)
	var want []Directives
	for i, set := range sets {
		want = append(want, originals[i].Overlay(Directives{
			Labels: map[string]string{"set": set.Name}, Annotations: map[string]string{"a": "b"}, NodeSelector: map[string]string{"pool": "spot"},
			Tolerations: []corev1.Toleration{{Key: "spot"}}, SchedulingGates: []corev1.PodSchedulingGate{{Name: "gate"}},
		}))
	}
	s.row.Steer(job, sets, want)
	steered := runtime.DeepCopyJSON(job)
	sets, got := read(job)
	s.row.Restore(job, sets, originals)
	if _, restored := read(job); !slices.EqualFunc(got, want, Directives.Equal) || !slices.EqualFunc(restored, originals, Directives.Equal) {
		t.Errorf("%s was steered to %+v and restored to %+v, from %+v", s.row.Name(), got, restored, originals)
	}
	if strings.Count(fmt.Sprint(steered), "future") != strings.Count(fmt.Sprint(s.job), "future") {
		t.Errorf("%s lost a field: %v", s.row.Name(), steered)
	}
	return steered
}

func TestBadRowsAreRefusedByField(t *testing.T) {
	const good = `apiVersion: example.com/v1, kind: Render, suspend: spec.hold, podSets: [{name: main, template: spec.pod}]`
	for change, want := range map[string]string{
		`apiVersion: v1`:                               `kinds[0].apiVersion: Invalid`,
		`kind: render`:                                 `kinds[0].kind: Invalid`,
		`apiVersion: batch/v2, kind: Job`:              `kinds[0].kind: Invalid value: "Job": this kind is already described`,
		`resource: Renders`:                            `kinds[0].resource: Invalid`,
		`suspend: ""`:                                  `kinds[0].suspend: Required`,
		`suspend: status.held`:                         `kinds[0].suspend: Invalid`,
		`suspend: "spec.parts[*].hold"`:                `kinds[0].suspend: Invalid`,
		`podSets: []`:                                  `kinds[0].podSets: Required`,
		`podSets: [{name: a}]`:                         `kinds[0].podSets[0].template: Required`,
		`podSets: [{template: t}]`:                     `kinds[0].podSets[0].name: Required`,
		`podSets: [{at: a..b, template: t}]`:           `kinds[0].podSets[0].at: Invalid`,
		`podSets: [{at: "a.*", name: a, template: t}]`: `kinds[0].podSets[0].name: Forbidden`,
		`active: {}`:                                   `kinds[0].active: Invalid`,
		`failed: {all: [{condition: A, in: [b]}]}`:     `kinds[0].failed.all[0].in: Forbidden`,
		`podsReady: {not: {condition: A, path: b.c}}`:  `kinds[0].podsReady.not: Invalid`,
	} {
		var fields, changed Object
		parse(t, "{"+good+"}", &fields)
		parse(t, "{"+change+"}", &changed)
		maps.Copy(fields, changed)
		rows := make([]Row, 1)
		if err := convert(fields, &rows[0], ""); err != nil {
			t.Fatal(err)
		}
		if problems := Validate(rows, field.NewPath("kinds")); len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), want) {
			t.Errorf("%s: got %v, want %s", change, problems, want)
		}
	}
}

func TestMergeRefusesAConflictAndRepeatsNothing(t *testing.T) {
	have := Directives{NodeSelector: map[string]string{"pool": "spot"}, Tolerations: []corev1.Toleration{{Key: "spot"}}}
	same := Directives{NodeSelector: have.NodeSelector, Tolerations: []corev1.Toleration{{Key: "spot", Operator: corev1.TolerationOpEqual}}}
	if merged, err := have.Merge(same); err != nil || !merged.Equal(have) {
		t.Errorf("got %+v, %v", merged, err)
	}
	if _, err := have.Merge(Directives{NodeSelector: map[string]string{"pool": "fixed"}}); fmt.Sprint(err) != `nodeSelector pool cannot be both "spot" and "fixed"` {
		t.Errorf("got %v", err)
	}
}
