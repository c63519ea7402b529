package fleet

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/test/harness"
)

func TestPlacementKeepsWithinAMembersOwnQuota(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	m := f.Members[0]
	m.Nodes(1)
	limit := func(cpus int) {
		m.Eventually("the namespace to arrive", func() error {
			return m.Apply(fmt.Sprintf("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: %d}}}", cpus))
		})
		harness.Await(m.Env, "q", "to be counted", func(q *corev1.ResourceQuota) bool { return len(q.Status.Used) > 0 })
	}
	limit(5)
	placePolicy(f, "all", "placement: {clusterAffinity: {clusterNames: [member1]}, "+placeDynamic+"}")
	placeDeployment(f, "web", 3, 2)
	placeAwaitRefusal(f, "web-deployment", "Unschedulable", "it needs 3 replicas and the clusters have room for 2")
	limit(7)
	if b := placeAwait(f, "web-deployment", "member1=3"); b.Spec.ReplicaRequirements.Namespace != f.Namespace {
		t.Errorf("the requirements are %+v", b.Spec.ReplicaRequirements)
	}
	placeDeployment(f, "late", 1, 2)
	placeAwaitRefusal(f, "late-deployment", "Unschedulable", "member1 has no room")
}

func placeMembersAutoscale(t *testing.T) {
	f := harness.NewFleet(t)
	one, two := f.Members[0], f.Members[1]
	one.Nodes(1)
	two.Nodes(1)
	const both = "clusterAffinity: {clusterNames: [member1, member2]}"
	placePolicy(f, "web", "placement: {"+both+", "+placeEvenly+"}")
	placeDeployment(f, "web", 2, 0)
	f.MustApply(propPolicy("scaler", "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}", "placement: {"+both+"}") +
		"{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}")
	awaitTotal := func() {
		harness.Await(f.Env, "web", "to have the members' total", func(d *appsv1.Deployment) bool {
			return *d.Spec.Replicas == 4 && d.Status.ObservedGeneration == d.Generation
		})
	}
	awaitTotal()
	placeDeployment(f, "web", 8, 0)
	awaitTotal()
	placeAwaitCopy(one, "web", 2)

	f.Must(harness.Delete[*autoscalingv2.HorizontalPodAutoscaler](f.Env, "web"))
	for _, m := range []*harness.Member{one, two} {
		harness.Await(m.Env, "web", "to be the hub's again", func(d *appsv1.Deployment) bool { return d.Labels[work.RetainReplicasLabel] == "" })
	}
	placeDeployment(f, "web", 6, 0)
	placeAwaitCopy(two, "web", 3)
}
