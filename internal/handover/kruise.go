package handover

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/sidecarset"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	cloneSets    = "clonesets.apps.kruise.io"
	statefulSets = "statefulsets.apps.kruise.io"
)

var kruise = dialect{
	webhooks:   []string{"msidecarset.kb.io", "vsidecarset.kb.io"}, // Kruise Rollouts has namesakes of those for workloads
	surveyBack: surveyAgents,
	hooks: func(h *Handover, c *kube.Cluster) ([]webhook.Hook, error) {
		gates, err := upstream.Carried{h.API: h.carried}.Values(h.API)
		if err != nil {
			return nil, err
		}
		// In the upstream's namespace are the allow-lists and revisions that would be carried over.
		s, err := settings.New(h.record.Home, gates)
		return apps.Hooks(c, s), err
	},
	survey: surveyKruise,
	takeOver: func(ctx context.Context, h *Handover) error {
		return h.copyKruiseState(ctx, h.record.Home, h.Namespace)
	},
	handBack: func(ctx context.Context, h *Handover) error {
		if err := h.copyKruiseState(ctx, h.Namespace, h.record.Home); err != nil {
			return err
		}
		return h.respellRevisions(ctx)
	},
	held: []schema.GroupVersionResource{
		batchv1.SchemeGroupVersion.WithResource("jobs"), v1beta1.SchemeGroupVersion.WithResource("broadcastjobs"), v1beta1.SchemeGroupVersion.WithResource("imagelistpulljobs"),
		v1beta1.SchemeGroupVersion.WithResource("imagepulljobs"), v1alpha1.SchemeGroupVersion.WithResource("podprobemarkers"),
	},
	differences: []difference{
		{cloneSets, "spec.updateStrategy.paused", []string{"true"}, Differs, "while paused, the set creates no pod of the new revision"},
		{cloneSets, `metadata.labels.kueue\.x-k8s\.io/queue-name`, nil, Differs, "Fairlead can queue its pods, if that framework is on"},
		{statefulSets, "spec.volumeClaimUpdateStrategy.type", []string{"OnPodRollingUpdate"}, Differs, "volumes grow without an edit to the pod template"},
		{"advancedcronjobs.apps.kruise.io", "spec.template.*.metadata.labels", nil, Differs, "they reach the job"},
		{"ephemeraljobs.apps.kruise.io", "spec.replicas", nil, Differs, "the job also ends if fewer pods match"},
		{"podunavailablebudgets.policy.kruise.io", `metadata.annotations.kruise\.io/pub-protect-operations`, nil, Differs, "every listed operation is guarded, whatever the gates"},
	},
	either: kruiseDormant,
	losses: []difference{
		{cloneSets, "spec.updateStrategy.type", []string{"OnDelete"}, Refused, "OpenKruise refuses every edit of such a set, and its new pods never become ready"},
	},
}

// kruiseOn are OpenKruise's gates that are on unless set, and kruiseBeta the others that AllBeta turns on.
var (
	kruiseOn = []string{
		"PodWebhook", "KruiseDaemon", "DaemonWatchingPod", "WorkloadSpread", "PodUnavailableBudgetDeleteGate", "InPlaceUpdateEnvFromMetadata",
		"StatefulSetAutoDeletePVC", "PodProbeMarkerGate", "PodIndexLabel",
	}
	kruiseBeta = []string{"ResourcesDeletionProtection"}
)

// kruiseSettings are the gates that Fairlead has too.
var kruiseSettings = []settings.Gate{
	settings.CloneSetPartitionRollback, settings.CloneSetShortHash, settings.EnableSortSidecarContainerByName, settings.InPlacePodVerticalScaling,
	settings.InPlaceWorkloadVerticalScaling, settings.PodUnavailableBudgetUpdateGate, settings.PreDownloadImageForDaemonSetUpdate,
	settings.PreDownloadImageForInPlaceUpdate, settings.SidecarSetPatchPodMetadataDefaultsAllowed, settings.TemplateNoDefaults,
}

var kruiseGates = map[string]fixed{
	"PodWebhook":                             {"true", Differs, alwaysOn},
	"WorkloadSpread":                         {"true", Differs, alwaysOn},
	"PodUnavailableBudgetDeleteGate":         {"true", Differs, alwaysOn},
	"StatefulSetAutoDeletePVC":               {"true", Refused, "Fairlead deletes claims as a set's retention policy says"},
	"PodIndexLabel":                          {"true", Differs, alwaysOn},
	"InPlaceUpdateEnvFromMetadata":           {"true", Differs, alwaysOn},
	"ResourcesDeletionProtection":            {"true", Differs, "Fairlead always honours the label policy.kruise.io/delete-protection"},
	"SidecarTerminator":                      {"true", Differs, "Fairlead always stops the sidecars that ask for it"},
	"KruisePodReadinessGate":                 {"false", Refused, "only the pods of OpenKruise's workloads get the gate KruisePodReady"},
	"PreparingUpdateAsUpdate":                {"false", Refused, "a pod in PreparingUpdate does not count as updated"},
	"EnhancedLivenessProbe":                  {"false", Refused, "liveness probes stay with the kubelet"},
	"RecreatePodWhenChangeVCTInCloneSetGate": {"false", Refused, "an edit of a CloneSet's claim templates recreates no pod"},
}

var kruiseFlags = map[string]fixed{
	"--namespace": {"", Refused, "Fairlead acts in all namespaces"},
	"--cloneset-scaling-exclude-preparing-delete": {"false", Refused, "label each CloneSet with " + v1alpha1.CloneSetExcludePreparingDelete},
	"--assign-pods-by-scheduler":                  {"true", Differs, alwaysOn},
	"--assign-bcj-pods-by-scheduler":              {"true", Differs, alwaysOn},
}

// kruiseDormant is what Fairlead always acts on, and OpenKruise only under a gate that is off.
func kruiseDormant(h *Handover) (dormant []difference) {
	given := h.programOf("kruise-manager").gates()
	add := func(gate, crd, path, effect string) {
		if !gateOf(given, gate) {
			dormant = append(dormant, difference{crd, path, nil, Refused, "Fairlead acts on it, and OpenKruise without the gate " + gate + " does not" + effect})
		}
	}
	add("StatefulSetStartOrdinal", statefulSets, "spec.ordinals.start", ", so pods would be replaced")
	add("ResourceDistributionGate", "resourcedistributions.apps.kruise.io", "spec", "")
	// Either of these turns the third on.
	if !gateOf(given, string(settings.PreDownloadImageForInPlaceUpdate)) && !gateOf(given, string(settings.PreDownloadImageForDaemonSetUpdate)) {
		add("ImagePullJobGate", "imagepulljobs.apps.kruise.io", "spec", "")
		add("ImagePullJobGate", "imagelistpulljobs.apps.kruise.io", "spec", "")
	}
	return dormant
}

// gateOf is the value that a gate of OpenKruise's has under the given ones.
func gateOf(given map[string]bool, name string) bool {
	group := "AllAlpha"
	if slices.Contains(kruiseOn, name) || slices.Contains(kruiseBeta, name) {
		group = "AllBeta"
	}
	for _, key := range []string{name, group} {
		if on, set := given[key]; set {
			return on
		}
	}
	return slices.Contains(kruiseOn, name)
}

func surveyKruise(ctx context.Context, h *Handover) error {
	manager := h.programOf("kruise-manager")
	if manager == nil {
		h.note(Differs, "OpenKruise", "", "its Deployment was not found, so its gates cannot be judged or carried over: give them to Fairlead with --kruise-gates")
		return nil
	}
	h.judgeFlags(manager, kruiseFlags)
	given, carried := manager.gates(), map[string]string{}
	for _, gate := range kruiseSettings {
		if on := gateOf(given, string(gate)); on != (settings.Settings{}).On(gate) {
			carried[string(gate)] = strconv.FormatBool(on)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(kruiseGates)) {
		if value, rule := strconv.FormatBool(gateOf(given, name)), kruiseGates[name]; value != rule.value {
			h.note(rule.verdict, manager.String(), name+"="+value, rule.message)
		}
	}
	text, err := json.Marshal(carried)
	if h.carried = string(text); err != nil {
		return err
	}
	// Its image is usually the manager's.
	daemon := slices.IndexFunc(h.record.Programs, func(r *running) bool { return r.Kind == daemonSetKind })
	if daemon < 0 {
		return nil
	}
	agents, err := h.agents(ctx)
	if len(agents) == 0 {
		h.note(Differs, h.record.Programs[daemon].String(), "", "it is stopped too: until Fairlead's agent runs, no node pulls images, restarts containers or runs probes")
	}
	return err
}

// surveyAgents keeps a node from having two daemons, and Fairlead's from running with no admission to confine it.
func surveyAgents(ctx context.Context, h *Handover) error {
	agents, err := h.agents(ctx)
	for _, agent := range agents {
		h.note(Blocks, daemonSetKind+" "+kube.KeyOf(agent).String(), "", "stop Fairlead's agent first: name kruise in the chart's value takeover")
	}
	return err
}

func (h *Handover) agents(ctx context.Context) ([]*appsv1.DaemonSet, error) {
	all, err := kube.ClientFor[*appsv1.DaemonSet](h.cluster).FetchAll(ctx, h.Namespace, metav1.ListOptions{})
	return slices.DeleteFunc(all, func(d *appsv1.DaemonSet) bool { return d.Spec.Template.Spec.ServiceAccountName != "fairlead-agent" }), err
}

// copyKruiseState copies what each side keeps in its own namespace: the allow-lists, and SidecarSets' revisions.
func (h *Handover) copyKruiseState(ctx context.Context, from, to string) error {
	if err := h.ensureNamespace(ctx, to); err != nil {
		return err
	}
	data, err := h.readData(ctx, kube.Key{Namespace: from, Name: settings.ConfigMap})
	if err == nil && data != nil {
		err = h.putData(ctx, kube.Key{Namespace: to, Name: settings.ConfigMap}, data)
	}
	if err != nil {
		return err
	}
	client := kube.ClientFor[*appsv1.ControllerRevision](h.cluster)
	revisions, err := client.FetchAll(ctx, from, metav1.ListOptions{LabelSelector: sidecarset.NameLabel})
	if err != nil {
		return err
	}
	return kube.Each(ctx, revisions, func(ctx context.Context, source *appsv1.ControllerRevision) error {
		return put(ctx, client, kube.Key{Namespace: to, Name: source.Name}, func(twin *appsv1.ControllerRevision) {
			twin.Labels, twin.Annotations, twin.OwnerReferences, twin.Revision = source.Labels, source.Annotations, source.OwnerReferences, source.Revision
			if twin.UID == "" {
				twin.Data = source.Data
			}
		})
	})
}
