// Package distribution serves ResourceDistribution. Each one watches the objects
// of its own kind and name, so no other Secret or ConfigMap is ever cached.
package distribution

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	keys "k8s.io/apimachinery/pkg/util/sets"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/kube"
)

type distribution = v1alpha1.ResourceDistribution

var kind = v1alpha1.SchemeGroupVersion.WithKind("ResourceDistribution")

type controller struct {
	cluster    *kube.Cluster
	store      *kube.Store[*distribution]
	namespaces listers.NamespaceLister
	queue      *kube.Controller
	watches    sync.Map // of *namesakes, by the distribution's key
}

// namesakes caches a distribution's copies, and whatever stands in their place.
type namesakes struct {
	*kube.Store[*kube.Unstructured]
	owner types.UID
	stop  context.CancelFunc
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	namespaces := cluster.Informers.Core().V1().Namespaces()
	c := &controller{cluster: cluster, store: kube.Watch[*distribution](cluster), namespaces: namespaces.Lister()}
	c.queue = kube.NewController(cluster, "resourcedistributions", 4, c.reconcile)
	c.store.OnChange(func(old, current *distribution) { c.queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	kube.Listen(namespaces.Informer(), kube.OnAnyChange(func() {
		for _, d := range c.store.List() {
			c.queue.Enqueue(kube.KeyOf(d))
		}
	}))
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	d, exists := c.store.Get(key)
	exists = exists && d.DeletionTimestamp == nil
	if known, ok := c.watches.Load(key); ok && (!exists || known.(*namesakes).owner != d.UID) {
		known.(*namesakes).stop()
		c.watches.Delete(key)
	}
	if !exists {
		return nil // Kubernetes collects the copies
	}
	wanted, problems := original(d)
	if problems = append(problems, validateTargets(&d.Spec.Targets)...); len(problems) > 0 {
		c.cluster.Warn(d, "InvalidSpec", problems.ToAggregate().Error())
		return nil
	}
	copies := c.watch(ctx, d, wanted)
	if !cache.IsDone(copies) {
		c.queue.EnqueueAfter(key, time.Minute)
		if time.Since(d.CreationTimestamp.Time) > time.Minute && d.Status.ObservedGeneration == 0 {
			c.cluster.Warn(d, string(v1alpha1.ResourceDistributionGetResourceFailed), "the manager has not yet been able to list "+copies.Name())
		}
		return nil
	}
	wanted.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(d, kind)})
	targets, missing, err := c.targets(&d.Spec.Targets)
	if err != nil {
		return err
	}
	var results outcomes
	for namespace := range missing {
		results.note(v1alpha1.ResourceDistributionNamespaceNotExists, namespace, errors.New("the namespace does not exist"))
	}
	mayAdopt := sync.OnceValues(func() (bool, error) { return podowner.MayAdopt(ctx, c.store, d) })
	err = sets.All(ctx, keys.List(targets), func(ctx context.Context, namespace string) error {
		failure, err := place(ctx, copies.Store, d, wanted, namespace, mayAdopt)
		if results.note(failure, namespace, err); failure == v1alpha1.ResourceDistributionConflictOccurred {
			return nil // the watch tells when the other object goes
		}
		return err
	})
	stale := slices.DeleteFunc(copies.List(), func(obj *kube.Unstructured) bool {
		return targets.Has(obj.GetNamespace()) || !metav1.IsControlledBy(obj, d)
	})
	err = sets.Worst(err, sets.All(ctx, stale, func(ctx context.Context, obj *kube.Unstructured) error {
		err := copies.Delete(ctx, obj)
		results.note(v1alpha1.ResourceDistributionDeleteResourceFailed, obj.GetNamespace(), err)
		return err
	}))
	if results.unsettled {
		return cmp.Or(err, errors.New("a copy changed while it was being written"))
	}
	updated := *d
	if updated.Status = results.status(d, targets.Union(missing)); equality.Semantic.DeepEqual(updated.Status, d.Status) {
		return err
	}
	_, failure := c.store.UpdateStatus(ctx, &updated)
	return cmp.Or(kube.UnlessGone(failure), err)
}

func (c *controller) watch(ctx context.Context, d *distribution, wanted *kube.Unstructured) *namesakes {
	key := kube.KeyOf(d)
	if known, ok := c.watches.Load(key); ok {
		return known.(*namesakes)
	}
	running, stop := context.WithCancel(ctx)
	client := kube.ClientOf(c.cluster, kube.ResourceOf(wanted.GroupVersionKind()))
	n := &namesakes{kube.MirrorPart(client, kube.Selection{Fields: "metadata.name=" + wanted.GetName()}), d.UID, stop}
	n.OnChange(func(_, _ *kube.Unstructured) { c.queue.EnqueueAfter(key, kube.ReportDelay) })
	go n.Run(running)
	go func() {
		select {
		case <-n.Done():
			c.queue.Enqueue(key)
		case <-running.Done():
		}
	}()
	c.watches.Store(key, n)
	return n
}

// targets returns the namespaces that should have a copy, and apart from them the listed ones that do not exist.
func (c *controller) targets(t *v1alpha1.ResourceDistributionTargets) (found, missing keys.Set[string], err error) {
	selector, badSelector := metav1.LabelSelectorAsSelector(&t.NamespaceLabelSelector)
	all, err := c.namespaces.List(labels.Everything())
	if err := cmp.Or(badSelector, err); err != nil {
		return nil, nil, err
	}
	found, listed, excluded := keys.New[string](), named(t.IncludedNamespaces), named(t.ExcludedNamespaces)
	for _, namespace := range all {
		chosen := t.AllNamespaces || listed.Has(namespace.Name) || selects(t) && selector.Matches(labels.Set(namespace.Labels))
		if chosen && !excluded.Has(namespace.Name) && namespace.Status.Phase != corev1.NamespaceTerminating {
			found.Insert(namespace.Name)
		}
	}
	if t.AllNamespaces {
		return found, nil, nil
	}
	return found, listed.Difference(found), nil
}

// place makes one namespace's copy right, or says in which way it could not.
func place(ctx context.Context, copies *kube.Store[*kube.Unstructured], d *distribution, wanted *kube.Unstructured, namespace string, mayAdopt func() (bool, error)) (failure, error) {
	stored, exists := copies.Get(kube.Key{Namespace: namespace, Name: wanted.GetName()})
	if exists && !metav1.IsControlledBy(stored, d) {
		// A copy that was restored from a backup has lost its owner.
		if metav1.GetControllerOfNoCopy(stored) != nil || stored.GetAnnotations()[v1alpha1.DistributedFromKey] != d.Name {
			return v1alpha1.ResourceDistributionConflictOccurred, fmt.Errorf("a %s named %s exists, and is not a copy of this distribution", wanted.GetKind(), wanted.GetName())
		}
		if may, err := mayAdopt(); !may {
			return v1alpha1.ResourceDistributionGetResourceFailed, cmp.Or(err, errors.New("the distribution is being deleted"))
		}
	} else if exists && upToDate(stored, wanted) {
		return "", nil
	}
	made := wanted.DeepCopy()
	made.SetNamespace(namespace)
	if exists && !replaces(stored, wanted) {
		made.SetResourceVersion(stored.GetResourceVersion())
		made.SetFinalizers(stored.GetFinalizers())
		_, err := copies.Update(ctx, made)
		return v1alpha1.ResourceDistributionUpdateResourceFailed, err
	} else if exists {
		if err := copies.Delete(ctx, stored); err != nil {
			return v1alpha1.ResourceDistributionUpdateResourceFailed, err
		}
	}
	_, err := copies.Create(ctx, made)
	return v1alpha1.ResourceDistributionCreateResourceFailed, err
}

func upToDate(stored, wanted *kube.Unstructured) bool {
	asked := maps.Clone(wanted.Object)
	metadata := maps.Clone(asked["metadata"].(map[string]any))
	delete(metadata, "ownerReferences")
	asked["metadata"] = metadata
	// Kubernetes fills in the keys of a ServiceAccount's token. What an immutable copy has gained, admission would add again.
	exact := wanted.Object["type"] != string(corev1.SecretTypeServiceAccountToken) && stored.Object["immutable"] != true
	return covers(stored.Object, asked) && !(exact && slices.ContainsFunc(contentFields, func(name string) bool {
		return !equality.Semantic.DeepEqual(stored.Object[name], wanted.Object[name])
	}))
}
