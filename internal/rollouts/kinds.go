package rollouts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// kind says where one kind keeps what the verbs read and write. Paths are dotted, from the object's root.
type kind struct {
	kube.Resource
	aliases []string
	// global says that it has no namespace.
	global bool
	// pace holds paused, and perhaps partition and selector. style says whether pods are kept.
	pace, style string
	// revised are the fields of its workload's spec that a revision records.
	revised []string
	// Where it counts its pods. available counts old and new alike.
	desired, total, updated, available, revision string
}

var (
	cloneSets = &kind{
		Resource: kube.ResourceOf(v1alpha1.SchemeGroupVersion.WithKind("CloneSet")), aliases: []string{"clone"},
		pace: "spec.updateStrategy", style: "spec.updateStrategy.type", revised: []string{"template"},
		desired: "spec.replicas", total: "status.replicas", updated: "status.updatedReplicas", available: "status.availableReplicas", revision: "status.updateRevision",
	}
	statefulSets = &kind{
		Resource: kube.ResourceOf(v1beta1.SchemeGroupVersion.WithKind("StatefulSet")), aliases: []string{"asts", "sts"},
		pace: "spec.updateStrategy.rollingUpdate", style: "spec.updateStrategy.rollingUpdate.podUpdatePolicy", revised: []string{"template"},
		desired: "spec.replicas", total: "status.replicas", updated: "status.updatedReplicas", available: "status.availableReplicas", revision: "status.updateRevision",
	}
	daemonSets = &kind{
		Resource: kube.ResourceOf(v1beta1.SchemeGroupVersion.WithKind("DaemonSet")), aliases: []string{"ads", "daemon", "ds"},
		pace: "spec.updateStrategy.rollingUpdate", style: "spec.updateStrategy.rollingUpdate.rollingUpdateType", revised: []string{"template"},
		desired: "status.desiredNumberScheduled", total: "status.currentNumberScheduled", updated: "status.updatedNumberScheduled",
		available: "status.numberAvailable", revision: "status.updateRevision",
	}
	sidecarSets = &kind{
		Resource: kube.ResourceOf(v1beta1.SchemeGroupVersion.WithKind("SidecarSet")), global: true,
		pace: "spec.updateStrategy", revised: []string{"containers", "initContainers", "volumes", "imagePullSecrets", "patchPodMetadata"},
		desired: "status.matchedPods", total: "status.matchedPods", updated: "status.updatedPods", available: "status.readyPods", revision: "status.latestRevision",
	}
	unitedDeployments = &kind{
		Resource: kube.ResourceOf(v1alpha1.SchemeGroupVersion.WithKind("UnitedDeployment")), aliases: []string{"ud"},
		revised: []string{"template"},
		desired: "spec.replicas", total: "status.replicas", updated: "status.updatedReplicas", available: "status.readyReplicas",
		revision: "status.updateStatus.updatedRevision",
	}
	kinds = []*kind{cloneSets, statefulSets, daemonSets, sidecarSets, unitedDeployments}

	// subsetKinds are the workloads that a UnitedDeployment embeds. The built-in StatefulSet cannot be paused.
	subsetKinds = map[string]*kind{
		"cloneSetTemplate": cloneSets, "advancedStatefulSetTemplate": statefulSets, "deploymentTemplate": {pace: "spec"}, "statefulSetTemplate": {},
	}
)

func kindNamed(name string) (*kind, error) {
	name = strings.TrimSuffix(strings.ToLower(name), "."+v1alpha1.GroupName)
	var names []string
	for _, k := range kinds {
		if name == strings.ToLower(k.Kind) || name == k.Plural || slices.Contains(k.aliases, name) {
			return k, nil
		}
		names = append(names, strings.ToLower(k.Kind))
	}
	return nil, fmt.Errorf("%q has no rollout here; the kinds are %s, all of %s", name, strings.Join(names, ", "), v1alpha1.GroupName)
}

// fields is an object, or a part of one, addressed by dotted paths.
type fields map[string]any

func (f fields) get(path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(f, strings.Split(path, ".")...)
	return value
}

func (f fields) number(path string) int {
	n, _ := f.get(path).(int64)
	return int(n)
}

func (f fields) text(path string) string {
	text, _ := f.get(path).(string)
	return text
}

func (f fields) object(path string) fields {
	object, _ := f.get(path).(map[string]any)
	return object
}

func (f fields) objects(path string) (objects []fields) {
	list, _ := f.get(path).([]any)
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// set removes the field if value is nil.
func (f fields) set(path string, value any) error {
	if value == nil {
		unstructured.RemoveNestedField(f, strings.Split(path, ".")...)
		return nil
	}
	return unstructured.SetNestedField(f, value, strings.Split(path, ".")...)
}

func (f fields) selector(path string) (labels.Selector, error) {
	var selector metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(f.object(path), &selector); err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&selector)
}

// workload returns the part of obj that says how pods are made and updated, and its kind.
func (k *kind) workload(obj fields) (fields, *kind) {
	if k == unitedDeployments {
		for name, subset := range subsetKinds {
			if embedded := obj.object("spec.template." + name); embedded != nil {
				return embedded, subset
			}
		}
	}
	return obj, k
}

// Target is one object that has a rollout.
type Target struct {
	*kind
	kube.Key
	cluster *kube.Cluster
	client  *kube.Client[*kube.Unstructured]
}

// Find returns the object of a kind, which may be named in any way that kubectl takes. namespace is called only if it has one.
func Find(kindName, name string, namespace func() (string, error), connect func() (*kube.Cluster, error)) (t Target, err error) {
	if t.kind, err = kindNamed(kindName); err != nil {
		return t, err
	}
	if t.Name = name; !t.global {
		if t.Namespace, err = namespace(); err != nil {
			return t, err
		}
	}
	if t.cluster, err = connect(); err == nil {
		t.client = kube.ClientOf(t.cluster, t.Resource)
	}
	return t, err
}

func (t Target) String() string { return strings.ToLower(t.Kind) + "/" + t.Name }

func (t Target) fetch(ctx context.Context) (*kube.Unstructured, error) {
	return t.client.Fetch(ctx, t.Namespace, t.Name)
}

// edit stores what change makes of the object, and starts over if another writer came between.
func (t Target) edit(ctx context.Context, change func(*kube.Unstructured) error) (changed bool, err error) {
	err = retry.RetryOnConflict(editRetries, func() error {
		old, err := t.fetch(ctx)
		if err != nil {
			return err
		}
		obj := old.DeepCopy()
		if err := change(obj); err != nil {
			return err
		}
		if changed = !equality.Semantic.DeepEqual(old, obj); changed {
			_, err = t.client.Update(ctx, obj)
		}
		return err
	})
	return changed, err
}

// editRetries outlasts the status writes of a busy rollout.
var editRetries = wait.Backoff{Steps: 20, Duration: 10 * time.Millisecond, Factor: 1.2, Jitter: 0.5}
