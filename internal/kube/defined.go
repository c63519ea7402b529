package kube

import "context"

// Defined returns a test of whether a kind's CRD exists, which can be trusted
// from the cluster's next Start. changed is called whenever the answer may have changed.
func Defined(c *Cluster, resource Resource, changed func()) func() bool {
	Follow(c, resource)
	changes := c.defined.listen(resource.Name())
	c.Go(func(ctx context.Context) {
		for {
			select {
			case <-changes:
				changed()
			case <-ctx.Done():
				return
			}
		}
	})
	return func() bool { return c.defined.uid(resource.Name()) != "" }
}
