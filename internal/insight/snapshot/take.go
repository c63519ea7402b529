package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"fairlead.dev/fairlead/api"
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	kruiseconversion "fairlead.dev/fairlead/internal/apps/conversion"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/ask"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	kueueconversion "fairlead.dev/fairlead/internal/queueing/conversion"
)

// family is some kinds of one group. A snapshot would mislead without those that are needed.
type family struct {
	version string // as in apiVersion
	kinds   string
	needed  bool
}

var families = []family{
	{"v1", "Namespace Node Pod", true},
	{"scheduling.k8s.io/v1", "PriorityClass", true},
	{"scheduling.volcano.sh/v1beta1", "Queue PodGroup", true},
	{"batch.volcano.sh/v1alpha1", "Job", true},
	{"topology.volcano.sh/v1alpha1", "HyperNode", true},
	{"kueue.x-k8s.io/v1beta2", "ClusterQueue LocalQueue Cohort ResourceFlavor Topology AdmissionCheck WorkloadPriorityClass Workload", true},
	{"nodeinfo.volcano.sh/v1alpha1", "Numatopology", false},
	{"v1", "LimitRange ResourceQuota PersistentVolume PersistentVolumeClaim Service ReplicationController", false},
	{"apps/v1", "Deployment ReplicaSet StatefulSet DaemonSet", false},
	{"batch/v1", "Job", false},
	{"policy/v1", "PodDisruptionBudget", false},
	{"node.k8s.io/v1", "RuntimeClass", false},
	{"storage.k8s.io/v1", "StorageClass CSINode CSIDriver CSIStorageCapacity VolumeAttachment", false},
	{"resource.k8s.io/v1", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice DeviceTaintRule", false},
	{"policy.kruise.io/v1alpha1", "PodUnavailableBudget", false},
	{"apps.kruise.io/v1alpha1", "CloneSet UnitedDeployment", false},
	{"apps.kruise.io/v1beta1", "StatefulSet DaemonSet SidecarSet", false},
}

// apis names each API by a group that a cluster has if it is on.
var apis = map[string]string{"policy.kruise.io": "kruise", schedulingv1beta1.GroupName: "volcano", kueue.GroupName: "kueue"}

// KeptKey returns the one key that a snapshot holds of a ConfigMap, or "" if it holds none.
func KeptKey(configMap kube.Key) string {
	if configMap.Name == evictions.ConfigMap {
		return evictions.StoppedKey
	}
	return volcanoMaps[configMap]
}

var volcanoMaps = map[kube.Key]string{
	{Namespace: configmap.Namespace, Name: settings.ConfigMap}:                        settings.Key,
	{Namespace: configmap.Namespace, Name: settings.ConfigMap + configmap.CopySuffix}: settings.Key,
}

// kueueConfig is where Kueue's own installation has its Configuration.
var kueueConfig = kube.Key{Namespace: "kueue-system", Name: "kueue-manager-config"}

type taker struct {
	*Snapshot
	cluster *kube.Cluster
	dynamic dynamic.Interface
	served  map[schema.GroupVersionKind]metav1.APIResource
}

// Take reads a cluster, which need not run Fairlead. It only gets and lists, apart
// from one Question. configuration, unless empty, stands in for the manager's --config.
func Take(ctx context.Context, connection *rest.Config, configuration string) (*Snapshot, error) {
	connection = rest.CopyConfig(connection)
	connection.QPS, connection.WarningHandler = -1, rest.NoWarnings{}
	t := taker{Snapshot: &Snapshot{TypeMeta: Format}, served: map[schema.GroupVersionKind]metav1.APIResource{}}
	var err error
	if t.cluster, err = kube.Connect("fairlead", connection, api.NewScheme()); err != nil {
		return nil, err
	}
	if t.dynamic, err = dynamic.NewForConfig(connection); err != nil {
		return nil, err
	}
	if err := t.discover(); err != nil {
		return nil, err
	}
	if _, hub := t.served[cluster.SchemeGroupVersion.WithKind("Cluster")]; hub {
		return nil, errors.New("this cluster is a hub, whose objects are templates that do not run in it; snapshot and plan work on its members")
	}
	if err := t.readSettings(ctx, connection, configuration); err != nil {
		return nil, err
	}
	wanted, err := t.wanted()
	if err != nil {
		return nil, err
	}
	for _, f := range wanted {
		for kind := range strings.FieldsSeq(f.kinds) {
			if err := t.list(ctx, schema.FromAPIVersionAndKind(f.version, kind)); apierrors.IsForbidden(err) && !f.needed {
				t.Unread = append(t.Unread, "the objects of kind "+schema.FromAPIVersionAndKind(f.version, kind).GroupKind().String())
			} else if err != nil {
				return nil, err
			}
		}
	}
	t.Taken = time.Now().UTC().Truncate(time.Second).Add(time.Second)
	return t.Snapshot, t.readConfigMaps(ctx)
}

func (t taker) discover() error {
	_, lists, err := t.cluster.Clientset.Discovery().ServerGroupsAndResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) { // only aggregated APIs fail so, and none is read
		return err
	}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if kind := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind); !strings.Contains(resource.Name, "/") {
				t.served[kind] = resource
			}
		}
	}
	return nil
}

func (t taker) readSettings(ctx context.Context, connection *rest.Config, configuration string) (err error) {
	for kind := range t.served {
		if name := apis[kind.Group]; name != "" && !slices.Contains(t.Settings.APIs, name) {
			t.Settings.APIs = append(t.Settings.APIs, name)
		}
	}
	slices.Sort(t.Settings.APIs)
	defer func() { t.Settings.Config = cmp.Or(configuration, t.Settings.Config) }()
	if _, ours := t.served[answer.QuestionKind]; ours {
		client, err := ask.New(connection)
		if err != nil {
			return err
		}
		if told, err := client.Settings(ctx); err == nil {
			t.Settings = told
		} else if configuration == "" {
			t.Unread = append(t.Unread, "the manager's settings, so the defaults stand in: "+err.Error())
		}
		return nil
	}
	if configuration != "" || !slices.Contains(t.Settings.APIs, "kueue") {
		return nil
	}
	stored, err := t.cluster.Clientset.CoreV1().ConfigMaps(kueueConfig.Namespace).Get(ctx, kueueConfig.Name, metav1.GetOptions{})
	if err == nil {
		text := stored.Data[config.ConfigMapKey]
		if _, err = config.Parse([]byte(text)); err == nil {
			t.Settings.Config = text
		}
	}
	if err != nil {
		t.Unread = append(t.Unread, fmt.Sprintf("Kueue's Configuration, so the defaults stand in unless you give --config: %v", err))
	}
	return nil
}

// wanted adds the kinds of job that can be queued, and those that they draw on.
func (t taker) wanted() ([]family, error) {
	wanted, rows := slices.Clone(families), workload.Builtin()
	if t.Settings.Config != "" {
		configured, err := config.Parse([]byte(t.Settings.Config))
		if err != nil {
			return nil, fmt.Errorf("the Kueue Configuration: %w", err)
		}
		rows = append(rows, configured.Fairlead.Kinds...)
	}
	for _, row := range rows {
		for _, kind := range append([]schema.GroupVersionKind{row.GroupVersionKind()}, row.Reads...) {
			if !listed(kind.GroupKind()) {
				wanted = append(wanted, family{kind.GroupVersion().String(), kind.Kind, false})
			}
		}
	}
	return wanted, nil
}

// listed reports whether a kind is one whose fields Fairlead knows.
func listed(kind schema.GroupKind) bool { return Stored(kind) != "" }

// Stored returns the apiVersion in which a snapshot holds a kind of Kubernetes' or Fairlead's, or "".
func Stored(kind schema.GroupKind) string {
	for _, f := range families {
		if schema.FromAPIVersionAndKind(f.version, "").Group == kind.Group && slices.Contains(strings.Fields(f.kinds), kind.Kind) {
			return f.version
		}
	}
	return ""
}

var conversions = map[string]convert.Group{kueueconversion.Group.Name: kueueconversion.Group, kruiseconversion.Group.Name: kruiseconversion.Group}

// Normalize puts an object in the version that a snapshot holds, and scrubs it.
func Normalize(obj *kube.Unstructured) error {
	kind := obj.GroupVersionKind()
	if group, converts := conversions[kind.Group]; converts && listed(kind.GroupKind()) && obj.GetAPIVersion() != Stored(kind.GroupKind()) {
		raw, err := obj.MarshalJSON()
		if err == nil {
			raw, err = group.Convert(raw, Stored(kind.GroupKind()))
		}
		if err != nil {
			return err
		}
		if err := obj.UnmarshalJSON(raw); err != nil {
			return err
		}
	}
	scrub(obj)
	return nil
}

// list falls back on the older version of a kind that has two.
func (t taker) list(ctx context.Context, kind schema.GroupVersionKind) error {
	from := kind
	if _, served := t.served[from]; !served {
		from.Version = conversions[kind.Group].Old
	}
	resource, served := t.served[from]
	if !served || t.Find(kind.GroupKind()) != nil {
		return nil
	}
	k := Kind{Group: kind.Group, Version: kind.Version, Kind: kind.Kind, Plural: resource.Name, ShortNames: resource.ShortNames, Namespaced: resource.Namespaced}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return t.dynamic.Resource(from.GroupVersion().WithResource(resource.Name)).List(ctx, options)
	})
	if err := pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		obj := new(*item.(*kube.Unstructured))
		k.Items = append(k.Items, obj)
		return Normalize(obj)
	}); err != nil {
		return fmt.Errorf("reading %s: %w", k.Resource().Name(), err)
	}
	t.Kinds = append(t.Kinds, k)
	return nil
}

func (t taker) readConfigMaps(ctx context.Context) error {
	k := Kind{Version: "v1", Kind: "ConfigMap", Plural: "configmaps", Namespaced: true}
	var keys []kube.Key
	if slices.Contains(t.Settings.APIs, "volcano") {
		keys = slices.SortedFunc(maps.Keys(volcanoMaps), func(a, b kube.Key) int { return cmp.Compare(a.Name, b.Name) })
	}
	if t.Settings.Namespace != "" { // a manager has answered
		keys = append(keys, kube.Key{Namespace: t.Settings.Namespace, Name: evictions.ConfigMap})
	}
	for _, key := range keys {
		obj, err := t.dynamic.Resource(corev1.SchemeGroupVersion.WithResource(k.Plural)).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
		switch {
		case apierrors.IsForbidden(err):
			t.Unread = append(t.Unread, "the ConfigMap "+key.String())
		case err == nil:
			scrub(obj)
			k.Items = append(k.Items, obj)
		case !apierrors.IsNotFound(err):
			return err
		}
	}
	t.Kinds = append(t.Kinds, k)
	if obj := k.Get(kube.Key{Namespace: configmap.Namespace, Name: settings.ConfigMap}); obj != nil {
		if err := CheckConfigMap(obj); err != nil {
			t.Unread = append(t.Unread, fmt.Sprintf("the scheduler's ConfigMap, so the last good or the default configuration stands in: %v", err))
		}
	}
	return nil
}

// CheckConfigMap says why the scheduler would refuse its ConfigMap.
func CheckConfigMap(obj *kube.Unstructured) error {
	text, _, _ := unstructured.NestedString(obj.Object, "data", settings.Key)
	_, err := settings.Parse(text)
	return err
}
