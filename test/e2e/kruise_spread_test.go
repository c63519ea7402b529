package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

func spreadPods(image string) string {
	return "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: '" + image + "', resources: {requests: {cpu: 1}}}]}}"
}

func spreadWorkload(apiVersion, kind string, replicas int, image string, fields ...string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}}, %s, %s}}",
		apiVersion, kind, replicas, spreadPods(image), strings.Join(fields, ", "))
}

func spreadDeployment(replicas int, image string) string {
	return spreadWorkload("apps/v1", "Deployment", replicas, image)
}

func spreadZone(zone string) string {
	return "{matchExpressions: [{key: zone, operator: In, values: [" + zone + "]}]}"
}

// spreadManifest has subsets a and b, in the zones of those names.
func spreadManifest(apiVersion, kind, a, b string, fields ...string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: WorkloadSpread, metadata: {name: ws}, spec: {targetRef: {apiVersion: %s, kind: %s, name: web},
subsets: [{name: a, requiredNodeSelectorTerm: %s, %s}, {name: b, requiredNodeSelectorTerm: %s, %s}], %s}}`,
		apiVersion, kind, spreadZone("a"), a, spreadZone("b"), b, strings.Join(fields, ", "))
}

// spreadEnv has one node in each of the zones a and b. The first has room for so many pods.
func spreadEnv(t *testing.T, room int) *harness.Env {
	t.Helper()
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Label("zone", "a"), harness.Capacity(fmt.Sprint("cpu=", room)))
	e.Nodes(1, harness.Label("zone", "b"))
	return e
}

// spreadAwait waits until the live pods are so many running in a, running in b, and not running, all with image.
func spreadAwait(e *harness.Env, image string, want ...int) (live []*corev1.Pod) {
	e.T.Helper()
	e.Eventually(fmt.Sprint("the pods to be split as ", want), func() error {
		got := make([]int, 3)
		live = slices.DeleteFunc(harness.List[*corev1.Pod](e, "app=web"), func(pod *corev1.Pod) bool { return !kube.Live(pod) })
		for _, pod := range live {
			switch {
			case image != "" && pod.Spec.Containers[0].Image != image:
				return fmt.Errorf("%s has %s", pod.Name, pod.Spec.Containers[0].Image)
			case pod.Status.Phase != corev1.PodRunning:
				got[2]++
			case strings.HasSuffix(pod.Spec.NodeName, "0"):
				got[0]++
			default:
				got[1]++
			}
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("they are %v", got)
		}
		return nil
	})
	return live
}

func TestSpreadKeepsItsSplit(t *testing.T) {
	for _, c := range []struct{ name, apiVersion, kind, fields string }{
		{"Deployment", "apps/v1", "Deployment", ""},
		{"CloneSet", "apps.kruise.io/v1alpha1", "CloneSet", "updateStrategy: {maxUnavailable: 3}"},
		{"surging", "apps.kruise.io/v1alpha1", "CloneSet", "updateStrategy: {maxSurge: 3, maxUnavailable: 0}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := spreadEnv(t, 64)
			workload := func(replicas int, image string) string {
				return spreadWorkload(c.apiVersion, c.kind, replicas, image, c.fields)
			}
			e.MustApply(spreadManifest(c.apiVersion, c.kind, "maxReplicas: 2, patch: {metadata: {labels: {tier: first}}}", "maxReplicas: 8") + "\n---\n" + workload(10, "app:1"))
			spreadAwait(e, "app:1", 2, 8, 0)
			first := harness.List[*corev1.Pod](e, "tier=first")
			if len(first) != 2 || first[0].Annotations[corev1.PodDeletionCost] != "200" {
				t.Fatalf("the patched pods are %v", first)
			}
			e.Must(harness.Delete[*corev1.Pod](e, first[0].Name))
			spreadAwait(e, "app:1", 2, 8, 0)
			e.MustApply(workload(10, "app:2"))
			spreadAwait(e, "app:2", 2, 8, 0)
			harness.AwaitList(e, "tier=first", "to be kept longest", func(pods []*corev1.Pod) bool {
				return len(pods) == 2 && pods[0].Annotations[corev1.PodDeletionCost] == "200" && pods[1].Annotations[corev1.PodDeletionCost] == "200"
			})
			e.MustApply(workload(3, "app:2"))
			spreadAwait(e, "app:2", 2, 1, 0)
		})
	}
}

func TestSpreadByPercentageAndFilter(t *testing.T) {
	e := spreadEnv(t, 64)
	// Any integer in the workload can be the base.
	manifest := spreadManifest("apps/v1", "Deployment", "maxReplicas: 25%", "", "targetFilter: {selector: {matchLabels: {app: web}}, replicasPathList: [spec.replicas, spec.revisionHistoryLimit]}")
	e.MustApply(manifest + "\n---\n" + spreadWorkload("apps/v1", "Deployment", 4, "app", "revisionHistoryLimit: 4"))
	spreadAwait(e, "app", 2, 2, 0)
	e.MustApply(spreadDeployment(9, "app"))
	spreadAwait(e, "app", 4, 5, 0)
	harness.Await(e, "ws", "to count them", func(ws *kruise.WorkloadSpread) bool {
		s := ws.Status.SubsetStatuses
		return s[0].Replicas == 4 && s[0].MissingReplicas == 0 && s[1].Replicas == 5 && s[1].MissingReplicas == -1 && len(s[1].CreatingPods) == 0
	})
}

func TestSpreadTakesInExistingPods(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(strings.Replace(spreadDeployment(3, "app"), "containers:", "nodeSelector: {zone: a}, containers:", 1))
	spreadAwait(e, "app", 3, 0, 0)
	e.MustApply(spreadManifest("apps/v1", "Deployment", "maxReplicas: 2, patch: {metadata: {labels: {tier: first}}}", ""))
	harness.AwaitList(e, "tier=first", "to be labelled and ranked", func(pods []*corev1.Pod) bool {
		var costs []string
		for _, pod := range pods {
			costs = append(costs, pod.Annotations[corev1.PodDeletionCost])
		}
		return slices.Equal(slices.Sorted(slices.Values(costs)), []string{"-100", "200", "200"})
	})
}

func TestSpreadRanksAPodInNoSubsetOnlyAgainstASurplus(t *testing.T) {
	e := spreadEnv(t, 64)
	e.Nodes(1, harness.Label("zone", "c"))
	pinned := func(replicas int, zone string) {
		e.MustApply(strings.Replace(spreadWorkload("apps/v1", "ReplicaSet", replicas, "app"), "containers:", "nodeSelector: {zone: "+zone+"}, containers:", 1))
		harness.Await(e, "web", "to be available", func(set *appsv1.ReplicaSet) bool { return int(set.Status.AvailableReplicas) == replicas })
	}
	costs := func(pods []*corev1.Pod) (all []string) {
		for _, pod := range pods {
			all = append(all, pod.Annotations[corev1.PodDeletionCost])
		}
		return slices.Sorted(slices.Values(all))
	}
	pinned(1, "c")
	pinned(3, "a")
	e.MustApply(spreadManifest("apps/v1", "ReplicaSet", "maxReplicas: 2", ""))
	harness.Await(e, "ws", "to count them", func(ws *kruise.WorkloadSpread) bool {
		return len(ws.Status.SubsetStatuses) == 2 && ws.Status.SubsetStatuses[0].Replicas == 2
	})
	if got := costs(harness.List[*corev1.Pod](e, "app=web")); !slices.Equal(got, []string{"", "200", "200"}) {
		t.Errorf("the costs are %q", got)
	}
	e.MustApply(spreadManifest("apps/v1", "ReplicaSet", "maxReplicas: 1", ""))
	harness.AwaitList(e, "app=web", "to put it ahead of the surplus", func(pods []*corev1.Pod) bool {
		return slices.Equal(costs(pods), []string{"-100", "-300", "200"})
	})
}

func TestSpreadKeepsALaterPodOutOfAFullSubset(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(spreadManifest("apps/v1", "Deployment", "maxReplicas: 1", "maxReplicas: 0") + "\n---\n" +
		strings.Replace(spreadDeployment(2, "app"), "containers:", "nodeSelector: {zone: a}, containers:", 1))
	spreadAwait(e, "app", 2, 0, 0)
	// An edit has all pods counted anew, now that they have their nodes.
	e.MustApply(spreadManifest("apps/v1", "Deployment", "maxReplicas: 1", "maxReplicas: 1"))
	counted := harness.Await(e, "ws", "to be counted", func(ws *kruise.WorkloadSpread) bool { return ws.Status.ObservedGeneration == ws.Generation })
	if n := counted.Status.SubsetStatuses[0].Replicas; n != 1 {
		t.Errorf("a subset with room for one pod has %d", n)
	}
}

func TestSpreadRidesOutAFailedWrite(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(spreadManifest("apps/v1", "ReplicaSet", "maxReplicas: 2", "") + "\n---\n" + spreadWorkload("apps/v1", "ReplicaSet", 0, "app"))
	harness.Await(e, "ws", "to be counted", func(ws *kruise.WorkloadSpread) bool { return ws.Status.ObservedGeneration == ws.Generation })
	failed, set := failStatusWrites(e, kruise.GroupName, "workloadspreads"), harness.Get[*appsv1.ReplicaSet](e, "web")
	pod := &corev1.Pod{ObjectMeta: set.Spec.Template.ObjectMeta, Spec: set.Spec.Template.Spec}
	pod.GenerateName, pod.OwnerReferences = "web-", []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
	pod, err := e.Clientset.CoreV1().Pods(e.Namespace).Create(e.Ctx, pod, metav1.CreateOptions{})
	if e.Must(err); pod.Annotations[corev1.PodDeletionCost] != "200" || failed() == 0 {
		t.Errorf("after %d failed writes, the pod has the annotations %v", failed(), pod.Annotations)
	}
}

func TestSpreadTakesInPodsWhoseNodeIsRelabelled(t *testing.T) {
	e := spreadEnv(t, 64)
	node := e.Nodes(1, harness.Label("zone", "c"))[0]
	e.MustApply(strings.Replace(spreadDeployment(2, "app"), "containers:", "nodeSelector: {zone: c}, containers:", 1))
	harness.Await(e, "web", "to be available", func(d *appsv1.Deployment) bool { return d.Status.AvailableReplicas == 2 })
	e.MustApply(spreadManifest("apps/v1", "Deployment", "", ""))
	awaitFirstSubset := func(want int32) {
		harness.Await(e, "ws", fmt.Sprint("to count ", want), func(ws *kruise.WorkloadSpread) bool {
			return len(ws.Status.SubsetStatuses) == 2 && ws.Status.SubsetStatuses[0].Replicas == want
		})
	}
	awaitFirstSubset(0)
	e.Must(harness.Update(e, node, func(n *corev1.Node) { n.Labels["zone"] = "a" }))
	awaitFirstSubset(2)
}

func TestSpreadGivesUpTheDaemonsOfARemovedSubset(t *testing.T) {
	e := spreadEnv(t, 64)
	pubWantError(e, e.Apply(spreadManifest("apps/v1", "DaemonSet", "", "")), "spec.subsets[0].requiredNodeSelectorTerm")
	spread := func(subsets string, want ...int32) {
		e.MustApply("{apiVersion: apps.kruise.io/v1alpha1, kind: WorkloadSpread, metadata: {name: ws}, spec: {targetRef: {apiVersion: apps/v1, kind: DaemonSet, name: web}, subsets: " + subsets + "}}\n---\n" +
			"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, " +
			strings.Replace(spreadPods("app"), "containers:", "nodeSelector: {"+harness.NodeLabel+": $NS}, containers:", 1) + "}}")
		harness.Await(e, "ws", fmt.Sprint("to count ", want), func(ws *kruise.WorkloadSpread) bool {
			return ws.Status.ObservedGeneration == ws.Generation &&
				slices.EqualFunc(ws.Status.SubsetStatuses, want, func(s kruise.WorkloadSpreadSubsetStatus, n int32) bool { return s.Replicas == n })
		})
	}
	spread("[{name: canary, maxReplicas: 1}, {name: rest}]", 1, 1)
	spread("[{name: rest}]", 1)
}

func TestSpreadByOrdinal(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(spreadManifest("apps/v1", "StatefulSet", "maxReplicas: 2", "") + "\n---\n" + spreadWorkload("apps/v1", "StatefulSet", 3, "app", "podManagementPolicy: Parallel"))
	if pods := spreadAwait(e, "app", 2, 1, 0); !strings.HasSuffix(pods[2].Spec.NodeName, "1") {
		t.Errorf("%s is on %s", pods[2].Name, pods[2].Spec.NodeName)
	}
}

func TestSpreadAdapts(t *testing.T) {
	e := spreadEnv(t, 2)
	e.MustApply(spreadManifest("apps/v1", "Deployment", "", "", "scheduleStrategy: {type: Adaptive, adaptive: {rescheduleCriticalSeconds: 1}}") + "\n---\n" + spreadDeployment(5, "app"))
	spreadAwait(e, "app", 2, 3, 0)
	if _, full := subset.FullSince(harness.Get[*kruise.WorkloadSpread](e, "ws").Status.SubsetStatuses[0].Conditions); !full {
		t.Error("subset a is not marked")
	}
}

func TestSpreadRefusals(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for _, c := range [][4]string{
		{"maxReplicas: 120%", "", "", "spec.subsets[0].maxReplicas"},
		{"maxReplicas: 60%", "maxReplicas: 60%", "", "spec.subsets[1].maxReplicas"},
		{"maxReplicas: 60%", "maxReplicas: 10%", "", "spec.subsets[1].maxReplicas"},
		{"tolerations: [{operator: Sometimes}]", "", "", "spec.subsets[0].tolerations[0].operator"},
		{"patch: {spec: {nodeSelecter: {a: b}}}", "", "", "spec.subsets[0].patch.spec.nodeSelecter"},
		{"patch: {metadata: {namespace: other}}", "", "", "spec.subsets[0].patch.metadata"},
		{"", "maxReplicas: 1", "scheduleStrategy: {type: Adaptive}", "spec.subsets[1].maxReplicas"},
		{"", "", "targetFilter: {replicasPathList: ['a[0]']}", "spec.targetFilter.replicasPathList[0]"},
	} {
		pubWantError(e, e.Apply(spreadManifest("apps/v1", "Deployment", c[0], c[1], c[2])), c[3])
	}
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [apps.kruise.io], resources: [workloadspreads], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}, subjects: [{kind: User, name: tenant}]}`)
	e.Eventually("a spread to need the right to update its target", func() error {
		if err := e.As("tenant").Apply(spreadManifest("apps/v1", "Deployment", "", "")); err == nil || !strings.Contains(err.Error(), "may not update Deployment web") {
			return fmt.Errorf("got %w", err)
		}
		return nil
	})
}

// unitedManifest has subsets a and b, in the zones of those names.
func unitedManifest(template string, replicas int, image, a, b, strategy string, fields ...string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: UnitedDeployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
template: {%s: {spec: {%s}}}, topology: {subsets: [{name: a, nodeSelectorTerm: %s, %s}, {name: b, nodeSelectorTerm: %s, %s}], scheduleStrategy: {%s}}, %s}}`,
		replicas, template, spreadPods(image), spreadZone("a"), a, spreadZone("b"), b, strategy, strings.Join(fields, ", "))
}

func unitedAwait(e *harness.Env, replicas, updated int32) *kruise.UnitedDeployment {
	e.T.Helper()
	return harness.Await(e, "web", fmt.Sprintf("to have %d ready and %d updated", replicas, updated), func(ud *kruise.UnitedDeployment) bool {
		s := ud.Status
		return s.ObservedGeneration == ud.Generation && s.Replicas == replicas && s.ReadyReplicas == replicas && s.UpdatedReplicas == updated
	})
}

func TestUnitedDeploymentOfEachKind(t *testing.T) {
	for _, template := range []string{"deploymentTemplate", "statefulSetTemplate", "cloneSetTemplate", "advancedStatefulSetTemplate"} {
		t.Run(template, func(t *testing.T) {
			e := spreadEnv(t, 64)
			manifest := func(image, partitions string) string {
				return unitedManifest(template, 3, image, "replicas: 50%, patch: {metadata: {labels: {tier: first}}}", "", "", "updateStrategy: {manualUpdate: {partitions: {"+partitions+"}}}")
			}
			e.MustApply(manifest("app:1", ""))
			spreadAwait(e, "app:1", 2, 1, 0)
			first := unitedAwait(e, 3, 3)
			if pods := harness.List[*corev1.Pod](e, "tier=first", first.Status.LabelSelector); len(pods) != 2 {
				t.Errorf("%d pods are patched", len(pods))
			}
			if template != "deploymentTemplate" {
				e.MustApply(manifest("app:2", "a: 1"))
				if held := unitedAwait(e, 3, 2); held.Status.CurrentRevision != first.Status.CurrentRevision {
					t.Errorf("the current revision moved to %s", held.Status.CurrentRevision)
				}
			}
			e.MustApply(manifest("app:2", "a: 0"))
			spreadAwait(e, "app:2", 2, 1, 0)
			if done := unitedAwait(e, 3, 3); done.Status.CurrentRevision == first.Status.CurrentRevision {
				t.Error("the current revision did not move")
			}
			e.Must(e.Clientset.Discovery().RESTClient().Patch(types.MergePatchType).
				AbsPath("/apis/apps.kruise.io/v1alpha1/namespaces", e.Namespace, "uniteddeployments/web/scale").Body([]byte(`{"spec":{"replicas":4}}`)).Do(e.Ctx).Error())
			spreadAwait(e, "app:2", 2, 2, 0)
		})
	}
}

func TestUnitedDeploymentFillsInOrderAndDropsSubsets(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(unitedManifest("deploymentTemplate", 3, "app", "maxReplicas: 3", "minReplicas: 1", ""))
	spreadAwait(e, "app", 2, 1, 0)
	e.MustApply(unitedManifest("deploymentTemplate", 6, "app", "maxReplicas: 3", "minReplicas: 1", ""))
	spreadAwait(e, "app", 3, 3, 0)
	e.Must(harness.Update(e, "web", func(ud *kruise.UnitedDeployment) { ud.Spec.Topology.Subsets = ud.Spec.Topology.Subsets[1:] }))
	spreadAwait(e, "app", 0, 6, 0)
	if left := harness.List[*appsv1.Deployment](e); len(left) != 1 {
		t.Errorf("%d Deployments are left", len(left))
	}
}

func TestUnitedDeploymentAdapts(t *testing.T) {
	e := spreadEnv(t, 2)
	e.MustApply(unitedManifest("deploymentTemplate", 5, "app", "maxReplicas: 4", "", "type: Adaptive, adaptive: {rescheduleCriticalSeconds: 2}"))
	spreadAwait(e, "app", 2, 3, 0)
}

func TestUnitedDeploymentReserves(t *testing.T) {
	e := spreadEnv(t, 2)
	e.MustApply(unitedManifest("deploymentTemplate", 3, "app", "maxReplicas: 4", "",
		"type: Adaptive, adaptive: {rescheduleCriticalSeconds: 1, unschedulableDuration: 1, reserveUnschedulablePods: true}"))
	spreadAwait(e, "app", 2, 1, 1)
	harness.Await(e, "web", "to count the reserved pod apart", func(ud *kruise.UnitedDeployment) bool {
		return ud.Status.ReservedPods == 1 && ud.Status.ReadyReplicas == 3 && ud.Status.Replicas == 3
	})
	e.Nodes(1, harness.Label("zone", "a"))
	harness.AwaitList(e, kruise.ReservedPodLabelKey+"=false", "to be released", func(pods []*corev1.Pod) bool { return len(pods) == 1 })
	if ud := unitedAwait(e, 3, 3); ud.Status.SubsetReplicas["b"] != 0 {
		t.Errorf("the shares are %v", ud.Status.SubsetReplicas)
	}
}

func TestUnitedDeploymentUpdatesPastItsReservedPods(t *testing.T) {
	for template, c := range map[string]struct {
		limit func(*harness.Env) string
		own   string
	}{
		"deploymentTemplate": {own: "25%", limit: func(e *harness.Env) string {
			return harness.List[*appsv1.Deployment](e, kruise.SubsetNameLabelKey+"=a")[0].Spec.Strategy.RollingUpdate.MaxUnavailable.String()
		}},
		"cloneSetTemplate": {own: "20%", limit: func(e *harness.Env) string {
			return harness.List[*kruise.CloneSet](e, kruise.SubsetNameLabelKey+"=a")[0].Spec.UpdateStrategy.MaxUnavailable.String()
		}},
	} {
		t.Run(template, func(t *testing.T) {
			e := spreadEnv(t, 2)
			awaitLimit := func(want string) {
				t.Helper()
				e.Eventually("the full subset's maxUnavailable to be "+want, func() error {
					if got := c.limit(e); got != want {
						return fmt.Errorf("it is %s", got)
					}
					return nil
				})
			}
			for _, image := range []string{"app:1", "app:2"} {
				e.MustApply(unitedManifest(template, 4, image, "maxReplicas: 4", "",
					"type: Adaptive, adaptive: {rescheduleCriticalSeconds: 1, unschedulableDuration: 1, reserveUnschedulablePods: true}"))
				spreadAwait(e, image, 2, 2, 2)
				awaitLimit("3") // its own one, and two that have stand-ins
			}
			e.Nodes(1, harness.Label("zone", "a"))
			awaitLimit(c.own)
		})
	}
}

func TestUnitedDeploymentRefusals(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for _, c := range [][4]string{
		{"app", "replicas: 101%", "", "spec.topology.subsets[0].replicas"},
		{"app", "replicas: 3", "replicas: 3", "spec.topology.subsets[1].replicas"},
		{"app", "replicas: 1", "minReplicas: 1", "spec.topology.subsets[0].replicas"},
		{"app", "maxReplicas: 1", "maxReplicas: 9", "spec.topology.subsets[1].maxReplicas"},
		{"app", "minReplicas: 2, maxReplicas: 1", "", "spec.topology.subsets[0].minReplicas"},
		{"app", "", "patch: {spec: {containers: [{name: typo, args: [x]}]}}", "spec.topology.subsets[1].patch.spec.containers[0].image"},
		{"", "", "", "spec.template.statefulSetTemplate.spec.template.spec.containers[0].image"},
	} {
		pubWantError(e, e.Apply(unitedManifest("statefulSetTemplate", 4, c[0], c[1], c[2], "")), c[3])
	}
	valid := unitedManifest("statefulSetTemplate", 0, "app", "", "", "")
	pubWantError(e, e.Apply(strings.Replace(valid, "matchLabels: {app: web}", "matchLabels: {app: other}", 1)), "spec.template.statefulSetTemplate.spec.template.metadata.labels")
	e.MustApply(valid)
	unitedAwait(e, 0, 0)
	e.Eventually("a change that a StatefulSet cannot follow to be refused", func() error {
		// A dry run that meets a newer StatefulSet proves nothing, so each try names another Service.
		err := harness.Update(e, "web", func(ud *kruise.UnitedDeployment) { ud.Spec.Template.StatefulSetTemplate.Spec.ServiceName += "x" })
		if err == nil || !strings.Contains(err.Error(), "spec.template.statefulSetTemplate.spec") {
			return fmt.Errorf("got %w", err)
		}
		return nil
	})
}

func TestUnitedDeploymentKeepsItsWorkloadBesideAnOlderOrphan(t *testing.T) {
	e := spreadEnv(t, 64)
	e.MustApply(strings.Replace(spreadDeployment(0, "app"), "name: web", "name: older", 1))
	e.MustApply(unitedManifest("deploymentTemplate", 2, "app", "", "", ""))
	unitedAwait(e, 2, 2)
	own := harness.List[*appsv1.Deployment](e, kruise.SubsetNameLabelKey+"=a")[0]
	e.Must(harness.Update(e, "older", func(d *appsv1.Deployment) { d.Labels = map[string]string{kruise.SubsetNameLabelKey: "a"} }))
	e.MustApply(unitedManifest("deploymentTemplate", 4, "app", "", "", ""))
	harness.Await(e, own.Name, "to grow", func(d *appsv1.Deployment) bool { return *d.Spec.Replicas == 2 })
}

func TestSpreadLeavesAnotherSpreadsPodsAlone(t *testing.T) {
	e := spreadEnv(t, 64)
	filtered := func(selector string) string {
		return spreadManifest("apps/v1", "Deployment", "", "", "targetFilter: {selector: "+selector+"}")
	}
	e.MustApply(filtered("{matchLabels: {app: web}}") + "\n---\n" + spreadDeployment(1, "app"))
	before := spreadAwait(e, "app", 1, 0, 0)[0]
	e.MustApply(strings.NewReplacer("name: ws", "name: rival", "key: zone", "key: rack").Replace(filtered("{matchExpressions: [{key: app, operator: Exists}]}")))
	harness.Await(e, "rival", "to have counted", func(ws *kruise.WorkloadSpread) bool { return ws.Status.ObservedGeneration == ws.Generation })
	harness.Annotate[*corev1.Pod](e, before.Name, "last", "yes")
	history, err := e.Clientset.CoreV1().Pods(e.Namespace).Watch(e.Ctx, metav1.ListOptions{ResourceVersion: before.ResourceVersion})
	e.Must(err)
	defer history.Stop()
	for event := range history.ResultChan() {
		marks := event.Object.(*corev1.Pod).Annotations
		if marks[corev1.PodDeletionCost] != "200" {
			t.Fatalf("the pod was given %v", marks)
		} else if marks["last"] != "" {
			return
		}
	}
	t.Error("the watch ended early")
}

// Argo CD reads the stored defaults.
func TestUnitedDeploymentStoresItsSetsDefaults(t *testing.T) {
	e := spreadEnv(t, 64)
	for _, image := range []string{"app:1", "app:2"} {
		e.MustApply(unitedManifest("cloneSetTemplate", 2, image, "", "", ""))
		spreadAwait(e, image, 1, 1, 0)
		if spec := harness.List[*kruise.CloneSet](e)[0].Spec; spec.UpdateStrategy.MaxUnavailable == nil || spec.RevisionHistoryLimit == nil {
			t.Errorf("with %s the set is %+v", image, spec)
		}
	}
}
