package kube

// MirrorNamed is Mirror for the objects of one name, in whichever namespace.
func MirrorNamed(c *Cluster, resource Resource, name string) *Store[*Unstructured] {
	s := Mirror(c, resource)
	s.selector = "metadata.name=" + name
	return s
}
