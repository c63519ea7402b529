package handover

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/validation"
)

const (
	multiKueueClusters = "multikueueclusters.kueue.x-k8s.io"
	workloads          = "workloads.kueue.x-k8s.io"
	chartConfig        = "fairlead-kueue-config"
)

var kueue = dialect{
	webhooks: []string{"mclusterqueue.kb.io", "vclusterqueue.kb.io"},
	hooks:    func(_ *Handover, c *kube.Cluster) ([]webhook.Hook, error) { return validation.Hooks(c), nil },
	survey:   surveyKueue,
	prepare: func(ctx context.Context, h *Handover) error {
		return h.copyKubeconfigs(ctx, h.record.Home, h.Namespace)
	},
	handBack: func(ctx context.Context, h *Handover) error {
		return h.copyKubeconfigs(ctx, h.Namespace, h.record.Home)
	},
	differences: []difference{
		{multiKueueClusters, "spec.clusterSource.clusterProfileRef", nil, Refused, "give it a kubeConfig"},
		{multiKueueClusters, "spec.clusterSource.kubeConfig.locationType", []string{"Path"}, Differs, "the file must be in Fairlead's pods too"},
		{multiKueueClusters, "spec.clusterSource.kubeConfig.locationType", []string{"Secret"}, Differs, "its Secret is copied once to Fairlead's namespace: whatever renews it must write there"},
	},
	losses: []difference{
		{workloads, "metadata.ownerReferences[*].apiVersion", []string{"batch.volcano.sh/v1alpha1", "apps.kruise.io/v1beta1"}, Refused, "Kueue does not queue this kind of owner"},
	},
}

// surveyKueue makes one Configuration of Kueue's file, its gates and its namespace.
func surveyKueue(ctx context.Context, h *Handover) error {
	manager := h.programOf("kueue")
	if manager == nil {
		h.note(Differs, "Kueue", "", "its Deployment was not found, so its Configuration cannot be judged or carried over: give Fairlead the file with --config")
		return nil
	}
	source, text, err := h.mounted(ctx, manager, "config")
	if err != nil {
		return err
	}
	subject := manager.String()
	if text != "" {
		subject = "ConfigMap " + source.String()
	}
	var file map[string]any
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		h.noteErrors(Blocks, subject, err)
		return nil
	} else if file == nil {
		file = map[string]any{"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration"}
	}
	file["namespace"] = cmp.Or[any](file["namespace"], manager.Namespace)
	gates := manager.gates()
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		h.noteErrors(Blocks, subject, unstructured.SetNestedField(file, gates[name], "featureGates", name))
	}
	whole, err := yaml.Marshal(file)
	if err != nil {
		return err
	}
	settings, err := config.Parse(whole)
	if err != nil {
		h.noteErrors(Blocks, subject, err)
		return nil
	}
	h.carried = string(whole)
	for _, name := range settings.Unneeded {
		h.note(Differs, subject, name, "Fairlead has no need of it")
	}
	if len(settings.Integrations.ExternalFrameworks) > 0 || len(settings.MultiKueue.ExternalFrameworks) > 0 {
		h.note(Differs, subject, "externalFrameworks", "what is carried over gives the manager no rights to these kinds: grant them by the chart's values first")
	}
	if !settings.Fairlead.Visibility && slices.ContainsFunc(h.record.Registrations, func(obj *kube.Unstructured) bool { return obj.GetKind() == apiServices.Kind }) {
		h.note(Differs, subject, "fairlead.visibility", "the visibility API is served only if this is set")
	}
	return h.noteReplaced(ctx, subject, file, settings.Unneeded)
}

// noteReplaced names the sections of Kueue's file that are lost because the chart has a Configuration of its own.
func (h *Handover) noteReplaced(ctx context.Context, subject string, file map[string]any, unneeded []string) error {
	data, err := h.readData(ctx, kube.Key{Namespace: h.Namespace, Name: chartConfig})
	var own map[string]any
	if err == nil {
		err = yaml.Unmarshal([]byte(data["config.yaml"]), &own)
	}
	if err != nil || own == nil {
		return err
	}
	needless := append([]string{"apiVersion", "kind", "namespace"}, unneeded...)
	for _, section := range slices.Sorted(maps.Keys(file)) {
		if _, kept := own[section]; !kept && !slices.Contains(needless, section) {
			h.note(Refused, subject, section, "the chart's value kueue.config replaces this whole file, and lacks this: copy it there")
		}
	}
	return nil
}

// copyKubeconfigs copies MultiKueue's credentials, which each side reads from its own namespace.
func (h *Handover) copyKubeconfigs(ctx context.Context, from, to string) error {
	for _, worker := range h.objects[multiKueueClusters] {
		source, _, _ := unstructured.NestedStringMap(worker.Object, "spec", "clusterSource", "kubeConfig")
		if source["location"] == "" || source["locationType"] == "Path" {
			continue
		}
		secret, err := h.secrets().Fetch(ctx, from, source["location"])
		if err == nil {
			err = h.ensureNamespace(ctx, to)
		}
		if err == nil {
			err = put(ctx, h.secrets(), kube.Key{Namespace: to, Name: secret.Name}, func(twin *corev1.Secret) { twin.Data = secret.Data })
		}
		if kube.UnlessGone(err) != nil {
			return err
		}
	}
	return nil
}
