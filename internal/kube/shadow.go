package kube

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/workqueue"
)

// firstSupposed is later than any real resource version.
const firstSupposed = 1 << 62

// Shadow is a Cluster for asking what would happen. Its Stores show the objects
// of its origin's as of the last CatchUp, and whatever has been supposed since.
// It cannot write, and its tasks and controllers never run. It is for one goroutine at a time.
type Shadow struct {
	*Cluster
	origin   *Cluster
	shades   []shade
	byOrigin map[source]shade
	derived  []*Controller
	supposed uint64
}

// shade is a shaded Store of any kind.
type shade interface {
	holds(schema.GroupKind, Key) bool
	lookup(Key) (Object, bool)
	suppose(Key, Object) // nil removes it
	catchUp() bool
	prune() int
	restore()
}

// Shadow returns a new Shadow of c. What it declares is filled at c's next Start.
func (c *Cluster) Shadow() (*Shadow, error) {
	readOnly := func(client *http.Client) *http.Client { return &http.Client{Transport: reader{client}} }
	s := &Shadow{origin: c, byOrigin: map[source]shade{}, supposed: firstSupposed, Cluster: &Cluster{
		Informers: c.Informers, program: c.program, config: c.config, scheme: c.scheme,
		watches: readOnly(c.watches), calls: readOnly(c.calls),
	}}
	s.shadow = s
	var err error
	s.Clientset, err = kubernetes.NewForConfigAndClient(c.config, s.watches)
	return s, err
}

type reader struct{ client *http.Client }

func (r reader) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, errors.New("a simulation does not write")
	}
	return r.client.Do(request)
}

// IsShadow reports whether c is a Shadow's.
func (c *Cluster) IsShadow() bool { return c.shadow != nil }

// Origin returns the cluster that c is a shadow of, or else c.
func (c *Cluster) Origin() *Cluster {
	if c.shadow != nil {
		return c.shadow.origin
	}
	return c
}

// CatchUp takes in what has changed at the origin, and reports whether anything has. Nothing may be supposed.
func (s *Shadow) CatchUp() (changed bool) {
	for _, shade := range s.shades {
		changed = shade.catchUp() || changed
	}
	return changed
}

// Prune forgets the objects that have come and gone, and counts the others. It is only for a Shadow that has never caught up.
func (s *Shadow) Prune() (objects int) {
	for _, shade := range s.shades {
		objects += shade.prune()
	}
	return objects
}

// Lookup returns an object from the Store that holds it, if one does.
func (s *Shadow) Lookup(kind schema.GroupKind, key Key) (Object, bool) {
	for _, shade := range s.shades {
		if shade.holds(kind, key) {
			return shade.lookup(key)
		}
	}
	return nil, false
}

// Suppose gives obj a new resource version, and has its Store show it until
// Restore. It reports false if there is no such Store.
func (s *Shadow) Suppose(obj Object) bool {
	s.supposed++
	obj.SetResourceVersion(strconv.FormatUint(s.supposed, 10))
	return s.suppose(s.KindOf(obj).GroupKind(), KeyOf(obj), obj)
}

// SupposeGone is Suppose for a deletion.
func (s *Shadow) SupposeGone(kind schema.GroupKind, key Key) { s.suppose(kind, key, nil) }

func (s *Shadow) suppose(kind schema.GroupKind, key Key, obj Object) (held bool) {
	for _, shade := range s.shades {
		if shade.holds(kind, key) {
			shade.suppose(key, obj)
			held = true
		}
	}
	return held
}

// Restore takes back all that was supposed.
func (s *Shadow) Restore() {
	for _, shade := range s.shades {
		shade.restore()
	}
}

// Derive runs the controllers that were marked by Derives, once for each key that is due.
func (s *Shadow) Derive(ctx context.Context) {
	for _, controller := range s.derived {
		for _, key := range controller.Due() {
			_ = controller.attempt(ctx, key) // its writes are refused
		}
	}
}

// Derives marks a controller that also works out something which scheduling reads, so that a Shadow runs it.
func (c *Cluster) Derives(controller *Controller) {
	if c.shadow != nil {
		controller.Due()
		c.shadow.derived = append(c.shadow.derived, controller)
	}
}

// tray stands in for the queue of a Shadow's controller. It keeps keys only once someone has asked for them.
type tray struct {
	workqueue.TypedRateLimitingInterface[Key]
	mu   sync.Mutex
	keys []Key
	has  map[Key]bool
}

func (t *tray) Add(key Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.has != nil && !t.has[key] {
		t.has[key], t.keys = true, append(t.keys, key)
	}
}

func (t *tray) AddAfter(key Key, _ time.Duration) { t.Add(key) }

// Due returns what a Shadow's controller has been asked to reconcile since the last call.
func (c *Controller) Due() (keys []Key) {
	t := c.queue.(*tray)
	t.mu.Lock()
	defer t.mu.Unlock()
	if keys, t.keys = t.keys, nil; t.has == nil || len(keys) > 0 {
		t.has = map[Key]bool{}
	}
	return keys
}
