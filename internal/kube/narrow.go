package kube

// MirrorPart is Mirror for the objects of one namespace, unless that is empty, that match a field selector.
func MirrorPart[T Object](client *Client[T], namespace, fields string) *Store[T] {
	s := newStore(client)
	s.namespace, s.selector = namespace, fields
	return s
}
