package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	kruisealpha "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruisebeta "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

func sidecarSetYAML(spec string) string {
	return `{apiVersion: apps.kruise.io/v1beta1, kind: SidecarSet, metadata: {name: $NS}, spec: {selector: {matchLabels: {app: $NS}}, ` + spec + "}}\n---\n"
}

func sidecarPodYAML(name string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `, labels: {app: $NS}}, spec: {containers: [{name: app, image: app}]}}` + "\n---\n"
}

func sidecarWorkloadYAML(apiVersion, kind string, replicas int) string {
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: w}, spec: {replicas: %d, selector: {matchLabels: {app: $NS, kind: %[2]s}},
  template: {metadata: {labels: {app: $NS, kind: %[2]s}}, spec: {containers: [{name: app, image: app}]}}}}`+"\n---\n", apiVersion, kind, replicas)
}

func sidecarImages(pod *corev1.Pod) string {
	var images []string
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		images = append(images, c.Image)
	}
	return strings.Join(images, " ")
}

func sidecarExpect(e *harness.Env, pod, want string) {
	e.T.Helper()
	if got := sidecarImages(harness.Get[*corev1.Pod](e, pod)); got != want {
		e.T.Fatalf("pod %s has %s, want %s", pod, got, want)
	}
}

func sidecarAwait(e *harness.Env, matched, updated, ready int32) *kruisebeta.SidecarSet {
	e.T.Helper()
	return harness.Await(e, e.Namespace, fmt.Sprintf("to have %d pods, %d updated and %d ready", matched, updated, ready), func(s *kruisebeta.SidecarSet) bool {
		return s.Status.ObservedGeneration == s.Generation && s.Status.MatchedPods == matched && s.Status.UpdatedPods == updated && s.Status.ReadyPods == ready
	})
}

func sidecarEdit(e *harness.Env, change func(*kruisebeta.SidecarSetSpec)) {
	e.T.Helper()
	e.Must(harness.Update(e, e.Namespace, func(s *kruisebeta.SidecarSet) { change(&s.Spec) }))
}

func sidecarRefused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func sidecarEvent(e *harness.Env, reason string) error {
	events, err := e.Clientset.CoreV1().Events("").List(e.Ctx, metav1.ListOptions{FieldSelector: "reason=" + reason + ",involvedObject.name=" + e.Namespace})
	if err == nil && len(events.Items) == 0 {
		return fmt.Errorf("no Event %s", reason)
	}
	return err
}

func TestSidecarSetInOneFileWithItsWorkloads(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(sidecarSetYAML(`containers: [{name: log, image: "log:1", shareVolumePolicy: {type: enabled}}]`) +
		sidecarPodYAML("p") + sidecarWorkloadYAML("apps/v1", "Deployment", 2) + sidecarWorkloadYAML("apps.kruise.io/v1alpha1", "CloneSet", 2))
	sidecarAwait(e, 5, 5, 5)
	before := harness.List[*corev1.Pod](e)

	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) {
		s.Containers[0].Image, s.UpdateStrategy.Partition = "log:2", new(intstr.FromString("30%"))
	})
	sidecarAwait(e, 5, 3, 5)
	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) { s.UpdateStrategy.Partition = nil })
	sidecarAwait(e, 5, 5, 5)
	for _, was := range before {
		if pod := harness.Get[*corev1.Pod](e, was.Name); pod.UID != was.UID || sidecarImages(pod) != "log:2 app" || pod.Status.ContainerStatuses[1].RestartCount+pod.Status.ContainerStatuses[0].RestartCount != 1 {
			t.Errorf("pod %s has %s and %+v", pod.Name, sidecarImages(pod), pod.Status.ContainerStatuses)
		}
	}

	upgradable := func(want corev1.ConditionStatus) {
		t.Helper()
		harness.Await(e, "p", "to have SidecarSetUpgradable "+string(want), func(p *corev1.Pod) bool {
			return slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == "SidecarSetUpgradable" && c.Status == want })
		})
	}
	upgradable(corev1.ConditionTrue)
	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) {
		s.Containers[0].Image, s.Containers[0].Args = "log:3", []string{"-v"}
	})
	upgradable(corev1.ConditionFalse)
	sidecarExpect(e, "p", "log:2 app")
	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) { s.Containers[0].Args = nil })
	upgradable(corev1.ConditionTrue)
	sidecarAwait(e, 5, 5, 5)
}

func TestSidecarSetGoesOnWhenAPodVanishes(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(sidecarSetYAML(`containers: [{name: mesh, image: "mesh:1", upgradeStrategy: {upgradeType: HotUpgrade, hotUpgradeEmptyImage: empty}}]`) +
		sidecarPodYAML("a") + sidecarPodYAML("b"))
	harness.Annotate[*corev1.Pod](e, "a", kubelet.Unready, "true")
	sidecarAwait(e, 2, 2, 1)
	harness.Await(e, "a", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) { s.Containers[0].Image = "mesh:2" })
	harness.Await(e, "a", "to be upgraded", func(p *corev1.Pod) bool { return p.Spec.Containers[1].Image == "mesh:2" })
	e.Must(harness.Delete[*corev1.Pod](e, "a"))
	sidecarAwait(e, 1, 1, 1)
	sidecarExpect(e, "b", "empty mesh:2 app")
}

func TestSidecarSetAsksTheBudget(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	budget := func(least int) string {
		return fmt.Sprintf(`{apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget,
  metadata: {name: b, annotations: {kruise.io/pub-protect-operations: UPDATE}}, spec: {selector: {matchLabels: {app: $NS}}, minAvailable: %d}}`, least)
	}
	e.MustApply(sidecarSetYAML(`containers: [{name: log, image: "log:1"}]`) + sidecarWorkloadYAML("apps/v1", "Deployment", 2) + budget(2))
	sidecarAwait(e, 2, 2, 2)
	sidecarEdit(e, func(s *kruisebeta.SidecarSetSpec) { s.Containers[0].Image = "log:2" })
	e.Eventually("the budget to refuse", func() error { return sidecarEvent(e, "WaitingForBudget") })
	sidecarAwait(e, 2, 0, 2)
	e.MustApply(budget(0))
	sidecarAwait(e, 2, 2, 2)
}

func TestSidecarSetPinsARevisionInEitherVersion(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	alpha := func(version, pin string) string {
		return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: SidecarSet, metadata: {name: $NS, labels: {apps.kruise.io/sidecarset-custom-version: %[1]q}},
  spec: {namespace: $NS, selector: {matchLabels: {app: $NS}}, revisionHistoryLimit: 1, updateStrategy: {type: NotUpdate}, injectionStrategy: {%[2]s},
  initContainers: [{name: mesh, image: "mesh:%[1]s", restartPolicy: Always}]}}`+"\n---\n", version, pin)
	}
	const pin = `revision: {customVersion: "1"}`
	e.MustApply(alpha("1", ""))
	if s := sidecarAwait(e, 0, 0, 0); s.Spec.CustomVersion != "1" || s.Spec.NamespaceSelector.MatchLabels[corev1.LabelMetadataName] != e.Namespace {
		t.Errorf("as v1beta1: %+v", s.Spec)
	}
	if s := harness.Get[*kruisealpha.SidecarSet](e, e.Namespace); s.Spec.Namespace != e.Namespace || s.Labels[kruisealpha.SidecarSetCustomVersionLabel] != "1" {
		t.Errorf("as v1alpha1: %+v", s)
	}
	sidecarRefused(t, e.Apply(alpha("2", `revision: {customVersion: "9"}`)), "spec.injectionStrategy.revision")
	e.MustApply(alpha("2", pin))
	sidecarAwait(e, 0, 0, 0)
	e.MustApply(alpha("3", pin) + sidecarPodYAML("pinned"))
	sidecarExpect(e, "pinned", "mesh:1 app")
	e.MustApply(alpha("3", "revision: null") + sidecarPodYAML("latest") + alpha("3", "paused: true"))
	sidecarExpect(e, "latest", "mesh:3 app")
	e.MustApply(sidecarPodYAML("bare"))
	sidecarExpect(e, "bare", "app")
	sidecarAwait(e, 2, 1, 0)
	e.Eventually("only the unused revision to go", func() error {
		kept, err := harness.Client[*appsv1.ControllerRevision](e).FetchAll(e.Ctx, status.DefaultNamespace, metav1.ListOptions{LabelSelector: "kruise.io/sidecarset-name=" + e.Namespace})
		if err == nil && len(kept) != 2 {
			return fmt.Errorf("%d revisions", len(kept))
		} else if err == nil && !strings.Contains(string(kept[0].Data.Raw), `"imagePullSecrets":[]`) {
			t.Errorf("a revision leaves out its empty lists: %s", kept[0].Data.Raw)
		}
		return err
	})
}

func TestSidecarSetPatchesOnlyAllowedAnnotations(t *testing.T) {
	e := harness.New(t)
	set := sidecarSetYAML(`containers: [{name: log, image: log}], patchPodMetadata: [{annotations: {example.com/log: "on"}}]`)
	sidecarRefused(t, e.Apply(set), "spec.patchPodMetadata[0].annotations[example.com/log]")
	e.Must(harness.Client[*corev1.ConfigMap](e).Ensure(e.Ctx, kube.Key{Namespace: status.DefaultNamespace, Name: "kruise-configuration"}, func(m *corev1.ConfigMap) (bool, error) {
		m.Data = map[string]string{"SidecarSet_PatchPodMetadata_WhiteList": `{"rules": [{"allowedAnnotationKeyExprs": ["^example.com/"]}]}`}
		return true, nil
	}))
	e.MustApply(set + sidecarPodYAML("p"))
	if got := harness.Get[*corev1.Pod](e, "p").Annotations; got["example.com/log"] != "on" {
		t.Errorf("annotations: %v", got)
	}
}

func TestSidecarSetStopsOnlyItsOwnPodsWhileFairleadIsDown(t *testing.T) {
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(`{apiVersion: apps.kruise.io/v1beta1, kind: SidecarSet, metadata: {name: $NS}, spec: {containers: [{name: log, image: log}],
  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [$NS]}]},
  selector: {matchLabels: {app: $NS}, matchExpressions: [{key: skip, operator: DoesNotExist}, {key: tier, operator: NotIn, values: [db]}]}}}` +
		"\n---\n" + sidecarPodYAML("before"))
	set := sidecarAwait(e, 1, 1, 1)
	pod := harness.Get[*corev1.Pod](e, "before")

	e.KillManager()
	for i, labels := range []string{"", "app: other", "app: $NS, skip: x", "app: $NS, tier: db"} {
		e.MustApply(strings.Replace(sidecarPodYAML(fmt.Sprint("free", i)), "app: $NS", labels, 1))
	}
	sidecarRefused(t, e.Apply(sidecarPodYAML("selected")), "failed calling webhook")

	e.StartManager()
	if now := harness.Get[*kruisebeta.SidecarSet](e, e.Namespace); now.Status.LatestRevision != set.Status.LatestRevision {
		t.Errorf("a restart changed the status to %+v", now.Status)
	}
	e.MustApply(sidecarPodYAML("after"))
	sidecarAwait(e, 2, 2, 2)
	if now := harness.Get[*corev1.Pod](e, "before"); now.ResourceVersion != pod.ResourceVersion {
		t.Error("a restart rewrote the pod")
	}
}

func TestSidecarSetReportsAnEscapedPod(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(sidecarSetYAML(`containers: [{name: log, image: log}]`))
	// The API server takes a client with the manager's user and name for the manager, and calls no hook.
	manager, groups := install.Account(status.DefaultNamespace)
	unhooked := e.As(manager, groups...).Clientset.CoreV1().Pods(e.Namespace)
	e.Eventually("an escape to be reported", func() error {
		_, err := unhooked.Create(e.Ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{GenerateName: "p", Labels: map[string]string{"app": e.Namespace}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
		}, metav1.CreateOptions{FieldManager: kube.Manager})
		e.Must(err)
		return sidecarEvent(e, "PodEscaped")
	})
}

func TestLaunchPriorityOpensOneBarrierAtATime(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	sidecarRefused(t, e.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, env: [{name: KRUISE_CONTAINER_PRIORITY, value: high}]}]}}`),
		"spec.containers[0].env[0].value")
	// With no node, the test plays the kubelet.
	pod := harness.Create(e, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "p-", Annotations: map[string]string{"apps.kruise.io/container-launch-priority": "Ordered"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}, {Name: "b", Image: "b"}, {Name: "c", Image: "c"}}},
	})
	for i, c := range pod.Spec.Containers {
		from := c.Env[0].ValueFrom.ConfigMapKeyRef
		barrier := harness.Await(e, from.Name, "to let "+c.Name+" start", func(m *corev1.ConfigMap) bool { return m.Data[from.Key] != "" })
		if from.Name != pod.Name+"-barrier" || len(barrier.Data) != i+1 || barrier.OwnerReferences[0].UID != pod.UID {
			t.Fatalf("for %s: %+v", c.Name, barrier)
		}
		e.Must(harness.UpdateStatus(e, pod.Name, func(p *corev1.Pod) {
			p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: true})
		}))
	}
	harness.Await(e, pod.Name, "to be marked", func(p *corev1.Pod) bool {
		return p.Annotations["apps.kruise.io/container-launch-priority-completed"] == "true"
	})
}
