package kube

import (
	"hash/crc32"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Turns lines up the goroutines that compare-and-swap one object, most of whose
// writes would otherwise end in conflicts. The zero value is ready to use.
type Turns struct{ locks [256]sync.Mutex }

// Take waits for obj's turn, and returns the function that ends it.
func (t *Turns) Take(obj metav1.Object) (end func()) {
	lock := &t.locks[uint8(crc32.ChecksumIEEE([]byte(obj.GetUID())))]
	lock.Lock()
	return lock.Unlock
}
