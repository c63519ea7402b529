package handover

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/batch/hypernode"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/scheduler"
)

const (
	volcanoJobs     = "jobs.batch.volcano.sh"
	volcanoCronJobs = "cronjobs.batch.volcano.sh"
	volcanoQueues   = "queues.scheduling.volcano.sh"
	jobFlows        = "jobflows.flow.volcano.sh"
)

// volcanoFiles are the keys of the ConfigMaps that Fairlead reads where Volcano's own manifests put them.
var volcanoFiles = map[string]string{settings.ConfigMap: settings.Key, hypernode.ConfigMap: hypernode.Key}

var volcano = dialect{
	webhooks: []string{"mutatepod.volcano.sh", "validatepod.volcano.sh"},
	hooks:    func(_ *Handover, c *kube.Cluster) ([]webhook.Hook, error) { return batch.Hooks(c), nil },
	survey:   surveyVolcano,
	takeOver: carryVolcanoFiles,
	held:     []schema.GroupVersionResource{v1alpha1.SchemeGroupVersion.WithResource("jobs")},
	differences: []difference{
		{volcanoQueues, "spec.dequeueStrategy", []string{"fifo"}, Differs, "it takes effect: jobs wait behind the first"},
		{jobFlows, "spec.flows[*].patch", nil, Differs, "it takes effect, with any defaults that Volcano wrote into it"},
		{jobFlows, "spec.flows[*].dependsOn.probe", nil, Differs, "it takes effect"},
		{volcanoJobs, "spec.policies[*].action", partialRestarts, Differs, "the Job keeps its PodGroup and its admission"},
		{volcanoJobs, "spec.tasks[*].policies[*].action", partialRestarts, Differs, "the Job keeps its PodGroup and its admission"},
		{volcanoJobs, `metadata.labels.kueue\.x-k8s\.io/queue-name`, nil, Refused, "while Fairlead serves Kueue's API too, this Job is stopped until that queue admits it"},
	},
	losses: []difference{
		{volcanoQueues, "spec.dequeueStrategy", []string{"fifo"}, Differs, "Volcano ignores it"},
		{volcanoJobs, "spec.schedulerName", []string{scheduler.Name}, Refused, "Volcano does not answer to this name"},
		{volcanoJobs, "spec.tasks[*].template.spec.schedulerName", []string{scheduler.Name}, Refused, "Volcano does not answer to this name"},
		{jobFlows, "spec.flows[*].patch", nil, Refused, "Volcano ignores it"},
		{jobFlows, "spec.flows[*].dependsOn.probe", nil, Refused, "Volcano ignores it"},
		{volcanoJobs, `metadata.labels.kueue\.x-k8s\.io/queue-name`, nil, Refused, "Volcano runs the Job whether or not that queue has admitted it"},
	},
}

var partialRestarts = []string{"RestartPod", "RestartTask", "RestartPartition"}

const alwaysOn = "Fairlead cannot turn this off"

var volcanoFlags = map[string]fixed{
	"--scheduler-name":                    {"volcano", Refused, "Fairlead answers to the names volcano and fairlead"},
	"--default-queue":                     {"default", Refused, "the default queue is always named default"},
	"--node-selector":                     {"", Refused, "Fairlead schedules on all nodes"},
	"--plugins-dir":                       {"", Refused, "Fairlead loads no plugins"},
	"--scheduler-sharding-mode":           {"none", Refused, "Fairlead has no shards"},
	"--priority-class":                    {"true", Refused, alwaysOn},
	"--ignored-provisioners":              {"", Differs, "Fairlead checks the volumes of all provisioners"},
	"--inherit-owner-annotations":         {"true", Differs, alwaysOn},
	"--controllers":                       {"*", Differs, "Fairlead runs all its controllers"},
	"--max-requeue-num":                   {"15", Differs, "only invalid pods terminate a Job, after 15 retries"},
	"--max-queue-depth":                   {"5", Refused, "queues nest 5 deep"},
	"--enable-root-queue-protection":      {"true", Differs, alwaysOn},
	"--enable-queue-allocated-pods-check": {"false", Differs, "a queue that has pods can be deleted"},
	"SchedulingGatesQueueAdmission":       {"false", Refused, "Fairlead does not lift the queue allocation gate"},
	"WorkLoadSupport":                     {"true", Differs, alwaysOn},
	"VolcanoJobSupport":                   {"true", Differs, alwaysOn},
	"CronVolcanoJobSupport":               {"true", Differs, alwaysOn},
	"PodDisruptionBudgetsSupport":         {"true", Differs, alwaysOn},
	"QueueCommandSync":                    {"true", Differs, alwaysOn},
	"PriorityClass":                       {"true", Refused, alwaysOn},
}

// volcanoFile is a configuration in force, and where it is.
type volcanoFile struct {
	name   string
	source kube.Key
	text   string
	check  func(string) error
}

// volcanoConfiguration finds the files by Volcano's own Deployments, whose chart names them after its release.
func (h *Handover) volcanoConfiguration(ctx context.Context) (files []volcanoFile, err error) {
	files = []volcanoFile{
		{name: settings.ConfigMap, check: func(text string) error { _, err := settings.Parse(text); return err }},
		{name: hypernode.ConfigMap, check: hypernode.CheckSources},
	}
	if files[0].source, files[0].text, err = h.mounted(ctx, h.programOf("vc-scheduler"), "scheduler-conf"); err != nil {
		return nil, err
	}
	for i := range files {
		f := &files[i]
		if f.text != "" {
			continue
		}
		f.source = kube.Key{Namespace: h.record.Home, Name: f.name}
		if controllers := h.programOf("vc-controller-manager"); controllers != nil && f.name == hypernode.ConfigMap {
			f.source.Name = strings.TrimSuffix(controllers.Name, "s") + "-configmap"
		}
		data, err := h.readData(ctx, f.source)
		if err != nil {
			return nil, err
		}
		f.text = data[volcanoFiles[f.name]]
	}
	return slices.DeleteFunc(files, func(f volcanoFile) bool { return f.text == "" }), nil
}

func surveyVolcano(ctx context.Context, h *Handover) error {
	for _, r := range h.record.Programs {
		if r.Role != upstream.Extra {
			h.judgeFlags(r, volcanoFlags)
		}
	}
	for _, obj := range h.objects[volcanoCronJobs] {
		if zone, _, _ := unstructured.NestedString(obj.Object, "spec", "timeZone"); zone == "" {
			h.note(Differs, subjectOf(obj), "spec.timeZone", "without it the schedule is in UTC, whatever the controller's zone")
		}
	}
	files, err := h.volcanoConfiguration(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		h.noteErrors(Blocks, "ConfigMap "+f.source.String(), f.check(f.text))
		if f.name == settings.ConfigMap {
			h.judgePlugins(f)
		}
	}
	admission := h.programOf("vc-webhook-manager")
	for path := range strings.SplitSeq(admission.flags()["enabled-admission"], ",") {
		if path == "/pods/mutate" || path == "/pods/validate" || path == "/podgroups/mutate" {
			h.note(Refused, admission.String(), "--enabled-admission", "Fairlead has nothing in place of "+path)
		}
	}
	return nil
}

var otherwise = map[string]string{
	"preempt":                "victims are chosen by priority alone, whatever the tiers, and no gang is left below its minimum",
	"reclaim":                "every listed protection applies, whatever the tiers, and no gang is left below its minimum",
	"allocate":               "nodes are held for a blocked gang, unless its argument " + settings.ReservationArgument + " is false",
	"network-topology-aware": "for a gang with a topology, HyperNodes are compared by how many of its pods fit",
	"nodegroup":              "its preference is weighed with nodeaffinity.weight",
	"numa-aware":             "it never leads to an eviction",
}

func (h *Handover) judgePlugins(f volcanoFile) {
	var file struct {
		Actions string
		Tiers   []struct{ Plugins []struct{ Name string } }
	}
	_ = yaml.Unmarshal([]byte(f.text), &file) // its faults have been noted
	names := settings.List(file.Actions)
	for _, tier := range file.Tiers {
		for _, plugin := range tier.Plugins {
			names = append(names, plugin.Name)
		}
	}
	for _, name := range names {
		if message := otherwise[strings.TrimPrefix(name, "gang")]; message != "" {
			h.note(Differs, "ConfigMap "+f.source.String(), name, message)
		}
	}
}

func carryVolcanoFiles(ctx context.Context, h *Handover) error {
	files, err := h.volcanoConfiguration(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := h.putData(ctx, kube.Key{Namespace: configmap.Namespace, Name: f.name}, map[string]string{volcanoFiles[f.name]: f.text}); err != nil {
			return err
		}
	}
	return h.mark(ctx, keep)
}
