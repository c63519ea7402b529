// Package inbox tells a controller which parts of an object have changed, so that
// it need not visit the others.
package inbox

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/internal/kube"
)

// Inboxes holds an inbox for each object that its controller is following. The zero value is ready.
type Inboxes[Part comparable] struct {
	mu   sync.Mutex
	open map[kube.Key]sets.Set[Part]
}

// Tell notes a change. It is dropped if the inbox is closed, since whoever opens one reads every part.
func (in *Inboxes[Part]) Tell(key kube.Key, parts ...Part) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if box := in.open[key]; box != nil {
		box.Insert(parts...)
	}
}

// Drain empties an inbox and leaves it open. If it was not open, changes have been missed.
func (in *Inboxes[Part]) Drain(key kube.Key) (changed sets.Set[Part], wasOpen bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.open == nil {
		in.open = map[kube.Key]sets.Set[Part]{}
	}
	if changed, wasOpen = in.open[key]; !wasOpen {
		changed = sets.New[Part]()
	}
	in.open[key] = sets.New[Part]()
	return changed, wasOpen
}

// Close is for an object that is gone, or whose every part has to be read again.
func (in *Inboxes[Part]) Close(key kube.Key) {
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.open, key)
}
