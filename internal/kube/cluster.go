// Package kube is Fairlead's connection to one API server: one cache that all
// dialects read, and one writer that orders and limits what they send.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// Manager is the program name under which the manager connects.
const Manager = "fairlead-manager"

// Object is a pointer to an API type, such as *corev1.Pod.
type Object interface {
	metav1.Object
	runtime.Object
}

// Cluster holds the cache and the writer. Stores and controllers are declared
// first and come to life at the next Start.
type Cluster struct {
	// Clientset is for calls that are not writes of state, such as access
	// reviews, and for Kubernetes' libraries. It bypasses the writer.
	Clientset kubernetes.Interface
	// Informers caches the built-in kinds that Fairlead does not write. A kind
	// is read either from here or through Watch, never both.
	Informers informers.SharedInformerFactory

	program string
	config  *rest.Config
	scheme  *runtime.Scheme
	watches *http.Client
	calls   *http.Client
	gate    gate
	events  *eventSink // nil for a Shadow's
	shadow  *Shadow

	warnings          sync.Map     // of string, by topic
	refused           sync.Map     // when a watch was last forbidden, by path
	stuck             sync.Map     // of string, by stuckKey
	outlasted         atomic.Int64 // see fence
	shared, admitters sync.Map     // by reflect.Type

	mu       sync.Mutex
	stores   map[reflect.Type]source
	followed map[Resource]*Store[*Unstructured]
	defined  *definitions
	unbegun  []source
	tasks    []func(context.Context)
}

// source is a store of any kind.
type source interface {
	Run(context.Context)
	Done() <-chan struct{}
	Name() string
}

// Connect prepares a Cluster for the kinds in scheme. It sends no request.
// program names the writer in managedFields and as the source of Events.
func Connect(program string, config *rest.Config, scheme *runtime.Scheme) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // the gate applies backpressure instead
	config.ContentType = runtime.ContentTypeProtobuf
	config.DisableCompression = true
	config.UserAgent = program
	c := &Cluster{program: program, config: config, scheme: scheme, stores: map[reflect.Type]source{}, followed: map[Resource]*Store[*Unstructured]{}}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return fence{refusals{next, c}, &c.outlasted} })
	watches, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	// Watches share one HTTP/2 connection, whose pings detect a dead peer.
	// Calls have deadlines instead, and cost both ends less over HTTP/1.1.
	plain := rest.CopyConfig(config)
	plain.NextProtos = []string{"http/1.1"}
	calls, err := rest.HTTPClientFor(plain)
	if err != nil {
		return nil, err
	}
	clientset, err := kubernetes.NewForConfigAndClient(config, watches)
	if err != nil {
		return nil, err
	}
	c.Clientset, c.watches, c.calls = clientset, watches, calls
	c.Informers = informers.NewSharedInformerFactoryWithOptions(clientset, 0, informers.WithTransform(dropManagedFields))
	c.events = newEventSink(c)
	return c, nil
}

// Go runs task in the background from the next Start, once every cache has synced.
func (c *Cluster) Go(task func(context.Context)) {
	if c.shadow != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tasks = append(c.tasks, task)
}

// Start fills the caches declared since the last call, from consistent reads,
// and only then starts the tasks and controllers declared since. They all run
// until ctx ends.
func (c *Cluster) Start(ctx context.Context) error {
	c.mu.Lock()
	sources, tasks := c.unbegun, c.tasks
	c.unbegun, c.tasks = nil, nil
	c.mu.Unlock()

	for _, s := range sources {
		go s.Run(ctx)
	}
	c.Informers.Start(ctx.Done())
	for _, s := range sources {
		select {
		case <-s.Done():
		case <-ctx.Done():
			return fmt.Errorf("reading %s: %w", s.Name(), ctx.Err())
		}
	}
	if err := c.Informers.WaitForCacheSyncWithContext(ctx).AsError(); err != nil {
		return err
	}
	for _, task := range tasks {
		go task(ctx)
	}
	return nil
}

// Listen adds a handler to an informer for good. An informer refuses only once it has stopped, as
// when the manager stops while its controllers are being declared, and then there is nothing more to hear.
func Listen(informer cache.SharedInformer, handler cache.ResourceEventHandler) {
	_, _ = informer.AddEventHandler(handler)
}

// OnAnyChange is a handler for one of Cluster.Informers that ignores the details.
func OnAnyChange(do func()) cache.ResourceEventHandler {
	return cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { do() }, UpdateFunc: func(_, _ any) { do() }, DeleteFunc: func(any) { do() },
	}
}

func dropManagedFields(obj any) (any, error) {
	if m, err := meta.Accessor(obj); err == nil {
		slim(m)
	}
	return obj, nil
}
