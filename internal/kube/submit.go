package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Submit is Create for an object that a user described. Unlike the manager's
// other writes it passes Fairlead's hooks, as if the user had sent it.
func (c *Client[T]) Submit(ctx context.Context, obj T) (T, error) {
	obj, err := c.decode(c.send(ctx, "create", c.submission(obj)))
	if err == nil {
		c.wrote(obj)
	}
	return obj, err
}

// Rehearse returns the error that Submit would, and stores nothing.
func (c *Client[T]) Rehearse(ctx context.Context, obj T) error {
	return c.send(ctx, "dry-run", c.submission(obj).Param("dryRun", metav1.DryRunAll)).Error()
}

// Hooks know the manager's own writes by their field manager.
func (c *Client[T]) submission(obj T) *rest.Request {
	return c.request("POST", obj.GetNamespace()).Body(obj).Param("fieldManager", c.cluster.program+"-for-user")
}
