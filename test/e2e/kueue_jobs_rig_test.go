package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// queuedRig queues jobs. It has a node, and a flavor "spot" that selects and tolerates it.
type queuedRig struct{ quotaRig }

func newQueuedRig(e *harness.Env) queuedRig {
	r := queuedRig{newQuotaRig(e)}
	r.Nodes(1, harness.Label("pool", "spot"), harness.Taint("spot", "yes", corev1.TaintEffectNoSchedule))
	r.object("ResourceFlavor", "spot", "spec: {nodeLabels: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}")
	return r
}

func parallelQueuedRig(t *testing.T) queuedRig {
	t.Helper()
	t.Parallel()
	return newQueuedRig(harness.New(t))
}

// queuedManifest is an object of any kind. name may be followed by further
// metadata. In it and in spec, ~/ is Kueue's prefix, $Q the label for the queue q,
// and $POD a template that asks for one CPU.
func queuedManifest(apiVersion, kind, name, spec string) string {
	return strings.NewReplacer("~/", kueue.KeyPrefix, "$Q", kueue.QueueNameLabel+": q", "\n", " ",
		"$POD", "{spec: {restartPolicy: Never, containers: [{name: node, image: app, resources: {requests: {cpu: 1}}}]}}",
	).Replace(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", apiVersion, kind, name, spec))
}

func queuedJob(name string, fields ...string) string {
	return queuedManifest("batch/v1", "Job", name, strings.Join(append(fields, "template: $POD"), ", "))
}

// awaitWorkload returns a Workload of the named job once holds is true of it.
func (r queuedRig) awaitWorkload(job, what string, holds func(*kueue.Workload) bool) *kueue.Workload {
	r.T.Helper()
	wanted := func(wl *kueue.Workload) bool {
		return len(wl.OwnerReferences) > 0 && wl.OwnerReferences[0].Name == job && holds(wl)
	}
	all := harness.AwaitList(r.Env, "", "to have one of "+job+" "+what, func(all []*kueue.Workload) bool { return slices.ContainsFunc(all, wanted) })
	return all[slices.IndexFunc(all, wanted)]
}

func (r queuedRig) awaitAdmitted(job string) *kueue.Workload {
	r.T.Helper()
	return r.awaitWorkload(job, "that is admitted", state.MayRun)
}

func (r queuedRig) awaitCondition(job, kind, reason string) *kueue.Workload {
	r.T.Helper()
	return r.awaitWorkload(job, "with "+kind+" for "+reason, func(wl *kueue.Workload) bool { return quotaSays(wl.Status.Conditions, kind, reason, "") })
}

// awaitPods waits until so many pods match and run, and no other that matches is alive.
func (r queuedRig) awaitPods(selector string, running, gated int) (live []*corev1.Pod) {
	r.T.Helper()
	harness.AwaitList(r.Env, selector, fmt.Sprintf("to be %d running and %d gated", running, gated), func(pods []*corev1.Pod) bool {
		live = slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodSucceeded })
		var runs, waits int
		for _, pod := range live {
			if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
				runs++
			} else if len(pod.Spec.SchedulingGates) > 0 {
				waits++
			}
		}
		return runs == running && waits == gated && len(live) == running+gated
	})
	return live
}

func (r queuedRig) editJob(name string, change func(*batchv1.Job)) error {
	r.T.Helper()
	return harness.Update(r.Env, name, change)
}

func (r queuedRig) wantSuspended(name string, want bool) *batchv1.Job {
	r.T.Helper()
	job := harness.Get[*batchv1.Job](r.Env, name)
	if *job.Spec.Suspend != want {
		r.T.Errorf("Job %s has suspend: %t", name, !want)
	}
	return job
}

func (r queuedRig) wantRefusal(err error, part string) {
	r.T.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.T.Errorf("got %v, want a refusal with %q", err, part)
	}
}

// looseKind stands in for an operator's kind. The test plays its controller.
type looseKind struct {
	queuedRig
	resource kube.Resource
	client   *kube.Client[*kube.Unstructured]
}

// define installs a CRD that takes any spec and status.
func (r queuedRig) define(apiVersion, kind string, scope apiextensionsv1.ResourceScope) looseKind {
	r.T.Helper()
	resource := kube.ResourceOf(schema.FromAPIVersionAndKind(apiVersion, kind))
	r.MustApply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
metadata: {name: %s, annotations: {api-approved.kubernetes.io: "unapproved, for a test"}},
spec: {group: %s, scope: %s, names: {kind: %s, plural: %s}, versions: [{name: %s, served: true, storage: true, subresources: {status: {}},
schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, resource.Name(), resource.Group, scope, kind, resource.Plural, resource.Version))
	harness.Await(r.Env, resource.Name(), "to be served", func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established)
	})
	k := looseKind{r, resource, kube.ClientOf(r.Cluster, resource)}
	if scope == apiextensionsv1.ClusterScoped {
		k.Env = new(*r.Env)
		k.Namespace = ""
	}
	return k
}

func (k looseKind) create(name, spec string) (*kube.Unstructured, error) {
	k.T.Helper()
	obj := &kube.Unstructured{}
	k.Must(yaml.Unmarshal([]byte(queuedManifest(k.resource.GroupVersion().String(), k.resource.Kind, name, spec)), obj))
	obj.SetNamespace(k.Namespace)
	return k.client.Create(k.Ctx, obj)
}

func (k looseKind) mustCreate(name, spec string) *kube.Unstructured {
	k.T.Helper()
	obj, err := k.create(name, spec)
	k.Must(err)
	return obj
}

// patch merges YAML into the object, or into its subresource.
func (k looseKind) patch(name, text string, subresource ...string) {
	k.T.Helper()
	obj, err := k.client.Fetch(k.Ctx, k.Namespace, name)
	k.Must(err)
	patch, err := yaml.YAMLToJSON([]byte(text))
	k.Must(err)
	_, err = k.client.Patch(k.Ctx, obj, types.MergePatchType, patch, subresource...)
	k.Must(err)
}

func (k looseKind) setStatus(name, status string) {
	k.T.Helper()
	k.patch(name, "status: null", "status")
	k.patch(name, "status: "+status, "status")
}

// awaitAt waits for the value at path to print as want.
func (k looseKind) awaitAt(name string, path workload.Path, want string) {
	k.T.Helper()
	k.Eventually(fmt.Sprintf("%s of %s %s to be %s", path, k.resource.Kind, name, want), func() error {
		obj, err := k.client.Fetch(k.Ctx, k.Namespace, name)
		if err == nil && fmt.Sprint(path.Get(obj.Object)) != want {
			return fmt.Errorf("last seen: %v", obj.Object)
		}
		return err
	})
}
