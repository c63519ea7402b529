package jobs

import (
	"context"
	"encoding/json"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
)

// What MultiKueue needs of the jobs that it runs in other clusters.

// ownControllers names, by API group, the controllers that leave a job alone when its managedBy names another.
var ownControllers = map[string][]string{
	"batch":                  {batchv1.JobControllerName},
	"jobset.x-k8s.io":        {"jobset.sigs.k8s.io/jobset-controller"},
	"kubeflow.org":           {"kubeflow.org/training-operator", "kubeflow.org/mpi-operator"},
	"trainer.kubeflow.org":   {"trainer.kubeflow.org/trainjob-controller"},
	"ray.io":                 {"ray.io/kuberay-operator"},
	"workload.codeflare.dev": {"workload.codeflare.dev/appwrapper-controller"},
}

// managedBy returns "" for a kind that cannot be handed to MultiKueue.
func managedBy(rules *claim.Rules, kind schema.GroupVersionKind) workload.Path {
	switch {
	case kind.Group == "kubeflow.org":
		return "spec.runPolicy.managedBy"
	case ownControllers[kind.Group] != nil, slices.Contains(externalKinds(rules), kind):
		return "spec.managedBy"
	}
	return ""
}

func externalKinds(rules *claim.Rules) (kinds []schema.GroupVersionKind) {
	for _, framework := range rules.Config.MultiKueue.ExternalFrameworks {
		kind, _ := schema.ParseKindArg(framework.Name) // loading has checked it
		kinds = append(kinds, *kind)
	}
	return kinds
}

// delegation hands new jobs to MultiKueue, since managedBy cannot change later.
type delegation struct {
	rules         *claim.Rules
	localQueues   *kube.Store[*kueue.LocalQueue]
	clusterQueues *kube.Client[*kueue.ClusterQueue]
	checksOf      func(controller string) []*kueue.AdmissionCheck
}

func newDelegation(c *kube.Cluster, rules *claim.Rules) delegation {
	return delegation{
		rules, kube.Watch[*kueue.LocalQueue](c), kube.ClientFor[*kueue.ClusterQueue](c),
		kube.Watch[*kueue.AdmissionCheck](c).Index("controller", func(check *kueue.AdmissionCheck) []string { return []string{check.Spec.ControllerName} }),
	}
}

// hand asks the API server for the ClusterQueue, which may have been edited together
// with the job. That costs nothing in a cluster that has no check for MultiKueue.
func (d delegation) hand(ctx context.Context, row *workload.Row, obj *kube.Unstructured) error {
	checks, path := d.checksOf(kueue.MultiKueueControllerName), managedBy(d.rules, row.GroupVersionKind())
	if len(checks) == 0 || path == "" || d.rules.Config.MultiKueue.Off || claim.Queue(obj) == "" {
		return nil
	}
	if current, _ := path.Get(obj.Object).(string); current != "" && !slices.Contains(ownControllers[row.GroupVersionKind().Group], current) {
		return nil
	}
	lq, cached := d.localQueues.Get(kube.Key{Namespace: obj.GetNamespace(), Name: claim.Queue(obj)})
	if !cached {
		var err error
		if lq, err = d.localQueues.Fetch(ctx, obj.GetNamespace(), claim.Queue(obj)); err != nil {
			return kube.UnlessGone(err)
		}
	}
	if lq.Spec.ClusterQueue == "" {
		return nil
	}
	cq, err := d.clusterQueues.Fetch(ctx, "", lq.Spec.ClusterQueue)
	if err != nil {
		return kube.UnlessGone(err)
	}
	for _, rule := range lifecycle.Rules(cq) {
		if slices.ContainsFunc(checks, func(check *kueue.AdmissionCheck) bool { return check.Name == rule.Name }) {
			path.Set(obj.Object, kueue.MultiKueueControllerName)
		}
	}
	return nil
}

// Delegable is a kind of job that MultiKueue can run.
type Delegable struct {
	// Row has only the kind, if another controller makes its Workloads.
	Row       *workload.Row
	ManagedBy workload.Path
	source    source
}

// Delegables returns the kinds that MultiKueue can run, on the caches that queue them.
func Delegables(c *kube.Cluster, rules *claim.Rules) map[schema.GroupKind]*Delegable {
	rows := slices.Clone(rules.Rows)
	for _, kind := range externalKinds(rules) {
		rows = append(rows, workload.Row{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind})
	}
	kinds := map[schema.GroupKind]*Delegable{}
	for i := range rows {
		kind := rows[i].GroupVersionKind()
		if path := managedBy(rules, kind); path != "" && kinds[kind.GroupKind()] == nil {
			kinds[kind.GroupKind()] = &Delegable{&rows[i], path, sourceOf(c, &rows[i])}
		}
	}
	return kinds
}

// OnChange calls changed, which must not block, with every job that comes, changes or goes.
func (d *Delegable) OnChange(changed func(kube.Object)) { d.source.onChange(changed) }

// Get returns a job, which may be shared, or nil unless it has that UID.
func (d *Delegable) Get(key kube.Key, uid types.UID) (*kube.Unstructured, error) {
	obj, ok := d.source.get(key)
	if !ok || obj.GetUID() != uid {
		return nil, nil
	}
	tree, err := treeOf(obj)
	return &kube.Unstructured{Object: tree}, err
}

// SetStatus replaces the status of a job, if the job is unchanged.
func (d *Delegable) SetStatus(ctx context.Context, job *kube.Unstructured, status workload.Object) error {
	obj, ok := d.source.get(kube.KeyOf(job))
	if !ok {
		return nil
	}
	patch, err := json.Marshal([]jsonpatch.Operation{
		jsonpatch.NewOperation("replace", "/metadata/resourceVersion", job.GetResourceVersion()),
		jsonpatch.NewOperation("add", "/status", status),
	})
	if err != nil {
		return err
	}
	return d.source.patch(ctx, obj, types.JSONPatchType, patch, "status")
}

// Original returns a suspended copy of a job without what its admission here has
// added, and with as many pods as wl, which may be a worker's, asks for.
func (d *Delegable) Original(job *kube.Unstructured, wl *kueue.Workload) (*kube.Unstructured, error) {
	v, err := read(d.Row, job, workload.NoLookup)
	if err != nil {
		return nil, err
	}
	original := &kube.Unstructured{Object: runtime.DeepCopyJSON(v.tree)}
	original.SetGroupVersionKind(d.Row.GroupVersionKind())
	d.Row.Restore(original.Object, v.sets, v.originals(wl))
	d.Row.SetSuspended(original.Object, true)
	d.ManagedBy.Set(original.Object, nil)
	if v.minParallelism() > 0 && len(wl.Spec.PodSets) == 1 {
		set := &wl.Spec.PodSets[0]
		if parallelism.Set(original.Object, int64(set.Count)); v.completionsFollow() {
			completions.Set(original.Object, int64(set.Count))
		}
		if annotations := original.GetAnnotations(); set.MinCount == nil {
			delete(annotations, kueue.JobMinParallelismAnnotation)
			original.SetAnnotations(annotations)
		}
	}
	workload.ProfileOf(d.Row.GroupVersionKind().GroupKind()).Strip(original.Object)
	return original, nil
}
