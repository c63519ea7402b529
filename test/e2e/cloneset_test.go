package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

func TestCloneSetUpdatesInPlaceAndRollsBack(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `replicas: 4, revisionHistoryLimit: 1, updateStrategy: {type: InPlaceIfPossible, partition: 50%, maxUnavailable: 2}`)
	before := r.settled(4, 4)
	first := harness.Get[*kruise.CloneSet](r.Env, "web").Status.UpdateRevision
	r.setImage("app:2")
	r.settled(4, 2)
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.UpdateStrategy.Partition = nil
		spec.UpdateStrategy.InPlaceUpdateStrategy = &pub.InPlaceUpdateStrategy{GracePeriodSeconds: 1}
		spec.Template.Labels["tier"] = "front"
		spec.Template.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("200m")
	})
	for _, pod := range r.settled(4, 4) {
		if c := pod.Status.ContainerStatuses[0]; c.Image != "app:2" || c.RestartCount != 1 || c.Resources.Requests.Cpu().MilliValue() != 200 || pod.Labels["tier"] != "front" {
			t.Errorf("%s has labels %v and runs %+v", pod.Name, pod.Labels, c)
		}
	}
	harness.AwaitList(r.Env, "app=web", "to be pruned", func(revisions []*appsv1.ControllerRevision) bool { return len(revisions) == 2 })

	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.UpdateStrategy.InPlaceUpdateStrategy = nil
		spec.Template.Spec.Containers[0].Image = "app:3"
	})
	r.settled(4, 4)
	third := harness.Get[*kruise.CloneSet](r.Env, "web").Status.UpdateRevision
	r.setImage("app:4")
	r.settled(4, 4)
	r.setImage("app:3")
	if n := r.survivors(before, r.settled(4, 4)); n != 4 {
		t.Errorf("only %d pods were kept", n)
	}
	r.await("to be back on its revision", func(s *kruise.CloneSetStatus) bool { return s.CurrentRevision == third && s.UpdateRevision == third })
	harness.AwaitGone[*appsv1.ControllerRevision](r.Env, first)
	if number := harness.Get[*appsv1.ControllerRevision](r.Env, third).Revision; number != 6 {
		t.Errorf("the reused revision has the number %d", number)
	}

	r.edit(func(spec *kruise.CloneSetSpec) { spec.Template.Spec.Containers[0].Command = []string{"other"} })
	if n := r.survivors(before, r.settled(4, 4)); n != 0 {
		t.Errorf("%d pods were kept, though their command changed", n)
	}
}

func TestCloneSetPausedCreatesNoNewPods(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `replicas: 2, progressDeadlineSeconds: 600, updateStrategy: {maxSurge: 2, maxUnavailable: 0}`)
	r.settled(2, 2)
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.UpdateStrategy.Paused, spec.Template.Spec.Containers[0].Image = true, "app:2"
	})
	r.awaitCondition(kruise.CloneSetConditionProgressing, kruise.CloneSetPaused)
	set := harness.Get[*kruise.CloneSet](r.Env, "web")
	r.Must(r.Clientset.Discovery().RESTClient().Patch("application/merge-patch+json").Body([]byte(`{"spec":{"replicas":3}}`)).
		AbsPath("/apis/apps.kruise.io/v1alpha1/namespaces", r.Namespace, "clonesets/web/scale").Do(t.Context()).Error())
	if r.settled(3, 0); set.Status.LabelSelector != "app=web" {
		t.Errorf("the selector is %q", set.Status.LabelSelector)
	}
	r.edit(func(spec *kruise.CloneSetSpec) { spec.UpdateStrategy.Paused = false })
	r.settled(3, 3)
	r.awaitCondition(kruise.CloneSetConditionProgressing, kruise.CloneSetAvailable)

	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.ProgressDeadlineSeconds, spec.Template.Annotations = new(int32(1)), map[string]string{kubelet.Unready: "true"}
	})
	r.awaitCondition(kruise.CloneSetConditionProgressing, kruise.CloneSetProgressDeadlineExceeded)
	r.await("to keep its old pods", func(s *kruise.CloneSetStatus) bool { return s.AvailableReplicas == 3 && s.Replicas == 5 })
}

func TestCloneSetOnDeleteAndSpecifiedDeletion(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `replicas: 3, updateStrategy: {type: OnDelete}`)
	pods := r.settled(3, 3)
	r.setImage("app:2")
	r.label(pods[0].Name, pub.SpecifiedDeleteKey, "")
	r.settled(3, 1)
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.Replicas, spec.ScaleStrategy.PodsToDelete = new(int32(2)), []string{pods[1].Name}
	})
	if r.survivors(pods[2:], r.settled(2, 1)) != 1 {
		t.Error("the wrong pod was deleted")
	}
	harness.Await(r.Env, "web", "to prune its list", func(set *kruise.CloneSet) bool { return set.Spec.ScaleStrategy.PodsToDelete == nil })
}

func TestCloneSetLifecycleHooks(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `updateStrategy: {type: InPlaceOnly}, lifecycle: {preNormal: {labelsHandler: {warm: "yes"}},
inPlaceUpdate: {labelsHandler: {hook: "on"}, markPodNotReady: true}, preDelete: {labelsHandler: {hook: "on"}}}`)
	name := r.awaitState("PreparingNormal").Name
	r.label(name, "warm", "yes")
	r.settled(1, 1)

	r.setImage("app:2")
	r.await("to be out of service", func(s *kruise.CloneSetStatus) bool { return s.ReadyReplicas == 0 })
	if image := r.awaitState("PreparingUpdate").Spec.Containers[0].Image; image != "app:1" {
		t.Errorf("a held pod has the image %s", image)
	}
	r.label(name, "hook", "off")
	r.awaitState("Updated")
	r.label(name, "hook", "on")
	r.settled(1, 1)

	for _, replicas := range []int32{0, 1, 0} {
		r.edit(func(spec *kruise.CloneSetSpec) { spec.Replicas = &replicas })
		if pod := r.awaitState([]string{"PreparingDelete", "Normal"}[replicas]); pod.Name != name {
			t.Errorf("%s has taken the place of %s", pod.Name, name)
		}
	}
	r.label(name, "hook", "off")
	r.settled(0, 0)
}

func TestCloneSetClaimsFollowThePolicy(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, cloneClaims)
	awaitPod := func(what string, holds func(*corev1.Pod) bool) *corev1.Pod {
		t.Helper()
		pods := harness.AwaitList(r.Env, "app=web", what, func(pods []*corev1.Pod) bool { return slices.ContainsFunc(pods, holds) })
		return pods[slices.IndexFunc(pods, holds)]
	}
	awaitDeleted := func(pod *corev1.Pod) {
		t.Helper()
		harness.AwaitList(r.Env, kruise.CloneSetInstanceID+"="+pod.Labels[kruise.CloneSetInstanceID], "to be deleted", func(claims []*corev1.PersistentVolumeClaim) bool {
			return len(claims) == 0 || claims[0].DeletionTimestamp != nil
		})
	}
	first := awaitPod("to exist", func(*corev1.Pod) bool { return true })
	claim := harness.Get[*corev1.PersistentVolumeClaim](r.Env, "data-"+first.Name)
	r.Must(harness.Delete[*corev1.Pod](r.Env, first.Name))
	second := awaitPod("to be replaced", func(p *corev1.Pod) bool { return p.UID != first.UID })
	if kept := harness.Get[*corev1.PersistentVolumeClaim](r.Env, claim.Name); second.Name != first.Name || kept.UID != claim.UID || kept.DeletionTimestamp != nil {
		t.Fatalf("%s replaced %s, whose claim is %+v", second.Name, first.Name, kept.ObjectMeta)
	}

	r.setImage("app:2")
	third := awaitPod("to be recreated", func(p *corev1.Pod) bool { return p.Name != first.Name })
	awaitDeleted(first)

	r.edit(func(spec *kruise.CloneSetSpec) { spec.ScaleStrategy.DisablePVCReuse = true })
	r.await("to be seen", func(*kruise.CloneSetStatus) bool { return true })
	r.Must(harness.Delete[*corev1.Pod](r.Env, third.Name))
	awaitDeleted(third)
}

func TestCloneSetReplacesAPodThatIsStuckWithItsClaim(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, cloneClaims)
	stuck := harness.AwaitList(r.Env, "app=web", "to exist", func(pods []*corev1.Pod) bool { return len(pods) == 1 })[0].Name
	r.Must(harness.Update(r.Env, stuck, func(p *corev1.Pod) { p.Finalizers = []string{"example.com/stuck"} }))
	r.Must(harness.Delete[*corev1.Pod](r.Env, stuck))
	harness.AwaitList(r.Env, "app=web", "to get a replacement", func(pods []*corev1.Pod) bool { return len(pods) == 2 })
	if harness.Get[*corev1.PersistentVolumeClaim](r.Env, "data-"+stuck).DeletionTimestamp != nil {
		t.Error("the stuck pod's claim was deleted")
	}
	r.Must(harness.Update(r.Env, stuck, func(p *corev1.Pod) { p.Finalizers = nil }))
}

func TestCloneSetWaitsForAPodUnavailableBudget(t *testing.T) {
	t.Parallel()
	const budget = `{apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget, metadata: {name: b, annotations: {kruise.io/pub-protect-operations: UPDATE}},
spec: {selector: {matchLabels: {app: web}}, minAvailable: %d}}`
	r := newCloneRig(t, `replicas: 2, updateStrategy: {type: InPlaceIfPossible, maxUnavailable: 2}`)
	r.MustApply(fmt.Sprintf(budget, 2))
	r.settled(2, 2)
	r.setImage("app:2")
	harness.AwaitList(r.Env, "", "to tell of the budget", func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(e *corev1.Event) bool { return e.Reason == "WaitingForBudget" })
	})
	r.settled(2, 0)
	r.MustApply(fmt.Sprintf(budget, 1))
	r.settled(2, 2)
}

// Another controller's revision has another name and spelling, and its pod lacks our marks.
func TestCloneSetTakesOverWithoutARestart(t *testing.T) {
	t.Parallel()
	r := cloneRig{harness.New(t)}
	r.Nodes(1)
	r.MustApply(`{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: web-theirs, labels: {app: web}}, revision: 7, data: {spec: {template: {$patch: replace,
metadata: {creationTimestamp: null, labels: {app: web, hook: "on"}}, spec: {containers: [{name: c, image: "app:1", resources: {requests: {cpu: "0.1"}}}]}}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web-abcde, labels: {app: web, controller-revision-hash: web-theirs}}, spec: {containers: [{name: c, image: "app:1"}]}}`)
	harness.Await(r.Env, "web-abcde", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	r.MustApply(cloneManifest("replicas: 1"))
	if pod := r.settled(1, 1)[0]; pod.Name != "web-abcde" || len(pod.OwnerReferences) != 1 {
		t.Errorf("the set runs %+v", pod.ObjectMeta)
	}
	r.label("web-abcde", "app", "debugged")
	harness.Await(r.Env, "web-abcde", "to be released", func(p *corev1.Pod) bool { return len(p.OwnerReferences) == 0 })
	if name := r.settled(1, 1)[0].Labels[appsv1.ControllerRevisionHashLabelKey]; name != "web-theirs" {
		t.Errorf("the replacement is on %s", name)
	}
}

func TestCloneSetReportsPodsThatCannotBeCreated(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `replicas: 0`)
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.Replicas, spec.Template.Spec.PriorityClassName = new(int32(2)), "missing"
	})
	r.awaitCondition(kruise.CloneSetConditionFailedScale, "FailedScale")
	r.edit(func(spec *kruise.CloneSetSpec) { spec.Template.Spec.PriorityClassName = "" })
	r.settled(2, 2)
	r.await("to recover", func(s *kruise.CloneSetStatus) bool { return len(s.Conditions) == 0 })
}

func TestCloneSetTakesTheLargestDeadlineForNone(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `replicas: 1, minReadySeconds: 2147483647, progressDeadlineSeconds: 2147483647`)
	r.await("to be ready, with no deadline", func(s *kruise.CloneSetStatus) bool { return s.ReadyReplicas == 1 && len(s.Conditions) == 0 })
}

func TestCloneSetAdmission(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for fields, path := range map[string]string{
		"updateStrategy: {partition: 101%}":                 "spec.updateStrategy.partition",
		"updateStrategy: {maxUnavailable: '3'}":             "spec.updateStrategy.maxUnavailable",
		"updateStrategy: {maxUnavailable: 0%}":              "spec.updateStrategy.maxUnavailable",
		"updateStrategy: {type: InPlaceOnly, maxSurge: 1}":  "spec.updateStrategy.maxSurge",
		"updateStrategy: {type: Recreate}":                  "spec.updateStrategy.type",
		"scaleStrategy: {podsToDelete: [nobody]}":           "spec.scaleStrategy.podsToDelete[0]",
		"minReadySeconds: 5, progressDeadlineSeconds: 5":    "spec.progressDeadlineSeconds",
		"volumeClaimTemplates: [{metadata: {name: empty}}]": "spec.volumeClaimTemplates[0].spec.accessModes",
	} {
		mustRefuse(t, e.Apply(cloneManifest(fields)), path)
	}
	manifest := cloneManifest("replicas: 0, updateStrategy: {type: InPlaceOnly}")
	mustRefuse(t, e.Apply(strings.Replace(manifest, "{app: web}", "{app: other}", 1)), "spec.template.metadata.labels")
	e.MustApply(manifest)
	mustRefuse(t, e.Apply(strings.Replace(manifest, "{app: web}", `{hook: "on"}`, 1)), "spec.selector")
	mustRefuse(t, e.Apply(strings.Replace(manifest, "name: c,", "name: c, args: [x],", 1)), "spec.template.spec")
	spec := harness.Get[*kruise.CloneSet](e, "web").Spec
	if *spec.UpdateStrategy.Partition != intstr.FromInt32(0) || spec.UpdateStrategy.MaxUnavailable.StrVal != "20%" || spec.Template.Spec.DNSPolicy == "" {
		t.Errorf("the stored defaults are %+v", spec)
	}
}

func TestCloneSetRecreatesAPodThatOutgrowsItsNode(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, `updateStrategy: {type: InPlaceIfPossible}`)
	before := r.settled(1, 1)
	large := r.Nodes(1, harness.Capacity("cpu=200"))[0]
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.Template.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("100")
	})
	if after := r.settled(1, 1); r.survivors(before, after) != 0 || after[0].Spec.NodeName != large {
		t.Errorf("%s runs on %s", after[0].Name, after[0].Spec.NodeName)
	}
}

func TestCloneSetRestartRewritesNothingAndSurvivesUncheckedSets(t *testing.T) {
	r := newCloneRig(t, `replicas: 2, progressDeadlineSeconds: 600, updateStrategy: {type: InPlaceIfPossible, partition: 1}`)
	r.settled(2, 2)
	r.setImage("app:2")
	r.settled(2, 1)
	versions := func() string {
		all := harness.Get[*kruise.CloneSet](r.Env, "web").ResourceVersion
		for _, pod := range harness.List[*corev1.Pod](r.Env, "app=web") {
			all += " " + pod.ResourceVersion
		}
		return all
	}
	before := versions()

	r.KillManager()
	r.Must(harness.Delete[*registration.MutatingWebhookConfiguration](r.Env, webhook.ConfigurationName))
	bare := strings.ReplaceAll(cloneManifest(""), "web", "bare")
	astray := strings.Replace(strings.ReplaceAll(bare, "bare", "astray"), "{app: astray}", "{app: other}", 1)
	r.Eventually("admission to be gone", func() error { return r.Apply(bare + "\n---\n" + astray) })
	r.StartManager()
	harness.Await(r.Env, "bare", "to run without defaults", func(set *kruise.CloneSet) bool { return set.Spec.Replicas == nil && set.Status.AvailableReplicas == 1 })
	harness.Await(r.Env, "astray", "to say what is wrong", func(set *kruise.CloneSet) bool {
		return len(set.Status.Conditions) == 1 && strings.Contains(set.Status.Conditions[0].Message, "spec.selector")
	})
	if after, strays := versions(), harness.List[*corev1.Pod](r.Env, "app=astray"); after != before || len(strays) > 0 {
		t.Errorf("the versions went from %s to %s, and the broken set has %d pods", before, after, len(strays))
	}
}

// A copy of a pod, as made for debugging, is adopted and then is one too many.
func TestCloneSetSparesTheClaimsOfAPodThatWasCopied(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, cloneClaims)
	original := harness.AwaitList(r.Env, "app=web", "to exist", func(pods []*corev1.Pod) bool { return len(pods) == 1 })[0]
	copied := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "app:1"}}}}
	copied.Name, copied.Labels = "copy", original.Labels
	copied.Labels[pub.SpecifiedDeleteKey] = "true"
	harness.Create(r.Env, copied)
	harness.AwaitGone[*corev1.Pod](r.Env, "copy")
	r.edit(func(spec *kruise.CloneSetSpec) { spec.MinReadySeconds = 1 })
	r.await("to be seen", func(*kruise.CloneSetStatus) bool { return true })
	if harness.Get[*corev1.PersistentVolumeClaim](r.Env, "data-"+original.Name).DeletionTimestamp != nil {
		t.Error("the original's claim was deleted")
	}
}

// The set overwrites this label, which a manifest made from a ReplicaSet selects by.
func TestCloneSetMakesNoPodThatItWouldDisown(t *testing.T) {
	t.Parallel()
	r := cloneRig{harness.New(t)}
	r.MustApply(strings.ReplaceAll(cloneManifest(""), "app: web", "app: web, pod-template-hash: abc"))
	r.awaitCondition(kruise.CloneSetConditionFailedScale, "FailedScale")
	if pods := harness.List[*corev1.Pod](r.Env); len(pods) > 0 {
		t.Errorf("%d pods were made", len(pods))
	}
}

func TestCloneSetReportsPodsThatAdmissionRelabels(t *testing.T) {
	t.Parallel()
	r := cloneRig{harness.New(t)}
	r.MustApply(spreadManifest("apps.kruise.io/v1alpha1", "CloneSet", "patch: {metadata: {labels: {app: other}}}", "") + "\n---\n" + cloneManifest(""))
	r.awaitCondition(kruise.CloneSetConditionFailedScale, "FailedScale")
	harness.AwaitList(r.Env, "", "to be taken back", func(pods []*corev1.Pod) bool { return len(pods) == 0 })
}

func TestCloneSetBacksOffFromPodsThatTheirNodeRejects(t *testing.T) {
	t.Parallel()
	r := cloneRig{harness.New(t)}
	node := r.Nodes(1, harness.Capacity("cpu=50m"))[0]
	r.MustApply(strings.Replace(cloneManifest("replicas: 1"), "spec: {containers", "spec: {nodeName: "+node+", containers", 1))
	harness.AwaitList(r.Env, "", "to tell of the pause", func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(event *corev1.Event) bool {
			return event.Reason == "BackOff" && strings.Contains(event.Message, "OutOfcpu")
		})
	})
	r.edit(func(spec *kruise.CloneSetSpec) {
		spec.Template.Spec.Containers[0].Resources = corev1.ResourceRequirements{}
	})
	r.await("to recover", func(s *kruise.CloneSetStatus) bool { return s.UpdatedAvailableReplicas == 1 })
}
