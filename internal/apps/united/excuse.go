package united

import (
	"cmp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/cloneset"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

// excusedAnnotation holds by how much a workload's maxUnavailable is above its template's.
const excusedAnnotation = "fairlead.dev/excused"

// deploymentDefault is Kubernetes' default for a Deployment's maxUnavailable.
var deploymentDefault = intstr.FromString("25%")

func serving(pod *corev1.Pod) bool { return ready(pod) && !reserved(pod) }

// lacking returns how many replicas no subset serves.
func (p *pass) lacking() int {
	lacking := totalOf(p.ud)
	for _, s := range p.parts {
		lacking -= count(s.pods, serving)
	}
	return max(0, lacking)
}

// excused returns how many of a subset's replicas do not serve, but have a stand-in that does.
// They would otherwise use up its maxUnavailable, and halt its updates.
func (s *part) excused(lacking int) int {
	if !s.reserving {
		return 0
	}
	return max(0, int(s.share)-count(s.pods, serving)-lacking)
}

func (w workload) excused() int {
	n, _ := strconv.Atoi(w.meta.Annotations[excusedAnnotation]) // none if it is unset
	return n
}

// excuse sets the maxUnavailable of w, which has its size, to that of its template plus n.
func (w workload) excuse(own workload, n int) {
	if n == 0 && w.excused() == 0 {
		return
	}
	if delete(w.meta.Annotations, excusedAnnotation); n > 0 {
		metav1.SetMetaDataAnnotation(w.meta, excusedAnnotation, strconv.Itoa(n))
	}
	raise := func(stated *intstr.IntOrString, amount int) *intstr.IntOrString {
		if n == 0 {
			return stated
		}
		return new(intstr.FromInt(amount + n))
	}
	switch set := w.Object.(type) {
	case *appsv1.Deployment:
		if strategy := own.Object.(*appsv1.Deployment).Spec.Strategy; strategy.Type != appsv1.RecreateDeploymentStrategyType {
			rolling := *cmp.Or(strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
			rolling.MaxUnavailable = raise(rolling.MaxUnavailable, template.Amount(cmp.Or(rolling.MaxUnavailable, &deploymentDefault)).Down(int(w.size())))
			set.Spec.Strategy = appsv1.DeploymentStrategy{Type: strategy.Type, RollingUpdate: &rolling}
		}
	case *v1alpha1.CloneSet:
		spec := own.Object.(*v1alpha1.CloneSet).Spec
		cloneset.Default(&spec)
		strategy := spec.UpdateStrategy
		_, amount := rollout.Budget(template.Amount(strategy.MaxSurge), template.Amount(strategy.MaxUnavailable), int(w.size()))
		set.Spec.UpdateStrategy.MaxUnavailable = raise(strategy.MaxUnavailable, amount)
	}
}
