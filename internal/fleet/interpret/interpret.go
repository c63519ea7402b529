// Package interpret reads and changes templates and their copies, whatever their
// kind. Each question goes to the first that has an answer: a Lua customization,
// a webhook, or the kind's profile in the workload engine.
package interpret

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// Interpreter answers questions about objects. Revise, Strip and Retain edit the
// caller's own copy; the other methods only read. After an error, nothing may be
// concluded about the object, least of all that it should go.
type Interpreter struct {
	*rules
	hub   *kube.Cluster
	ports *nodePorts
}

// For returns the one Interpreter of a hub.
func For(hub *kube.Cluster) *Interpreter {
	return kube.Shared(hub, func() *Interpreter { return &Interpreter{rules: watchRules(hub), hub: hub, ports: newNodePorts(hub)} })
}

func profileOf(obj *kube.Unstructured) *workload.Profile {
	return workload.ProfileOf(obj.GroupVersionKind().GroupKind())
}

// Replicas returns how many replicas obj has, and what each needs: 0 and nil for a kind that has none.
func (i *Interpreter) Replicas(ctx context.Context, obj *kube.Unstructured) (int32, *work.ReplicaRequirements, error) {
	if a, err := i.ask(ctx, question{operation: config.InterpretReplica, object: obj}); err != nil {
		return 0, nil, err
	} else if a != nil {
		return *a.Replicas, a.ReplicaRequirements, nil
	}
	set, err := profileOf(obj).Replicas(obj.Object)
	if set == nil || err != nil {
		return 0, nil, err
	}
	return set.Count, requirementsOf(&set.Template.Spec), nil
}

// Components returns the sets of pods that must run together in one cluster, if obj is such a gang.
func (i *Interpreter) Components(ctx context.Context, obj *kube.Unstructured) (Gang, error) {
	if a, err := i.ask(ctx, question{operation: config.InterpretComponent, object: obj}); err != nil {
		return Gang{}, err
	} else if a != nil {
		return Gang{Components: a.Components}, nil
	}
	profile, others := profileOf(obj), lookup{hub: i.hub}
	// Whoever says how to count a kind's replicas wants them divided.
	if !profile.Gang() || i.find(obj.GroupVersionKind(), config.InterpretReplica) != nil {
		return Gang{}, nil
	}
	sets, err := profile.PodSets(obj.Object, others.in(ctx))
	if errors.Is(err, workload.ErrMissing) {
		return Gang{}, others.failure // the members may have what the hub lacks
	}
	return gangOf(sets), cmp.Or(others.failure, err)
}

// lookup reads what a kind's pods depend on, which is too rare to cache.
type lookup struct {
	hub     *kube.Cluster
	failure error
}

func (l *lookup) in(ctx context.Context) workload.Lookup {
	return func(kind schema.GroupVersionKind, namespace, name string) workload.Object {
		obj, err := kube.ClientOf(l.hub, kube.ResourceOf(kind)).Fetch(ctx, namespace, name)
		if err != nil {
			l.failure = cmp.Or(l.failure, kube.UnlessGone(err))
			return nil
		}
		return obj.Object
	}
}

// Dependencies returns, in a stable order, what must travel with obj. All are in its namespace, or in none if it has none.
func (i *Interpreter) Dependencies(ctx context.Context, obj *kube.Unstructured) ([]config.DependentObjectReference, error) {
	if a, err := i.askDependencies(ctx, obj); err != nil {
		return nil, err
	} else if a != nil {
		return a.Dependencies, nil
	}
	if obj.GroupVersionKind().GroupKind() == serviceImport {
		return importedBy(obj), nil
	}
	others := lookup{hub: i.hub}
	needs, err := profileOf(obj).Needs(obj.Object, others.in(ctx))
	return referencesTo(needs, obj.GetNamespace()), cmp.Or(others.failure, err)
}

// Revise gives obj a number of replicas, if its kind has them.
func (i *Interpreter) Revise(ctx context.Context, obj *kube.Unstructured, replicas int32) error {
	a, err := i.ask(ctx, question{operation: config.ReviseReplica, object: obj, replicas: &replicas})
	switch {
	case err != nil:
		return err
	case a != nil:
		obj.Object = a.object
		return nil
	}
	profile := profileOf(obj)
	if i.find(obj.GroupVersionKind(), config.InterpretReplica) != nil && !profile.Resizable() {
		// Each cluster would otherwise run the full count in place of its share.
		return fmt.Errorf("the replicas of a %s cannot be divided: nothing answers %s for it", obj.GetKind(), config.ReviseReplica)
	}
	profile.Resize(obj.Object, replicas)
	return nil
}

// SplitCompletions gives a divided batch Job one cluster's share of its completions. Other kinds stay as they are.
func SplitCompletions(obj *kube.Unstructured, cluster string, targets []work.TargetCluster) {
	const completions workload.Path = "spec.completions"
	total, set := completions.Get(obj.Object).(int64)
	if !set || obj.GetAPIVersion() != "batch/v1" {
		return
	}
	targets = slices.SortedFunc(slices.Values(targets), func(a, b work.TargetCluster) int { return cmp.Compare(a.Name, b.Name) })
	weights := make([]int64, len(targets))
	for n, target := range targets {
		weights[n] = int64(target.Replicas)
	}
	for n, share := range divide.Weighted(int(total), weights) {
		if targets[n].Name == cluster {
			completions.Set(obj.Object, int64(share))
		}
	}
}

// Strip removes what holds only on the hub.
func (i *Interpreter) Strip(ctx context.Context, obj *kube.Unstructured) error {
	if err := i.ports.strip(ctx, obj); err != nil {
		return err
	}
	profileOf(obj).Strip(obj.Object)
	return nil
}

// Retain gives desired the fields of its kind that a member sets for itself. Metadata is left to the caller.
func (i *Interpreter) Retain(ctx context.Context, desired, observed *kube.Unstructured) error {
	if a, err := i.ask(ctx, question{operation: config.Retain, object: desired, observed: observed}); err != nil {
		return err
	} else if a != nil {
		desired.Object = a.object
		return nil
	}
	profile := profileOf(desired)
	profile.Retain(desired.Object, observed.Object)
	if desired.GetLabels()[work.RetainReplicasLabel] == "true" {
		profile.RetainReplicas(desired.Object, observed.Object)
	}
	if observed.GetLabels()[kueue.QueueNameLabel] != "" {
		profile.RetainAdmission(desired.Object, observed.Object)
	}
	return nil
}

// Reflect returns what the hub records of a copy's status, or nil.
func (i *Interpreter) Reflect(ctx context.Context, observed *kube.Unstructured) (*runtime.RawExtension, error) {
	if a, err := i.ask(ctx, question{operation: config.InterpretStatus, object: observed}); err != nil {
		return nil, err
	} else if a != nil {
		return a.RawStatus, nil
	}
	source, _ := strconv.ParseInt(observed.GetAnnotations()[work.ResourceTemplateGenerationAnnotation], 10, 64) // 0 matches no template
	status := profileOf(observed).Reflect(observed.Object, source)
	if len(status) == 0 {
		return nil, nil
	}
	raw, err := json.Marshal(status)
	return &runtime.RawExtension{Raw: raw}, err
}

// Healthy judges a copy. That of a kind without a rule is healthy.
func (i *Interpreter) Healthy(ctx context.Context, observed *kube.Unstructured) (bool, error) {
	if a, err := i.ask(ctx, question{operation: config.InterpretHealth, object: observed}); err != nil {
		return false, err
	} else if a != nil {
		return *a.Healthy, nil
	}
	return profileOf(observed).Healthy(observed.Object), nil
}

// JudgesHealth reports whether a kind has a rule for Healthy.
func (i *Interpreter) JudgesHealth(kind schema.GroupVersionKind) bool {
	return workload.ProfileOf(kind.GroupKind()).JudgesHealth() || i.find(kind, config.InterpretHealth) != nil
}

// Aggregate returns a copy of template with the status of its copies, or nil if it has that already.
func (i *Interpreter) Aggregate(ctx context.Context, template *kube.Unstructured, items []work.AggregatedStatusItem) (*kube.Unstructured, error) {
	status, err := i.merge(ctx, template, items)
	if err != nil || status == nil || workload.SameStatus(status, template.Object["status"]) {
		return nil, err
	}
	changed := template.DeepCopy()
	changed.Object["status"] = status
	return changed, nil
}

func (i *Interpreter) merge(ctx context.Context, template *kube.Unstructured, items []work.AggregatedStatusItem) (workload.Object, error) {
	if a, err := i.ask(ctx, question{operation: config.AggregateStatus, object: template, items: items}); err != nil {
		return nil, err
	} else if a != nil {
		status, _ := a.object["status"].(workload.Object)
		return status, nil
	}
	reports := make([]workload.Report, len(items))
	for n, item := range items {
		if reports[n].Cluster = item.ClusterName; item.Status != nil && len(item.Status.Raw) > 0 {
			if err := decode.JSON(item.Status.Raw, &reports[n].Status); err != nil {
				return nil, fmt.Errorf("the status in %s: %w", item.ClusterName, err)
			}
		}
	}
	return profileOf(template).Merge(template.Object, reports), nil
}

var serviceImport = schema.GroupKind{Group: multicluster.GroupName, Kind: "ServiceImport"}

func importedBy(obj *kube.Unstructured) []config.DependentObjectReference {
	name := multicluster.DerivedService(obj.GetName())
	return []config.DependentObjectReference{
		{
			APIVersion: "discovery.k8s.io/v1", Kind: "EndpointSlice", Namespace: obj.GetNamespace(),
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{discoveryv1.LabelServiceName: name}},
		},
		{APIVersion: "v1", Kind: "Service", Namespace: obj.GetNamespace(), Name: name},
	}
}
