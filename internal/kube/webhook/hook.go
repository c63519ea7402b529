// Package webhook serves admission: typed hooks, their registration with the
// API server, and the certificates that secure the calls.
package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
)

// The operations that a hook can ask for.
const (
	Create = registration.Create
	Update = registration.Update
	Delete = registration.Delete
)

// maxProblems bounds a refusal's message.
const maxProblems = 20

// Request is one change that awaits admission.
type Request[T kube.Object] struct {
	// Object is nil on delete. What the hook changes in it is stored.
	Object T
	// Old is nil on create.
	Old    T
	User   authenticationv1.UserInfo
	DryRun bool
}

// Admit defaults and checks a request. Problems refuse it as invalid; an error
// refuses it with the error's own status, if it has one.
type Admit[T kube.Object] func(context.Context, Request[T]) (field.ErrorList, error)

// Hook is the one admission call for a kind. It sees the main resource only,
// and of updates only those that change the spec, so that status and finalizers
// can be written while Fairlead is down. The manager's own writes skip it.
type Hook struct {
	resource   schema.GroupVersionResource
	kind       string
	operations []registration.OperationType
	review     func(context.Context, *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error)
}

// For makes the hook for T. Fields that T does not know are refused before admit is called.
func For[T kube.Object](c *kube.Cluster, admit Admit[T], operations ...registration.OperationType) Hook {
	kind := c.KindOf(kube.New[T]())
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	review := func(ctx context.Context, in *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error) {
		request, problems, err := read[T](in)
		if err != nil {
			return nil, err
		}
		var before T
		if len(problems) == 0 {
			if in.Object.Raw != nil {
				before = request.Object.DeepCopyObject().(T)
			}
			if problems, err = admit(ctx, request); err != nil {
				return nil, err
			}
		}
		if len(problems) > 0 {
			return nil, apierrors.NewInvalid(kind.GroupKind(), in.Name, problems[:min(len(problems), maxProblems)])
		}
		if equality.Semantic.DeepEqual(before, request.Object) {
			return nil, nil
		}
		return changes(in.Object.Raw, before, request.Object)
	}
	return Hook{resource: resource, kind: kind.Kind, operations: operations, review: review}
}

func read[T kube.Object](in *admissionv1.AdmissionRequest) (request Request[T], problems field.ErrorList, err error) {
	request.User, request.DryRun = in.UserInfo, in.DryRun != nil && *in.DryRun
	if in.OldObject.Raw != nil {
		// An unreadable old object must not stand in the way of its own repair or removal.
		request.Old = kube.New[T]()
		_ = kube.Decode(in.OldObject.Raw, request.Old)
	}
	if in.Object.Raw != nil {
		request.Object = kube.New[T]()
		problems, err = kube.DecodeStrict(in.Object.Raw, request.Object)
		if bad, ok := errors.AsType[*field.Error](err); ok {
			return request, field.ErrorList{bad}, nil
		}
	}
	return request, problems, err
}

// changes returns the patch of raw that makes the hook's changes and no others.
// A trip through a Go type alone also respells quantities and adds empty fields.
func changes(raw []byte, before, after kube.Object) ([]jsonpatch.Operation, error) {
	var patches [2][]jsonpatch.Operation
	for i, obj := range []kube.Object{before, after} {
		encoded, err := json.Marshal(obj)
		if err != nil {
			return nil, err
		}
		if patches[i], err = jsonpatch.CreatePatch(raw, encoded); err != nil {
			return nil, err
		}
	}
	noise := make(map[string]jsonpatch.Operation, len(patches[0]))
	for _, op := range patches[0] {
		noise[op.Path] = op
	}
	return slices.DeleteFunc(patches[1], func(op jsonpatch.Operation) bool { return reflect.DeepEqual(noise[op.Path], op) }), nil
}
