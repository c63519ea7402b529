package filters

import (
	"fmt"
	"log/slog"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// kube-scheduler places pods one at a time, so a claim is settled by its first
// pod before the second is looked at. A gang's pods meet it unsettled.

func (f *Filters) noteClaims(e *Exam) {
	note := func(key string) (shared bool) {
		if f.claimants == nil {
			f.claimants = map[string]*Exam{}
		}
		if _, shared = f.claimants[key]; !shared {
			f.claimants[key] = e
		}
		return shared
	}
	for _, volume := range e.pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			note(volume.PersistentVolumeClaim.ClaimName)
		}
	}
	for _, claim := range e.pod.Spec.ResourceClaims {
		if claim.ResourceClaimName != nil && note("device/"+*claim.ResourceClaimName) {
			e.follows = true
		}
	}
}

// awaitSharedVolumes refuses a pod that shares with an earlier one a volume that
// many nodes may mount and that does not exist yet. Until it does, the plugin
// would keep them all on one node, so it is provisioned first.
func (f *Filters) awaitSharedVolumes(pod *corev1.Pod) placement.Refusal {
	for _, volume := range pod.Spec.Volumes {
		source := volume.PersistentVolumeClaim
		if source == nil || f.claimants[source.ClaimName] == nil {
			continue
		}
		claim, err := f.claims.PersistentVolumeClaims(pod.Namespace).Get(source.ClaimName)
		if err == nil && claim.Spec.VolumeName == "" &&
			(slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany) || slices.Contains(claim.Spec.AccessModes, corev1.ReadOnlyMany)) {
			f.unbound[string(claim.UID)] = f.claimants[source.ClaimName]
			return placement.Refusal(fmt.Sprintf("the shared claim %q has no volume yet", claim.Name))
		}
	}
	return ""
}

// ProvisionSharedVolumes starts, in the background, what the last pass found that gangs wait for.
func (f *Filters) ProvisionSharedVolumes() {
	for claim, e := range f.unbound {
		if delete(f.unbound, claim); e.kept {
			continue // its own PreBind does it
		}
		if _, underWay := f.binding.LoadOrStore(claim, true); !underWay {
			e.Keep()
			go func() {
				defer f.binding.Delete(claim)
				if status := f.volumes.PreBind(f.ctx, e.state, e.pod, e.node); !status.IsSuccess() {
					slog.Warn("could not provision a shared volume", "namespace", e.pod.Namespace, "pod", e.pod.Name, "error", status.Message())
				}
			}()
		}
	}
}
