//go:build browser

package browser

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

// gpuTemplate is a pod for a rack or, with "", for any.
func gpuTemplate(gpus int, rack string) string {
	if rack != "" {
		rack = kubelet.RackLabel + ": " + rack
	}
	return fmt.Sprintf("{spec: {nodeSelector: {%s}, restartPolicy: Never, containers: [{name: c, image: trainer, resources: {requests: {cpu: %d, memory: %dGi}, limits: {nvidia.com/gpu: %d}}}]}}", rack, 4*gpus, 32*gpus, gpus)
}

// gang submits a Volcano Job to the queue that has its namespace's name.
func gang(e *harness.Env, name string, pods, gpus int, runs, rack string) {
	e.MustApply(fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: %s, annotations: {fairlead.dev/expected-runtime: %s}},
  spec: {queue: $NS, networkTopology: {highestTierName: block}, tasks: [{name: worker, replicas: %d, template: %s}]}}`, name, runs, pods, gpuTemplate(gpus, rack)))
}

func running(e *harness.Env, name string, pods, gpus int, runs, rack string) {
	gang(e, name, pods, gpus, runs, rack)
	harness.Await(e, name, "to run", func(j *batch.Job) bool { return j.Status.State.Phase == batch.JobRunning })
}

func queued(e *harness.Env, name string, pods, gpus int) {
	e.MustApply(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {kueue.x-k8s.io/queue-name: $NS}},
  spec: {parallelism: %d, completions: %[2]d, template: %s}}`, name, pods, gpuTemplate(gpus, "rack-3")))
}

func TestASandboxLive(t *testing.T) {
	s := harness.Launch(t, filepath.Join(t.TempDir(), "sandbox"), "--nodes=32", "--no-fsync")
	nlp, vision, speech, robotics, shop := s.Env(t, "nlp"), s.Env(t, "vision"), s.Env(t, "speech"), s.Env(t, "robotics"), s.Env(t, "shop")
	b := open(t, nlp.DashboardOf(s))
	b.has(32, ".node")
	b.shows("#waiting", "Nothing is waiting")

	for i, block := range []string{"a", "b"} {
		var racks []string
		for rack := 4 * i; rack < 4*i+4; rack++ {
			nlp.MustApply(fmt.Sprintf(`{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: rack-%d},
  spec: {tier: 1, tierName: rack, members: [{type: Node, selector: {labelMatch: {matchLabels: {sandbox.fairlead.dev/rack: rack-%[1]d}}}}]}}`, rack))
			racks = append(racks, fmt.Sprintf("{type: HyperNode, selector: {exactMatch: {name: rack-%d}}}", rack))
		}
		nlp.MustApply(fmt.Sprintf(`{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: block-%s}, spec: {tier: 2, tierName: block, members: [%s]}}`, block, strings.Join(racks, ", ")))
	}
	for e, most := range map[*harness.Env]int{nlp: 160, vision: 96} {
		e.MustApply(fmt.Sprintf(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {weight: %d, capability: {nvidia.com/gpu: %[1]d}}}`, most))
		harness.Await(e, e.Namespace, "to open", func(q *scheduling.Queue) bool { return q.Status.State == scheduling.QueueOpen })
	}
	nlp.MustApply(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: h100}}`)
	for _, e := range []*harness.Env{speech, robotics} {
		e.MustApply(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: $NS}, spec: {cohortName: research, namespaceSelector: {}, resourceGroups: [
  {coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: h100, resources: [{name: cpu, nominalQuota: 256}, {name: memory, nominalQuota: 2Ti}, {name: nvidia.com/gpu, nominalQuota: 16}]}]}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: $NS}, spec: {clusterQueue: $NS}}`)
	}
	for name, partition := range map[string]int{"checkout": 4, "search": 0} {
		shop.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: %s}, spec: {replicas: 6, selector: {matchLabels: {app: %[1]s}},
  updateStrategy: {partition: %d}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: "web:1"}]}}}}`, name, partition))
	}
	running(vision, "diffusion-xl", 9, 8, "9h", "")
	running(nlp, "pretrain-8b", 8, 8, "14h", "")
	running(nlp, "eval-41", 2, 8, "95m", "rack-6")
	running(vision, "segment", 3, 2, "6h", "rack-2")
	queued(speech, "transcribe", 3, 8)
	queued(robotics, "grasp", 1, 6)
	b.shows("#figures", "188 of 256")
	shop.MustCLI("rollout", "status", "cloneset/checkout")
	shop.MustCLI("rollout", "restart", "cloneset/checkout")
	gang(nlp, "pretrain-70b", 8, 8, "20h", "")
	b.shows("#waiting", "nlp/pretrain-70b")
	gang(vision, "video-tokenizer", 4, 8, "3h", "")
	queued(speech, "voice-clone", 2, 4)

	b.has(3, "#waiting .row")
	b.shows("#map", "block-a", "rack-7")
	b.shows("#queues", "researchCohort2 running1 waiting", "24 of 16 GPUs", "78 of 96 GPUs", "2 waiting")
	b.shows("#rollouts", "shop/checkoutCloneSetHeld", "2/6 updated")
	b.click("#waiting .row", "pretrain-70b")
	b.shows(".explanation .blocked", "Placement")
	b.shows(".explanation", "You can")
	b.await("document.querySelector('#waiting').textContent.includes('No reason')", "false")
	b.screenshot("dashboard")
	b.click("#rollouts .row", "checkout")
	b.shows("#rollouts .explanation", "the partition holds back 4")

	nlp.Must(harness.Delete[*batch.Job](nlp, "pretrain-8b"))
	b.has(2, "#waiting .row")

	nlp.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: viewer, namespace: vision}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: viewer, namespace: vision}, roleRef: {kind: Role, name: viewer}, subjects: [{kind: User, name: tenant}]}`)
	b.do("Page.navigate", params{"url": vision.As("tenant").Dashboard()})
	b.shows("#notes", "shown for the namespace vision only", "nodes, queues, sidecarsets, topologies: not shown")
	b.click("#waiting .row", "vision/video-tokenizer")
	b.shows(".explanation .blocked", "Quota")
	b.screenshot("tenant")
	if text := b.eval("document.body.textContent"); strings.Contains(text, "nlp") || strings.Contains(text, "speech") {
		t.Errorf("a tenant sees others:\n%s", text)
	}
}
