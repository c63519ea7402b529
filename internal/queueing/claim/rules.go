// Package claim holds what all integrations share: which objects are queued, and
// how one gets its Workload. Rules runs on every replica, Workloads on the leader.
package claim

import (
	"context"
	"fmt"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/lru"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/config"
)

// Rules says which objects are queued.
type Rules struct {
	// Config is what the rules were made from.
	Config *config.Config
	// Rows are the kinds of job that are on, apart from those whose pods are gated.
	Rows []workload.Row

	cluster    *kube.Cluster
	selector   labels.Selector
	namespaces corelisters.NamespaceLister
	queues     *kube.Store[*kueue.LocalQueue]
	// defaults reaches the namespaces that have a LocalQueue named default.
	defaults *webhook.Reach
	owners   map[schema.GroupKind]ownerKind
	links    *lru.Cache
}

// NewRules declares the caches that the rules read. A manager makes one. volcano
// says whether it also runs Volcano Jobs, without which it cannot hold them back.
func NewRules(c *kube.Cluster, cfg *config.Config, volcano bool) *Rules {
	selector, err := metav1.LabelSelectorAsSelector(cfg.ManagedJobsNamespaceSelector)
	utilruntime.Must(err) // loading has checked it
	r := &Rules{
		Config: cfg, cluster: c, selector: selector, links: lru.New(4096),
		namespaces: c.Informers.Core().V1().Namespaces().Lister(),
		queues:     kube.Watch[*kueue.LocalQueue](c),
	}
	r.Rows = slices.DeleteFunc(workload.Builtin(), func(row workload.Row) bool {
		if row.Name() == workload.VolcanoJob {
			return !volcano // no file written for Kueue lists it
		}
		return !cfg.Integrations.Enabled(row.Name())
	})
	r.Rows = append(r.Rows, cfg.Fairlead.Kinds...)
	r.owners = ownerKinds(c, cfg, r.Rows)

	byName := r.queues.Index("name", func(queue *kueue.LocalQueue) []string { return []string{queue.Name} })
	r.defaults = webhook.NewReach("default-queue", func() (namespaces []string) {
		for _, queue := range byName(kueue.DefaultLocalQueueName) {
			namespaces = append(namespaces, queue.Namespace)
		}
		return namespaces
	})
	r.queues.OnChange(func(old, queue *kueue.LocalQueue) {
		if (old == nil || queue == nil) && kube.Either(old, queue).Name == kueue.DefaultLocalQueueName {
			r.defaults.Changed()
		}
	})
	return r
}

// Queue returns the LocalQueue that obj names, or "".
func Queue(obj metav1.Object) string { return obj.GetLabels()[kueue.QueueNameLabel] }

// Asks reports whether obj would be queued, its namespace and owners aside.
func (r *Rules) Asks(obj metav1.Object) bool {
	return r.Config.ManageJobsWithoutQueueName || Queue(obj) != ""
}

// Covers reports whether objects in a namespace can be queued.
func (r *Rules) Covers(ctx context.Context, name string) (bool, error) {
	namespace, err := r.namespaces.Get(name)
	if err != nil {
		namespace, err = r.cluster.Clientset.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	}
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && r.selector.Matches(labels.Set(namespace.Labels)), err
}

// OnCover calls changed, which must not block, when a namespace's labels take it in or out.
func (r *Rules) OnCover(changed func(namespace string)) {
	kube.Listen(r.cluster.Informers.Core().V1().Namespaces().Informer(), cache.ResourceEventHandlerFuncs{
		UpdateFunc: func(before, after any) {
			old, namespace := before.(*corev1.Namespace), after.(*corev1.Namespace)
			if r.selector.Matches(labels.Set(old.Labels)) != r.selector.Matches(labels.Set(namespace.Labels)) {
				changed(namespace.Name)
			}
		},
	})
}

// Manages reports whether obj needs a Workload of its own.
func (r *Rules) Manages(ctx context.Context, obj metav1.Object) (bool, error) {
	if !r.Asks(obj) {
		return false, nil
	}
	if covered, err := r.Covers(ctx, obj.GetNamespace()); !covered {
		return false, err
	}
	owner, err := r.Ancestor(ctx, obj)
	return owner == nil && err == nil, err
}

// Intake is Manages for a hook made with Select, whose namespace the API server
// has already checked. It gives a new object the default queue, if there is one.
func (r *Rules) Intake(ctx context.Context, obj metav1.Object, created bool) (bool, error) {
	if owner, err := r.Ancestor(ctx, obj); owner != nil || err != nil {
		return false, err
	}
	// The children of a job that is not queued are not queued behind its back.
	if created && Queue(obj) == "" && !r.ownerKindOf(obj).queued {
		exists, err := r.HasDefaultQueue(ctx, obj.GetNamespace())
		if err != nil {
			return false, err
		} else if exists {
			obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{kueue.QueueNameLabel: kueue.DefaultLocalQueueName}))
		}
	}
	return r.Asks(obj), nil
}

// HasDefaultQueue trusts the cache only to say yes: the queue may have been
// applied together with the job.
func (r *Rules) HasDefaultQueue(ctx context.Context, namespace string) (bool, error) {
	if _, ok := r.queues.Get(kube.Key{Namespace: namespace, Name: kueue.DefaultLocalQueueName}); ok {
		return true, nil
	}
	_, err := r.queues.Fetch(ctx, namespace, kueue.DefaultLocalQueueName)
	if err != nil && !apierrors.IsNotFound(err) {
		return false, fmt.Errorf("looking for a default LocalQueue: %w", err)
	}
	return err == nil, nil
}

// Select limits a hook to the objects that may be queued, so that all others can
// be written while Fairlead is down. The hook hears changes to Kueue's labels and
// annotations too, the queue label's coming and going among them.
func (r *Rules) Select(hook webhook.Hook) webhook.Hook {
	hook.Keys, hook.Reach, hook.Scopes = []string{kueue.KeyPrefix}, r.defaults, r.scopes
	return hook
}

func (r *Rules) scopes(defaults []string) []webhook.Scope {
	namespaces := r.Config.ManagedJobsNamespaceSelector
	if r.Config.ManageJobsWithoutQueueName {
		return []webhook.Scope{{Namespaces: namespaces}}
	}
	label := func(operator metav1.LabelSelectorOperator) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: kueue.QueueNameLabel, Operator: operator}}}
	}
	scopes := []webhook.Scope{{Name: "labelled", Namespaces: namespaces, Objects: label(metav1.LabelSelectorOpExists)}}
	if len(defaults) == 0 {
		return scopes
	}
	if defaults[0] != webhook.Everywhere {
		namespaces = namespaces.DeepCopy()
		namespaces.MatchExpressions = append(namespaces.MatchExpressions,
			metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: defaults})
	}
	return append(scopes, webhook.Scope{
		Name: "defaulted", Namespaces: namespaces, Objects: label(metav1.LabelSelectorOpDoesNotExist),
		Conditions: []registration.MatchCondition{{Name: "is-new", Expression: "request.operation == 'CREATE'"}},
	})
}

// Hook makes the hooks from Select reach a namespace before its default queue exists.
func (r *Rules) Hook() webhook.Hook {
	hook := webhook.For(r.cluster, func(ctx context.Context, request webhook.Request[*kueue.LocalQueue]) (field.ErrorList, error) {
		if request.DryRun {
			return nil, nil
		}
		return nil, r.defaults.Widen(ctx, request.Object.Namespace)
	}, webhook.Create)
	hook.Name, hook.Reach = "default."+hook.Name, r.defaults
	hook.Scopes = func([]string) []webhook.Scope {
		isDefault := registration.MatchCondition{Name: "is-default", Expression: fmt.Sprintf("object.metadata.?name.orValue('') == %q", kueue.DefaultLocalQueueName)}
		return []webhook.Scope{{Conditions: []registration.MatchCondition{isDefault}}}
	}
	return hook
}
