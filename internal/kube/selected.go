package kube

// WatchSelected returns a Store of the objects that a field selector and a label
// selector, either of which may be empty, both match. It is the caller's alone.
func WatchSelected[T Object](c *Cluster, fields, labels string) *Store[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := declare[T](c)
	s.selector, s.labels = fields, labels
	return s
}
