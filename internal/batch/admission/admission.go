// Package admission defaults and checks Jobs, PodGroups, Queues, HyperNodes and
// Commands before they are stored.
package admission

import (
	"context"
	"fmt"
	"maps"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// maxResourceNames bounds one list of resources: each name widens the scheduler's vectors.
const maxResourceNames = 256

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
)

// queueReader is the part of a kube.Store that admission reads.
type queueReader interface {
	Get(kube.Key) (*schedulingv1beta1.Queue, bool)
	Fetch(ctx context.Context, namespace, name string) (*schedulingv1beta1.Queue, error)
	FetchAll(ctx context.Context, namespace string, options metav1.ListOptions) ([]*schedulingv1beta1.Queue, error)
}

// admitter holds what the hooks need to know of the cluster.
type admitter struct {
	queues  queueReader
	cached  lineage.Tree
	allowed func(context.Context, authenticationv1.UserInfo, authorizationv1.ResourceAttributes) (bool, error)
}

// Hooks declares the hooks, and the cache of Queues that they read.
func Hooks(c *kube.Cluster) []webhook.Hook {
	a := admitter{
		queues: kube.Watch[*schedulingv1beta1.Queue](c),
		cached: lineage.Cached(kube.Watch[*schedulingv1beta1.Queue](c)),
		allowed: func(ctx context.Context, user authenticationv1.UserInfo, action authorizationv1.ResourceAttributes) (bool, error) {
			return webhook.Allowed(ctx, c, user, action)
		},
	}
	return []webhook.Hook{
		webhook.For(c, a.job, webhook.Create, webhook.Update),
		webhook.For(c, a.podGroup, webhook.Create, webhook.Update),
		webhook.For(c, a.queue, webhook.Create, webhook.Update, webhook.Delete),
		webhook.For(c, admitHyperNode, webhook.Create, webhook.Update),
		webhook.For(c, a.command, webhook.Create, webhook.Update),
	}
}

// checkQueue refuses work for a queue that does not take any. The cache may be
// behind a Queue that was applied a moment ago, so it is trusted only to say yes.
func (a admitter) checkQueue(ctx context.Context, name string) (field.ErrorList, error) {
	path := specPath.Child("queue")
	if name == schedulingv1beta1.RootQueue {
		return field.ErrorList{field.Invalid(path, name, "root is the parent of all queues and holds no work itself")}, nil
	}
	if len(a.cached.Children(name)) > 0 {
		if problems, err := a.checkLeaf(ctx, name, path, "only a queue without children holds work"); len(problems) > 0 || err != nil {
			return problems, err
		}
	}
	if queue, ok := a.queues.Get(kube.Key{Name: name}); ok && queue.State() == schedulingv1beta1.QueueOpen {
		return nil, nil
	}
	if problems := invalid(path, name, content.IsDNS1123Subdomain(name)); len(problems) > 0 {
		return problems, nil
	}
	queue, err := a.queues.Fetch(ctx, "", name)
	switch {
	case apierrors.IsNotFound(err):
		return field.ErrorList{field.Invalid(path, name, "there is no such Queue; create it first")}, nil
	case err != nil:
		return nil, fmt.Errorf("reading Queue %s: %w", name, err)
	case queue.State() != schedulingv1beta1.QueueOpen:
		return field.ErrorList{field.Invalid(path, name, fmt.Sprintf("the Queue is %s, and only an Open one takes work", queue.State()))}, nil
	}
	return nil, nil
}

func checkResources(resources corev1.ResourceList, path *field.Path) (problems field.ErrorList) {
	if len(resources) > maxResourceNames {
		return field.ErrorList{field.TooMany(path, len(resources), maxResourceNames)}
	}
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		at := path.Key(string(name))
		problems = append(problems, invalid(at, string(name), content.IsLabelKey(string(name)))...)
		if amount := resources[name]; amount.Sign() < 0 {
			problems = append(problems, field.Invalid(at, amount.String(), "must not be negative"))
		}
	}
	return problems
}

// invalid reports the first of a format check's complaints, if it has any.
func invalid(path *field.Path, value string, complaints []string) field.ErrorList {
	if len(complaints) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, complaints[0])}
}
