package admission

import (
	"testing"

	"sigs.k8s.io/yaml"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

const (
	orgQueue  = `{metadata: {name: org}, spec: {capability: {cpu: 10}, deserved: {cpu: 8}, guarantee: {resource: {cpu: 2}}}}`
	teamQueue = `{metadata: {name: team}, spec: {parent: org, capability: {cpu: 8}, deserved: {cpu: 6}}}`
)

var family = func() (queues []*schedulingv1beta1.Queue) {
	if err := yaml.UnmarshalStrict([]byte(`[{metadata: {name: root}}, `+orgQueue+`, `+teamQueue+`,
{metadata: {name: busy}, status: {allocated: {pods: 1}}},
{metadata: {name: l1}}, {metadata: {name: l2}, spec: {parent: l1}}, {metadata: {name: l3}, spec: {parent: l2}},
{metadata: {name: l4}, spec: {parent: l3}}, {metadata: {name: l5}, spec: {parent: l4}}]`), &queues); err != nil {
		panic(err)
	}
	return queues
}()

func TestQueueHierarchy(t *testing.T) {
	named := func(name, spec string) string { return "{metadata: {name: " + name + "}, spec: {" + spec + "}}" }
	expectAll(t, hooks.queue, []change{
		{"the rest of its parent", "", named("q", "parent: org, deserved: {cpu: 2}, guarantee: {resource: {cpu: 2}}"), ""},
		{"missing parent", "", named("q", "parent: none"), "spec.parent"},
		{"its own parent", "", named("q", "parent: q"), "spec.parent"},
		{"below its child", orgQueue, named("org", "parent: team"), "spec.parent"},
		{"parent with pods", "", named("q", "parent: busy"), "spec.parent"},
		{"fifth level", "", named("q", "parent: l4"), ""},
		{"sixth level", "", named("q", "parent: l5"), "spec.parent"},
		{"a move that takes children too deep", named("l1", ""), named("l1", "parent: org"), "spec.parent"},
		{"capability above its ancestors'", "", named("q", "parent: team, capability: {cpu: 11}"), "spec.capability[cpu] spec.capability[cpu]"},
		{"siblings deserve too much", "", named("q", "parent: org, deserved: {cpu: 3}"), "spec.deserved[cpu]"},
		{"a guarantee that its parent lacks", "", named("q", "parent: team, deserved: {cpu: 1}, guarantee: {resource: {cpu: 1}}"), "spec.guarantee.resource[cpu]"},
		{"a parent shrinks below its child", orgQueue, named("org", "capability: {cpu: 5}, deserved: {cpu: 5}"), "spec.capability[cpu] spec.deserved[cpu]"},
		{"a child grows in place", teamQueue, named("team", "parent: org, deserved: {cpu: 8}"), ""},
		{"deleting a parent", orgQueue, "", "metadata.name"},
		{"deleting a leaf", teamQueue, "", ""},
	})
}

func TestHyperNode(t *testing.T) {
	member := func(fields string) string { return "spec: {tier: 1, members: [{" + fields + "}]}" }
	bad := member(`type: Node, selector: {regexMatch: {pattern: "("}}`)
	expectAll(t, admitHyperNode, []change{
		{"by labels", "", member("type: Node, selector: {labelMatch: {matchLabels: {rack: a}}}"), ""},
		{"no members", "", "spec: {tier: 1}", "spec.members"},
		{"no selector", "", member("type: Node"), "spec.members[0].selector"},
		{"two selectors", "", member("type: Node, selector: {exactMatch: {name: a}, labelMatch: {}}"), "spec.members[0].selector"},
		{"HyperNodes by pattern", "", member("type: HyperNode, selector: {regexMatch: {pattern: a}}"), "spec.members[0].selector"},
		{"a name that no node can have", "", member("type: Node, selector: {exactMatch: {name: Node_1}}"), "spec.members[0].selector.exactMatch.name"},
		{"bad pattern", "", bad, "spec.members[0].selector.regexMatch.pattern"},
		{"bad pattern as found", bad, bad, ""},
	})
}
