package kube

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
)

// definitions knows which CRDs exist. It receives only their metadata and keeps
// only their names, since their schemas can take up hundreds of megabytes.
type definitions struct {
	informer cache.SharedIndexInformer

	mu        sync.Mutex
	listeners map[string][]chan struct{}
}

func newDefinitions(c *Cluster) *definitions {
	client := must(metadata.NewForConfigAndClient(c.config, c.watches))
	resource := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	d := &definitions{
		informer:  metadatainformer.NewFilteredMetadataInformer(client, resource, "", 0, nil, nil).Informer(),
		listeners: map[string][]chan struct{}{},
	}
	must(0, d.informer.SetTransform(func(obj any) (any, error) {
		if crd, ok := obj.(*metav1.PartialObjectMetadata); ok {
			crd.ObjectMeta = metav1.ObjectMeta{Name: crd.Name, UID: crd.UID, ResourceVersion: crd.ResourceVersion}
		}
		return obj, nil
	}))
	Listen(d.informer, cache.ResourceEventHandlerFuncs{
		AddFunc: d.changed, UpdateFunc: func(_, crd any) { d.changed(crd) }, DeleteFunc: d.changed,
	})
	return d
}

func (d *definitions) Run(ctx context.Context) { d.informer.RunWithContext(ctx) }

func (d *definitions) Done() <-chan struct{} { return d.informer.HasSyncedChecker().Done() }

func (*definitions) Name() string { return "customresourcedefinitions" }

// uid returns the UID of the named CRD, or "" if there is none.
func (d *definitions) uid(name string) string {
	if crd, exists, _ := d.informer.GetStore().GetByKey(name); exists {
		return string(crd.(*metav1.PartialObjectMetadata).UID)
	}
	return ""
}

// listen returns a channel that is ready after any change to the named CRD.
func (d *definitions) listen(name string) <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	changes := make(chan struct{}, 1)
	d.listeners[name] = append(d.listeners[name], changes)
	return changes
}

func (d *definitions) changed(crd any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, changes := range d.listeners[must(cache.DeletionHandlingMetaNamespaceKeyFunc(crd))] {
		select {
		case changes <- struct{}{}:
		default:
		}
	}
}
