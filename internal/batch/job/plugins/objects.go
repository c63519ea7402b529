package plugins

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// Owned returns the metadata of a new object that belongs to job.
func Owned(job *batchv1alpha1.Job, name string) metav1.ObjectMeta {
	owner := metav1.NewControllerRef(job, batchv1alpha1.SchemeGroupVersion.WithKind("Job"))
	return metav1.ObjectMeta{Namespace: job.Namespace, Name: name, OwnerReferences: []metav1.OwnerReference{*owner}}
}

// Usable says why job must wait for the name that obj holds, or nil if obj is
// the Job's own and here to stay.
func Usable(job *batchv1alpha1.Job, kind string, obj metav1.Object) error {
	if !metav1.IsControlledBy(obj, job) {
		return fmt.Errorf("%s %s already exists and does not belong to this Job", kind, obj.GetName())
	}
	if obj.GetDeletionTimestamp() != nil {
		return fmt.Errorf("%s %s is being deleted", kind, obj.GetName())
	}
	return nil
}

// objects is what a Job's plugins need beside its pods.
type objects struct {
	services   []*corev1.Service
	policies   []*networkingv1.NetworkPolicy
	configMaps []*corev1.ConfigMap
	secrets    []*corev1.Secret
	// fillSecret is costly, so it waits until the Secret is known to be missing.
	fillSecret func(*corev1.Secret) error
}

func (s *Set) objects() *objects {
	o := &objects{}
	for _, p := range s.plugins {
		if p.declare != nil {
			p.declare(o)
		}
	}
	return o
}

// Keeper makes and removes the objects of plugins. It caches none of them.
type Keeper struct {
	services   kind[*corev1.Service]
	policies   kind[*networkingv1.NetworkPolicy]
	configMaps kind[*corev1.ConfigMap]
	secrets    kind[*corev1.Secret]
}

// NewKeeper returns a Keeper that writes to c.
func NewKeeper(c *kube.Cluster) *Keeper {
	k := &Keeper{kindOf[*corev1.Service](c), kindOf[*networkingv1.NetworkPolicy](c), kindOf[*corev1.ConfigMap](c), kindOf[*corev1.Secret](c)}
	k.configMaps.refresh = func(stored, wanted *corev1.ConfigMap) bool {
		stale := !maps.Equal(stored.Data, wanted.Data)
		stored.Data = wanted.Data
		return stale
	}
	return k
}

// Ensure creates the objects that are missing and brings the host lists up to
// date. It writes nothing if all is in place.
func (k *Keeper) Ensure(ctx context.Context, s *Set) error {
	o, secrets := s.objects(), k.secrets
	secrets.fill = o.fillSecret
	return cmp.Or(
		k.configMaps.ensure(ctx, s.job, o.configMaps), k.services.ensure(ctx, s.job, o.services),
		k.policies.ensure(ctx, s.job, o.policies), secrets.ensure(ctx, s.job, o.secrets))
}

// Remove deletes those of the objects that the Job owns.
func (k *Keeper) Remove(ctx context.Context, s *Set) error {
	o := s.objects()
	return cmp.Or(
		k.configMaps.remove(ctx, s.job, o.configMaps), k.services.remove(ctx, s.job, o.services),
		k.policies.remove(ctx, s.job, o.policies), k.secrets.remove(ctx, s.job, o.secrets))
}

type kind[T kube.Object] struct {
	name    string
	client  *kube.Client[T]
	fill    func(wanted T) error
	refresh func(stored, wanted T) (changed bool)
}

func kindOf[T kube.Object](c *kube.Cluster) kind[T] {
	return kind[T]{name: c.KindOf(kube.New[T]()).Kind, client: kube.ClientFor[T](c)}
}

func (k kind[T]) ensure(ctx context.Context, job *batchv1alpha1.Job, objects []T) error {
	return kube.Each(ctx, objects, func(ctx context.Context, wanted T) error {
		stored, err := k.client.Fetch(ctx, job.Namespace, wanted.GetName())
		if apierrors.IsNotFound(err) {
			return k.create(ctx, wanted)
		}
		if err == nil {
			err = Usable(job, k.name, stored)
		}
		if err == nil && k.refresh != nil && k.refresh(stored, wanted) {
			_, err = k.client.Update(ctx, stored)
		}
		return err
	})
}

func (k kind[T]) create(ctx context.Context, wanted T) error {
	if k.fill != nil {
		if err := k.fill(wanted); err != nil {
			return err
		}
	}
	_, err := k.client.Create(ctx, wanted)
	return err
}

func (k kind[T]) remove(ctx context.Context, job *batchv1alpha1.Job, objects []T) error {
	return kube.Each(ctx, objects, func(ctx context.Context, wanted T) error {
		stored, err := k.client.Fetch(ctx, job.Namespace, wanted.GetName())
		if apierrors.IsNotFound(err) || err == nil && Usable(job, k.name, stored) != nil {
			return nil
		} else if err != nil {
			return err
		}
		return k.client.Delete(ctx, stored)
	})
}
