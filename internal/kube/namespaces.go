package kube

// InNamespace returns a lookup of the objects in a namespace.
func (s *Store[T]) InNamespace() func(namespace string) []T {
	return s.Index("namespace", func(obj T) []string { return []string{obj.GetNamespace()} })
}
