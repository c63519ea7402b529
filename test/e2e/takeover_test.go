package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	volcano "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

// takeoverAPIs holds each upstream's namespace, and one of its Deployments.
var takeoverAPIs = map[string]kube.Key{
	"kruise":  {Namespace: "kruise-system", Name: "kruise-controller-manager"},
	"volcano": {Namespace: "volcano-system", Name: "vc-scheduler"},
	"kueue":   {Namespace: "kueue-system", Name: "kueue-controller-manager"},
}

// takeoverRig is a cluster as the real OpenKruise, Volcano and Kueue left it, with stand-ins for their programs.
type takeoverRig struct {
	*harness.Env
	recorded []*kube.Unstructured
}

func (r takeoverRig) cli(args ...string) harness.Result {
	r.T.Helper()
	return r.CLI(append(args, "-n", status.DefaultNamespace)...)
}

func (r takeoverRig) mustCLI(args ...string) {
	r.T.Helper()
	r.MustCLI(append(args, "-n", status.DefaultNamespace)...)
}

func (r takeoverRig) installUpstreams() {
	r.T.Helper()
	installed, err := os.ReadFile("testdata/upstreams-installed.yaml")
	r.Must(err)
	r.MustApply(string(installed))
}

func (r takeoverRig) awaitServed(want ...string) (report status.Report) {
	r.T.Helper()
	r.Eventually(fmt.Sprint("the manager to serve ", want), func() error {
		if report, _ = status.Check(r.Ctx, r.Config); report.Leader == "" || !slices.Equal(report.APIs, want) {
			return fmt.Errorf("it reports %+v", report)
		}
		return nil
	})
	return report
}

func (r takeoverRig) replicas(api string) int32 {
	r.T.Helper()
	d, err := harness.Client[*appsv1.Deployment](r.Env).Fetch(r.Ctx, takeoverAPIs[api].Namespace, takeoverAPIs[api].Name)
	r.Must(err)
	return *d.Spec.Replicas
}

func (r takeoverRig) webhooks() (names []string) {
	for _, c := range harness.List[*registration.ValidatingWebhookConfiguration](r.Env) {
		names = append(names, c.Name)
	}
	return names
}

// interrupt kills a takeover while it waits for one of the upstream's pods to stop.
func (r takeoverRig) interrupt(api, selector string) {
	r.T.Helper()
	system := r.Sandbox.Env(r.T, takeoverAPIs[api].Namespace)
	slow := harness.AwaitList(system, selector, "to run", func(pods []*corev1.Pod) bool { return len(pods) == 1 && pods[0].Status.Phase == corev1.PodRunning })[0]
	harness.Annotate[*corev1.Pod](system, slow.Name, kubelet.StopFor, "30s")
	first := r.Background("takeover", api)
	harness.Await(system, slow.Name, "to be leaving", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	first.Stop(os.Kill)
	r.Must(kube.UnlessGone(r.Clientset.CoreV1().Pods(slow.Namespace).Delete(r.Ctx, slow.Name, *metav1.NewDeleteOptions(0))))
}

// wantFindings runs a dry run, and looks for findings by their verdict, object and field. One that starts with "no " must be absent.
func (r takeoverRig) wantFindings(code int, args []string, want ...string) {
	r.T.Helper()
	result := r.cli(append(args, "--dry-run", "-o", "json")...)
	type finding struct{ Verdict, Object, Field, Message string }
	var findings []finding
	if err := json.Unmarshal([]byte(result.Stdout), &findings); err != nil || result.Code != code {
		r.T.Fatalf("%q: got %+v, want the status %d", args, result, code)
	}
	for _, w := range want {
		start, absent := strings.CutPrefix(w, "no ")
		if absent == slices.ContainsFunc(findings, func(f finding) bool { return strings.HasPrefix(f.Verdict+" "+f.Object+" "+f.Field, start) }) {
			r.T.Errorf("%q: want %q, got %+v", args, w, findings)
		}
	}
}

// wantUndisturbed compares the cluster with the recording: every object is the same one,
// with the same spec, every pod has its containers, and every Workload its admission.
func (r takeoverRig) wantUndisturbed() {
	r.T.Helper()
	r.WantKept(r.recorded, "spec", "data", "metadata.labels", "status.containerStatuses", "status.admission", "status.currentRevision", "status.updateRevision")
	for _, pod := range harness.List[*corev1.Pod](r.Env) {
		if !strings.HasPrefix(pod.Labels["app"], "new-") && !slices.ContainsFunc(r.recorded, func(obj *kube.Unstructured) bool { return obj.GetUID() == pod.UID }) {
			r.T.Errorf("the pod %s is new", pod.Name)
		}
	}
}

// takeoverTwin makes, under Fairlead, a copy of one of OpenKruise's objects, and returns both.
func takeoverTwin[T kube.Object](r takeoverRig, name string, edit func(T)) (theirs, ours T) {
	r.T.Helper()
	theirs = harness.Get[T](r.Env, name)
	ours = theirs.DeepCopyObject().(T)
	ours.SetName("new-" + name)
	ours.SetUID("")
	ours.SetResourceVersion("")
	ours.SetAnnotations(nil)
	edit(ours)
	return theirs, harness.Create(r.Env, ours)
}

// wantSameRevision stands for OpenKruise, which rolls a workload whose revision is not the bytes that it would write.
func (r takeoverRig) wantSameRevision(theirs, ours kube.Object) {
	r.T.Helper()
	latest := func(all []*appsv1.ControllerRevision, owner kube.Object) (found *appsv1.ControllerRevision) {
		for _, revision := range all {
			if metav1.IsControlledBy(revision, owner) && (found == nil || revision.Revision > found.Revision) {
				found = revision
			}
		}
		return found
	}
	all := harness.AwaitList(r.Env, "", "to include one of "+ours.GetName(), func(all []*appsv1.ControllerRevision) bool { return latest(all, ours) != nil })
	if got, want := latest(all, ours).Data.Raw, latest(all, theirs).Data.Raw; string(got) != string(want) {
		r.T.Errorf("%s: got the revision\n%s\nwant\n%s", ours.GetName(), got, want)
	}
}

func TestTakeoverAndHandback(t *testing.T) {
	t.Parallel()
	recorded := harness.Recorded(t, "testdata/upstreams-at-work.yaml")
	aged := harness.Recorded(t, "testdata/upstreams-aged.yaml")
	r := takeoverRig{harness.Replay(t, "work", slices.Concat(recorded, aged)), recorded}
	standIns := r.StandInCRDs("apps.kruise.io", "policy.kruise.io", "batch.volcano.sh", "scheduling.volcano.sh", "kueue.x-k8s.io")
	r.installUpstreams()
	webhooks := r.webhooks()

	if result := r.cli("manager", "--standalone"); result.Code != 1 || !strings.Contains(result.Stderr, "--takeover") {
		t.Errorf("a manager beside upstreams that it was not told of: %+v", result)
	}
	r.wantFindings(2, []string{"takeover", "kueue"}, "blocks Fairlead ")
	r.StartManagerWith("--takeover=kruise,volcano,kueue")
	r.awaitServed()

	r.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: odd}, spec: {novelty: 1, dequeueStrategy: fifo}}
---
{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: odd}, spec: {plugins: {ssh: [--colour=red]}, tasks: [{name: w, replicas: 1, template: {spec: {containers: [{name: c, image: app}]}}}]}}`)
	setScheduler := func(plugins string) {
		r.MustApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: vc-scheduler-configmap, namespace: volcano-system},
  data: {scheduler.conf: "{actions: 'enqueue, allocate', tiers: [{plugins: [{name: gang}, {name: proportion}` + plugins + `]}]}"}}`)
	}
	setScheduler(", {name: tdm}")
	r.wantFindings(2, []string{"takeover", "volcano"}, "blocks ConfigMap volcano-system/vc-scheduler-configmap tiers[0].plugins[2].name",
		"refused Queue odd spec.novelty", "refused Job work/odd spec.plugins[ssh]", "differs Queue odd spec.dequeueStrategy")
	if result := r.cli("takeover", "volcano", "--force"); result.Code != 2 || r.replicas("volcano") != 1 {
		t.Fatalf("a takeover that is blocked: %+v", result)
	}
	setScheduler("")
	r.Must(harness.Delete[*scheduling.Queue](r.Env, "odd"))
	r.Must(harness.Delete[*volcano.Job](r.Env, "odd"))
	r.wantFindings(0, []string{"takeover", "kruise"}, "differs Deployment kruise-system/kruise-controller-manager SidecarTerminator=false", "differs DaemonSet kruise-system/kruise-daemon")

	r.MustApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: fairlead-kueue-config, namespace: fairlead-system}, data: {config.yaml: "fairlead: {visibility: true}"}}`)
	r.wantFindings(2, []string{"takeover", "kueue"}, "refused ConfigMap kueue-system/settings integrations")
	r.Must(harness.Delete[*corev1.ConfigMap](r.Sandbox.Env(t, status.DefaultNamespace), "fairlead-kueue-config"))

	r.interrupt("volcano", "app=volcano-scheduler")
	r.awaitServed()
	r.mustCLI("takeover", "volcano")
	r.awaitServed("volcano")
	// A run that has moved some CRDs leaves objects of older versions unreadable until a manager serves them.
	r.interrupt("kueue", "control-plane=controller-manager")
	r.Must(harness.Update(r.Env, "resourceflavors.kueue.x-k8s.io", func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Labels[webhook.OwnerLabel], crd.Spec.Conversion = webhook.OwnerName, webhook.ConversionByService(crd.Spec.Group, status.DefaultNamespace)
	}))
	r.mustCLI("takeover", "kueue")
	harness.Get[*kueue.ResourceFlavor](r.Env, "aged")
	r.mustCLI("takeover", "kruise")
	r.mustCLI("takeover", "kruise")
	r.awaitServed("kruise", "volcano", "kueue")
	if got := r.webhooks(); !slices.Equal(got, []string{"policy-engine"}) {
		t.Errorf("the webhooks are %v", got)
	}
	for key, want := range map[kube.Key]string{
		{Namespace: "volcano-system", Name: "volcano-scheduler-configmap"}: "proportion",
		{Namespace: status.DefaultNamespace, Name: "kruise-configuration"}: "rules",
		{Namespace: status.DefaultNamespace, Name: "fairlead-carried"}:     "CloneSetShortHash",
	} {
		if stored, err := harness.Client[*corev1.ConfigMap](r.Env).Fetch(r.Ctx, key.Namespace, key.Name); err != nil || !strings.Contains(fmt.Sprint(stored.Data), want) {
			t.Errorf("%s: got %v, %v", key, stored, err)
		}
	}
	dryRun := metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}
	for _, path := range []string{"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/clonesets.apps.kruise.io", "/api/v1/namespaces/volcano-system", "/api/v1/namespaces/kruise-daemon-config"} {
		if err := r.Clientset.CoreV1().RESTClient().Delete().AbsPath(path).Body(&dryRun).Do(r.Ctx).Error(); !apierrors.IsInvalid(err) {
			t.Errorf("pruning %s: %v", path, err)
		}
	}
	r.MustApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: volcano-system, labels: {fairlead.dev/keep: "true"}}}`)
	r.Must(harness.Delete[*corev1.ConfigMap](r.Env, "volcano-system"))

	// New work of each kind shows that the controllers have been through the old, and that the settings came over.
	r.MustApply(`
{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: new-gang}, spec: {tasks: [{name: w, replicas: 1,
  template: {metadata: {labels: {app: new-gang}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: new-job, labels: {kueue.x-k8s.io/queue-name: main, team: blue}}, spec: {
  template: {metadata: {labels: {app: new-job}}, spec: {restartPolicy: Never, containers: [{name: c, image: app, resources: {requests: {cpu: 10m}}}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: new-group, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {selector: {matchLabels: {app: new-group}},
  template: {metadata: {labels: {app: new-group}}, spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 10m}}}]}}}}
---
{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: new-set}, spec: {selector: {matchLabels: {app: new-set}},
  template: {metadata: {labels: {app: new-set}}, spec: {containers: [{name: c, image: app}]}}}}`)
	running := harness.AwaitList(r.Env, "app in (new-gang,new-group,new-job,new-set)", "to run", func(pods []*corev1.Pod) bool {
		return len(pods) == 4 && !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning })
	})
	if hash := running[3].Labels[appsv1.ControllerRevisionHashLabelKey]; strings.Contains(hash, "-") {
		t.Errorf("the gate CloneSetShortHash was lost: %s", hash)
	}
	if len(harness.List[*kueue.Workload](r.Env, "team=blue")) != 1 {
		t.Error("Kueue's labelKeysToCopy was lost")
	}
	r.wantSameRevision(takeoverTwin(r, "api", func(set *v1alpha1.CloneSet) { set.Spec.Replicas = new(int32) }))
	r.wantSameRevision(takeoverTwin(r, "db", func(set *v1beta1.StatefulSet) { set.Spec.Replicas = new(int32) }))
	for _, name := range []string{"zones", "zonesa", "zonesd", "zoness"} {
		r.wantSameRevision(takeoverTwin(r, name, func(set *v1alpha1.UnitedDeployment) { set.Spec.Replicas = new(int32) }))
	}
	if theirs, ours := takeoverTwin(r, "logs", func(set *v1beta1.SidecarSet) {
		set.Spec.Selector = metav1.SetAsLabelSelector(map[string]string{"app": "none"})
	}); !maps.Equal(theirs.Annotations, ours.Annotations) {
		t.Errorf("got the hashes %v, want %v", ours.Annotations, theirs.Annotations)
	}
	r.wantUndisturbed()

	// A GitOps tool puts Kueue back.
	_, err := r.Clientset.AppsV1().Deployments("kueue-system").Patch(r.Ctx, takeoverAPIs["kueue"].Name, types.MergePatchType, []byte(`{"spec":{"replicas":2}}`), metav1.PatchOptions{})
	r.Must(err)
	if report := r.awaitServed("kruise", "volcano"); report.Ready {
		t.Errorf("beside Kueue, the manager reports %+v", report)
	}
	r.mustCLI("takeover", "kueue")

	// The manager does not notice OpenKruise's daemon, but a second run does.
	daemons := r.Sandbox.Env(t, "kruise-system")
	r.Must(harness.Update(daemons, "kruise-daemon", func(d *appsv1.DaemonSet) { d.Spec.Template.Spec.NodeSelector = nil }))
	r.mustCLI("takeover", "kruise")
	if len(harness.Get[*appsv1.DaemonSet](daemons, "kruise-daemon").Spec.Template.Spec.NodeSelector) == 0 {
		t.Error("OpenKruise's daemon is left running")
	}

	r.MustApply(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: odd}, spec: {schedulerName: fairlead, tasks: [{name: w, replicas: 1,
  template: {metadata: {labels: {app: new-odd}}, spec: {containers: [{name: c, image: app}]}}}]}}`)
	r.wantFindings(2, []string{"handback", "volcano"}, "refused Job work/odd spec.schedulerName", "no refused Job work/new-gang")
	r.Must(harness.Delete[*volcano.Job](r.Env, "odd"))
	harness.AwaitGone[*volcano.Job](r.Env, "odd")

	r.Must(harness.Update(r.Env, "new-gang", func(j *volcano.Job) { j.Finalizers = []string{"fairlead.dev/record-outcome"} }))
	r.Must(harness.Update(r.Env, "new-zones", func(set *v1alpha1.UnitedDeployment) { set.Spec.Template.CloneSetTemplate.Spec.MinReadySeconds = 7 }))
	edited := harness.Await(r.Env, "new-zones", "to be observed", func(set *v1alpha1.UnitedDeployment) bool { return set.Status.ObservedGeneration == set.Generation })
	r.wantFindings(0, []string{"handback", "kruise"})
	r.MustApply(pullSecretManifest("login", "any") + "\n---\n" +
		kruiseObject("ImagePullJob", "private", "image: registry.example/app:1, pullSecrets: [login], completionPolicy: {type: Never}") + `
---
{apiVersion: apps.kruise.io/v1alpha1, kind: PodProbeMarker, metadata: {name: idle}, spec: {selector: {matchLabels: {app: none}},
  probes: [{name: idle, containerName: c, podConditionType: example.com/idle, probe: {exec: {command: [idle]}}}]}}`)
	harness.Await(r.Env, "private", "to be held", func(j *v1beta1.ImagePullJob) bool { return len(j.Finalizers) > 0 })
	harness.Await(r.Env, "idle", "to be held", func(m *v1alpha1.PodProbeMarker) bool { return len(m.Finalizers) > 0 })
	r.wantFindings(2, []string{"handback", "kruise"}, "refused ImagePullJob work/private spec")
	cutShort := r.Background("handback", "kruise", "--force", "-n", status.DefaultNamespace)
	r.Eventually("the handback to have begun", func() error {
		if got := r.webhooks(); len(got) < 2 {
			return fmt.Errorf("the webhooks are %v", got)
		}
		return nil
	})
	cutShort.Stop(os.Kill)
	for _, api := range slices.Sorted(maps.Keys(takeoverAPIs)) {
		r.mustCLI("handback", api, fmt.Sprint("--force=", api == "kruise"))
		if got, want := r.replicas(api), map[bool]int32{true: 2, false: 1}[api == "kueue"]; got != want {
			t.Errorf("%s has %d replicas, want %d", api, got, want)
		}
	}
	r.mustCLI("handback", "volcano")
	r.awaitServed()
	r.wantUndisturbed()
	if got := r.webhooks(); !slices.Equal(got, webhooks) {
		t.Errorf("the webhooks are %v, want %v", got, webhooks)
	}
	for _, want := range standIns {
		if got := harness.Get[*apiextensionsv1.CustomResourceDefinition](r.Env, want.Name); !reflect.DeepEqual(got.Spec, want.Spec) || len(got.Labels) > 0 {
			t.Errorf("the CRD %s is not as it was", want.Name)
		}
	}
	for _, workload := range harness.List[*kueue.Workload](r.Env) {
		if owner := metav1.GetControllerOf(workload); owner != nil && owner.Kind == "StatefulSet" {
			t.Errorf("Kueue would delete the pods of %s, whose Workload has a controller", owner.Name)
		}
	}
	for _, obj := range []kube.Object{
		harness.Get[*volcano.Job](r.Env, "new-gang"), harness.Get[*v1beta1.ImagePullJob](r.Env, "private"), harness.Get[*v1alpha1.PodProbeMarker](r.Env, "idle"),
	} {
		if got := obj.GetFinalizers(); got != nil {
			t.Errorf("%s keeps the finalizers %v", obj.GetName(), got)
		}
	}
	r.Must(harness.Delete[*v1beta1.ImagePullJob](r.Env, "private"))
	if got := harness.Get[*appsv1.ControllerRevision](r.Env, edited.Status.UpdateStatus.UpdatedRevision).Data.Raw; !strings.Contains(string(got), `"minReadySeconds":7`) {
		t.Errorf("OpenKruise would not recognise the revision %s", got)
	}

	// What waited goes on under Fairlead, without a second start for what ran.
	r.mustCLI("takeover", "volcano")
	r.mustCLI("takeover", "kueue")
	for _, pod := range harness.List[*corev1.Pod](r.Env, "app in (train,render)") {
		r.Exit(pod.Name, 0)
	}
	harness.Await(r.Env, "later", "to run", func(j *volcano.Job) bool { return j.Status.Running == 3 })
	harness.Await(r.Env, "train", "to complete at its first try", func(j *volcano.Job) bool {
		return j.Status.State.Phase == volcano.JobCompleted && j.Status.RetryCount == 0
	})
	harness.Await(r.Env, "encode", "to run", func(j *batchv1.Job) bool { return j.Status.Active == 2 })

	r.mustCLI("takeover", "kruise")
	r.finishRollouts()
}

// finishRollouts lifts the partitions that OpenKruise had stopped at. The pods that it had updated are left alone.
func (r takeoverRig) finishRollouts() {
	r.T.Helper()
	const plain, rolling = `{"spec":{"updateStrategy":{"partition":0}}}`, `{"spec":{"updateStrategy":{"rollingUpdate":{"partition":0}}}}`
	for path, patch := range map[string]string{
		"v1alpha1/namespaces/work/clonesets/api": plain, "v1alpha1/namespaces/work/clonesets/web": plain, "v1beta1/sidecarsets/logs": plain,
		"v1beta1/namespaces/work/statefulsets/db": rolling, "v1beta1/namespaces/work/daemonsets/probe": rolling,
	} {
		r.Must(r.Clientset.CoreV1().RESTClient().Patch(types.MergePatchType).AbsPath("/apis/apps.kruise.io", path).Body([]byte(patch)).Do(r.Ctx).Error())
	}
	pods := harness.AwaitList(r.Env, "app in (api,db,probe,web)", "to run the new images", func(pods []*corev1.Pod) bool {
		return len(pods) == 12 && !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
			running := pod.Status.ContainerStatuses
			return len(running) == 0 || slices.ContainsFunc(running, func(c corev1.ContainerStatus) bool { return !c.Ready || !strings.HasSuffix(c.Image, ":2") })
		})
	})
	updated := []string{"api-4vf55", "api-fj2ln", "db-1", "db-2", "probe-ldjmt", "web-rzw5m", "web-x9ssk"}
	r.WantKept(slices.DeleteFunc(slices.Clone(r.recorded), func(obj *kube.Unstructured) bool {
		return obj.GetKind() != "Pod" || !slices.Contains(updated, obj.GetName())
	}), "spec", "status.containerStatuses")
	for _, pod := range pods {
		if inPlace := pod.Labels["app"] == "db" || pod.Labels["app"] == "web"; inPlace && !slices.ContainsFunc(r.recorded, func(obj *kube.Unstructured) bool { return obj.GetUID() == pod.UID }) {
			r.T.Errorf("the pod %s was made anew, not updated in place", pod.Name)
		}
	}
}
