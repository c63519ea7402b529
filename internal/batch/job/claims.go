package job

import (
	"context"
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

type claims struct {
	cached corelisters.PersistentVolumeClaimLister
	client *kube.Client[*corev1.PersistentVolumeClaim]
}

// watchClaims wakes the Jobs that name a claim when it appears.
func (c *controller) watchClaims() {
	informer := c.cluster.Informers.Core().V1().PersistentVolumeClaims()
	c.claims = claims{informer.Lister(), kube.ClientFor[*corev1.PersistentVolumeClaim](c.cluster)}
	naming := c.jobs.Index("claim", func(job *batchv1alpha1.Job) (keys []string) {
		for _, volume := range job.Spec.Volumes {
			keys = append(keys, kube.Key{Namespace: job.Namespace, Name: volume.VolumeClaimName}.String())
		}
		return keys
	})
	// This fails only for an informer that has stopped.
	_, _ = informer.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: func(claim any) {
		for _, job := range naming(kube.KeyOf(claim.(*corev1.PersistentVolumeClaim)).String()) {
			c.deciders.Enqueue(kube.KeyOf(job))
		}
	}})
}

// ensureClaims reports whether every claim exists. The names of inline claims go
// into the spec first, and the change brings the Job back here to create them.
func (c *controller) ensureClaims(ctx context.Context, job *batchv1alpha1.Job) (bool, error) {
	names := map[string]string{}
	for i, volume := range job.Spec.Volumes {
		if volume.VolumeClaimName == "" {
			// The same on every try, so a write that went unanswered is not contradicted.
			sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", job.UID, i))
			names[fmt.Sprintf("/spec/volumes/%d/volumeClaimName", i)] = fmt.Sprintf("%s-pvc-%x", job.Name, sum[:6])
		}
	}
	if len(names) > 0 {
		return false, patch(ctx, c.jobs, job, names)
	}
	for _, volume := range job.Spec.Volumes {
		if err := c.claims.ensure(ctx, job, volume); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c claims) ensure(ctx context.Context, job *batchv1alpha1.Job, volume batchv1alpha1.VolumeSpec) error {
	name := volume.VolumeClaimName
	claim, err := c.cached.PersistentVolumeClaims(job.Namespace).Get(name)
	if volume.VolumeClaim == nil {
		if err != nil {
			return fmt.Errorf("PersistentVolumeClaim %s does not exist", name)
		}
		return nil
	}
	if err != nil {
		claim, err = c.client.Fetch(ctx, job.Namespace, name) // the informer does not hear of own writes at once
	}
	if apierrors.IsNotFound(err) {
		claim, err = c.client.Create(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: plugins.Owned(job, name), Spec: *volume.VolumeClaim})
	}
	if err != nil {
		return err
	}
	return plugins.Usable(job, "PersistentVolumeClaim", claim)
}
