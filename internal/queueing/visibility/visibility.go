// Package visibility serves visibility.kueue.x-k8s.io, the aggregated API that
// lists a queue's waiting Workloads in order. Both versions have one shape.
package visibility

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/scheduler"
)

// GroupName is the API group served.
const GroupName = "visibility.kueue.x-k8s.io"

// versions has the preferred one last.
var versions = []string{"v1beta1", "v1beta2"}

const (
	subresource  = "pendingworkloads"
	summaryKind  = "PendingWorkloadsSummary"
	defaultLimit = 1000
	// MaxLimit is the largest page.
	MaxLimit = 100_000
)

// Summary is a page of a queue's waiting Workloads.
type Summary struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Items []Pending `json:"items"`
}

// Pending is a waiting Workload. Positions count from 0.
type Pending struct {
	metav1.ObjectMeta `json:"metadata"`

	Priority               int32  `json:"priority"`
	LocalQueueName         string `json:"localQueueName"`
	PositionInClusterQueue int32  `json:"positionInClusterQueue"`
	PositionInLocalQueue   int32  `json:"positionInLocalQueue"`
}

// Server answers the API server's front proxy. Every replica runs one.
type Server struct {
	cluster *kube.Cluster
	leader  atomic.Pointer[leader]
}

// leader is what only the leading replica knows.
type leader struct {
	loop          *scheduler.Scheduler
	workloads     *kube.Store[*kueue.Workload]
	localQueues   *kube.Store[*kueue.LocalQueue]
	clusterQueues *kube.Store[*kueue.ClusterQueue]
}

// Serve adds the API to a server that has yet to start.
func Serve(c *kube.Cluster, on *webhook.Server) *Server {
	s := &Server{cluster: c}
	door := frontproxy.Open(c, on)
	handle := func(path string, h handler) { door.Handle("GET /apis/"+GroupName+path, h.serve) }
	for _, version := range versions {
		handle("/"+version, discovery(version))
		handle("/"+version+"/clusterqueues/{name}/"+subresource, s.pending(version, "clusterqueues"))
		handle("/"+version+"/namespaces/{namespace}/localqueues/{name}/"+subresource, s.pending(version, "localqueues"))
	}
	return s
}

// Lead makes this replica answer, once the engine has taken in the cluster.
func (s *Server) Lead(loop *scheduler.Scheduler) {
	c := s.cluster
	l := &leader{loop, kube.Watch[*kueue.Workload](c), kube.Watch[*kueue.LocalQueue](c), kube.Watch[*kueue.ClusterQueue](c)}
	c.Go(func(context.Context) { loop.View(func(scheduler.State) { s.leader.Store(l) }) })
}

// discovery lists no verbs on the queues themselves, which keeps the garbage
// collector and the namespace controller away from them.
func discovery(version string) handler {
	list := &metav1.APIResourceList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: GroupName + "/" + version, APIResources: []metav1.APIResource{
		{Name: "clusterqueues", SingularName: "clusterqueue", Kind: "ClusterQueue", Verbs: metav1.Verbs{}},
		{Name: "clusterqueues/" + subresource, Kind: summaryKind, Verbs: metav1.Verbs{"get"}},
		{Name: "localqueues", SingularName: "localqueue", Namespaced: true, Kind: "LocalQueue", Verbs: metav1.Verbs{}},
		{Name: "localqueues/" + subresource, Namespaced: true, Kind: summaryKind, Verbs: metav1.Verbs{"get"}},
	}}
	return func(*http.Request, user) (any, error) { return list, nil }
}

func (s *Server) pending(version, resource string) handler {
	return func(r *http.Request, who user) (any, error) {
		queue, kind := kube.Key{Namespace: r.PathValue("namespace"), Name: r.PathValue("name")}, schema.GroupResource{Group: GroupName, Resource: resource}
		allowed, err := webhook.Allowed(r.Context(), s.cluster, who, authorizationv1.ResourceAttributes{
			Verb: "get", Group: GroupName, Version: version, Resource: resource, Subresource: subresource, Namespace: queue.Namespace, Name: queue.Name,
		})
		if err != nil {
			return nil, err
		} else if !allowed {
			return nil, apierrors.NewForbidden(kind, queue.Name, fmt.Errorf("%s may not get its %s", who.Username, subresource))
		}
		offset, badOffset := count(r, "offset")
		limit, badLimit := count(r, "limit")
		if err := cmp.Or(badOffset, badLimit); err != nil {
			return nil, err
		}
		l := s.leader.Load()
		if l == nil {
			return nil, errStandby
		}
		items, exists := l.page(queue, offset, min(cmp.Or(limit, defaultLimit), MaxLimit))
		if !exists {
			return nil, apierrors.NewNotFound(kind, queue.Name)
		}
		return &Summary{TypeMeta: metav1.TypeMeta{APIVersion: GroupName + "/" + version, Kind: summaryKind}, Items: items}, nil
	}
}

func count(r *http.Request, parameter string) (int, error) {
	text := r.URL.Query().Get(parameter)
	n, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil || n < 0 {
		return 0, apierrors.NewBadRequest(fmt.Sprintf("%s: %q must be a whole number that is not negative", parameter, text))
	}
	return n, nil
}

// page lists the Workloads of a LocalQueue or, if queue has no namespace, of a ClusterQueue.
func (l *leader) page(queue kube.Key, offset, limit int) (items []Pending, exists bool) {
	clusterQueue := queue.Name
	if queue.Namespace == "" {
		_, exists = l.clusterQueues.Get(queue)
	} else if local, ok := l.localQueues.Get(queue); ok {
		clusterQueue, exists = local.Spec.ClusterQueue, true
	}
	if !exists {
		return nil, false
	}
	var line []kube.Key
	l.loop.View(func(s scheduler.State) {
		for _, w := range s.Workloads.Pending(clusterQueue) {
			key, _ := cache.ParseObjectName(w.ID) // IDs are made from keys
			line = append(line, key)
		}
	})
	items = []Pending{}
	var position int32
	ahead := map[kube.Key]int32{}
	for _, key := range line {
		wl, ok := l.workloads.Get(key)
		if !ok {
			continue
		}
		local := kube.Key{Namespace: wl.Namespace, Name: wl.Spec.QueueName}
		if queue.Namespace == "" || local == queue {
			if offset--; offset < 0 {
				items = append(items, Pending{
					ObjectMeta: metav1.ObjectMeta{Name: wl.Name, Namespace: wl.Namespace, CreationTimestamp: wl.CreationTimestamp, OwnerReferences: named(wl.OwnerReferences)},
					Priority:   ptr.Deref(wl.Spec.Priority, 0), LocalQueueName: local.Name,
					PositionInClusterQueue: position, PositionInLocalQueue: ahead[local],
				})
			}
		}
		if len(items) == limit {
			break
		}
		position++
		ahead[local]++
	}
	return items, true
}

// named says who the owners are and no more: an item is not an object that they control.
func named(owners []metav1.OwnerReference) []metav1.OwnerReference {
	owners = slices.Clone(owners)
	for i := range owners {
		owners[i].Controller, owners[i].BlockOwnerDeletion = nil, nil
	}
	return owners
}
