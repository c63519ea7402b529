package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/test/harness"
)

var explainDeployment = schema.GroupKind{Group: "apps", Kind: "Deployment"}

// explainBlocked waits until a step blocks the Deployment web with some words, and these remedies are offered.
func explainBlocked(e *harness.Env, step answer.Step, words string, remedies ...string) answer.Answer {
	e.T.Helper()
	return harness.AwaitAnswer(e, explainDeployment, "web", func(a answer.Answer) bool {
		return a.Blocking().Step == step && strings.Contains(a.Summary, words) &&
			slices.EqualFunc(a.Remedies, remedies, func(r answer.Remedy, text string) bool { return strings.Contains(r.Text, text) })
	})
}

// explainAwaitRun takes the word of the members' own status, and then that of explain.
func explainAwaitRun(f *harness.Fleet) {
	f.T.Helper()
	harness.Await(f.Env, "web", "to run", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas >= *d.Spec.Replicas })
	harness.AwaitAnswer(f.Env, explainDeployment, "web", func(a answer.Answer) bool { return a.State == answer.Running })
}

func explainSays(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestExplainTemplateRemedies(t *testing.T) {
	t.Parallel()
	const first = "clusterAffinity: {clusterNames: [member1]}"
	for name, c := range map[string]struct {
		policy   string
		cpus     int
		step     answer.Step
		words    string
		remedies []string
	}{
		"NoPolicy":   {"", 0, answer.Policy, "selects it", []string{"create a PropagationPolicy"}},
		"Lazy":       {"activationPreference: Lazy, placement: {" + first + "}", 0, answer.Policy, "is Lazy", []string{"remove spec.activationPreference"}},
		"Dependent":  {"dependentOverrides: [absent], placement: {" + first + "}", 0, answer.Policy, "dependentOverrides: absent", []string{"remove spec.dependentOverrides"}},
		"Priority":   {"schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: absent}, placement: {" + first + "}", 0, answer.Policy, "PriorityClass absent", []string{"remove spec.schedulePriority"}},
		"Unselected": {"placement: {clusterAffinity: {labelSelector: {matchLabels: {none: such}}}}", 0, answer.Clusters, "member1 is not selected", []string{"remove spec.placement.clusterAffinity"}},
		"Spread":     {"placement: {" + first + ", spreadConstraints: [{minGroups: 3}]}", 0, answer.Clusters, "too few clusters", []string{"lower minGroups to 1"}},
		// The third member has no room, so adding that is tried and not offered.
		"Room":      {"placement: {" + first + ", " + placeDynamic + "}", 1, answer.Clusters, "room for 2", []string{"add member2 to", "scale it to 2 replicas"}},
		"Suspended": {"suspension: {dispatching: true}, placement: {" + first + "}", 0, answer.Works, "dispatching is suspended", []string{"remove spec.suspension"}},
	} {
		for i := range c.remedies {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) {
				t.Parallel()
				f := harness.NewFleet(t)
				for _, m := range f.Members {
					if c.cpus == 0 || m.Name != "member3" {
						m.Nodes(1, harness.Capacity("cpu=2"))
					}
				}
				placeDeployment(f, "web", 3, c.cpus)
				if c.policy != "" {
					placePolicy(f, "web", c.policy)
				}
				harness.Enact(f.Env, explainBlocked(harness.Tenant(f.Env), c.step, c.words, c.remedies...).Remedies[i])
				explainAwaitRun(f)
			})
		}
	}
}

func TestExplainTemplateDownTheChain(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	override := func(path string) {
		f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: local}, spec: {overrideRules: [{overriders: {plaintext: [{path: ` + path + `, operator: replace, value: 5}]}}]}}`)
	}
	override("/spec/absent/field")
	placePolicy(f, "web", "dependentOverrides: [local], placement: {clusterAffinity: {clusterNames: [member1]}}")
	placeDeployment(f, "web", 1, 1)
	explainBlocked(f.Env, answer.Overrides, "member1: OverridePolicy local")

	suspend := func(b *work.ResourceBinding) { b.Spec.Suspension = &work.Suspension{Scheduling: new(true)} }
	override("/spec/revisionHistoryLimit")
	explainBlocked(f.Env, answer.Members, "member1 has a copy that is not healthy")
	f.Must(harness.Update(f.Env, "web-deployment", suspend))
	f.Members[0].Nodes(1)
	harness.Enact(f.Env, explainBlocked(f.Env, answer.Clusters, "spec.suspension.scheduling", "resume the scheduling").Remedies[0])
	explainAwaitRun(f)

	for _, subject := range []string{"deploy/web", "resourcebinding/web-deployment"} {
		text := f.MustCLI("explain", subject)
		t.Log(text)
		explainSays(t, text, "RUNNING: it is in 1 cluster", "PropagationPolicy web selects it", "member1 (1 replica)", "member1: local", "applied in 1 of 1")
	}
	explainSays(t, f.MustCLI("explain", "namespace/"+f.Namespace), "goes to every member")
	explainSays(t, f.MustCLI("explain", "configmap/extension-apiserver-authentication", "-n", "kube-system"), "stays on the hub")
	explainSays(t, f.CLI("snapshot").Stderr, "this cluster is a hub")
}

func TestExplainTemplateKeptApartAndThenRefused(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	first := f.Members[0]
	first.Nodes(1)
	placePolicy(f, "all", "placement: {clusterAffinity: {clusterNames: [member1], exclude: [member2, member3]}, workloadAffinity: {antiAffinity: {groupByLabelKey: tier}}}")
	placeDeployment(f, "other", 1, 0)
	placeAwaitCopy(first, "other", 1)
	first.MustApply(propDeployment("web", 0, ""))
	placeDeployment(f, "web", 1, 0)
	harness.Enact(f.Env, explainBlocked(f.Env, answer.Clusters, "anti-affinity group tier=web", "remove spec.placement.workloadAffinity").Remedies[0])
	t.Log(explainBlocked(f.Env, answer.Works, "member1: ").Summary)
	first.Must(harness.Delete[*appsv1.Deployment](first.Env, "web"))
	explainAwaitRun(f)
}

func TestExplainTemplateKeepsToTheCallersRights(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: $NS},
  spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, namespace: $NS}], placement: {clusterAffinity: {clusterNames: [nowhere]}}}}`)
	placeDeployment(f, "web", 1, 0)
	explainBlocked(f.Env, answer.Clusters, "no cluster fits", "add member1", "add member2", "add member3")
	explainBlocked(harness.Tenant(f.Env), answer.Clusters, "no cluster fits")
	for _, subject := range []string{"deploy/web", "deploy/absent", "resourcebinding/web-deployment", "namespace/" + f.Namespace} {
		explainSays(t, f.As("stranger").CLI("explain", subject).Stderr, "takes the right to get it")
	}
}

// This changes the members, and so runs alone.
func TestExplainTemplateTaintsAndOutages(t *testing.T) {
	f := harness.NewFleet(t)
	lost := f.Members[0]
	lost.Nodes(1)
	f.Members[1].Nodes(1)
	taint := func(taints ...corev1.Taint) {
		f.Must(harness.Update(f.Env, lost.Name, func(c *cluster.Cluster) {
			c.Spec.Taints = append(slices.DeleteFunc(c.Spec.Taints, func(t corev1.Taint) bool { return t.Key == f.Namespace }), taints...)
		}))
	}
	t.Cleanup(func() { taint() })
	taint(corev1.Taint{Key: f.Namespace, Value: "yes", Effect: corev1.TaintEffectNoSchedule})
	placePolicy(f, "web", "placement: {clusterAffinity: {exclude: [member3]}, spreadConstraints: [{minGroups: 2}]}")
	placeDeployment(f, "web", 1, 0)
	harness.Enact(f.Env, explainBlocked(f.Env, answer.Clusters, "which is not tolerated", "tolerate the taint", "lower minGroups", "remove spec.placement.clusterAffinity").Remedies[0])
	explainAwaitRun(f)

	placePolicy(f, "web", "placement: {spreadConstraints: null}")
	lost.CutOff()
	explainBlocked(f.Env, answer.Members, "member1 is not ready: ", "exclude member1")
	a := explainBlocked(harness.Tenant(f.Env), answer.Members, "member1 is not ready", "exclude member1")
	if strings.Contains(a.Summary, "not ready: ") {
		t.Errorf("a tenant learns about the member: %s", a.Summary)
	}
	harness.Enact(f.Env, a.Remedies[0])
	placeAwait(f, "web-deployment", "member2=1")
	explainAwaitRun(f)
}

// explainQuota needs the settings of TestPlacementWithSettings.
func explainQuota(t *testing.T) {
	for i := range 2 {
		f := harness.NewFleet(t)
		f.Members[0].Nodes(1)
		f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: 2}}}`)
		placePolicy(f, "web", "placement: {clusterAffinity: {clusterNames: [member1]}}")
		placeDeployment(f, "web", 3, 1)
		harness.Enact(f.Env, explainBlocked(f.Env, answer.Quota, "it needs 3 more cpu", "team raised to 3", "scale it to 2 replicas").Remedies[i])
		explainAwaitRun(f)
	}
}

func TestExplainAJobThatWaitsForWorkers(t *testing.T) {
	t.Parallel()
	manager, _, second := mkSetup(t, "")
	mkSubmit(manager, "train", "")
	job := schema.GroupKind{Group: "batch", Kind: "Job"}
	a := harness.AwaitAnswer(manager.Env, job, "train", func(a answer.Answer) bool {
		return a.Blocking().Step == answer.Checks && strings.Contains(fmt.Sprint(a.Blocking().Details), mkName(second)+": ")
	})
	if t.Log(manager.MustCLI("explain", "job/train")); !a.Start.At.IsZero() || len(a.Remedies) > 0 {
		t.Errorf("the manager cannot know when a worker has room, yet: %+v %+v", a.Start, a.Remedies)
	}
	mkQueue(second, 1, "")
	mkAwaitRun(manager, second, "train")
	harness.AwaitAnswer(manager.Env, job, "train", func(a answer.Answer) bool {
		return a.State == answer.Running && strings.Contains(a.Summary, mkName(second))
	})
}
