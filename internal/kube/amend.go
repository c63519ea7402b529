package kube

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
)

// amendment is a merge patch that applies only to the version it was made from.
type amendment struct {
	Metadata struct {
		ResourceVersion string    `json:"resourceVersion"`
		Finalizers      *[]string `json:"finalizers,omitempty"`
	} `json:"metadata"`
	Spec json.RawMessage `json:"spec,omitempty"`
}

func (c *Client[T]) amend(ctx context.Context, obj T, a amendment) error {
	a.Metadata.ResourceVersion = obj.GetResourceVersion()
	_, err := c.Patch(ctx, obj, types.MergePatchType, must(json.Marshal(a)))
	return UnlessGone(err)
}

// UnlessGone returns err, unless it says that the object does not exist.
func UnlessGone(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// Raced reports whether a write failed only because another had come first.
func Raced(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

// Transient reports whether a call failed because the API server was unwell or out of reach.
func Transient(err error) bool {
	_, broken := errors.AsType[*url.Error](err)
	answer, answered := errors.AsType[*apierrors.StatusError](err)
	return broken || answered && answer.Status().Code >= http.StatusInternalServerError || apierrors.IsTooManyRequests(err)
}

// AmendSpec changes the fields that are set in spec, if obj is unchanged. An
// object that is gone is no error.
func AmendSpec[T Object, Spec any](ctx context.Context, store *Store[T], obj T, spec Spec) error {
	return store.amend(ctx, obj, amendment{Spec: must(json.Marshal(spec))})
}

// SetFinalizer adds or removes a finalizer, unless that is done or obj is gone.
func (c *Client[T]) SetFinalizer(ctx context.Context, obj T, finalizer string, wanted bool) error {
	if slices.Contains(obj.GetFinalizers(), finalizer) == wanted {
		return nil
	}
	finalizers := slices.DeleteFunc(slices.Clone(obj.GetFinalizers()), func(name string) bool { return name == finalizer })
	if wanted {
		finalizers = append(finalizers, finalizer)
	}
	var a amendment
	a.Metadata.Finalizers = &finalizers
	return c.amend(ctx, obj, a)
}
