package podgroup

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// groupNames lists what an owner's group is called: by the Job controller, by the
// controller of loose pods, or by an operator. Anyone can write an owner
// reference, and an admission must not pay for any number of groups.
func groupNames(owner *metav1.OwnerReference) []string {
	if owner.Kind == "Job" {
		return []string{owner.Name + "-" + string(owner.UID), "podgroup-" + string(owner.UID)}
	}
	return []string{owner.Name, "podgroup-" + string(owner.UID)}
}

// prepaid reports whether a ClusterQueue has admitted the job that group stands for, and for how long.
func (s *Scheduling) prepaid(group *schedulingv1beta1.PodGroup) (time.Duration, bool) {
	owner := metav1.GetControllerOfNoCopy(group)
	if owner == nil || !slices.Contains(groupNames(owner), group.Name) {
		return 0, false
	}
	return s.grants.Admitted(group.Namespace, owner)
}

func (s *Scheduling) watchGrants() {
	s.grants.OnChange(func(namespace string, owner *metav1.OwnerReference) {
		for _, name := range groupNames(owner) {
			key := kube.Key{Namespace: namespace, Name: name}
			if _, exists := s.groups.Get(key); !exists {
				continue
			}
			s.scheduler.Update(func(state scheduler.State) {
				if known := s.known[key]; known != nil {
					s.setGang(state, key, known)
				}
			})
		}
	})
}
