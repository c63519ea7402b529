// Package setup turns manifests into a configuration to replay, by the
// translation that the manager uses.
package setup

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/podgroup"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/queueing/validation"
	"fairlead.dev/fairlead/internal/replay"
	"fairlead.dev/fairlead/internal/resources"
)

// Setup gathers the objects of one configuration.
type Setup struct {
	settings      *settings.Settings
	config        *config.Config
	queues        map[string]*scheduling.Queue
	clusterQueues map[string]*kueue.ClusterQueue
	cohorts       map[string]*kueue.Cohort
	flavors       map[string]*kueue.ResourceFlavor
	nodes         map[string]*corev1.Node
	// plain turns reservation off whatever the settings say.
	plain bool
}

// Presets are the configurations that need no file. In each, all teams share one queue.
var Presets = []string{"reservation", "fifo", "skip"}

// New returns Fairlead's defaults, which are also the preset "reservation", or another of Presets.
func New(preset string) (*Setup, error) {
	shipped, err := settings.Parse(settings.Shipped)
	shared := &scheduling.Queue{}
	if shared.Name = replay.DefaultQueue; preset == "fifo" {
		shared.Spec.DequeueStrategy = scheduling.DequeueStrategyFIFO
	}
	return &Setup{
		settings: shipped, config: config.Default(), plain: preset == "fifo" || preset == "skip",
		queues: map[string]*scheduling.Queue{shared.Name: shared}, clusterQueues: map[string]*kueue.ClusterQueue{},
		cohorts: map[string]*kueue.Cohort{}, flavors: map[string]*kueue.ResourceFlavor{}, nodes: map[string]*corev1.Node{},
	}, err
}

// Add takes in one object. It refuses what a replay would leave out.
func (s *Setup) Add(obj *unstructured.Unstructured) error {
	raw, err := obj.MarshalJSON()
	if err != nil {
		return err
	}
	switch kind := obj.GroupVersionKind(); {
	case kind == scheduling.SchemeGroupVersion.WithKind("Queue"):
		return add(s.queues, raw, obj.GetName())
	case kind == kueue.SchemeGroupVersion.WithKind("ClusterQueue"):
		return add(s.clusterQueues, raw, obj.GetName())
	case kind == kueue.SchemeGroupVersion.WithKind("Cohort"):
		return add(s.cohorts, raw, obj.GetName())
	case kind == kueue.SchemeGroupVersion.WithKind("ResourceFlavor"):
		return add(s.flavors, raw, obj.GetName())
	case kind == corev1.SchemeGroupVersion.WithKind("Node"):
		// A newer Kubernetes may have printed it, so unknown fields pass.
		s.nodes[obj.GetName()] = &corev1.Node{}
		return decode.JSON(raw, s.nodes[obj.GetName()])
	case kind == corev1.SchemeGroupVersion.WithKind("ConfigMap"):
		text, found, _ := unstructured.NestedString(obj.Object, "data", settings.Key)
		if !found {
			return fmt.Errorf("data has no key %s", settings.Key)
		}
		s.settings, err = settings.Parse(text)
	case kind.GroupKind() == schema.GroupKind{Group: "config." + kueue.GroupName, Kind: "Configuration"}:
		s.config, err = config.Parse(raw)
	case kind.Kind == "Namespace" || kind.Kind == "LocalQueue":
		// A job's team leads straight to its queue.
	case kind.Group == kueue.GroupName && kind.Version != kueue.SchemeGroupVersion.Version:
		return fmt.Errorf("apiVersion: a replay reads %s", kueue.SchemeGroupVersion)
	default:
		return errors.New("a replay reads Nodes, Queues, the scheduler's ConfigMap, ClusterQueues, Cohorts, ResourceFlavors and Kueue's Configuration")
	}
	return err
}

func add[T any](all map[string]*T, raw []byte, name string) error {
	all[name] = new(T)
	unknown, err := decode.Strict(raw, all[name])
	if err != nil {
		return err
	}
	return unknown.ToAggregate()
}

// Cluster translates the objects. If there is no Node among them, uniform says what nodes there are.
func (s *Setup) Cluster(name string, gpu corev1.ResourceName, uniform func(*vector.Space) (int, vector.Vector, error)) (*replay.Cluster, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	space := vector.NewSpace()
	c := &replay.Cluster{
		Name: name, Space: space, GPU: space.Dim(string(gpu)), Nodes: map[string]vector.Vector{},
		Policy: s.settings.Policy(space), Queues: map[string]schedule.QueueSpec{},
		Admission: core.Settings(space, s.config), ClusterQueues: map[string]admission.QueueSpec{},
		Cohorts: map[string]quota.NodeSpec{}, Flavors: map[string]map[string]bool{},
	}
	if c.Policy.Reserve = c.Policy.Reserve && !s.plain; s.settings.Deadlines {
		c.Patience = s.settings.WaitingTime
	}
	for name, queue := range s.queues {
		queue.Default()
		c.Queues[name] = podgroup.QueueSpec(space, queue, s.settings)
	}
	for name, cohort := range s.cohorts {
		c.Cohorts[name] = core.CohortSpec(space, cohort)
	}
	for name, queue := range s.clusterQueues {
		spec := core.QueueSpec(space, queue)
		spec.Halted = queue.Spec.StopPolicy.Stops()
		c.ClusterQueues[name] = spec
	}
	if len(s.nodes) == 0 {
		count, each, err := uniform(space)
		for i := range count {
			c.Nodes[fmt.Sprintf("node-%05d", i)] = each
		}
		return c, err
	}
	for name := range s.flavors {
		c.Flavors[name] = map[string]bool{}
	}
	for name, node := range s.nodes {
		if !node.Spec.Unschedulable {
			c.Nodes[name] = resources.Offered(space, node.Status.Allocatable)
		}
		for flavor, nodes := range c.Flavors {
			nodes[name] = topology.Owns(&s.flavors[flavor].Spec, node)
		}
	}
	return c, nil
}

func (s *Setup) check() error {
	var problems []error
	refuse := func(kind, name, field string) {
		problems = append(problems, fmt.Errorf("%s %s: %s: a replay cannot model this", kind, name, field))
	}
	if s.settings.NodeGroups.Filter || s.settings.NodeGroups.Score {
		refuse("ConfigMap", settings.ConfigMap, "the plugin nodegroup")
	}
	if len(s.settings.Headroom) > 0 {
		refuse("ConfigMap", settings.ConfigMap, "resource-strategy-fit's proportional")
	}
	if r := s.config.Resources; len(r.Transformations)+len(r.ExcludeResourcePrefixes) > 0 || r.QuotaCheckStrategy == config.IgnoreUndeclared {
		refuse("Kueue's", "Configuration", "resources")
	}
	for _, name := range slices.Sorted(maps.Keys(s.nodes)) {
		if s.nodes[name].Status.Allocatable.Pods().IsZero() {
			return fmt.Errorf("node %s: status.allocatable.pods is missing", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.cohorts)) {
		if err := validation.Cohort(s.cohorts[name]); err != nil {
			problems = append(problems, fmt.Errorf("cohort %s: %w", name, err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.flavors)) {
		if flavor := s.flavors[name]; flavor.Spec.TopologyName != "" {
			refuse("ResourceFlavor", name, "spec.topologyName")
		} else if flavor.Annotations[kueue.FitNodesAnnotation] == "true" {
			refuse("ResourceFlavor", name, kueue.FitNodesAnnotation)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.clusterQueues)) {
		if queue := s.clusterQueues[name]; queue.Spec.AdmissionChecksStrategy != nil {
			refuse("ClusterQueue", name, "spec.admissionChecksStrategy")
		} else if err := validation.ClusterQueue(queue); err != nil {
			problems = append(problems, fmt.Errorf("ClusterQueue %s: %w", name, err))
		}
	}
	return errors.Join(problems...)
}
