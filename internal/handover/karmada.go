package handover

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	storedClusters = "clusters." + cluster.StoredGroupName
	searchAPI      = "v1alpha1.search.karmada.io"
	bindings       = "resourcebindings.work.karmada.io"
	clusterBinding = "clusterresourcebindings.work.karmada.io"
)

var (
	servedCluster = kube.ResourceOf(cluster.SchemeGroupVersion.WithKind("Cluster"))
	storedCluster = kube.ResourceOf(cluster.StoredGroupVersion.WithKind("Cluster"))
)

var karmada = dialect{
	hooks: func(h *Handover, c *kube.Cluster) ([]webhook.Hook, error) {
		s := settings.Default()
		s.Namespace = h.Namespace
		err := upstream.Carried{h.API: h.carried}.SetFlags(h.API, s.Flags())
		return fleet.Hooks(c, s), err
	},
	survey:   surveyKarmada,
	takeOver: copyClusters,
	differences: []difference{
		{storedClusters, "spec.syncMode", []string{"Pull"}, Differs, "its agent is left running; to replace it, stop it and run `fairlead join --pull` and `fairlead pull`"},
		{bindings, "spec.resource.apiVersion", uninterpreted, Refused, "Fairlead has no built-in rules for this kind: apply a ResourceInterpreterCustomization first"},
		{clusterBinding, "spec.resource.apiVersion", uninterpreted, Refused, "Fairlead has no built-in rules for this kind: apply a ResourceInterpreterCustomization first"},
	},
}

var uninterpreted = []string{
	"argoproj.io/v1alpha1", "flink.apache.org/v1beta1", "kyverno.io/v1", "helm.toolkit.fluxcd.io/v2beta1", "helm.toolkit.fluxcd.io/v2",
	"kustomize.toolkit.fluxcd.io/v1", "source.toolkit.fluxcd.io/v1", "source.toolkit.fluxcd.io/v1beta2",
}

var karmadaFlags = map[string]fixed{
	"--skipped-propagating-apis":             {"", Refused, "Fairlead propagates every kind that a policy selects"},
	"--scheduler-name":                       {"default-scheduler", Refused, "Fairlead places only the bindings of default-scheduler"},
	"--plugins":                              {"*", Refused, "Fairlead always applies every filter"},
	"--controllers":                          {"*", Differs, "Fairlead runs all its controllers, and none that follows the members' own autoscalers"},
	"--enable-scheduler-estimator":           {"false", Differs, "Fairlead reads the members' nodes itself, and calls no estimator"},
	"--no-execute-taint-eviction-purge-mode": {"Gracefully", Differs, "only a policy can choose the purge mode"},
	"--graceful-eviction-timeout":            {"10m", Differs, "it is 10 minutes, unless a policy says otherwise"},
	"GracefulEviction":                       {"true", Differs, alwaysOn},
	"PropagateDeps":                          {"true", Differs, alwaysOn},
	"MultiClusterService":                    {"false", Differs, "Fairlead does not serve that kind"},
}

// renamedFlags are Karmada's flags by their names in Fairlead, where both have one.
var renamedFlags = map[string]string{
	"cluster-monitor-grace-period": "agent-grace", "resource-eviction-rate": "eviction-rate",
}

func surveyKarmada(ctx context.Context, h *Handover) error {
	// Karmada propagates whatever RBAC a policy selects, and what it has sent must not be abandoned.
	carried := map[string]string{}
	if slices.ContainsFunc(slices.Concat(h.objects[bindings], h.objects[clusterBinding]), func(b *kube.Unstructured) bool {
		version, _, _ := unstructured.NestedString(b.Object, "spec", "resource", "apiVersion")
		return strings.HasPrefix(version, "rbac.authorization.k8s.io/")
	}) {
		carried["propagate-rbac"] = "true"
		h.note(Differs, "Karmada", "--propagate-rbac", "roles are being propagated, so Fairlead's hub gets this flag")
	}
	if h.programOf("karmada-controller-manager") == nil {
		h.note(Differs, "Karmada", "", "its Deployments were not found, so their flags cannot be judged or carried over, and you must stop them yourself")
	} else if h.programOf("karmada-descheduler") == nil {
		carried["unschedulable-threshold"] = "0"
	}
	known := new(settings.Default()).Flags()
	for _, r := range h.record.Programs {
		h.judgeFlags(r, karmadaFlags)
		flags, gates := r.flags(), r.gates()
		for name, value := range flags {
			if name = cmp.Or(renamedFlags[name], name); known.Lookup(name) != nil {
				carried[name] = value
			}
		}
		on := func(gate, group string) bool { value, set := gates[gate]; return value || !set && gates[group] }
		if on("Failover", "AllBeta") && flags["enable-no-execute-taint-eviction"] == "true" {
			carried["failover"] = "true"
		}
		if on("FederatedQuotaEnforcement", "AllAlpha") {
			carried["enforce-federated-quota"] = "true"
		}
	}
	if list, set := carried["skipped-propagating-namespaces"]; set {
		carried["skipped-propagating-namespaces"] = strings.ReplaceAll(list, ",", "|")
	}
	for name, value := range carried {
		if err := known.Set(name, value); err != nil {
			h.note(Blocks, "Karmada", "--"+name, err.Error())
			delete(carried, name)
		}
	}
	text, err := json.Marshal(carried)
	if h.carried = string(text); err != nil || isOurs(h.stored[h.system.Anchor]) {
		return err
	}
	h.objects[storedClusters], err = h.readClusters(ctx)
	return err
}

// readClusters returns the Clusters that Karmada serves, as Fairlead would store them.
func (h *Handover) readClusters(ctx context.Context) ([]*kube.Unstructured, error) {
	clusters, err := kube.ClientOf(h.cluster, servedCluster).FetchAll(ctx, "", metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading Clusters, for which karmada-aggregated-apiserver must still run: %w", err)
	}
	for _, c := range clusters {
		c.SetGroupVersionKind(storedCluster.GroupVersionKind)
	}
	return clusters, nil
}

// copyClusters moves Clusters out of the storage of Karmada's aggregated API server.
func copyClusters(ctx context.Context, h *Handover) error {
	if isOurs(h.stored[h.system.Anchor]) {
		return nil // they are Fairlead's already
	}
	at := slices.IndexFunc(h.ours, func(crd *definition) bool { return crd.Name == storedClusters })
	if err := h.adoptDefinition(ctx, h.ours[at]); err != nil {
		return err
	}
	clusters, err := h.readClusters(ctx)
	if err != nil {
		return err
	}
	client, uids := kube.ClientOf(h.cluster, storedCluster), map[string]types.UID{}
	for _, source := range clusters {
		if source.GetDeletionTimestamp() != nil {
			continue
		}
		// A new kind is served a moment after it is established.
		if err := h.await(ctx, func(ctx context.Context) error {
			twin, err := client.Create(ctx, portable(source))
			if apierrors.IsAlreadyExists(err) {
				if twin, err = client.Fetch(ctx, "", source.GetName()); err == nil {
					twin.Object["spec"] = source.Object["spec"]
					twin, err = client.Update(ctx, twin)
				}
			}
			if err == nil {
				twin.Object["status"], uids[twin.GetName()] = source.Object["status"], twin.GetUID()
				_, err = client.UpdateStatus(ctx, twin)
			}
			return err
		}); err != nil {
			return fmt.Errorf("copying the Cluster %s: %w", source.GetName(), err)
		}
	}
	return h.reown(ctx, uids)
}

// reown points at the copies all that belongs to a Cluster. They have new UIDs, so the
// garbage collector would otherwise delete the members' credentials.
func (h *Handover) reown(ctx context.Context, uids map[string]types.UID) error {
	stale := func(owner metav1.OwnerReference) bool {
		return schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind) == servedCluster.GroupVersionKind && uids[owner.Name] != ""
	}
	for _, kind := range []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("Secret"), coordinationv1.SchemeGroupVersion.WithKind("Lease"), work.SchemeGroupVersion.WithKind("Work"),
	} {
		client := kube.ClientOf(h.cluster, kube.ResourceOf(kind))
		objects, err := client.FetchAll(ctx, "", metav1.ListOptions{})
		if err != nil {
			return err
		}
		objects = slices.DeleteFunc(objects, func(obj *kube.Unstructured) bool { return !slices.ContainsFunc(obj.GetOwnerReferences(), stale) })
		if err := kube.Each(ctx, objects, func(ctx context.Context, obj *kube.Unstructured) error {
			return change(ctx, client, kube.KeyOf(obj), func(obj *kube.Unstructured) {
				owners := obj.GetOwnerReferences()
				for i, owner := range owners {
					if stale(owner) {
						owners[i].APIVersion, owners[i].UID = cluster.StoredGroupVersion.String(), uids[owner.Name]
					}
				}
				obj.SetOwnerReferences(owners)
				// A Cluster's own Works hold the proxy's role in the member, which Fairlead's hub writes directly.
				if spec, ok := obj.Object["spec"].(map[string]any); ok && kind.Kind == "Work" {
					spec["suspendDispatching"] = true
				}
			})
		}); err != nil {
			return err
		}
	}
	return nil
}
