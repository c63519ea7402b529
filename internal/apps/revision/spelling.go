package revision

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
)

// content is what a workload's revisions hold under spec.template.
func (w Workload) content() any {
	if w.Whole != nil {
		return w.Whole
	}
	return w.Template
}

// encode gives the bytes that OpenKruise would, which takes any others for a new
// template. Keys are sorted, as they also must be for a revision to be patched.
func encode(content any) ([]byte, error) {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(content)
	if err != nil {
		return nil, err
	}
	spellOut(reflect.ValueOf(content), tree)
	tree["$patch"] = "replace"
	return json.Marshal(map[string]map[string]any{"spec": {"template": tree}})
}

// spellOut adds to the tree of a value the empty structs and times that it left
// out. OpenKruise's types are from before Go could omit them.
func spellOut(value reflect.Value, node any) {
	value = reflect.Indirect(value)
	if items, ok := node.([]any); ok && value.Kind() == reflect.Slice {
		for i, item := range items {
			spellOut(value.Index(i), item)
		}
	}
	tree, ok := node.(map[string]any)
	if !ok || value.Kind() != reflect.Struct {
		return
	}
	for field, part := range value.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch _, present := tree[name]; {
		case name == "" && field.Anonymous:
			spellOut(part, tree)
		case name == "" || name == "-":
			continue
		case present:
		case field.Type == reflect.TypeFor[metav1.Time]():
			tree[name] = nil
		case part.Kind() == reflect.Struct:
			tree[name] = map[string]any{}
		}
		spellOut(part, tree[name])
	}
}

// Respell replaces the revision of a workload's template, under the same name, if
// it means the same but OpenKruise would not see that. No controller may be running.
// observed says that w.Update is known to be that revision, so that one
// which an interrupted call deleted can be made again.
func Respell(ctx context.Context, c *kube.Cluster, w Workload, observed bool) error {
	raw, err := encode(w.content())
	if err != nil || Hash(w.Update) == "" {
		return err
	}
	client := kube.ClientFor[*appsv1.ControllerRevision](c)
	wanted := w.newRevision(c, Hash(w.Update), raw, 1)
	switch stored, err := client.Fetch(ctx, wanted.Namespace, wanted.Name); {
	case apierrors.IsNotFound(err) && !observed:
		return nil
	case apierrors.IsNotFound(err):
	case err != nil:
		return err
	default:
		r, unreadable := Decode(stored)
		if unreadable != nil || !template.Same(r.Template, w.Template) || w.isSpelledBy(stored.Data.Raw) {
			return nil
		}
		if err := client.Delete(ctx, stored); err != nil {
			return err
		}
		// Without the template's labels, OpenKruise would look for it under the hash of the new bytes.
		wanted.Labels, wanted.Annotations, wanted.Revision = labels.Merge(wanted.Labels, stored.Labels), stored.Annotations, stored.Revision
	}
	_, err = client.Create(ctx, wanted)
	return err
}

// isSpelledBy trusts a revision in OpenKruise's style that holds exactly the content, since it may be OpenKruise's own.
func (w Workload) isSpelledBy(raw []byte) bool {
	var d struct{ Spec struct{ Template any } }
	d.Spec.Template = reflect.New(reflect.TypeOf(w.content()).Elem()).Interface()
	return bytes.Contains(raw, []byte(`"creationTimestamp":null`)) && json.Unmarshal(raw, &d) == nil && equality.Semantic.DeepEqual(d.Spec.Template, w.content())
}
