// Package volumes simulates a storage driver, so that claims bind. Its volumes
// hold no data.
package volumes

import (
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// Driver is the provisioner that a StorageClass names to get simulated volumes.
const Driver = "sandbox.fairlead.dev"

// Install creates the default StorageClass, and a policy that protects the
// user's files: Kubernetes' volume controller really deletes the folder of a
// released hostPath volume under /tmp, on the machine where it runs.
func Install(ctx context.Context, cluster *kube.Cluster) error {
	guard := metav1.ObjectMeta{Name: "host-files." + Driver}
	return errors.Join(
		ensure(ctx, cluster, &storagev1.StorageClass{
			ObjectMeta:        metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
			Provisioner:       Driver,
			VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
		}),
		ensure(ctx, cluster, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: guard, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
				RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
					Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"persistentvolumes"}},
				},
			}}},
			Validations: []admissionv1.Validation{{
				Expression: `!has(object.spec.hostPath) || !object.spec.hostPath.path.contains('/tmp/') || object.spec.persistentVolumeReclaimPolicy != 'Delete'`,
				Message:    "spec.persistentVolumeReclaimPolicy: Delete would remove spec.hostPath.path from the machine that runs the sandbox; use Retain",
			}},
		}}),
		ensure(ctx, cluster, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: guard, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: guard.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}}),
	)
}

func ensure[T kube.Object](ctx context.Context, cluster *kube.Cluster, obj T) error {
	if _, err := kube.ClientFor[T](cluster).Create(ctx, obj); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

// Provision declares the controllers that make, grow and remove the Driver's volumes.
func Provision(cluster *kube.Cluster) {
	claims, volumes := kube.Watch[*corev1.PersistentVolumeClaim](cluster), kube.Watch[*corev1.PersistentVolume](cluster)
	classes, nodes := kube.ClientFor[*storagev1.StorageClass](cluster), kube.ClientFor[*corev1.Node](cluster)

	// The volume controller names the driver on a claim once it is time to provision.
	follow(cluster, claims, func(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
		if claim.Annotations[volume.AnnStorageProvisioner] != Driver || claim.DeletionTimestamp != nil {
			return nil
		}
		if claim.Spec.VolumeName != "" {
			return grow(ctx, claims, volumes, claim)
		}
		if _, made := volumes.Get(kube.Key{Name: volumeName(claim)}); made {
			return nil
		}
		class, err := classes.Fetch(ctx, "", volume.GetPersistentVolumeClaimClass(claim))
		if err != nil {
			return err
		}
		node := &corev1.Node{}
		if name := claim.Annotations[volume.AnnSelectedNode]; name != "" {
			if node, err = nodes.Fetch(ctx, "", name); err != nil {
				return err
			}
		}
		_, err = volumes.Create(ctx, volumeFor(claim, class, node.Labels[corev1.LabelTopologyZone]))
		return err
	})
	follow(cluster, volumes, func(ctx context.Context, pv *corev1.PersistentVolume) error {
		if pv.Annotations[volume.AnnDynamicallyProvisioned] != Driver || pv.Status.Phase != corev1.VolumeReleased ||
			pv.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete {
			return nil
		}
		return volumes.Delete(ctx, pv)
	})
}

// grow gives a bound claim the size that it asks for. The API server has checked that its class allows this.
func grow(ctx context.Context, claims *kube.Store[*corev1.PersistentVolumeClaim], volumes *kube.Store[*corev1.PersistentVolume], claim *corev1.PersistentVolumeClaim) error {
	wanted := corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()}
	pv, exists := volumes.Get(kube.Key{Name: claim.Spec.VolumeName})
	if !exists || claim.Status.Phase != corev1.ClaimBound || claim.Status.Capacity.Storage().Cmp(*wanted.Storage()) >= 0 || claim.Annotations[kubelet.Pending] == "true" {
		return nil
	}
	pv, claim = pv.DeepCopy(), claim.DeepCopy()
	pv.Spec.Capacity, claim.Status.Capacity = wanted, wanted
	_, err := volumes.Update(ctx, pv)
	if err == nil {
		_, err = claims.UpdateStatus(ctx, claim)
	}
	return kube.UnlessGone(err)
}

// follow reconciles each object of a kind whenever it changes.
func follow[T interface {
	kube.Object
	comparable
}](cluster *kube.Cluster, store *kube.Store[T], reconcile func(context.Context, T) error) {
	controller := kube.NewController(cluster, store.Name(), 4, func(ctx context.Context, key kube.Key) error {
		if obj, ok := store.Get(key); ok {
			return reconcile(ctx, obj)
		}
		return nil
	})
	store.OnChange(func(old, current T) { controller.Enqueue(kube.KeyOf(kube.Either(old, current))) })
}

func volumeName(claim *corev1.PersistentVolumeClaim) string { return "pvc-" + string(claim.UID) }

// volumeFor makes a volume that, like a cloud's disk, is usable in one zone
// only, unless it is to be shared or no zone is known.
func volumeFor(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass, zone string) *corev1.PersistentVolume {
	pv := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: volumeName(claim), Annotations: map[string]string{volume.AnnDynamicallyProvisioned: Driver}},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: Driver, VolumeHandle: volumeName(claim)}},
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: claim.Spec.Resources.Requests[corev1.ResourceStorage]},
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			VolumeAttributesClassName:     claim.Spec.VolumeAttributesClassName,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy,
			ClaimRef:                      &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
		},
	}
	shared := slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany) || slices.Contains(claim.Spec.AccessModes, corev1.ReadOnlyMany)
	if zone != "" && !shared {
		pv.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}},
		}}}}
	}
	return pv
}
