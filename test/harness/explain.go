package harness

import (
	"fmt"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/ask"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
)

// Tenant returns a user who may read everything in the test's namespace, and nothing else.
func Tenant(e *Env) *Env {
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: tenant}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant},
 subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: $NS-tenant}]}`)
	return e.As(e.Namespace + "-tenant")
}

// AwaitAnswer asks until check has nothing against the answer.
func AwaitAnswer(e *Env, kind schema.GroupKind, name string, check func(answer.Answer) bool) (a answer.Answer) {
	e.T.Helper()
	client, err := ask.New(e.Config)
	e.Must(err)
	client.Patience = 5 * time.Second
	e.Eventually("another answer about "+name, func() error {
		if a, err = client.Explain(e.Ctx, answer.Subject{Group: kind.Group, Kind: kind.Kind, Namespace: e.Namespace, Name: name}); err != nil || check(a) {
			return err
		}
		return fmt.Errorf("it is %+v, start %+v", a, a.Start)
	})
	return a
}

// Enact makes a remedy's changes, as someone would who read them from -o json.
func Enact(e *Env, remedy answer.Remedy) {
	e.T.Helper()
	client, err := manifest.NewClient(e.Config)
	e.Must(err)
	for _, c := range remedy.Changes {
		mapping, err := client.Mapping(schema.GroupVersionKind{Group: c.Object.Group, Kind: c.Object.Kind})
		e.Must(err)
		resource, err := client.Resource(mapping.GroupVersionKind, c.Object.Namespace)
		e.Must(err)
		switch c.Verb {
		case answer.Create:
			e.MustApply(c.Body)
		case answer.Patch:
			_, err = resource.Patch(e.Ctx, c.Object.Name, types.JSONPatchType, []byte(c.Body), metav1.PatchOptions{})
		case answer.Delete:
			err = client.Delete(e.Ctx, mapping.GroupVersionKind, c.Object.Namespace, c.Object.Name)
		case answer.Resubmit:
			old, err := resource.Get(e.Ctx, c.Object.Name, metav1.GetOptions{})
			e.Must(err)
			e.Must(client.Delete(e.Ctx, mapping.GroupVersionKind, c.Object.Namespace, c.Object.Name))
			again := patched(e, old, c.Body)
			e.Eventually("the name to be free", func() error {
				_, err := resource.Create(e.Ctx, again, metav1.CreateOptions{})
				return err
			})
		}
		e.Must(err)
	}
}

// patched returns a patched object without what the API server gave it.
func patched(e *Env, obj *kube.Unstructured, body string) *kube.Unstructured {
	e.T.Helper()
	text, err := obj.MarshalJSON()
	e.Must(err)
	patch, err := jsonpatch.DecodePatch([]byte(body))
	e.Must(err)
	text, err = patch.Apply(text)
	e.Must(err)
	e.Must(obj.UnmarshalJSON(text))
	obj.SetResourceVersion("")
	obj.SetUID("")
	if obj.GetAPIVersion() == "batch/v1" {
		spec := obj.Object["spec"].(map[string]any)
		delete(spec, "selector")
		delete(spec["template"].(map[string]any)["metadata"].(map[string]any), "labels")
	}
	return obj
}
