package kube

import (
	"context"
	"testing"

	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// A manager may be stopped, or told to start anew, while it declares its controllers.
func TestListeningOutlastsAStop(t *testing.T) {
	c, err := Connect("test", &rest.Config{}, scheme.Scheme)
	if err != nil {
		t.Fatal(err)
	}
	over, stop := context.WithCancel(t.Context())
	stop()
	definitions := c.definitions()
	definitions.Run(over)
	if !definitions.informer.IsStopped() {
		t.Fatal("the informer has not stopped")
	}
	OnDefinition(c, func() { t.Error("a stopped informer told of a change") })
}
