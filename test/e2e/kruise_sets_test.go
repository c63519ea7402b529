package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	kruisealpha "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

// setsRig has one set, named s.
type setsRig struct{ *harness.Env }

func newSetsRig(t *testing.T, nodes int) setsRig {
	t.Helper()
	t.Parallel()
	r := setsRig{harness.New(t)}
	r.Nodes(nodes)
	return r
}

const setsClaim = "volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], %s resources: {requests: {storage: %s}}}}]"

// setsManifest has pods that run image, on the test's nodes only.
func setsManifest(kind, version, image string, fields ...string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/%s, kind: %s, metadata: {name: s}, spec: {selector: {matchLabels: {app: s}}, template: {metadata: {labels: {app: s}}, spec: {
		nodeSelector: {%s: $NS}, readinessGates: [{conditionType: InPlaceUpdateReady}], containers: [{name: c, image: %s}]}}, %s}}`,
		version, kind, harness.NodeLabel, image, strings.Join(fields, ", "))
}

func (r setsRig) stateful(image string, fields ...string) {
	r.T.Helper()
	r.MustApply(setsManifest("StatefulSet", "v1beta1", image, fields...))
}

func (r setsRig) daemon(image string, fields ...string) {
	r.T.Helper()
	r.MustApply(setsManifest("DaemonSet", "v1beta1", image, fields...))
}

// awaitPods waits for ready pods that read as in "0=a 1=b": each one's ordinal, or its node's number, and its image.
func (r setsRig) awaitPods(want string) (uids []types.UID) {
	r.T.Helper()
	r.Eventually("pods "+want, func() error {
		var got []string
		uids = nil
		for _, pod := range harness.List[*corev1.Pod](r.Env, "app=s") {
			place := pod.Spec.Hostname
			if place == "" {
				place = pod.Spec.NodeName
			}
			word := place[strings.LastIndex(place, "-")+1:] + "=" + pod.Spec.Containers[0].Image
			if pod.DeletionTimestamp != nil || !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
			}) {
				word += "?"
			}
			got, uids = append(got, word), append(uids, pod.UID)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			return fmt.Errorf("they are %v", got)
		}
		return nil
	})
	return uids
}

func (r setsRig) awaitClaims(names ...string) {
	r.T.Helper()
	harness.AwaitList(r.Env, "", fmt.Sprint("to be ", names), func(claims []*corev1.PersistentVolumeClaim) bool {
		return slices.EqualFunc(claims, names, func(c *corev1.PersistentVolumeClaim, name string) bool {
			return c.Name == name && c.DeletionTimestamp == nil
		})
	})
}

func (r setsRig) awaitStatus(object, text string) {
	r.T.Helper()
	r.Eventually("the rollout's status to say "+text, func() error {
		if result := r.CLI("rollout", "status", object, "--watch=false"); !strings.Contains(result.Stdout, text) {
			return fmt.Errorf("it says %+v", result)
		}
		return nil
	})
}

func (r setsRig) wantSame(before, after []types.UID) {
	r.T.Helper()
	if !slices.Equal(before, after) {
		r.T.Errorf("pods were recreated: %v, then %v", before, after)
	}
}

func TestSetsStatefulRollout(t *testing.T) {
	r := newSetsRig(t, 1)
	r.stateful("a", `replicas: 3, ordinals: {start: 1}, reserveOrdinals: ["2-3"], podManagementPolicy: Parallel`,
		"updateStrategy: {rollingUpdate: {podUpdatePolicy: InPlaceIfPossible, partition: 2}}")
	first := r.awaitPods("1=a 4=a 5=a")

	// An edit through the older version keeps the fields that it cannot see.
	r.Must(harness.Update(r.Env, "s", func(s *kruisealpha.StatefulSet) { s.Spec.Template.Spec.Containers[0].Image = "b" }))
	if out := r.MustCLI("rollout", "status", "asts/s", "--timeout=60s"); !strings.Contains(out, "the partition holds back 2") {
		t.Errorf("status said:\n%s", out)
	}
	r.wantSame(first, r.awaitPods("1=a 4=a 5=b"))
	r.Must(harness.Delete[*corev1.Pod](r.Env, "s-4"))
	harness.Await(r.Env, "s-4", "to be replaced", func(pod *corev1.Pod) bool { return pod.UID != first[1] })
	second := r.awaitPods("1=a 4=a 5=b")

	r.MustCLI("rollout", "promote", "asts/s")
	r.MustCLI("rollout", "status", "asts", "s", "--timeout=60s")
	r.wantSame(second, r.awaitPods("1=b 4=b 5=b"))
	if out := r.MustCLI("rollout", "history", "asts/s"); strings.Count(out, "\n") != 3 {
		t.Errorf("history said:\n%s", out)
	}

	r.MustCLI("rollout", "pause", "asts/s")
	r.MustCLI("rollout", "undo", "asts/s")
	r.awaitStatus("asts/s", "rollout resume")
	r.awaitPods("1=b 4=b 5=b")
	r.MustCLI("rollout", "resume", "asts/s")
	r.wantSame(second, r.awaitPods("1=a 4=a 5=a"))

	r.MustCLI("rollout", "restart", "asts/s")
	r.MustCLI("rollout", "status", "asts/s", "--timeout=60s")
	if third := r.awaitPods("1=a 4=a 5=a"); slices.ContainsFunc(third, func(uid types.UID) bool { return slices.Contains(second, uid) }) {
		t.Error("a restart kept a pod")
	}
	_, err := harness.Client[*kruise.StatefulSet](r.Env).Patch(r.Ctx, harness.Get[*kruise.StatefulSet](r.Env, "s"), types.MergePatchType, []byte(`{"spec":{"replicas":1}}`), "scale")
	r.Must(err)
	r.awaitPods("1=a")
}

func TestSetsClaimsGoOnlyByPolicy(t *testing.T) {
	r := newSetsRig(t, 1)
	claims := fmt.Sprintf(setsClaim, "", "1Gi")
	policy := func(deleted, scaled string) string {
		return fmt.Sprintf("persistentVolumeClaimRetentionPolicy: {whenDeleted: %s, whenScaled: %s}", deleted, scaled)
	}
	r.stateful("a", "replicas: 3, podManagementPolicy: Parallel", claims, policy("Delete", "Retain"))
	r.awaitPods("0=a 1=a 2=a")
	r.stateful("a", "replicas: 2")
	r.awaitPods("0=a 1=a")

	// An update is not a scale-in.
	kept := harness.Get[*corev1.PersistentVolumeClaim](r.Env, "d-s-0").UID
	r.stateful("b", "replicas: 1", policy("Delete", "Delete"))
	r.awaitPods("0=b")
	r.awaitClaims("d-s-0", "d-s-2")

	// Withdrawn consent covers the claim that has no pod, too.
	r.stateful("b", policy("Retain", "Retain"))
	harness.AwaitList(r.Env, "", "to have no owner", func(claims []*corev1.PersistentVolumeClaim) bool {
		return len(claims) == 2 && claims[0].UID == kept && len(claims[0].OwnerReferences)+len(claims[1].OwnerReferences) == 0
	})
	r.Must(harness.Delete[*kruise.StatefulSet](r.Env, "s"))
	r.awaitPods("")
	r.awaitClaims("d-s-0", "d-s-2")
}

func TestSetsVolumesGrowBeforeTheirPods(t *testing.T) {
	r := newSetsRig(t, 1)
	r.MustApply("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $NS}, provisioner: sandbox.fairlead.dev, allowVolumeExpansion: true}")
	claims := func(size string) string { return fmt.Sprintf(setsClaim, "storageClassName: $NS,", size) }
	r.stateful("a", "replicas: 2, podManagementPolicy: Parallel, volumeClaimUpdateStrategy: {type: OnPodRollingUpdate}", claims("1Gi"))
	r.awaitPods("0=a 1=a")
	for _, claim := range []string{"d-s-0", "d-s-1"} {
		harness.Annotate[*corev1.PersistentVolumeClaim](r.Env, claim, kubelet.Pending, "true")
	}
	r.stateful("b", claims("2Gi"))
	for _, step := range [][2]string{{"d-s-1", "0=a 1=a"}, {"d-s-0", "0=a 1=b"}} {
		harness.Await(r.Env, step[0], "to ask for more", func(c *corev1.PersistentVolumeClaim) bool {
			return c.Spec.Resources.Requests.Storage().String() == "2Gi"
		})
		r.awaitStatus("asts/s", "claim template d to grow")
		r.awaitPods(step[1])
		harness.Annotate[*corev1.PersistentVolumeClaim](r.Env, step[0], kubelet.Pending, "false")
	}
	r.awaitPods("0=b 1=b")
	harness.Await(r.Env, "s", "to count its claims", func(s *kruise.StatefulSet) bool {
		return slices.Equal(s.Status.VolumeClaims, []kruise.VolumeClaimStatus{{VolumeClaimName: "d", CompatibleReplicas: 2, CompatibleReadyReplicas: 2}})
	})
}

func TestSetsWaitForBudgetsAndHooks(t *testing.T) {
	r := newSetsRig(t, 1)
	const budget = "{apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget, metadata: {name: guard}, spec: {selector: {matchLabels: {app: s}}, minAvailable: %d}}"
	r.MustApply(fmt.Sprintf(budget, 2))
	r.stateful("a", "replicas: 2, lifecycle: {preDelete: {labelsHandler: {hold: it}}}")
	r.awaitPods("0=a 1=a")
	r.Must(harness.Update(r.Env, "s-0", func(pod *corev1.Pod) { pod.Labels["hold"] = "it" }))
	r.stateful("b")
	r.awaitStatus("asts/s", "PodUnavailableBudget guard")
	r.awaitPods("0=a 1=a")

	r.MustApply(fmt.Sprintf(budget, 1))
	r.awaitStatus("asts/s", "the preDelete hook to remove hold [s-0]")
	r.Must(harness.Update(r.Env, "s-0", func(pod *corev1.Pod) {
		if delete(pod.Labels, "hold"); pod.Labels[pub.LifecycleStateKey] != "PreparingDelete" {
			t.Errorf("a held pod has the labels %v", pod.Labels)
		}
	}))
	r.awaitPods("0=b 1=b")
}

func TestSetsDaemonRollout(t *testing.T) {
	r := newSetsRig(t, 2)
	r.Nodes(1, harness.Label("canary", "yes"))
	r.Nodes(1, harness.Taint("reserved", "yes", corev1.TaintEffectNoSchedule))
	r.MustApply(setsManifest("DaemonSet", "v1alpha1", "a", "updateStrategy: {rollingUpdate: {rollingUpdateType: InPlaceIfPossible, selector: {matchLabels: {canary: 'yes'}}}}"))
	first := r.awaitPods("0=a 1=a 2=a")
	r.daemon("b")
	if out := r.MustCLI("rollout", "status", "ads/s", "--timeout=60s"); !strings.Contains(out, "Held, 1 of 3 updated") {
		t.Errorf("status said:\n%s", out)
	}
	r.awaitPods("0=a 1=a 2=b")
	r.MustCLI("rollout", "promote", "ads/s", "--partition=40%")
	r.awaitStatus("ads/s", "Held, 2 of 3 updated")
	r.MustCLI("rollout", "promote", "ads/s")
	r.wantSame(first, r.awaitPods("0=b 1=b 2=b"))

	// A surge pod that never starts costs no availability, and is the only one.
	r.Must(harness.Update(r.Env, "s", func(s *kruise.DaemonSet) {
		rolling := s.Spec.UpdateStrategy.RollingUpdate
		rolling.Type, rolling.MaxSurge, rolling.MaxUnavailable = kruise.StandardRollingUpdateType, rolling.MaxUnavailable, rolling.MaxSurge
		s.Spec.Template.Annotations = map[string]string{kubelet.Pending: "true"}
	}))
	r.awaitStatus("ads/s", "container c to start")
	r.awaitStatus("ads/s", "0 of 3 updated, 3 available")
	if pods := harness.List[*corev1.Pod](r.Env, "app=s"); len(pods) != 4 {
		t.Errorf("a surge of 1 made %d pods", len(pods))
	}
	r.Must(harness.Update(r.Env, "s", func(s *kruise.DaemonSet) {
		s.Spec.Template.Annotations, s.Spec.Template.Spec.Containers[0].Image = nil, "c"
	}))
	r.awaitPods("0=c 1=c 2=c")
	r.Nodes(1)
	r.awaitPods("0=c 1=c 2=c 4=c")
	harness.Await(r.Env, "s", "to count them", func(s *kruisealpha.DaemonSet) bool {
		return s.Status.UpdatedNumberScheduled == 4 && s.Status.DaemonSetHash != ""
	})
}

func TestSetsRolloutVerbsOnOtherKinds(t *testing.T) {
	const pods = "selector: {matchLabels: {app: s}}, template: {metadata: {labels: {app: s}}, spec: {containers: [{name: c, image: IMAGE}]}}"
	for kind, manifest := range map[string]string{
		"cloneset": "kind: CloneSet, spec: {" + pods + "}",
		"uniteddeployment": "kind: UnitedDeployment, spec: {replicas: 1, selector: {matchLabels: {app: s}}, topology: {subsets: [{name: a}]}, " +
			"template: {advancedStatefulSetTemplate: {metadata: {labels: {app: s}}, spec: {" + pods + "}}}}",
		"sidecarset": "kind: SidecarSet, spec: {namespace: $NS, selector: {matchLabels: {app: s}}, containers: [{name: side, image: IMAGE}]}",
	} {
		t.Run(kind, func(t *testing.T) {
			r := newSetsRig(t, 1)
			object := kind + "/" + r.Namespace
			apply := func(image string) {
				r.MustApply("{apiVersion: apps.kruise.io/v1alpha1, metadata: {name: $NS}, " + strings.ReplaceAll(manifest, "IMAGE", image) + "}")
			}
			finish := func(image string) {
				harness.AwaitList(r.Env, "app=s", "to run "+image, func(pods []*corev1.Pod) bool { return len(pods) == 1 && pods[0].Spec.Containers[0].Image == image })
				r.awaitStatus(object, "Complete, 1 of 1")
			}
			if apply("a"); kind == "sidecarset" {
				r.MustApply("{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: s}}, spec: {containers: [{name: c, image: app}]}}")
			}
			finish("a")
			r.MustCLI("rollout", "pause", object)
			apply("b")
			r.awaitStatus(object, "Paused, 0 of 1")
			r.MustCLI("rollout", "resume", object)
			finish("b")
			r.MustCLI("rollout", "undo", object)
			finish("a")
			if out := r.MustCLI("rollout", "history", object); !strings.Contains(out, " b ") {
				t.Errorf("history said:\n%s", out)
			}
		})
	}
}

func TestSetsRestartWritesNothing(t *testing.T) {
	r := setsRig{harness.New(t)}
	r.Nodes(1)
	r.stateful("a", "replicas: 2, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}", fmt.Sprintf(setsClaim, "", "1Gi"))
	r.MustApply(strings.ReplaceAll(setsManifest("DaemonSet", "v1beta1", "a"), "app: s", "app: d"))
	r.MustCLI("rollout", "status", "asts/s", "--timeout=60s")
	r.MustCLI("rollout", "status", "ads/s", "--timeout=60s")
	harness.Await(r.Env, "s", "to count its claims", func(s *kruise.StatefulSet) bool { return s.Status.VolumeClaims[0].CompatibleReadyReplicas == 2 })
	versions := func() []string {
		all := []string{harness.Get[*kruise.StatefulSet](r.Env, "s").ResourceVersion, harness.Get[*kruise.DaemonSet](r.Env, "s").ResourceVersion}
		for _, pod := range harness.List[*corev1.Pod](r.Env, "app in (s, d)") {
			all = append(all, pod.ResourceVersion)
		}
		for _, claim := range harness.List[*corev1.PersistentVolumeClaim](r.Env) {
			all = append(all, claim.ResourceVersion)
		}
		return all
	}
	before := versions()
	r.KillManager()
	r.StartManager()
	for _, kind := range []string{"StatefulSet", "DaemonSet"} {
		r.MustApply(strings.NewReplacer("app: s", "app: later"+kind, "name: s", "name: later").Replace(setsManifest(kind, "v1beta1", "a")))
		r.MustCLI("rollout", "status", kind+"/later", "--timeout=60s")
	}
	if after := versions(); !slices.Equal(before, after) {
		t.Errorf("resource versions went from %v to %v", before, after)
	}

	// A set that is made again takes back its pods, and their revision.
	uids := r.awaitPods("0=a 1=a")
	r.Must(r.Clientset.CoreV1().RESTClient().Delete().AbsPath("/apis/apps.kruise.io/v1beta1/namespaces", r.Namespace, "statefulsets/s").Param("propagationPolicy", "Orphan").Do(r.Ctx).Error())
	harness.AwaitGone[*kruise.StatefulSet](r.Env, "s")
	r.stateful("a", "replicas: 2")
	r.MustCLI("rollout", "status", "asts/s", "--timeout=60s")
	r.wantSame(uids, r.awaitPods("0=a 1=a"))
}

func TestSetsDrawOnQuota(t *testing.T) {
	for kind, c := range map[string]struct{ version, strategy string }{
		"CloneSet":    {"v1alpha1", "updateStrategy: {type: InPlaceIfPossible, maxUnavailable: 1}"},
		"StatefulSet": {"v1beta1", "podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {podUpdatePolicy: InPlaceIfPossible}}"},
	} {
		t.Run(kind, func(t *testing.T) {
			r := parallelGateRig(t, 4)
			apply := func(replicas, cpus int, strategy string) {
				r.MustApply(strings.NewReplacer("apps/v1", "apps.kruise.io/"+c.version, "selector:", strategy+", selector:",
					"containers:", "readinessGates: [{conditionType: InPlaceUpdateReady}], containers:").Replace(gateSet(kind, "s", gateQueued, replicas, cpus)))
			}
			apply(3, 2, c.strategy)
			r.awaitMix("app=s", 2, 1)
			setsRig{r.Env}.awaitStatus(kind+"/s", "quota in queue q")
			apply(2, 2, c.strategy)
			r.awaitMix("app=s", 2, 0)

			// More CPU has to be admitted, and there is none.
			apply(2, 3, c.strategy)
			for _, pod := range r.awaitMix("app=s", 1, 1) {
				if cpus := pod.Spec.Containers[0].Resources.Requests.Cpu().Value(); gatePassed(pod) != (cpus == 2) {
					t.Errorf("pod %s is %s with %d CPUs", pod.Name, pod.Status.Phase, cpus)
				}
			}
			apply(2, 2, c.strategy)
			before := r.awaitMix("app=s", 2, 0)
			apply(2, 1, c.strategy)
			harness.AwaitList(r.Env, "app=s", "to shrink in place", func(pods []*corev1.Pod) bool {
				return slices.EqualFunc(pods, before, func(a, b *corev1.Pod) bool {
					return a.UID == b.UID && a.Spec.Containers[0].Resources.Requests.Cpu().Value() == 1
				})
			})
			if kind == "CloneSet" {
				apply(2, 1, "updateStrategy: {type: ReCreate, maxUnavailable: 0, maxSurge: 1}")
				r.MustCLI("rollout", "restart", "cloneset/s")
				r.awaitMix("app=s", 2, 1)
			}
		})
	}
}

func TestSetsOfAUnitedDeploymentDrawOnQuota(t *testing.T) {
	r := parallelGateRig(t, 1)
	r.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: UnitedDeployment, metadata: {name: s}, spec: {replicas: 2, selector: {matchLabels: {app: s}},
		topology: {subsets: [{name: a}]}, template: {cloneSetTemplate: {metadata: {labels: {app: s, ` + gateQueued + `}},
		spec: {selector: {matchLabels: {app: s}}, template: {metadata: {labels: {app: s}}, spec: {` + gateContainers(1) + `}}}}}}}`)
	r.awaitMix("app=s", 1, 1)
	r.Must(harness.Update(r.Env, "s", func(ud *kruisealpha.UnitedDeployment) { ud.Spec.Replicas = new(int32(3)) }))
	r.awaitMix("app=s", 1, 2)
}

// The pod has no node, so that the test can speak for its kubelet.
func TestSetsReplaceAPodWhoseKubeletCannotResizeIt(t *testing.T) {
	r := newSetsRig(t, 0)
	const sized, strategy = "a, resources: {requests: {cpu: %d}}", "updateStrategy: {rollingUpdate: {podUpdatePolicy: InPlaceIfPossible}}"
	r.stateful(fmt.Sprintf(sized, 1), strategy)
	first := harness.Await(r.Env, "s-0", "to exist", func(*corev1.Pod) bool { return true })
	r.stateful(fmt.Sprintf(sized, 2), strategy)
	harness.Await(r.Env, "s-0", "to be resized", func(pod *corev1.Pod) bool {
		return pod.UID == first.UID && pod.Spec.Containers[0].Resources.Requests.Cpu().Value() == 2
	})
	r.Must(harness.UpdateStatus(r.Env, "s-0", func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "c", Image: "a", Resources: &first.Spec.Containers[0].Resources}}
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: corev1.PodReasonInfeasible})
	}))
	harness.Await(r.Env, "s-0", "to be replaced", func(pod *corev1.Pod) bool { return pod.UID != first.UID })
}

func TestSetsOfAUnitedDeploymentDoNotOutgrowTheirQuota(t *testing.T) {
	r := parallelGateRig(t, 1)
	apply := func(cpus int) {
		r.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: UnitedDeployment, metadata: {name: s}, spec: {replicas: 1, selector: {matchLabels: {app: s}},
			topology: {subsets: [{name: a}]}, template: {cloneSetTemplate: {metadata: {labels: {` + gateQueued + `}},
			spec: {updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {labels: {app: s}}, spec: {` + gateContainers(cpus) + `}}}}}}}`)
	}
	apply(1)
	r.awaitMix("app=s", 1, 0)
	apply(2)
	r.awaitMix("app=s", 0, 1)
}

func TestSetsOfKubernetesOwnKindsInAUnitedDeploymentAreQueued(t *testing.T) {
	for template, admitted := range map[string]int{"deploymentTemplate": 1, "statefulSetTemplate": 0} {
		t.Run(template, func(t *testing.T) {
			r := parallelGateRig(t, 1)
			r.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: UnitedDeployment, metadata: {name: s}, spec: {replicas: 2, selector: {matchLabels: {app: s}},
				topology: {subsets: [{name: a}]}, template: {` + template + `: {metadata: {labels: {` + gateQueued + `}},
				spec: {template: {metadata: {labels: {app: s}}, spec: {` + gateContainers(1) + `}}}}}}}`)
			r.awaitMix("app=s", admitted, 1)
			r.Must(harness.Update(r.Env, "s", func(ud *kruisealpha.UnitedDeployment) { ud.Spec.RevisionHistoryLimit = new(int32(3)) }))
		})
	}
}
