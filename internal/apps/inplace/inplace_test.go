package inplace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

func parse(t *testing.T, metadata, containers string) *corev1.PodTemplateSpec {
	t.Helper()
	template := &corev1.PodTemplateSpec{}
	must(t, yaml.UnmarshalStrict(fmt.Appendf(nil, "{metadata: {%s}, spec: {containers: [%s]}}", metadata, containers), template))
	return template
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatChangesInPlace(t *testing.T) {
	const fed = `{name: c, image: a, env: [{name: ZONE, valueFrom: {fieldRef: {fieldPath: "metadata.labels['zone']"}}}]}`
	for _, c := range []struct{ name, old, target, metadata, obstacle string }{
		{"an image whose default pull policy differs", "{name: c, image: 'a:1'}", "{name: c, image: 'a:latest'}", "", ""},
		{"defaults that are spelled out", "{name: c, image: 'a:1'}", "{name: c, image: 'a:2', imagePullPolicy: IfNotPresent}", "", ""},
		{"existing amounts", "{name: c, resources: {requests: {cpu: 1}}}", "{name: c, resources: {requests: {cpu: 2}}}", "", ""},
		{"limits that stand in for requests", "{name: c, resources: {limits: {cpu: 1, memory: 1Gi}}}", "{name: c, resources: {limits: {cpu: 2, memory: 1Gi}}}", "", ""},
		{"a new amount", "{name: c, resources: {requests: {cpu: 1}}}", "{name: c, resources: {requests: {cpu: 1, memory: 1Gi}}}", "", "differs"},
		{"another resource", "{name: c, resources: {limits: {a.b/gpu: 1}}}", "{name: c, resources: {limits: {a.b/gpu: 2}}}", "", "differs"},
		{"the QoS class", "{name: c, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}}", "{name: c, resources: {limits: {cpu: 2, memory: 1Gi}}}", "", "QoS"},
		{"a command", "{name: c}", "{name: c, command: [x]}", "", "differs"},
		{"another container", "{name: c}", "{name: c}, {name: d}", "", "differs"},
		{"a label that feeds a variable", fed, fed, "labels: {zone: b}", "no node agent"},
		{"another label", fed, fed, "labels: {tier: b}", ""},
	} {
		old := parse(t, "", c.old)
		change, err := inplace.Diff(old, parse(t, c.metadata, c.target), true)
		if err == nil {
			if resources := &old.Spec.Containers[0].Resources; resources.Requests == nil {
				resources.Requests = resources.Limits
			}
			err = change.Check(&corev1.Pod{Spec: old.Spec})
		}
		if (err == nil) != (c.obstacle == "") || err != nil && !strings.Contains(err.Error(), c.obstacle) {
			t.Errorf("%s: got %v, want an obstacle with %q", c.name, err, c.obstacle)
		}
	}
}

// single is one running pod, named p.
type single struct {
	*world
	t        *testing.T
	template *corev1.PodTemplateSpec
}

func run(t *testing.T, template *corev1.PodTemplateSpec) *single {
	s := &single{newWorld(), t, template}
	pod := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
	pod.Name = "p"
	inplace.AddGate(pod, pub.InPlaceUpdateReady)
	inplace.Prepare(pod, rollout.Hooks{}, s.now)
	must(t, s.driver().Open(t.Context(), s.put(pod)))
	s.kubelet("p", true)
	s.writes = 0
	return s
}

func (s *single) update(target *corev1.PodTemplateSpec, grace int32) {
	s.t.Helper()
	change, err := inplace.Diff(s.template, target, true)
	must(s.t, err)
	s.template = target
	must(s.t, s.driver().Update(s.t.Context(), s.pods["p"], rollout.Hooks{}, inplace.Target{Change: change, Strategy: &pub.InPlaceUpdateStrategy{GracePeriodSeconds: grace}}))
}

// expect tends the pod, and checks its images and whether its gates are open.
func (s *single) expect(images string, open bool) {
	s.t.Helper()
	_, err := s.driver().Tend(s.t.Context(), s.pods["p"], rollout.Hooks{})
	must(s.t, err)
	var got []string
	for _, c := range s.pods["p"].Spec.Containers {
		got = append(got, c.Image)
	}
	if strings.Join(got, " ") != images || gatesOpen(s.pods["p"]) != open {
		s.t.Fatalf("images are %v and open is %t; want %s and %t", got, gatesOpen(s.pods["p"]), images, open)
	}
}

func TestAnImageTakesThreeWrites(t *testing.T) {
	s := run(t, parse(t, "labels: {gone: x}", "{name: c, image: v1}"))
	s.update(parse(t, "annotations: {added: x}", "{name: c, image: v2}"), 0)
	s.expect("v2", false)
	s.kubelet("p", true)
	s.expect("v2", true)
	s.expect("v2", true)
	if pod := s.pods["p"]; s.writes != 3 || pod.Labels["gone"] != "" || pod.Annotations["added"] != "x" {
		t.Errorf("%d writes left %+v", s.writes, pod.ObjectMeta)
	}
}

func TestAnotherNameForTheSameImageEndsWithTheRestart(t *testing.T) {
	s := run(t, parse(t, "", "{name: c, image: v1}"))
	s.update(parse(t, "", "{name: c, image: stable}"), 0)
	s.expect("stable", false)
	s.edit("p", func(pod *corev1.Pod) { pod.Status.ContainerStatuses[0].ContainerID = "another" })
	s.expect("stable", true)
}

func TestAStatusAboutAnEarlierSpecEndsNothing(t *testing.T) {
	s := run(t, parse(t, "", "{name: c, image: v1}"))
	s.update(parse(t, "", "{name: c, image: v2}"), 0)
	s.update(parse(t, "", "{name: c, image: v1}"), 0)
	s.edit("p", func(pod *corev1.Pod) { pod.Generation, pod.Status.ObservedGeneration = 3, 2 })
	s.expect("v1", false)
	s.edit("p", func(pod *corev1.Pod) { pod.Status.ObservedGeneration = 3 })
	s.expect("v1", true)
}

func TestGracePeriodKeepsChangesThatWereOvertaken(t *testing.T) {
	s := run(t, parse(t, "", "{name: c, image: c1}, {name: d, image: d1}"))
	s.update(parse(t, "", "{name: c, image: c2}, {name: d, image: d1}"), 10)
	s.update(parse(t, "", "{name: c, image: c2}, {name: d, image: d2}"), 10)
	s.now = s.now.Add(10 * time.Second)
	s.expect("c1 d1", false)
	s.now = s.now.Add(time.Second)
	s.expect("c2 d2", false)
}

func TestContainersChangeInLaunchOrder(t *testing.T) {
	const containers = `{name: app, image: app%[1]d, env: [{name: KRUISE_CONTAINER_BARRIER, valueFrom: {configMapKeyRef: {key: p_-1}}}]}, {name: proxy, image: proxy%[1]d}`
	s := run(t, parse(t, "", fmt.Sprintf(containers, 1)))
	s.update(parse(t, "", fmt.Sprintf(containers, 2)), 0)
	s.expect("app1 proxy2", false)
	s.kubelet("p", false)
	s.expect("app1 proxy2", false)
	s.kubelet("p", true)
	s.expect("app2 proxy2", false)
	s.kubelet("p", true)
	s.expect("app2 proxy2", true)
}

func TestAResizeWaitsForContainersThatLaunchEarlier(t *testing.T) {
	const containers = `{name: app, image: app, resources: {requests: {cpu: %[1]d}}, env: [{name: KRUISE_CONTAINER_BARRIER, valueFrom: {configMapKeyRef: {key: p_-1}}}]},
		{name: proxy, image: proxy%[1]d, resources: {requests: {cpu: %[1]d}}}`
	s := run(t, parse(t, "", fmt.Sprintf(containers, 1)))
	s.update(parse(t, "", fmt.Sprintf(containers, 2)), 0)
	for i, step := range []struct {
		healthy, open bool
		app           int64
	}{{false, false, 1}, {false, false, 1}, {true, false, 1}, {true, false, 2}, {true, true, 2}} {
		s.kubelet("p", step.healthy)
		s.expect("app proxy2", step.open)
		containers := s.pods["p"].Spec.Containers
		if app, proxy := containers[0].Resources.Requests.Cpu().Value(), containers[1].Resources.Requests.Cpu().Value(); app != step.app || proxy != 2 {
			t.Fatalf("step %d: app has %d CPUs and proxy %d; want %d and 2", i, app, proxy, step.app)
		}
	}
}

func TestResizeLeavesServiceOnlyForARestart(t *testing.T) {
	for policy, open := range map[string]bool{"NotRequired": true, "RestartContainer": false} {
		const container = "{name: c, image: v1, resizePolicy: [{resourceName: cpu, restartPolicy: %s}], resources: {requests: {cpu: %d, memory: 1Gi}}}"
		s := run(t, parse(t, "", fmt.Sprintf(container, policy, 1)))
		s.update(parse(t, "", fmt.Sprintf(container, policy, 2)), 0)
		s.expect("v1", open)
		if requests := s.pods["p"].Spec.Containers[0].Resources.Requests; requests.Cpu().Value() != 2 || requests.Memory().IsZero() || !inplace.Updating(s.pods["p"]) {
			t.Errorf("%s: the pod requests %v, and should still be updating", policy, requests)
		}
		s.kubelet("p", true)
		if s.expect("v1", true); inplace.Updating(s.pods["p"]) {
			t.Errorf("%s: the resize does not end", policy)
		}
	}
}

func TestOthersHoldsOutlastTheLifecycle(t *testing.T) {
	const theirs = `[{"userAgent":"other","key":"k"}]`
	s := run(t, parse(t, "labels: {hook: x}", "{name: c, image: v1}"))
	s.edit("p", func(pod *corev1.Pod) {
		podutil.UpdatePodCondition(&pod.Status, &corev1.PodCondition{Type: pub.KruisePodReady, Status: corev1.ConditionFalse, Message: theirs})
	})
	hooks := rollout.Hooks{PreDelete: rollout.Hook{Marks: rollout.Marks{Labels: map[string]string{"hook": "x"}}, NotReady: true}}
	message := func() string {
		_, c := podutil.GetPodCondition(&s.pods["p"].Status, pub.KruisePodReady)
		return c.Message
	}
	if deleted, err := s.driver().Delete(t.Context(), s.pods["p"], hooks, false); deleted || err != nil || !strings.Contains(message(), "preDeleteHook") {
		t.Fatalf("deleted: %t, %v; holds: %s", deleted, err, message())
	}
	must(t, s.driver().Abort(t.Context(), s.pods["p"], hooks))
	if s.expect("v1", false); message() != theirs {
		t.Errorf("the holds are %s", message())
	}
}

// An infeasible update has its pod recreated, and a CloneSet's claims go with the pod.
func TestSomeoneElsesResizeIsNoUpdate(t *testing.T) {
	sized := func(cpus int) *corev1.PodTemplateSpec {
		return parse(t, "", fmt.Sprintf("{name: c, image: v1, resources: {requests: {cpu: %d}}}", cpus))
	}
	refuse := func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodResizePending, Reason: corev1.PodReasonInfeasible})
	}
	s := run(t, sized(1))
	s.update(sized(2), 0)
	s.expect("v1", true)
	own := s.pods["p"].DeepCopy()
	if refuse(own); !inplace.Infeasible(own) {
		t.Error("the update's own resize is not found infeasible")
	}
	s.kubelet("p", true)
	later := s.pods["p"].DeepCopy()
	later.Spec.Containers[0].Resources = sized(99).Spec.Containers[0].Resources
	if refuse(later); inplace.Infeasible(later) || inplace.Updating(later) {
		t.Error("a later resize is taken for the update's")
	}
}
