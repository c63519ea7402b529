// Package images is the agent's duty to pull what its node's NodeImage asks for.
package images

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

type puller struct {
	agent   *agent.Agent
	store   *kube.Store[*v1beta1.NodeImage]
	queue   *kube.Controller
	keyring keyring
	limit   int
	// nodes holds a *node for each node with pulls whose end is not stored yet.
	nodes sync.Map
}

// request tells apart the pulls of a node.
type request struct {
	nodeImage types.UID
	image     nodeimage.Image
	version   int64
}

type node struct {
	pulls map[request]*pull
	// outdated is since when the stored status has been behind, or zero.
	outdated time.Time
}

// Setup declares the duty.
func Setup(a *agent.Agent, options Options) error {
	credentials, err := newKeyring(a.Cluster, options)
	if err != nil {
		return err
	}
	p := &puller{agent: a, store: agent.Own[*v1beta1.NodeImage](a), keyring: credentials, limit: int(cmp.Or(options.MaxPulls, defaultMaxPulls))}
	p.queue = kube.NewController(a.Cluster, "agent-images", kube.Parallelism, p.reconcile)
	p.store.OnChange(func(old, current *v1beta1.NodeImage) { p.queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	a.OnServed(func(name string) { p.queue.Enqueue(kube.Key{Name: name}) })
	return nil
}

func (p *puller) reconcile(ctx context.Context, key kube.Key) error {
	stored, exists := p.store.Get(key)
	runtime, served := p.agent.Runtime(key.Name)
	if exists = exists && served; !exists {
		stored = &v1beta1.NodeImage{}
	}
	known, _ := p.nodes.LoadOrStore(key, &node{pulls: map[request]*pull{}})
	n := known.(*node)
	n.advance(ctx, stored, p.limit, func(ctx context.Context, one *pull) {
		one.run(ctx, runtime, p.keyring, func() { p.queue.Enqueue(key) })
	})
	if len(n.pulls) == 0 {
		p.nodes.Delete(key)
	}
	if !exists {
		return nil
	}
	return p.report(ctx, n, stored)
}

// advance stops the pulls that nobody waits for, and starts the oldest requests that there is room for.
func (n *node) advance(ctx context.Context, stored *v1beta1.NodeImage, room int, run func(context.Context, *pull)) {
	wanted := map[request]bool{}
	var waiting []request
	for image, entry := range nodeimage.Entries(stored) {
		r := request{stored.UID, image, entry.Version}
		if nodeimage.Ended(nodeimage.Answer(stored, image.Name, entry)) {
			continue
		}
		if wanted[r] = true; n.pulls[r] == nil {
			waiting = append(waiting, r)
		} else if !nodeimage.Ended(n.pulls[r].now()) {
			room--
		}
	}
	for r, one := range n.pulls {
		if !wanted[r] {
			one.stop()
			delete(n.pulls, r)
		}
	}
	asked := func(r request) time.Time {
		return ptr.Deref(nodeimage.Entry(stored, r.image).CreatedAt, metav1.Time{}).Time
	}
	slices.SortStableFunc(waiting, func(a, b request) int { return asked(a).Compare(asked(b)) })
	for _, r := range waiting[:min(len(waiting), max(room, 0))] {
		running, stop := context.WithCancel(ctx)
		n.pulls[r] = newPull(stored, r.image, stop)
		go run(running, n.pulls[r])
	}
}

// report writes a pull's end at once. Any other change waits a moment, so a quick pull costs one write.
func (p *puller) report(ctx context.Context, n *node, stored *v1beta1.NodeImage) error {
	urgent := len(n.pulls) == 0
	updated := *stored
	updated.Status = nodeimage.Status(stored, func(image nodeimage.Image, entry *v1beta1.ImageTagSpec) v1beta1.ImageTagStatus {
		status := nodeimage.Answer(stored, image.Name, entry)
		if one := n.pulls[request{stored.UID, image, entry.Version}]; one != nil {
			status = one.now()
			urgent = urgent || nodeimage.Ended(status)
		} else if !nodeimage.Ended(status) {
			status.Phase = v1beta1.ImagePhaseWaiting
		}
		return status
	})
	if equality.Semantic.DeepEqual(updated.Status, stored.Status) {
		n.outdated = time.Time{}
		return nil
	}
	n.outdated = cmp.Or(n.outdated, time.Now())
	if wait := time.Until(n.outdated.Add(kube.ReportDelay)); wait > 0 && !urgent {
		p.queue.EnqueueAfter(kube.KeyOf(stored), wait)
		return nil
	}
	_, err := p.store.UpdateStatus(ctx, &updated)
	return kube.UnlessGone(err)
}
