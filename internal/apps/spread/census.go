package spread

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/engine/ranking"
	"fairlead.dev/fairlead/internal/kube"
)

// slot is the pods of one version in one subset. An index of -1 is no subset.
type slot struct {
	version string
	index   int
}

// member is a live pod of a spread.
type member struct {
	*corev1.Pod
	slot
	owner types.UID
	// found says that its subset comes from its node, and is not yet on record.
	found bool
	// steered says that it has a subset on record, which the spread may have lost since.
	steered bool
}

// census is where a spread's pods are. It follows them one by one, and is made
// anew when a spread or a workload of its namespace changes.
type census struct {
	spread  *spread
	size    int
	domains []divide.Domain
	members map[string]*member
	// slots have the pods beyond their subset's limit at the back.
	slots map[slot]ranking.Split[*member]
	// unschedulable are the members that a later subset might place, oldest first.
	unschedulable ranking.Ranking[*member]
	// outside are the members on a node that suits no subset.
	outside sets.Set[string]
	// unmarked are the members whose marks may be out of date.
	unmarked map[string]*member
	// placeOf holds the place of each pod that has appeared, and seen counts them by place.
	placeOf map[string]string
	seen    map[string]int
	// broods are the members' controllers.
	broods map[types.UID]*brood
	// latest is the version that the workload is moving to.
	latest string
	// crowded says that some subset holds more than its limit.
	crowded bool
}

type brood struct {
	owner   owners.Ref
	version string
	members int
}

func byAge(a, b *member) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

func byWorth(a, b *member) int { return cmp.Or(cmp.Compare(standing(b), standing(a)), byAge(a, b)) }

// census brings a spread's census up to date. After an error its inbox must be closed.
func (c *controller) census(ctx context.Context, ws *spread) (*census, error) {
	key := kube.KeyOf(ws)
	changed, complete := c.news.Drain(key)
	size, err := c.size(ctx, ws, false)
	if err != nil {
		return nil, err
	}
	stored, _ := c.censuses.Load(key)
	result, _ := stored.(*census)
	if !complete || result.size != size || result.spread.UID != ws.UID || result.spread.Generation != ws.Generation {
		result = &census{
			size: size, domains: domainsOf(ws, size), members: map[string]*member{}, slots: map[slot]ranking.Split[*member]{},
			unschedulable: ranking.New(byAge), unmarked: map[string]*member{}, placeOf: map[string]string{}, seen: map[string]int{}, broods: map[types.UID]*brood{},
			outside: sets.New[string](),
		}
		c.censuses.Store(key, result)
		for _, pod := range c.podsIn(ws.Namespace) {
			changed.Insert(pod.Name)
		}
	}
	result.spread = ws
	if changed.Has(nodeLabels) {
		changed = changed.Delete(nodeLabels).Union(result.outside)
	}
	var strays []*member
	trace, rivals := c.owners.Tracer(ctx), c.inNamespace(ws.Namespace)
	for name := range changed {
		result.drop(name)
		pod, ok := c.pods.Get(kube.Key{Namespace: ws.Namespace, Name: name})
		if !ok {
			continue
		}
		lineage, err := trace(pod)
		if err != nil {
			return nil, err
		}
		if m := result.admit(pod, lineage, rivals, c.pods.Deleting(pod)); m != nil && !m.steered {
			strays = append(strays, m)
		} else if m != nil {
			result.file(m, 1)
		}
	}
	// The pods that were never steered get what room the others leave.
	for _, m := range slices.SortedFunc(slices.Values(strays), byWorth) {
		if node, ok := c.nodes.Get(kube.Key{Name: m.Spec.NodeName}); ok {
			result.place(m, node)
		}
		if m.index < 0 && m.Spec.NodeName != "" {
			result.outside.Insert(m.Name)
		}
		result.file(m, 1)
	}
	crowded := false
	for at, pods := range result.slots {
		for _, m := range pods.Cut(result.domains[at.index].Max) {
			result.unmarked[m.Name] = m
		}
		crowded = crowded || pods.Len() > result.domains[at.index].Max
	}
	if crowded && !result.crowded {
		result.unmarked = maps.Clone(result.members)
	}
	result.crowded = crowded
	return result, c.findLatest(ctx, result)
}

// admit returns the member that a pod is, if it is one, with its subset as on record.
func (c *census) admit(pod *corev1.Pod, lineage owners.Lineage, rivals []*spread, deleting bool) *member {
	index, place := matchOf(c.spread, pod)
	if index >= 0 {
		c.placeOf[pod.Name] = place
		c.seen[place]++
	} else if first := claimant(rivals, pod, lineage); first == nil || first.Name != c.spread.Name || steeredBy(rivals, pod, lineage) {
		return nil
	}
	if !lineage.Includes(targetOf(c.spread)) || !kube.Live(pod) || deleting {
		return nil
	}
	owner := lineage.Workloads[0]
	m := &member{Pod: pod, slot: slot{versionOf(pod, versioned(owner)), index}, owner: owner.GetUID(), steered: place != ""}
	if c.broods[m.owner] == nil {
		c.broods[m.owner] = &brood{owner: owners.RefTo(owner)}
	}
	c.broods[m.owner].version = m.version
	c.broods[m.owner].members++
	c.members[m.Name], c.unmarked[m.Name] = m, m
	return m
}

func (c *census) drop(name string) {
	if place, ok := c.placeOf[name]; ok {
		delete(c.placeOf, name)
		if c.seen[place]--; c.seen[place] == 0 {
			delete(c.seen, place)
		}
	}
	if m := c.members[name]; m != nil {
		delete(c.members, name)
		delete(c.unmarked, name)
		c.outside.Delete(name)
		if c.broods[m.owner].members--; c.broods[m.owner].members == 0 {
			delete(c.broods, m.owner)
		}
		c.file(m, -1)
	}
}

func (c *census) file(m *member, sign int) {
	if m.index < 0 {
		return
	}
	if _, ok := c.slots[m.slot]; !ok {
		c.slots[m.slot] = ranking.NewSplit(byWorth)
	}
	if c.slots[m.slot].File(m, sign); c.held(m.slot) == 0 {
		delete(c.slots, m.slot)
	}
	if m.index < len(c.domains)-1 && subset.Unschedulable(m.Pod) {
		c.unschedulable.File(m, sign)
	}
}

func (c *census) held(at slot) int {
	if pods, ok := c.slots[at]; ok {
		return pods.Len()
	}
	return 0
}

func (c *census) surplus(m *member) bool { return m.index >= 0 && c.slots[m.slot].Back.Has(m) }

// findLatest reads the controllers afresh, since they name their revision without a change of generation.
func (c *controller) findLatest(ctx context.Context, census *census) error {
	latest, newest := "", -1
	for _, b := range census.broods {
		owner, err := c.owners.Get(ctx, census.spread.Namespace, b.owner, false)
		if err != nil {
			return err
		} else if owner == nil {
			continue
		}
		if revision, _, _ := unstructured.NestedString(owner.Object, "status", "updateRevision"); revision != "" && b.version != unversioned {
			latest = hashOf(revision)
		} else if revision := revisionOf(owner); revision > newest {
			latest, newest = b.version, revision
		}
	}
	if latest != census.latest {
		census.latest, census.unmarked = latest, maps.Clone(census.members)
	}
	return nil
}

// steeredBy reports whether one of the spreads has the pod already. Two that both
// counted it would overwrite each other's deletion cost without end.
func steeredBy(all []*spread, pod *corev1.Pod, lineage owners.Lineage) bool {
	return slices.ContainsFunc(all, func(ws *spread) bool {
		index, _ := matchOf(ws, pod)
		return index >= 0 && lineage.Includes(targetOf(ws))
	})
}

func revisionOf(replicaSet *kube.Unstructured) int {
	text, _, _ := unstructured.NestedString(replicaSet.Object, "metadata", "annotations", "deployment.kubernetes.io/revision")
	revision, _ := strconv.Atoi(text)
	return revision
}

// standing ranks the pods that a subset would rather keep.
func standing(m *member) int {
	switch {
	case podstate.IsPodReady(m.Pod):
		return 2
	case m.Spec.NodeName != "":
		return 1
	}
	return 0
}

// place puts a pod that was never steered into a subset: of those that its node
// suits, the one that prefers the node most and has room. It joins a full one
// only if admission has not turned it away.
func (c *census) place(m *member, node *corev1.Node) {
	best, turnedAway := int64(-1), m.Annotations[noRoomAnnotation] == string(c.spread.UID)
	for i := range c.domains {
		score, suits := affinity(shapeOf(&c.spread.Spec.Subsets[i]), node)
		if c.held(slot{m.version, i}) < c.domains[i].Max {
			score += 1 << 32
		} else if turnedAway {
			continue
		}
		if suits && score > best {
			best, m.index, m.found = score, i, true
		}
	}
}

func affinity(shape subset.Shape, node *corev1.Node) (score int64, suits bool) {
	if preferred, err := nodeaffinity.NewPreferredSchedulingTerms(shape.Preferred); err == nil {
		score = preferred.Score(node)
	}
	if !shape.Confines() {
		return score, true
	}
	suits, _ = nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{*shape.Required}}).Match(node)
	return score, suits
}

// stuck returns the pods to be tried in a later subset.
func (c *census) stuck(clock *subset.Clock) (stuck []*member) {
	limit, adaptive := patience(c.spread)
	for m := range c.unschedulable.All() {
		if !adaptive || !clock.Stuck(m.Pod, limit) {
			break
		}
		stuck = append(stuck, m)
	}
	return stuck
}

func anyIn(members []*member, index int) bool {
	return slices.ContainsFunc(members, func(m *member) bool { return m.index == index })
}
