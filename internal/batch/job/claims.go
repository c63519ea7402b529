package job

import (
	"context"
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

// watchClaims wakes the Jobs that name a claim when it appears.
func (c *controller) watchClaims() {
	c.claims = kube.Watch[*corev1.PersistentVolumeClaim](c.cluster)
	naming := c.jobs.Index("claim", func(job *batchv1alpha1.Job) (keys []string) {
		for _, volume := range job.Spec.Volumes {
			keys = append(keys, kube.Key{Namespace: job.Namespace, Name: volume.VolumeClaimName}.String())
		}
		return keys
	})
	c.claims.OnChange(func(old, claim *corev1.PersistentVolumeClaim) {
		if old == nil {
			for _, job := range naming(kube.KeyOf(claim).String()) {
				c.deciders.Enqueue(kube.KeyOf(job))
			}
		}
	})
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
		if err := c.ensureClaim(ctx, job, volume); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *controller) ensureClaim(ctx context.Context, job *batchv1alpha1.Job, volume batchv1alpha1.VolumeSpec) (err error) {
	name := volume.VolumeClaimName
	claim, exists := c.claims.Get(kube.Key{Namespace: job.Namespace, Name: name})
	switch {
	case volume.VolumeClaim == nil && exists:
		return nil
	case volume.VolumeClaim == nil:
		return fmt.Errorf("PersistentVolumeClaim %s does not exist", name)
	case !exists:
		if claim, err = c.claims.Create(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: plugins.Owned(job, name), Spec: *volume.VolumeClaim}); err != nil {
			return err
		}
	}
	return plugins.Usable(job, "PersistentVolumeClaim", claim)
}
