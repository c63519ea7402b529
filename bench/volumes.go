package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"fairlead.dev/fairlead/internal/kube"
)

// volumes gives each job a claim, bound to a volume that only the nodes of one domain reach.
func volumes(ctx context.Context, r *rig, t trial) (result, error) {
	domain := tiers[len(tiers)-1]
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	jobs := r.jobsOf(t, plain)
	var disks []*corev1.PersistentVolume
	var claims []*corev1.PersistentVolumeClaim
	for i, job := range jobs {
		disk := &corev1.PersistentVolume{ObjectMeta: r.meta(r.uniqueName()), Spec: corev1.PersistentVolumeSpec{
			Capacity: size, AccessModes: modes, ClaimRef: &corev1.ObjectReference{Namespace: r.name, Name: job.Name},
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{
					Key: domain.label(), Operator: corev1.NodeSelectorOpIn, Values: []string{fmt.Sprint(i % max(1, r.nodes/domain.nodes))},
				}},
			}}}},
		}}
		disks, claims = append(disks, disk), append(claims, &corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: job.Name, Annotations: map[string]string{volume.AnnBindCompleted: "yes"}},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}, VolumeName: disk.Name, StorageClassName: new(""),
			},
		})
		job.Spec.Tasks[0].Template.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: job.Name},
		}}}
	}
	if err := provide(ctx, r, kube.ClientFor[*corev1.PersistentVolume](r.driver), disks...); err != nil {
		return result{}, err
	}
	r.undo = append(r.undo, removeAll[*corev1.PersistentVolumeClaim](r))
	if err := createAll(ctx, kube.ClientFor[*corev1.PersistentVolumeClaim](r.driver), claims); err != nil {
		return result{}, err
	}
	return r.burst(ctx, t, jobs)
}
