// Package configmap follows the ConfigMaps by which Volcano is configured, and
// keeps to the last good version of each while the present one is bad.
package configmap

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	// Namespace is where the ConfigMaps are.
	Namespace = "volcano-system"
	// CopySuffix ends the name of the ConfigMap that holds the last good version of another.
	CopySuffix = "-last-good"
)

// Source describes one ConfigMap.
type Source[T any] struct {
	Name, Key string
	// Absent is the text that stands in for a ConfigMap that does not exist. It must be good.
	Absent string
	Parse  func(text string) (T, error)
	// Apply must not block. It has had the right value by the time the cluster's next Start runs its tasks.
	Apply func(T)
}

type follower[T any] struct {
	Source[T]
	cluster        *kube.Cluster
	key, copyKey   kube.Key
	watched, saved *kube.Store[*corev1.ConfigMap]

	mu      sync.Mutex
	inForce string
	// witnessed is true once this process has seen a good version, which is then no older than the copy.
	witnessed bool
	fault     error
}

// Follow applies the source's value now and whenever it changes.
func Follow[T any](c *kube.Cluster, source Source[T]) {
	f := &follower[T]{Source: source, cluster: c}
	f.key, f.copyKey = kube.Key{Namespace: Namespace, Name: source.Name}, kube.Key{Namespace: Namespace, Name: source.Name + CopySuffix}
	f.watched, f.saved = kube.WatchOne[*corev1.ConfigMap](c, f.key), kube.WatchOne[*corev1.ConfigMap](c, f.copyKey)
	if err := f.adopt(f.Absent); err != nil {
		panic(err)
	}
	controller := kube.NewController(c, source.Name, 1, f.record)
	f.watched.OnChange(func(_, current *corev1.ConfigMap) {
		f.mu.Lock()
		defer f.mu.Unlock()
		text := f.Absent
		if current != nil {
			text = current.Data[f.Key]
		}
		f.fault = f.adopt(text)
		f.witnessed = f.witnessed || f.fault == nil
		f.recall()
		controller.Enqueue(f.key)
	})
	f.saved.OnChange(func(_, _ *corev1.ConfigMap) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.recall()
		controller.Enqueue(f.key)
	})
}

func (f *follower[T]) adopt(text string) error {
	value, err := f.Parse(text)
	if err == nil {
		f.inForce = text
		f.Apply(value)
	}
	return err
}

// recall falls back on the copy, for a process that started with a bad version.
func (f *follower[T]) recall() {
	if saved, ok := f.saved.Get(f.copyKey); ok && f.fault != nil && !f.witnessed {
		_ = f.adopt(saved.Data[f.Key]) // a copy that was spoiled too leaves the default in force
	}
}

// record reports a fault, and keeps the copy equal to what is in force.
func (f *follower[T]) record(ctx context.Context, _ kube.Key) error {
	f.mu.Lock()
	text, fault := f.inForce, f.fault
	f.mu.Unlock()
	warning := ""
	if watched, ok := f.watched.Get(f.key); ok && fault != nil {
		warning = fmt.Sprintf("ConfigMap %s is refused, and the last good configuration stays in force: %s: %.600s", f.key, f.Key, fault)
		f.cluster.Warn(watched, "InvalidConfiguration", warning)
	}
	f.cluster.SetWarning(f.Name, warning)

	saved, exists := f.saved.Get(f.copyKey)
	switch {
	case text == f.Absent && exists:
		return f.saved.Delete(ctx, saved)
	case text == f.Absent || exists && saved.Data[f.Key] == text:
		return nil
	}
	return f.saved.Ensure(ctx, f.copyKey, func(saved *corev1.ConfigMap) (bool, error) {
		saved.Data = map[string]string{f.Key: text}
		return true, nil
	})
}
