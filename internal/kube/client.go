package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// callTimeout outlasts an admission webhook's longest allowed answer.
const callTimeout = 34 * time.Second

// Client reads and writes one kind, uncached. Its writes pass the gate. It
// never changes the objects it is given.
type Client[T Object] struct {
	cluster  *Cluster
	kind     schema.GroupVersionKind
	resource string
	custom   bool // travels as JSON, not protobuf
	calls    *rest.RESTClient
	watches  *rest.RESTClient
	wrote    func(T)
}

// ClientFor returns a Client for T, which must be in the cluster's scheme.
func ClientFor[T Object](c *Cluster) *Client[T] {
	resource := ResourceOf(c.KindOf(New[T]()))
	return newClient[T](c, resource, !resource.BuiltIn())
}

func newClient[T Object](c *Cluster, resource Resource, custom bool) *Client[T] {
	kind := resource.GroupVersionKind
	client := &Client[T]{cluster: c, kind: kind, resource: resource.Plural, custom: custom, wrote: func(T) {}}

	config := rest.CopyConfig(c.config)
	config.GroupVersion, config.APIPath = new(kind.GroupVersion()), "/apis"
	if kind.Group == "" {
		config.APIPath = "/api"
	}
	if client.custom {
		config.ContentType = runtime.ContentTypeJSON
	}
	config.NegotiatedSerializer = serializer.NewCodecFactory(c.scheme).WithoutConversion()
	client.calls = must(rest.RESTClientForConfigAndClient(config, c.calls))
	client.watches = must(rest.RESTClientForConfigAndClient(config, c.watches))
	return client
}

// New returns an empty T.
func New[T Object]() T {
	return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
}

// KindOf names the kind of obj, whose type must be in the cluster's scheme.
func (c *Cluster) KindOf(obj runtime.Object) schema.GroupVersionKind {
	kinds, _, err := c.scheme.ObjectKinds(obj)
	return must(kinds, err)[0]
}

// must is for errors that only a mistake in the program can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Fetch reads an object from the API server.
func (c *Client[T]) Fetch(ctx context.Context, namespace, name string) (T, error) {
	return c.decode(c.request("GET", namespace).Name(name).Do(ctx))
}

// FetchAll lists objects from the API server; "" means every namespace.
func (c *Client[T]) FetchAll(ctx context.Context, namespace string, options metav1.ListOptions) ([]T, error) {
	list, err := c.list(ctx, namespace, options)
	if err != nil {
		return nil, err
	}
	items := make([]T, len(list.Items))
	for i, item := range list.Items {
		items[i] = item.(T)
	}
	return items, nil
}

// Create stores a new object and returns it as stored.
func (c *Client[T]) Create(ctx context.Context, obj T) (T, error) {
	obj, err := admitted(ctx, c.cluster, obj)
	if err != nil {
		var none T
		return none, err
	}
	return c.write(ctx, "create", c.request("POST", obj.GetNamespace()).Body(obj))
}

// Update replaces an object, if it still has obj's resource version.
func (c *Client[T]) Update(ctx context.Context, obj T) (T, error) {
	return c.write(ctx, "update", c.named("PUT", obj).Body(obj))
}

// UpdateStatus is Update on the status subresource.
func (c *Client[T]) UpdateStatus(ctx context.Context, obj T) (T, error) {
	return c.write(ctx, "status", c.named("PUT", obj).SubResource("status").Body(obj))
}

// Patch changes part of obj, or of one of its subresources.
func (c *Client[T]) Patch(ctx context.Context, obj T, kind types.PatchType, patch []byte, subresource ...string) (T, error) {
	return c.write(ctx, "patch", c.named("PATCH", obj).SubResource(subresource...).SetHeader("Content-Type", string(kind)).Body(patch))
}

// Annotate sets annotations on obj, and never on a successor of the same name.
func (c *Client[T]) Annotate(ctx context.Context, obj T, annotations map[string]string) (T, error) {
	type metadata struct {
		UID         types.UID         `json:"uid"`
		Annotations map[string]string `json:"annotations"`
	}
	patch := must(json.Marshal(map[string]metadata{"metadata": {obj.GetUID(), annotations}}))
	return c.Patch(ctx, obj, types.MergePatchType, patch)
}

// Ensure reads an object from the API server and stores what edit makes of it,
// if edit reports a change. A missing object is edited from empty and created.
func (c *Client[T]) Ensure(ctx context.Context, key Key, edit func(T) (changed bool, err error)) error {
	store := c.Update
	obj, err := c.Fetch(ctx, key.Namespace, key.Name)
	missing := apierrors.IsNotFound(err)
	if missing {
		obj, store = New[T](), c.Create
		obj.SetNamespace(key.Namespace)
		obj.SetName(key.Name)
	} else if err != nil {
		return err
	}
	changed, err := edit(obj)
	if err == nil && (changed || missing) {
		_, err = store(ctx, obj)
	}
	return err
}

// Post sends body to a subresource of obj, such as a pod's binding.
func (c *Client[T]) Post(ctx context.Context, obj T, subresource string, body runtime.Object) error {
	return c.send(ctx, subresource, c.named("POST", obj).SubResource(subresource).Body(body)).Error()
}

// Take deletes obj, and never a successor of the same name. It reports whether
// this call was the one that found the object there.
func (c *Client[T]) Take(ctx context.Context, obj T) (bool, error) {
	err := c.remove(ctx, obj, metav1.NewUIDPreconditions(string(obj.GetUID())))
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return false, nil
	}
	return err == nil, err
}

// remove does not leave it open whether obj is going, if a few more calls can tell.
// What a caller does next, such as deleting a pod's claims, rests on the answer.
func (c *Client[T]) remove(ctx context.Context, obj T, preconditions *metav1.Preconditions) (err error) {
	options := &metav1.DeleteOptions{Preconditions: preconditions, PropagationPolicy: new(metav1.DeletePropagationBackground)}
	const attempts = 3
	for attempt := range attempts {
		if err = c.send(ctx, "delete", c.named("DELETE", obj).Body(options)).Error(); err == nil || attempt == 0 && !unanswered(err) {
			return err
		}
		stored, unread := c.Fetch(ctx, obj.GetNamespace(), obj.GetName())
		if apierrors.IsNotFound(unread) || unread == nil && (stored.GetUID() != obj.GetUID() || stored.GetDeletionTimestamp() != nil) {
			return nil
		}
	}
	return err
}

// unanswered reports whether a write that failed may have been stored all the same.
func unanswered(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return !answered || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// Delete is Take for callers that only need the object gone.
func (c *Client[T]) Delete(ctx context.Context, obj T) error {
	_, err := c.Take(ctx, obj)
	return err
}

func (c *Client[T]) request(verb, namespace string) *rest.Request {
	return c.calls.Verb(verb).NamespaceIfScoped(namespace, namespace != "").Resource(c.resource)
}

func (c *Client[T]) named(verb string, obj T) *rest.Request {
	return c.request(verb, obj.GetNamespace()).Name(obj.GetName())
}

func (c *Client[T]) write(ctx context.Context, verb string, request *rest.Request) (T, error) {
	obj, err := c.decode(c.send(ctx, verb, request.Param("fieldManager", c.cluster.program)))
	if err == nil {
		c.wrote(obj)
	}
	return obj, err
}

func (c *Client[T]) send(ctx context.Context, verb string, request *rest.Request) rest.Result {
	lane := laneOf(ctx)
	// If ctx ends at the gate, the request fails at once with that error.
	if c.cluster.gate.enter(ctx, lane) == nil {
		defer c.cluster.gate.leave(lane)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var code int
	result := request.Do(ctx).StatusCode(&code)
	writes.WithLabelValues(c.resource, verb, strconv.Itoa(code)).Inc()
	return result
}

func (c *Client[T]) decode(result rest.Result) (T, error) {
	var none T
	err := result.Error()
	if err != nil {
		return none, err
	}
	obj := New[T]()
	if c.custom {
		raw, _ := result.Raw()
		err = Decode(raw, obj)
	} else {
		err = result.Into(obj)
	}
	if err != nil {
		return none, fmt.Errorf("reading a %s: %w", c.kind.Kind, err)
	}
	slim(obj)
	return obj, nil
}
