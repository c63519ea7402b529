package kueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/dynamic"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// ownerClient reaches the objects that owner references name.
type ownerClient struct {
	mapper meta.RESTMapper
	client dynamic.Interface
}

func newOwnerClient(env *kit.Env) (o ownerClient, err error) {
	if o.mapper, err = env.Clients().ToRESTMapper(); err == nil {
		o.client, err = dynamicClient(env)
	}
	return o, err
}

// fetch returns a nil owner for one that is gone, or that cannot be a job because it has no namespace.
func (o ownerClient) fetch(ctx context.Context, namespace string, ref metav1.OwnerReference) (dynamic.ResourceInterface, metav1.Object, error) {
	mapping, err := o.mapper.RESTMapping(kindOf(ref).GroupKind())
	if meta.IsNoMatchError(err) || err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	client := o.client.Resource(mapping.Resource).Namespace(namespace)
	owner, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && owner.GetUID() != ref.UID {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return client, owner, nil
}

// family is a job and all that it owns, however indirectly. Going by owners
// serves every kind, whatever labels its controller uses.
type family struct {
	ownerClient
	members map[types.UID]bool
	// groups are the pod groups of the job, if it is a pod.
	groups map[kube.Key]bool
}

func findFamily(env *kit.Env, namespace, job string) (*family, error) {
	kind, name, _ := strings.Cut(job, "/")
	if kind == "" || name == "" {
		return nil, errors.New("--for: name a job as TYPE[.GROUP]/NAME, such as job/train")
	}
	found, err := resource.NewBuilder(env.Clients()).Unstructured().NamespaceParam(namespace).AllNamespaces(namespace == "").
		ResourceTypes(kind).FieldSelectorParam("metadata.name=" + name).Flatten().Do().Infos()
	if err != nil {
		return nil, fmt.Errorf("--for: %w", err)
	} else if len(found) == 0 {
		return nil, fmt.Errorf("--for: %s not found", job)
	}
	f := &family{members: map[types.UID]bool{}, groups: map[kube.Key]bool{}}
	for _, info := range found {
		obj := info.Object.(metav1.Object)
		if f.members[obj.GetUID()] = true; groupOf(obj).Name != "" {
			f.groups[groupOf(obj)] = true
		}
	}
	f.ownerClient, err = newOwnerClient(env)
	return f, err
}

func groupOf(obj metav1.Object) kube.Key {
	return kube.Key{Namespace: obj.GetNamespace(), Name: cmp.Or(obj.GetAnnotations()[v1beta2.PodGroupNameKey], obj.GetLabels()[v1beta2.PodGroupNameKey])}
}

func (f *family) includes(ctx context.Context, obj metav1.Object) (bool, error) {
	if f.members[obj.GetUID()] || f.groups[groupOf(obj)] {
		return true, nil
	}
	for _, ref := range obj.GetOwnerReferences() {
		if _, known := f.members[ref.UID]; !known {
			f.members[ref.UID] = false // also ends a cycle of owners
			var err error
			if f.members[ref.UID], err = f.includesOwner(ctx, obj.GetNamespace(), ref); err != nil {
				return false, err
			}
		}
		if f.members[ref.UID] {
			return true, nil
		}
	}
	return false, nil
}

func (f *family) includesOwner(ctx context.Context, namespace string, ref metav1.OwnerReference) (bool, error) {
	_, owner, err := f.fetch(ctx, namespace, ref)
	if apierrors.IsForbidden(err) {
		return false, nil // another team's kind need not be readable
	} else if owner == nil {
		return false, err
	}
	return f.includes(ctx, owner)
}

func listPods(env *kit.Env) *cobra.Command {
	var name string
	cmd := listing[*corev1.Pod]{namespaced: true, columns: "READY,STATUS,RESTARTS,NODE", rows: func(ctx context.Context, s scope) (func(*corev1.Pod) ([]string, error), error) {
		job, err := findFamily(env, s.namespace, name)
		return func(pod *corev1.Pod) ([]string, error) {
			if belongs, err := job.includes(ctx, pod); !belongs {
				return nil, err
			}
			return podCells(pod), nil
		}, err
	}}.command(env)
	cmd.Use, cmd.Aliases, cmd.Short = "pods --for TYPE[.GROUP]/NAME", []string{"pod", "po"}, "List the pods of a job, or of a pod's group"
	cmd.Flags().StringVar(&name, "for", "", "the job, such as job/train")
	return cmd
}

func podCells(pod *corev1.Pod) []string {
	var ready, restarts int32
	for _, container := range pod.Status.ContainerStatuses {
		if restarts += container.RestartCount; container.Ready {
			ready++
		}
	}
	status := cmp.Or(pod.Status.Reason, string(pod.Status.Phase))
	if pod.DeletionTimestamp != nil {
		status = "Terminating"
	} else if len(pod.Spec.SchedulingGates) > 0 {
		status = corev1.PodReasonSchedulingGated
	}
	return []string{fmt.Sprintf("%d/%d", ready, len(pod.Spec.Containers)), status, kit.Numbers(restarts)[0], kit.OrDash(pod.Spec.NodeName)}
}
