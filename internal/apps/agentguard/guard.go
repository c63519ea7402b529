// Package agentguard keeps each node's agent to that node's objects. All agents
// share one ServiceAccount, so RBAC cannot tell them apart; but the token of a
// pod carries the name of the pod's node.
package agentguard

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	podKind     = "Pod"
	requestKind = "ContainerRecreateRequest"
)

// Hooks guards against the agents whose ServiceAccount is in namespace. The API
// server itself lets an agent report on its own node, so that costs no call and
// works while the manager is down. It sends nobody else's requests.
func Hooks(namespace string) []webhook.Hook {
	byAgent := registration.MatchCondition{
		Name: "by-an-agent", Expression: fmt.Sprintf("request.userInfo.username == %q", serviceaccount.MakeUsername(namespace, agent.Program)),
	}
	notOwnStatus := registration.MatchCondition{Name: "not-its-own-status", Expression: fmt.Sprintf(
		"request.?subResource.orValue('') != 'status' || "+
			"!((request.kind.kind == %q ? string(oldObject.metadata.?labels[?%q].orValue('')) : request.name) in request.userInfo.?extra[?%q].orValue([]))",
		requestKind, v1alpha1.ContainerRecreateRequestNodeNameKey, serviceaccount.NodeNameKey)}

	var kinds []kube.Resource
	for _, kind := range []kube.Resource{
		kube.ResourceOf(v1beta1.SchemeGroupVersion.WithKind("NodeImage")),
		kube.ResourceOf(v1alpha1.SchemeGroupVersion.WithKind("NodePodProbe")),
		kube.ResourceOf(v1alpha1.SchemeGroupVersion.WithKind(requestKind)),
	} {
		kinds = append(kinds, kind, kube.Resource{GroupVersionKind: kind.GroupVersionKind, Plural: kind.Plural + "/status"})
	}
	pods := []kube.Resource{kube.ResourceOf(corev1.SchemeGroupVersion.WithKind(podKind))}
	return []webhook.Hook{
		scoped(webhook.ForResources("agent-objects.kruise", kinds, admit, webhook.Create, webhook.Update, webhook.Delete), byAgent, notOwnStatus),
		scoped(webhook.ForResources("agent-pods.kruise", pods, admit, webhook.Update), byAgent),
	}
}

func scoped(hook webhook.Hook, conditions ...registration.MatchCondition) webhook.Hook {
	hook.Every, hook.Own, hook.Once = true, true, true
	hook.Scopes = func([]string) []webhook.Scope { return []webhook.Scope{{Conditions: conditions}} }
	return hook
}

func admit(_ context.Context, in webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
	err := check(in)
	if err == nil {
		return nil, nil
	}
	obj := kube.Either(in.Old, in.Object)
	kind := kube.ResourceOf(obj.GroupVersionKind())
	return nil, apierrors.NewForbidden(kind.GroupVersion().WithResource(kind.Plural).GroupResource(), obj.GetName(), err)
}

func check(in webhook.Request[*kube.Unstructured]) error {
	nodes := in.User.Extra[serviceaccount.NodeNameKey]
	if len(nodes) != 1 {
		return errors.New("an agent's token must be bound to its pod or its node")
	} else if in.Old == nil || in.Object == nil {
		return errors.New("an agent creates and deletes nothing")
	}
	own, home, writable := nodes[0], in.Old.GetName(), []string{"status"}
	switch in.Old.GetKind() {
	case podKind:
		home, _, _ = unstructured.NestedString(in.Old.Object, "spec", "nodeName")
		writable = []string{"metadata", "annotations", metaenv.RecordKey}
	case requestKind:
		own, home = agent.NodeLabel(own), in.Old.GetLabels()[v1alpha1.ContainerRecreateRequestNodeNameKey]
	}
	if home != own {
		return fmt.Errorf("the agent of node %s cannot change an object of another node", nodes[0])
	}
	if !reflect.DeepEqual(without(in.Old, writable), without(in.Object, writable)) {
		return fmt.Errorf("an agent can change only %s", field.NewPath(writable[0], writable[1:]...))
	}
	return nil
}

func without(obj *kube.Unstructured, path []string) *kube.Unstructured {
	obj = obj.DeepCopy()
	unstructured.RemoveNestedField(obj.Object, path...)
	obj.SetManagedFields(nil)
	if len(obj.GetAnnotations()) == 0 {
		obj.SetAnnotations(nil)
	}
	return obj
}
