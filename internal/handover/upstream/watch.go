package upstream

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/metadata"
)

var (
	definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	leases      = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}
)

// Watch calls changed, until ctx ends, whenever an Obstacle may have arisen. It
// keeps no cache: a watch that starts anew reports all that exists.
func (s System) Watch(ctx context.Context, client metadata.Interface, changed func()) {
	follow := func(resource metadata.ResourceInterface, options metav1.ListOptions) {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			events, err := resource.Watch(ctx, options)
			changed() // for what went unseen, or cannot be watched
			if err != nil {
				return
			}
			defer events.Stop()
			for range events.ResultChan() {
				changed()
			}
		}, 5*time.Second)
	}
	named := func(name string) metav1.ListOptions { return metav1.SingleObject(metav1.ObjectMeta{Name: name}) }
	follow(client.Resource(definitions), named(s.Anchor))
	if s.Selector != "" {
		follow(client.Resource(deployments), metav1.ListOptions{LabelSelector: s.Selector})
	}
	for _, name := range s.Leases {
		follow(client.Resource(leases).Namespace(s.Namespace), named(name))
	}
}
