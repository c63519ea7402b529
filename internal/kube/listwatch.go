package kube

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

// Custom kinds are decoded one object at a time. Their schemas do not cover pod
// templates, so the API server can hold an object that its Go type cannot, and
// a decoder for the whole list would let that one object blind the cache.

func (c *Client[T]) query(namespace string, options metav1.ListOptions) *rest.Request {
	return c.watches.Get().NamespaceIfScoped(namespace, namespace != "").Resource(c.resource).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

func (c *Client[T]) list(ctx context.Context, namespace string, options metav1.ListOptions) (*internalversion.List, error) {
	if options.ResourceVersion == "0" {
		options.ResourceVersion = "" // "0" allows a stale answer
	}
	result := c.query(namespace, options).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	list := &internalversion.List{}
	if !c.custom {
		typed, err := result.Get()
		if err != nil {
			return nil, err
		}
		header := must(meta.ListAccessor(typed))
		list.ResourceVersion, list.Continue = header.GetResourceVersion(), header.GetContinue()
		list.Items, err = meta.ExtractListWithAlloc(typed)
		return list, err
	}
	var page struct {
		Metadata metav1.ListMeta
		Items    []json.RawMessage
	}
	raw, _ := result.Raw()
	if err := json.Unmarshal(raw, &page); err != nil {
		return nil, err
	}
	list.ListMeta = page.Metadata
	for _, item := range page.Items {
		if obj, readable := c.salvage(item); readable {
			list.Items = append(list.Items, obj)
		}
	}
	return list, nil
}

// salvage decodes an object, or failing that its metadata alone.
func (c *Client[T]) salvage(raw json.RawMessage) (obj T, readable bool) {
	obj = New[T]()
	err := Decode(raw, obj)
	if err == nil {
		if loose, ok := any(obj).(*Unstructured); ok {
			loose.SetGroupVersionKind(c.kind)
		}
		return obj, true
	}
	var header struct {
		Metadata json.RawMessage `json:"metadata"`
	}
	obj = New[T]()
	// The API server has checked the metadata.
	_ = json.Unmarshal(raw, &header)
	_ = json.Unmarshal(must(json.Marshal(header)), obj)
	slog.Warn("ignoring an unreadable object", "kind", c.kind.Kind, "namespace", obj.GetNamespace(), "name", obj.GetName(), "error", err)
	c.cluster.Warn(obj, "Unreadable", "Fairlead ignores this version of the object: "+err.Error())
	return obj, false
}

func (c *Client[T]) watch(ctx context.Context, namespace string, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	if !c.custom {
		return c.query(namespace, options).Watch(ctx)
	}
	body, err := c.query(namespace, options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	stream := &eventStream[T]{client: c, body: body, decoder: json.NewDecoder(body)}
	return watch.NewStreamWatcher(stream, apierrors.NewClientErrorReporter(http.StatusInternalServerError, "GET", "ClientWatchDecoding")), nil
}

type eventStream[T Object] struct {
	client  *Client[T]
	body    io.Closer
	decoder *json.Decoder
}

func (s *eventStream[T]) Decode() (watch.EventType, runtime.Object, error) {
	for {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		if err := s.decoder.Decode(&event); err != nil {
			return "", nil, err
		}
		if event.Type == watch.Error {
			status := &metav1.Status{}
			return event.Type, status, json.Unmarshal(event.Object, status)
		}
		if obj, readable := s.client.salvage(event.Object); readable || event.Type == watch.Deleted {
			return event.Type, obj, nil
		}
	}
}

func (s *eventStream[T]) Close() { _ = s.body.Close() }
