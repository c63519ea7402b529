package sets

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// Member is one version of one of a set's pods, and how it counts.
type Member struct {
	Pod            *corev1.Pod
	Seen           rollout.Pod
	Leaving, Ended bool
	// Revision is the hash of the revision that it is on.
	Revision string
}

// Member returns the member of a name, or nil.
func (p *Pass[T]) Member(name string) *Member { return p.m.members[name] }

// catchUp observes the pods that have changed, and lets go of those that are no longer selected.
func (p *Pass[T]) catchUp(ctx context.Context) error {
	key := kube.KeyOf(p.Set)
	changed, complete := p.c.news.Drain(key)
	if !complete {
		for _, pod := range p.c.owned(p.Set) {
			changed.Insert(Part{Pod: pod.Name})
		}
	}
	for _, name := range p.m.alarms.Due(p.Now) {
		changed.Insert(Part{Pod: name})
	}
	var strangers []*corev1.Pod
	for part := range changed {
		if part.Node != "" {
			p.m.nodes.Insert(part.Node)
			continue
		}
		pod, ok := p.c.pods.Get(kube.Key{Namespace: key.Namespace, Name: part.Pod})
		switch {
		case !ok || !metav1.IsControlledBy(pod, p.Set):
			p.file(part.Pod, nil)
		case !p.c.pods.Deleting(pod) && !p.m.selects(pod):
			p.file(part.Pod, nil)
			p.c.news.Tell(key, part) // in case the release fails
			strangers = append(strangers, pod)
		default:
			p.file(part.Pod, p.observe(pod))
		}
	}
	return kube.Each(ctx, strangers, func(ctx context.Context, pod *corev1.Pod) error {
		return podowner.Release(ctx, p.c.pods, pod, p.Set.GetUID())
	})
}

func (p *Pass[T]) observe(pod *corev1.Pod) *Member {
	seen, ripens := inplace.Observe(pod, p.m.spec.Hooks, p.m.spec.MinReady, p.Now)
	p.m.alarms.Remind(pod.Name, ripens)
	m := &Member{Pod: pod, Seen: seen, Leaving: p.c.pods.Deleting(pod), Ended: podutil.IsPodTerminal(pod), Revision: revision.OfPod(pod)}
	if m.Seen.Updated = m.Revision == p.History.Update.Hash(); m.Leaving {
		m.Seen.Ready, m.Seen.Available = false, false
	}
	return m
}

func (p *Pass[T]) file(name string, is *Member) {
	was := p.m.members[name]
	if was != nil {
		p.m.inUse[was.Revision]--
		delete(p.m.members, name)
		p.m.untended.Delete(name)
	}
	if is != nil {
		p.m.inUse[is.Revision]++
		if p.m.members[name] = is; !is.Leaving && !is.Ended {
			p.m.untended.Insert(name)
		}
	}
	p.m.census.Note(p, was, is)
}

// ChangedNodes returns the nodes that the set has been told of since the last call.
func (p *Pass[T]) ChangedNodes() []string {
	defer p.m.nodes.Clear()
	return p.m.nodes.UnsortedList()
}
