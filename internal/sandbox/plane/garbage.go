package plane

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"
)

const (
	collectorWorkers = 20
	discoveryPeriod  = 2 * time.Second
	firstSyncTimeout = 30 * time.Second
)

// garbageCollector is Kubernetes' own, made to look for new kinds more often.
// In the controller manager it looks every 30 s, so for that long after the
// start, deleting one of Fairlead's objects would leave its pods behind.
func garbageCollector(config *rest.Config) component {
	return func(ctx context.Context) error {
		clientset, err := kubernetes.NewForConfig(config)
		if err != nil {
			return err
		}
		headers, err := metadata.NewForConfig(config)
		if err != nil {
			return err
		}
		started := make(chan struct{})
		close(started)
		collector, err := garbagecollector.NewGarbageCollector(ctx, clientset, headers,
			restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(clientset.Discovery())),
			garbagecollector.DefaultIgnoredResources(),
			metadataInformers{metadatainformer.NewSharedInformerFactory(headers, 0)}, started)
		if err != nil {
			return err
		}
		go collector.Sync(ctx, clientset.Discovery(), discoveryPeriod)
		collector.Run(ctx, collectorWorkers, firstSyncTimeout)
		return nil
	}
}

type metadataInformers struct {
	metadatainformer.SharedInformerFactory
}

func (m metadataInformers) ForResource(resource schema.GroupVersionResource) (informers.GenericInformer, error) {
	return m.SharedInformerFactory.ForResource(resource), nil
}
