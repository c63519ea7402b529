package kube

import (
	"context"
	"reflect"
	"sync"
)

// Shared returns the cluster's one T, which the first call builds.
func Shared[T any](c *Cluster, build func() T) T {
	once, _ := c.shared.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(build))
	return once.(func() T)()
}

// BeforeCreate has admit edit a copy of every T that this process creates. It
// stands in for a webhook, which the manager's own writes skip. A kind has one.
func BeforeCreate[T Object](c *Cluster, admit func(context.Context, T) error) {
	c.admitters.Store(reflect.TypeFor[T](), admit)
}

func admitted[T Object](ctx context.Context, c *Cluster, obj T) (T, error) {
	admit, ok := c.admitters.Load(reflect.TypeFor[T]())
	if !ok {
		return obj, nil
	}
	obj = obj.DeepCopyObject().(T)
	return obj, admit.(func(context.Context, T) error)(ctx, obj)
}
