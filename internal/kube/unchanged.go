package kube

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DeleteUnchanged is Delete for a decision that rests on the state of obj. If
// that has changed since, the error is a conflict.
func (s *Store[T]) DeleteUnchanged(ctx context.Context, obj T) error {
	if !s.markDeleting(obj.GetUID(), KeyOf(obj)) {
		return nil
	}
	err := s.remove(ctx, obj, &metav1.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())})
	if err == nil || apierrors.IsNotFound(err) {
		return nil
	}
	s.unmarkDeleting(obj)
	return err
}
