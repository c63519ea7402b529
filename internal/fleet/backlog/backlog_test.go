package backlog

import (
	"context"
	"strconv"
	"testing"

	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
)

func TestAChangeOvertakesTheSweep(t *testing.T) {
	c, err := kube.Connect("test", &rest.Config{}, api.NewScheme())
	if err != nil {
		t.Fatal(err)
	}
	entered, proceed := make(chan kube.Key), make(chan struct{})
	edited := kube.Key{Name: "4999"}
	q := New(On(c), "test", 4, func(ctx context.Context, key kube.Key) error {
		select {
		case entered <- key:
			<-proceed
		case <-ctx.Done():
		}
		return nil
	})
	for i := range 5000 {
		q.Later(kube.Key{Name: strconv.Itoa(i)})
	}
	if err := c.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer close(proceed)
	<-entered // the sweep's one worker is now held up
	q.Now(edited)
	if got := <-entered; got != edited {
		t.Errorf("%s came before the change", got)
	}
}
