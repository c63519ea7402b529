// Package metrics reads the members' metrics APIs, and serves them merged on the hub.
package metrics

import (
	"context"
	"net/url"
	"sync"
	"time"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// The API groups.
const (
	Resource = "metrics.k8s.io"
	Custom   = "custom.metrics.k8s.io"
)

// patience is how long one member may hold up the answers of the others.
const patience = 5 * time.Second

// Answer is what one member said.
type Answer[T any] struct {
	Cluster string
	Value   T
	Err     error
}

// Gather asks all the members at once, and returns their answers in the same order.
func Gather[T any](ctx context.Context, members []*member.Member, ask func(context.Context, *member.Member) (T, error)) []Answer[T] {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answers := make([]Answer[T], len(members))
	var all sync.WaitGroup
	for i, m := range members {
		if answers[i] = (Answer[T]{Cluster: m.Name, Err: member.ErrNotSynced}); m.Answering() {
			all.Go(func() { answers[i].Value, answers[i].Err = ask(ctx, m) })
		}
	}
	all.Wait()
	return answers
}

// Get reads a path of a member as JSON.
func Get[T any](ctx context.Context, m *member.Member, path string, query url.Values) (value T, err error) {
	request := m.Cluster.Clientset.Discovery().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").MaxRetries(0)
	for name := range query {
		request.Param(name, query.Get(name))
	}
	body, err := request.DoRaw(ctx)
	if err != nil {
		return value, err
	}
	err = kube.Decode(body, &value)
	return value, err
}
