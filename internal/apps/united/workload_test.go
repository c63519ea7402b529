package united

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/apps/revision"
)

// What OpenKruise left behind keeps its revision and its pod template, so that no pod restarts.
func TestInheritedSubsetKeepsItsPods(t *testing.T) {
	var ud united
	if err := yaml.Unmarshal([]byte(`spec: {selector: {matchLabels: {app: a}}, topology: {subsets: [{name: one}]},
  template: {deploymentTemplate: {spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: app}]}}}}}}`), &ud); err != nil {
		t.Fatal(err)
	}
	template, err := templateOf(&ud)
	if err != nil {
		t.Fatal(err)
	}
	inherited, err := revision.Decode(&appsv1.ControllerRevision{Data: runtime.RawExtension{Raw: []byte(`{"spec":{"template":{"$patch":"replace",
"deploymentTemplate":{"spec":{"template":{"metadata":{"labels":{"app":"a"}},"spec":{"containers":[{"name":"c","image":"app"}]}}}}}}}`)}})
	if err != nil || !equality.Semantic.DeepEqual(inherited.Template, template.pods) {
		t.Fatalf("the inherited revision reads as %+v, %v", inherited, err)
	}

	at := func(revision string) workload {
		w, err := render(&ud, template, &ud.Spec.Topology.Subsets[0], revision)
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	stored := at("old")
	delete(stored.meta.Annotations, renderedAnnotation)
	stored.pods.Spec.SchedulerName = "spelled-differently"
	taken, _ := at("old").succeed(stored)
	if _, again := at("old").succeed(taken); again || !equality.Semantic.DeepEqual(taken.pods, stored.pods) {
		t.Errorf("taking over made the template %+v; rewritten again: %t", taken.pods, again)
	}
	if next, _ := at("new").succeed(taken); !equality.Semantic.DeepEqual(next.pods, at("new").pods) {
		t.Errorf("a new revision made the template %+v", next.pods)
	}
}
