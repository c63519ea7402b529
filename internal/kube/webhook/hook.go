// Package webhook serves admission: typed hooks, their registration with the
// API server, and the certificates that secure the calls.
package webhook

import (
	"context"
	"errors"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

// Hook is one admission call. It sees the main resource only, and of updates
// only those that change the spec, so that status and finalizers can be written
// while Fairlead is down. The manager's own writes skip it. The exported fields
// may be changed until the hook is handed to NewServer.
type Hook struct {
	// Name is a DNS name that is unique among hooks. It starts out as the
	// resource's, so a second hook on a kind must change it.
	Name string
	// Scopes limits the hook to the requests that some scope selects. reached
	// holds the members of Reach, sorted. If Scopes is nil, all are selected.
	Scopes func(reached []string) []Scope
	Reach  *Reach
	// Keys makes the hook also hear updates to the labels and annotations that
	// start with one of these prefixes.
	Keys []string
	// Every makes it hear every update, whatever that changes.
	Every bool
	// Own makes it hear the manager's own writes too.
	Own bool
	// Once spares it a second call after other hooks have changed the object.
	Once bool
	// Guarded makes it answer the API server alone, so that it can trust Request.User.
	Guarded bool
	// Forbids makes its problems a 403 and not a 422, for an API whose clients expect that.
	Forbids bool

	resources  []kube.Resource
	operations []registration.OperationType
	review     func(context.Context, *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error)
}

// For makes a hook for T. In a kind of Fairlead's, fields that T does not know
// are refused before admit is called. In one of Kubernetes' they are kept.
func For[T kube.Object](c *kube.Cluster, admit Admit[T], operations ...registration.OperationType) Hook {
	resource := kube.ResourceOf(c.KindOf(kube.New[T]()))
	return Hook{Name: resource.Name(), resources: []kube.Resource{resource}, operations: operations, review: reviewer(admit, !resource.BuiltIn())}
}

// ForResources makes one hook for several kinds, which need not exist yet: it is
// in force from the first object on.
func ForResources(name string, resources []kube.Resource, admit Admit[*kube.Unstructured], operations ...registration.OperationType) Hook {
	return Hook{Name: name, resources: resources, operations: operations, review: reviewer(admit, false)}
}

func reviewer[T kube.Object](admit Admit[T], strict bool) func(context.Context, *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error) {
	return func(ctx context.Context, in *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error) {
		request, problems, err := read[T](in, strict)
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
			return nil, apierrors.NewInvalid(schema.GroupKind{Group: in.Kind.Group, Kind: in.Kind.Kind}, in.Name, problems[:min(len(problems), maxProblems)])
		}
		if equality.Semantic.DeepEqual(before, request.Object) {
			return nil, nil
		}
		return changes(in.Object.Raw, before, request.Object)
	}
}

func read[T kube.Object](in *admissionv1.AdmissionRequest, strict bool) (request Request[T], problems field.ErrorList, err error) {
	request.User, request.DryRun = in.UserInfo, in.DryRun != nil && *in.DryRun
	if in.OldObject.Raw != nil {
		// An unreadable old object must not stand in the way of its own repair or removal.
		request.Old = kube.New[T]()
		_ = kube.Decode(in.OldObject.Raw, request.Old)
	}
	if in.Object.Raw != nil {
		request.Object = kube.New[T]()
		if strict {
			problems, err = kube.DecodeStrict(in.Object.Raw, request.Object)
		} else {
			err = kube.Decode(in.Object.Raw, request.Object)
		}
		if bad, ok := errors.AsType[*field.Error](err); ok {
			return request, field.ErrorList{bad}, nil
		}
	}
	return request, problems, err
}
