package probemarker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// finalizer keeps a deleted marker until no node is asked to run its probes.
	finalizer = "kruise.io/node-pod-probe-cleanup"
	// gather is how long a node's change waits for others to share its write.
	gather = 100 * time.Millisecond
	// nodeRoom bounds a NodePodProbe, but for its messages, well within what etcd stores.
	nodeRoom = 1 << 20
	// resultSize is what a probe's result takes up, besides its name and its message.
	resultSize = 140
)

type controller struct {
	*catalog
	cluster         *kube.Cluster
	pods            *kube.Store[*corev1.Pod]
	nodes           *kube.Store[*corev1.Node]
	objects         *kube.Store[*nodeProbes]
	podsOn, podsIn  func(string) []*corev1.Pod
	assigner, marks *kube.Controller
	counts          *kube.Reporter
}

// Setup declares the controllers.
func Setup(cluster *kube.Cluster) {
	c := &controller{
		catalog: newCatalog(cluster), cluster: cluster,
		pods: kube.Watch[*corev1.Pod](cluster), nodes: kube.Watch[*corev1.Node](cluster), objects: kube.Watch[*nodeProbes](cluster),
	}
	// The indexes are made at their first use, since most clusters have no markers.
	c.podsOn = func(node string) []*corev1.Pod {
		return c.pods.Index("node", func(pod *corev1.Pod) []string { return []string{pod.Spec.NodeName} })(node)
	}
	c.podsIn = func(namespace string) []*corev1.Pod { return c.pods.InNamespace()(namespace) }
	c.assigner = kube.NewController(cluster, "probe-assignments", kube.Parallelism/3, c.assign)
	c.marks = kube.NewController(cluster, "probe-marks", kube.Parallelism/3, c.mark)
	c.counts = kube.NewReporter(c.markers, "probe-markers", c.count)
	c.markers.OnChange(c.markerChanged)
	c.pods.OnChange(c.podChanged)
	c.objects.OnChange(c.objectChanged)
	c.nodes.OnChange(c.nodeChanged)
}

func (c *controller) touch(pod *corev1.Pod) {
	c.assigner.EnqueueAfter(kube.Key{Name: pod.Spec.NodeName}, gather)
	c.marks.Enqueue(kube.KeyOf(pod))
}

func (c *controller) markerChanged(old, current *marker) {
	m := kube.Either(old, current)
	c.counts.Touch(kube.KeyOf(m))
	if old != nil && current != nil && old.Generation == current.Generation {
		return
	}
	before := selectorOf(cmp.Or(old, m))
	for _, pod := range c.podsIn(m.Namespace) {
		if probed(pod) && (before.Matches(labels.Set(pod.Labels)) || current != nil && c.selects(current, pod)) {
			c.touch(pod)
		}
	}
}

func (c *controller) podChanged(old, current *corev1.Pod) {
	markersOf := func(pod *corev1.Pod) []*marker {
		if !probed(pod) {
			return nil
		}
		return c.of(pod)
	}
	before, after := markersOf(old), markersOf(current)
	switch {
	case len(before)+len(after) == 0:
	case slices.Equal(before, after) && old.Status.PodIP == current.Status.PodIP:
		c.marks.Enqueue(kube.KeyOf(current))
	default:
		c.touch(kube.Either(old, current))
		for _, m := range slices.Concat(before, after) {
			c.counts.Touch(kube.KeyOf(m))
		}
	}
}

func (c *controller) objectChanged(old, current *nodeProbes) {
	if old == nil || current == nil || old.Generation != current.Generation {
		c.assigner.Enqueue(kube.KeyOf(kube.Either(old, current)))
		for _, m := range c.markers.List() {
			if m.DeletionTimestamp != nil {
				c.counts.Touch(kube.KeyOf(m))
			}
		}
	}
	if current == nil {
		return
	}
	for _, entry := range current.Status.PodProbeStatuses {
		if !equality.Semantic.DeepEqual(entry.ProbeStates, resultsIn(old, entry.UID)) {
			c.marks.Enqueue(kube.Key{Namespace: entry.Namespace, Name: entry.Name})
		}
	}
}

func (c *controller) nodeChanged(old, current *corev1.Node) {
	if old != nil && current != nil && agent.IsVirtual(old) == agent.IsVirtual(current) {
		return
	}
	name := kube.Either(old, current).Name
	if _, exists := c.objects.Get(kube.Key{Name: name}); exists {
		c.assigner.Enqueue(kube.Key{Name: name})
	}
	if len(c.markers.List()) == 0 {
		return
	}
	for _, pod := range c.podsOn(name) {
		if probed(pod) && len(c.of(pod)) > 0 {
			c.touch(pod)
		}
	}
}

// assign makes a node's NodePodProbe list its pods' probes. A node that never had any has no object.
func (c *controller) assign(ctx context.Context, key kube.Key) (err error) {
	object, exists := c.objects.Get(key)
	node, _ := c.nodes.Get(key)
	if node == nil || agent.IsVirtual(node) {
		if exists {
			err = c.objects.Delete(ctx, object)
		}
		return err
	}
	switch wanted := c.probesOn(key.Name); {
	case !exists && len(wanted) > 0:
		object = &nodeProbes{Spec: v1alpha1.NodePodProbeSpec{PodProbes: wanted}}
		object.Name = key.Name
		_, err = c.objects.Create(ctx, object)
	case exists && !equality.Semantic.DeepEqual(object.Spec.PodProbes, wanted):
		// With no precondition, the agent's writes to the status are never in the way.
		text, _ := json.Marshal(wanted) // they were read from JSON
		_, err = c.objects.Patch(ctx, object, types.MergePatchType, fmt.Appendf(nil, `{"spec":{"podProbes":%s}}`, text))
	}
	return kube.UnlessGone(err)
}

// probesOn leaves out the largest pods' probes if not all fit, so that one marker cannot halt a whole node's.
func (c *controller) probesOn(node string) (entries []v1alpha1.PodProbe) {
	type sized struct {
		pod   *corev1.Pod
		entry v1alpha1.PodProbe
		size  int
	}
	var all []sized
	for _, pod := range c.podsOn(node) {
		if !probed(pod) {
			continue
		}
		next := sized{pod: pod, entry: v1alpha1.PodProbe{Namespace: pod.Namespace, Name: pod.Name, UID: string(pod.UID), IP: pod.Status.PodIP}}
		for _, m := range c.of(pod) {
			for _, probe := range m.Spec.Probes {
				name := nameOf(m, &probe)
				next.entry.Probes = append(next.entry.Probes, v1alpha1.ContainerProbe{Name: name, ContainerName: probe.ContainerName, Probe: probe.Probe})
				next.size += resultSize + len(name)
			}
		}
		if next.size > 0 {
			text, _ := json.Marshal(next.entry) // it was read from JSON
			next.size += len(text)
			all = append(all, next)
		}
	}
	slices.SortFunc(all, func(a, b sized) int { return cmp.Or(a.size-b.size, strings.Compare(a.entry.UID, b.entry.UID)) })
	room := nodeRoom
	for _, next := range all {
		if room -= next.size; room < 0 {
			c.cluster.Warn(next.pod, "TooManyProbes", "The pod's PodProbeMarkers do not run, since its node's probes take up over 1 MiB.")
		} else {
			entries = append(entries, next.entry)
		}
	}
	slices.SortFunc(entries, func(a, b v1alpha1.PodProbe) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
	})
	return entries
}

// assigned reports whether some node is asked to run a probe of a marker's.
func (c *controller) assigned(m *marker) bool {
	its := func(probe v1alpha1.ContainerProbe) bool { return strings.HasPrefix(probe.Name, m.Name+nameSeparator) }
	return slices.ContainsFunc(c.objects.List(), func(object *nodeProbes) bool {
		return slices.ContainsFunc(object.Spec.PodProbes, func(entry v1alpha1.PodProbe) bool {
			return entry.Namespace == m.Namespace && slices.ContainsFunc(entry.Probes, its)
		})
	})
}

func (c *controller) count(ctx context.Context, m *marker) error {
	switch deleted := m.DeletionTimestamp != nil; {
	case deleted && c.assigned(m):
		return nil
	case deleted || !slices.Contains(m.Finalizers, finalizer):
		return c.markers.SetFinalizer(ctx, m, finalizer, !deleted)
	}
	next := *m
	next.Status = v1alpha1.PodProbeMarkerStatus{ObservedGeneration: m.Generation}
	for _, pod := range c.podsIn(m.Namespace) {
		if probed(pod) && c.selects(m, pod) {
			next.Status.MatchedPods++
		}
	}
	if next.Status == m.Status {
		return nil
	}
	_, err := c.markers.UpdateStatus(ctx, &next)
	return err
}
