package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

func loosePod(name, scheduler, annotations string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: %s, annotations: {%s}}
spec: {schedulerName: %s, containers: [{name: c, image: app, resources: {requests: {cpu: 2}}}]}`, name, annotations, scheduler)
}

// gangOfTwo is a workload named w whose pods form gangs of two.
func gangOfTwo(apiVersion, kind, spec, restartPolicy string) string {
	return fmt.Sprintf(`apiVersion: %s
kind: %s
metadata:
  name: w
  annotations: {scheduling.volcano.sh/group-min-member: "2", volcano.sh/team: vision, example.com/note: private}
spec: {%s, template: {metadata: {labels: {app: w}},
  spec: {schedulerName: volcano, restartPolicy: %s, containers: [{name: c, image: "app:1", resources: {requests: {cpu: 1}}}]}}}`, apiVersion, kind, spec, restartPolicy)
}

func awaitEventSaying(e *harness.Env, reason, text string) {
	e.T.Helper()
	harness.AwaitList(e, "", "to say "+text, func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(event *corev1.Event) bool { return event.Reason == reason && strings.Contains(event.Message, text) })
	})
}

func TestAutogroupOfABarePod(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(ownQueue)
	e.MustApply(loosePod("stock", "default-scheduler", ""))
	e.MustApply(loosePod("named", "volcano", "scheduling.k8s.io/group-name: not-yet"))
	e.MustApply(loosePod("p", "fairlead", `scheduling.volcano.sh/queue-name: $NS, volcano.sh/preemptable: "false"`))

	pod := harness.Await(e, "p", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	groups := harness.List[*schedulingv1beta1.PodGroup](e)
	if len(groups) != 1 {
		t.Fatalf("got %d groups, want one, for p alone", len(groups))
	}
	g := groups[0]
	if g.Name != "podgroup-"+string(pod.UID) || pod.Annotations[schedulingv1beta1.GroupNameAnnotation] != g.Name || !metav1.IsControlledBy(g, pod) ||
		g.Spec.MinMember != 1 || g.Spec.Queue != e.Namespace || g.Spec.MinResources.Cpu().Value() != 2 || g.Annotations[schedulingv1beta1.PreemptableKey] != "false" {
		t.Errorf("the group is %+v", g)
	}

	e.Must(harness.Delete[*schedulingv1beta1.PodGroup](e, g.Name))
	harness.Await(e, g.Name, "to be made again", func(again *schedulingv1beta1.PodGroup) bool { return again.UID != g.UID })
	e.Must(harness.Delete[*corev1.Pod](e, "p"))
	harness.AwaitGone[*schedulingv1beta1.PodGroup](e, g.Name)
}

func TestAutogroupOfAKubernetesJob(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Capacity("cpu=1"))
	e.MustApply(gangOfTwo("batch/v1", "Job", "parallelism: 2", "Never"))
	name := "podgroup-" + string(harness.Get[*batchv1.Job](e, "w").UID)
	pods := harness.AwaitList(e, "app=w", "to be turned away", func(pods []*corev1.Pod) bool {
		return len(pods) == 2 && !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return len(p.Status.Conditions) == 0 })
	})
	if pods[0].Spec.NodeName != "" || pods[1].Spec.NodeName != "" {
		t.Error("half of the gang was bound")
	}
	g := harness.Get[*schedulingv1beta1.PodGroup](e, name)
	if g.Spec.MinMember != 2 || g.Spec.MinResources.Cpu().Value() != 2 || len(g.Annotations) != 1 || g.Annotations["volcano.sh/team"] != "vision" {
		t.Errorf("the group is %+v", g)
	}
	e.Nodes(1, harness.Capacity("cpu=1"))
	harness.Await(e, name, "to run", func(g *schedulingv1beta1.PodGroup) bool { return g.Status.Running == 2 })
}

// The new ReplicaSet gets one pod, and no second until the first is ready.
func TestAutogroupLetsARolloutSurgeByLessThanItsGang(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	manifest := gangOfTwo("apps/v1", "Deployment", "replicas: 2, selector: {matchLabels: {app: w}}, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "Always")
	for _, image := range []string{"app:1", "app:2"} {
		e.MustApply(strings.Replace(manifest, "app:1", image, 1))
		harness.Await(e, "w", "to roll out "+image, func(d *appsv1.Deployment) bool {
			s := d.Status
			return s.ObservedGeneration == d.Generation && s.Replicas == 2 && s.UpdatedReplicas == 2 && s.ReadyReplicas == 2
		})
		harness.AwaitList(e, "", "to be one whole gang", func(groups []*schedulingv1beta1.PodGroup) bool {
			return len(groups) == 1 && groups[0].Spec.MinMember == 2 && groups[0].Status.Running == 2
		})
	}
}

func TestAutogroupFollowsAStatefulSetToZeroAndBack(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	for _, replicas := range []int32{2, 0, 3} {
		e.MustApply(gangOfTwo("apps/v1", "StatefulSet", fmt.Sprintf("replicas: %d, podManagementPolicy: Parallel, selector: {matchLabels: {app: w}}", replicas), "Always"))
		harness.AwaitList(e, "", fmt.Sprintf("to hold %d pods", replicas), func(groups []*schedulingv1beta1.PodGroup) bool {
			return len(groups) == 0 && replicas == 0 || len(groups) == 1 && replicas > 0 && groups[0].Status.Running == replicas
		})
	}
}

func TestAutogroupSaysWhyAGangCannotForm(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(gangOfTwo("apps/v1", "StatefulSet", "replicas: 2, selector: {matchLabels: {app: w}}", "Always"))
	awaitEventSaying(e, "GangSize", "podManagementPolicy")

	e.MustApply(loosePod("p", "volcano", `volcano.sh/network-topology-highest-tier: "low"`))
	awaitEventSaying(e, "NotGrouped", schedulingv1beta1.NetworkTopologyHighestTierAnnotation)
	e.Must(harness.Update(e, "p", func(p *corev1.Pod) { delete(p.Annotations, schedulingv1beta1.NetworkTopologyHighestTierAnnotation) }))
	harness.Await(e, "p", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
}
