package e2e

import (
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

func awaitGroupIn(e *harness.Env, name string, phase schedulingv1beta1.PodGroupPhase) *schedulingv1beta1.PodGroup {
	e.T.Helper()
	return harness.Await(e, name, "to be "+string(phase), func(g *schedulingv1beta1.PodGroup) bool { return g.Status.Phase == phase })
}

func TestGangBindsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2)
	operatorGang{name: "g", pods: 3, minimum: 3, container: asking("nvidia.com/gpu: 6")}.apply(e)
	awaitGangWaiting(e, "g", "room for 2 of the 3 pods", "1 short (nvidia.com/gpu 6 each)", "2 ran out of nvidia.com/gpu")
	awaitPodReasons(e, "g", "Schedulable", "Schedulable", "Unschedulable")
	harness.AwaitList(e, "", "to tell of it", func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(event *corev1.Event) bool { return event.Reason == "FailedScheduling" })
	})

	e.Nodes(1)
	awaitGangBound(e, "g", 3)
	harness.Await(e, "g", "to count its pods", func(g *schedulingv1beta1.PodGroup) bool {
		return g.Status.Phase == schedulingv1beta1.PodGroupRunning && g.Status.Running == 3
	})

	e.Must(harness.Delete[*corev1.Pod](e, "g-2"))
	awaitGroupIn(e, "g", schedulingv1beta1.PodGroupUnknown)
	awaitGangSays(e, "g", "needs 3 pods and has 2")
	e.Must(harness.Update(e, "g", func(g *schedulingv1beta1.PodGroup) {
		g.Spec.MinMember, g.Status = 2, schedulingv1beta1.PodGroupStatus{}
	}))
	awaitGroupIn(e, "g", schedulingv1beta1.PodGroupRunning)
	e.Exit("g-0", 0)
	e.Exit("g-1", 1)
	if status := awaitGroupIn(e, "g", schedulingv1beta1.PodGroupCompleted).Status; status.Succeeded != 1 || status.Failed != 1 {
		t.Errorf("finished with %+v", status)
	}
}

func TestWaitingGangsGoByPriority(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Capacity("cpu=2"))
	e.MustApply(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $NS}, value: 10}
---
{apiVersion: v1, kind: Pod, metadata: {name: foreign}, spec: {restartPolicy: Never, containers: [{name: c, image: app, ` + asking("cpu: 2") + `}]}}`)
	harness.Await(e, "foreign", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	operatorGang{name: "older", pods: 2, minimum: 2, container: asking("cpu: 1")}.apply(e)
	operatorGang{name: "urgent", pods: 2, minimum: 2, container: asking("cpu: 1"), group: "priorityClassName: $NS"}.apply(e)
	awaitGangWaiting(e, "urgent", "ran out of cpu")
	e.Exit("foreign", 0)
	awaitGangBound(e, "urgent", 2)
	awaitGangWaiting(e, "older", "ran out of cpu")
}

// Autoscalers must not add nodes for pods that lack quota.
func TestQuotaIsNotALackOfNodes(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {capability: {cpu: 3}}}`)
	operatorGang{name: "g", pods: 2, minimum: 2, container: asking("cpu: 2"), group: "queue: $NS"}.apply(e)
	awaitGangWaiting(e, "g", "it needs 4 cpu and is 1 short", "capability of 3")
	awaitPodReasons(e, "g", "WaitingForQueue", "WaitingForQueue")
	e.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {capability: {cpu: 4}}}`)
	awaitGangBound(e, "g", 2)
}

func TestPodsWaitForTheirGroupAndGates(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: leader, labels: {gang: g}, annotations: {scheduling.k8s.io/group-name: g}},
spec: {schedulerName: fairlead, containers: [{name: c, image: app}]}}`)
	awaitPodReasons(e, "g", "WaitingForGang")
	operatorGang{name: "g", pods: 1, minimum: 2, spec: "schedulingGates: [{name: example.com/hold}]"}.apply(e)
	awaitGangWaiting(e, "g", "needs 2 pods and has 1")
	e.Must(harness.Update(e, "g-0", func(p *corev1.Pod) { p.Spec.SchedulingGates = nil }))
	awaitGangBound(e, "g", 2)
}

func TestNodeAndPodConstraints(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	tainted := e.Nodes(1, harness.Taint("special", "", corev1.TaintEffectNoSchedule))[0]
	plain := e.Nodes(2)
	operatorGang{name: "ports", pods: 3, minimum: 3, container: "ports: [{containerPort: 80, hostPort: 80}]"}.apply(e)
	awaitGangWaiting(e, "ports", "2 didn't have free ports", "had untolerated taint")
	e.Must(harness.Update(e, tainted, func(n *corev1.Node) { n.Spec.Taints = nil }))
	if got, want := awaitGangBound(e, "ports", 3), append([]string{tainted}, plain...); !slices.Equal(got, want) {
		t.Errorf("bound to %v, want %v", got, want)
	}

	// A running pod's anti-affinity binds pods that declare none, whoever placed it.
	e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: hermit}, spec: {containers: [{name: c, image: app}], affinity: {podAntiAffinity: {
requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: ` + harness.NodeLabel + `, labelSelector: {matchLabels: {gang: shunned}}}]}}}}`)
	harness.Await(e, "hermit", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	operatorGang{name: "shunned", pods: 1, minimum: 1}.apply(e)
	awaitGangWaiting(e, "shunned", "3 didn't satisfy existing pods anti-affinity rules")
	e.Must(harness.Delete[*corev1.Pod](e, "hermit"))
	awaitGangBound(e, "shunned", 1)
}

func TestVolumesAreBoundBeforeTheGang(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2, harness.Capacity("cpu=1"))
	claim := `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-$I}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	e.MustApply(strings.ReplaceAll(claim, "$I", "0"))
	operatorGang{name: "g", pods: 2, minimum: 2, container: asking("cpu: 1"), spec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data-$I}}]"}.apply(e)
	awaitGangWaiting(e, "g", `"data-1" not found`)
	if trial := harness.Get[*corev1.PersistentVolumeClaim](e, "data-0"); trial.Spec.VolumeName != "" {
		t.Error("a trial that failed bound a volume")
	}
	e.MustApply(strings.ReplaceAll(claim, "$I", "1"))
	awaitGangBound(e, "g", 2)
	for _, claim := range harness.List[*corev1.PersistentVolumeClaim](e) {
		if claim.Status.Phase != corev1.ClaimBound {
			t.Errorf("%s is %s though its pod is bound", claim.Name, claim.Status.Phase)
		}
	}
}

func TestGangSharesAVolumeThatDoesNotExistYet(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(3, harness.Capacity("cpu=1"))
	e.MustApply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}`)
	operatorGang{name: "g", pods: 3, minimum: 3, container: asking("cpu: 1"), spec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"}.apply(e)
	awaitGangBound(e, "g", 3)
}

func TestDevicesAreAllocated(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	nodes := e.Nodes(3)
	offer := func(node, devices string) {
		e.MustApply(`{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: ` + node + `},
spec: {driver: $NS.example.com, nodeName: ` + node + `, pool: {name: ` + node + `, generation: 1, resourceSliceCount: 1}, devices: ` + devices + `}}`)
	}
	const request = `{devices: {requests: [{name: one, exactly: {deviceClassName: $NS}}]}}`
	e.MustApply(`{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: $NS},
spec: {extendedResourceName: example.com/$NS, selectors: [{cel: {expression: 'device.driver == "$NS.example.com"'}}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: own}, spec: {spec: ` + request + `}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: shared}, spec: ` + request + `}`)
	offer(nodes[0], "[{name: a}]")

	operatorGang{name: "own", pods: 2, minimum: 2, spec: "resourceClaims: [{name: device, resourceClaimTemplateName: own}]"}.apply(e)
	awaitGangWaiting(e, "own", "room for 1 of the 2 pods", "cannot allocate all claims")
	offer(nodes[1], "[{name: a}, {name: b}, {name: c}]")
	awaitGangBound(e, "own", 2)

	operatorGang{name: "shared", pods: 3, minimum: 3, spec: "resourceClaims: [{name: device, resourceClaimName: shared}]"}.apply(e)
	if got := awaitGangBound(e, "shared", 3); got[0] != got[2] || got[0] == nodes[2] {
		t.Errorf("pods that share a device are on %v", got)
	}

	class, err := e.Clientset.ResourceV1().DeviceClasses().Get(e.Ctx, e.Namespace, metav1.GetOptions{})
	if e.Must(err); class.Spec.ExtendedResourceName == nil {
		return // Kubernetes 1.34 drops the field, unless its gate is on
	}
	operatorGang{name: "extended", pods: 2, minimum: 2, container: asking("example.com/$NS: 1")}.apply(e)
	awaitGangWaiting(e, "extended", "room for 1 of the 2 pods")
	offer(nodes[2], "[{name: a}]")
	awaitGangBound(e, "extended", 2)
}

func TestRefusedBindingIsExplainedAndRetried(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1)[0]
	e.MustApply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS}, spec: {
matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]},
validations: [{expression: 'request.namespace != "$NS" || request.name == "g-0"', message: not today}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: canary}, spec: {schedulerName: nobody, containers: [{name: c, image: app}]}}`)
	e.Eventually("the policy to be in force", func() error {
		err := e.Clientset.CoreV1().Pods(e.Namespace).Bind(e.Ctx, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: "canary"}, Target: corev1.ObjectReference{Name: node},
		}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return mustMention(err, "not today")
	})
	operatorGang{name: "g", pods: 2, minimum: 2}.apply(e)
	awaitGangSays(e, "g", "waiting to bind again", "not today")
	e.Must(harness.Delete[*admissionv1.ValidatingAdmissionPolicyBinding](e, e.Namespace))
	awaitGangBound(e, "g", 2)
}
