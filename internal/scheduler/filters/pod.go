package filters

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Pod is the placement.Rules of one pod, whoever schedules it.
type Pod struct {
	filters  *Filters
	info     *framework.PodInfo
	termKeys []string // the label keys that its affinity terms select by
}

// NewPod returns the rules of pod.
func (f *Filters) NewPod(pod *corev1.Pod) *Pod {
	info, _ := framework.NewPodInfo(pod) // the plugin reports a bad term when the pod is examined
	p := &Pod{filters: f, info: info}
	terms := slices.Concat(info.RequiredAffinityTerms, info.RequiredAntiAffinityTerms)
	for _, weighted := range slices.Concat(info.PreferredAffinityTerms, info.PreferredAntiAffinityTerms) {
		terms = append(terms, weighted.AffinityTerm)
	}
	for _, term := range terms {
		requirements, _ := term.Selector.Requirements()
		for _, r := range requirements {
			p.termKeys = append(p.termKeys, r.Key())
		}
	}
	return p
}

// Object returns the pod's latest version.
func (p *Pod) Object() *corev1.Pod { return p.info.Pod }

// Update takes a later version of the pod and reports whether rules, its own or
// other pods', may now decide differently.
func (p *Pod) Update(pod *corev1.Pod) (changed bool) {
	old := p.info.Pod
	p.info.Pod = pod
	return !maps.Equal(old.Labels, pod.Labels) || len(old.Status.ResourceClaimStatuses) != len(pod.Status.ResourceClaimStatuses)
}

// Sociable reports whether another pod's arrival could satisfy the rules.
func (p *Pod) Sociable() bool {
	return len(p.info.RequiredAffinityTerms) > 0 || len(p.info.Pod.Spec.TopologySpreadConstraints) > 0
}

func (p *Pod) hasTerms() bool {
	affinity := p.info.Pod.Spec.Affinity
	return affinity != nil && (affinity.PodAffinity != nil || affinity.PodAntiAffinity != nil)
}

// Enter implements placement.Rules.
func (p *Pod) Enter(n *placement.Node) { p.filters.view.addPod(p, n.Name) }

// Leave implements placement.Rules.
func (p *Pod) Leave(n *placement.Node) { p.filters.view.removePod(p, n.Name) }

// appearance is all that placed pods' affinity terms, and terms that select by
// the further keys, can see of this pod.
func (p *Pod) appearance(further []string) string {
	pod := p.info.Pod
	seen := []string{pod.Namespace}
	for key, value := range pod.Labels {
		if p.filters.view.selectedKeys[key] > 0 || slices.Contains(further, key) {
			seen = append(seen, key+"="+value)
		}
	}
	slices.Sort(seen[1:])
	return strings.Join(seen, ",")
}

// Kin implements placement.Rules.
func (p *Pod) Kin() string {
	spec := &p.info.Pod.Spec
	if len(spec.ResourceClaims) > 0 || slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool {
		return v.ConfigMap == nil && v.Secret == nil && v.EmptyDir == nil && v.Projected == nil && v.DownwardAPI == nil && v.HostPath == nil
	}) {
		return string(p.info.Pod.UID)
	}
	keys := slices.Clone(p.termKeys)
	for _, spread := range spec.TopologySpreadConstraints {
		keys = append(keys, spread.MatchLabelKeys...)
		if selector := spread.LabelSelector; selector != nil {
			keys = slices.AppendSeq(keys, maps.Keys(selector.MatchLabels))
			for _, expression := range selector.MatchExpressions {
				keys = append(keys, expression.Key)
			}
		}
	}
	sample := corev1.PodSpec{Affinity: spec.Affinity, TopologySpreadConstraints: spec.TopologySpreadConstraints, HostNetwork: spec.HostNetwork, HostUsers: spec.HostUsers}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		sample.Containers = append(sample.Containers, corev1.Container{Ports: c.Ports, RestartPolicy: c.RestartPolicy, RestartPolicyRules: c.RestartPolicyRules})
	}
	encoded, _ := sample.Marshal() // a generated encoder of strings and integers
	for _, advice := range p.filters.advise(p.info.Pod) {
		encoded = append(encoded, advice.Kin...)
	}
	return p.appearance(keys) + "\n" + string(encoded)
}

// Examine implements placement.Rules. Each plugin's PreFilter says whether it
// has anything to check, since a running pod's anti-affinity binds even pods
// that declare none.
func (p *Pod) Examine(trial *placement.Trial) (placement.Exam, placement.Refusal) {
	f, pod := p.filters, p.info.Pod
	if f.trial != trial {
		f.trial, f.gangState, f.claimants = trial, framework.NewCycleState(), nil
	}
	if refusal := f.awaitSharedVolumes(pod); refusal != "" {
		return nil, refusal
	}
	state := framework.NewCycleState()
	state.SetPodGroupSchedulingCycle(f.gangState)

	// Checking a pod against all placed pods' terms is the one costly way to
	// learn that there is nothing to check, so that answer is kept.
	plugins, appearance := f.dynamic, ""
	if !p.hasTerms() {
		if f.view.namespacesChanged.Swap(false) || len(f.view.ignored) > maxIgnored {
			clear(f.view.ignored)
		}
		if appearance = p.appearance(nil); f.view.ignored[appearance] {
			plugins = f.withoutAffinity
		}
	}
	checks, refusal := f.prepare(plugins, state, pod)
	if refusal != "" {
		return nil, refusal
	}
	exam := &Exam{checks: checks, advice: f.advise(pod)}
	if len(plugins) == len(f.dynamic) {
		if f.podAffinity.PreScore(f.ctx, state, pod, nil).IsSuccess() {
			exam.scorers = append(exam.scorers, f.podAffinity)
		} else if appearance != "" && !checks.has(f.podAffinity) {
			f.view.ignored[appearance] = true
		}
	}
	if prefersSpread(pod) {
		exam.scorers = append(exam.scorers, f.spread)
	}
	if len(checks.plugins)+len(exam.scorers)+len(exam.advice) == 0 {
		return nil, ""
	}
	return exam, ""
}

const maxIgnored = 4096

// prefersSpread is true for soft spread constraints, and for the replicas of a
// service, which Kubernetes spreads by default. It would do the same to a
// batch job that has a Service, against the job's interest.
func prefersSpread(pod *corev1.Pod) bool {
	if constraints := pod.Spec.TopologySpreadConstraints; len(constraints) > 0 {
		return slices.ContainsFunc(constraints, func(c corev1.TopologySpreadConstraint) bool { return c.WhenUnsatisfiable == corev1.ScheduleAnyway })
	}
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && (owner.Kind == "ReplicaSet" || owner.Kind == "StatefulSet" || owner.Kind == "ReplicationController")
}
