package workload

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func compact(value any) string {
	raw, _ := json.Marshal(value)
	return strings.ReplaceAll(string(raw), `"`, "")
}

// The head of testdata/profiles gives the notation.
func TestProfiles(t *testing.T) {
	datadriven.RunTest(t, "testdata/profiles", func(t *testing.T, d *datadriven.TestData) string {
		p := ProfileOf(schema.ParseGroupKind(d.CmdArgs[0].Key))
		var objects []Object
		parse(t, d.Input, &objects)
		obj := objects[0]
		switch d.Cmd {
		case "read":
			return describeProfile(p, obj)
		case "strip":
			p.Strip(obj)
		case "retain":
			p.Retain(obj, objects[1])
		case "retain-admission":
			p.RetainAdmission(obj, objects[1])
		case "merge":
			return mergeCopies(t, p, obj, objects[1:])
		default:
			t.Fatalf("unknown command %s", d.Cmd)
		}
		return compact(obj)
	})
}

func describeProfile(p *Profile, obj Object) string {
	var lines []string
	if set, err := p.Replicas(obj); err != nil {
		return err.Error()
	} else if set != nil {
		lines = append(lines, fmt.Sprint("replicas ", set.Count))
	}
	if sets, _ := p.PodSets(obj, NoLookup); p.Gang() {
		for _, set := range sets {
			lines = append(lines, fmt.Sprintf("gang %s=%d", set.Name, set.Count))
		}
	}
	needs, err := p.Needs(obj, NoLookup)
	if err != nil {
		return err.Error()
	}
	for _, need := range needs {
		lines = append(lines, "needs "+need.Kind+" "+need.Name)
	}
	return strings.Join(append(lines, fmt.Sprint("containers ", len(p.Containers(obj)))), "\n")
}

func mergeCopies(t *testing.T, p *Profile, template Object, copies []Object) string {
	var reports []Report
	var health []bool
	for i, obj := range copies {
		reports = append(reports, Report{Cluster: string(rune('a' + i))})
		if obj != nil {
			source, _ := obj["from"].(int64)
			reports[i].Status, health = p.Reflect(obj, source), append(health, p.Healthy(obj))
		}
	}
	before := runtime.DeepCopyJSON(template)
	status := p.Merge(template, reports)
	if !reflect.DeepEqual(before, template) {
		t.Errorf("the template, which is shared, became %s", compact(template))
	}
	if template["status"] = status; !SameStatus(status, p.Merge(template, reports)) {
		t.Errorf("merging again gives %s, and so another write", compact(p.Merge(template, reports)))
	}
	return fmt.Sprintf("healthy %v\n%s", health, compact(status))
}

func TestEveryQueuedKindHasAProfile(t *testing.T) {
	for _, row := range Builtin() {
		if p := ProfileOf(row.GroupVersionKind().GroupKind()); p.job == nil || p.job.Name() != row.Name() {
			t.Errorf("%s has no profile", row.Name())
		}
	}
}
