package clusters

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/affinity"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

func keepTaints(c *kube.Cluster, s settings.Settings) {
	clusters, rules := kube.Watch[*cluster.Cluster](c), kube.Watch[*policy.ClusterTaintPolicy](c)
	enqueueAll := perCluster(clusters, kube.NewController(c, "cluster-taints", workers, func(ctx context.Context, key kube.Key) error {
		record, ok := clusters.Get(key)
		if !ok {
			return nil
		}
		taints := wantedTaints(record, rules.List(), s.NoExecuteTaintPolicies, metav1.Now())
		if equality.Semantic.DeepEqual(taints, record.Spec.Taints) {
			return nil
		}
		type spec struct {
			Taints []corev1.Taint `json:"taints"`
		}
		// The write names the version that it was made from, so nobody else's taint is lost.
		if err := kube.AmendSpec(kube.InLane(ctx, kube.Urgent), clusters, record, spec{taints}); err != nil {
			return err
		}
		c.Note(record, "TaintClusterSucceed", describeChange(record.Spec.Taints, taints))
		return nil
	}))
	rules.OnChange(func(_, _ *policy.ClusterTaintPolicy) { enqueueAll() })
}

// wantedTaints settles every rule before anything is written, so that rules
// which disagree cause no flapping: the last has its way.
func wantedTaints(c *cluster.Cluster, rules []*policy.ClusterTaintPolicy, mayEvict bool, now metav1.Time) []corev1.Taint {
	var order []corev1.Taint
	wanted := map[corev1.Taint]bool{}
	decide := func(taint corev1.Taint, on bool) {
		wanted[identity(taint)] = on
		if on {
			order = append(order, taint)
		}
	}
	slices.SortFunc(rules, func(a, b *policy.ClusterTaintPolicy) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, p := range rules {
		add, remove := allHold(p.Spec.AddOnConditions, c), allHold(p.Spec.RemoveOnConditions, c)
		if !add && !remove || !affinity.Matches(p.Spec.TargetClusters, c) {
			continue
		}
		for _, taint := range taintsOf(p) {
			if remove || mayEvict || taint.Effect != corev1.TaintEffectNoExecute {
				decide(taint, !remove)
			}
		}
	}
	unknown := meta.IsStatusConditionPresentAndEqual(c.Status.Conditions, cluster.ConditionReady, metav1.ConditionUnknown)
	decide(corev1.Taint{Key: cluster.TaintNotReady, Effect: corev1.TaintEffectNoSchedule}, !c.Ready() && !unknown)
	decide(corev1.Taint{Key: cluster.TaintUnreachable, Effect: corev1.TaintEffectNoSchedule}, unknown)

	taints := slices.Clone(c.Spec.Taints)
	for _, taint := range order {
		if indexOf(taints, taint) < 0 {
			taint.TimeAdded = &now
			taints = append(taints, taint)
		}
	}
	return slices.DeleteFunc(taints, func(taint corev1.Taint) bool {
		on, decided := wanted[identity(taint)]
		return decided && !on
	})
}

// describeChange words a change of taints as `fairlead taint` would take it.
func describeChange(before, after []corev1.Taint) string {
	words := []string{"the hub changed its taints:"}
	for _, taint := range after {
		if indexOf(before, taint) < 0 {
			words = append(words, taint.ToString())
		}
	}
	for _, taint := range before {
		if indexOf(after, taint) < 0 {
			words = append(words, new(identity(taint)).ToString()+"-")
		}
	}
	return strings.Join(words, " ")
}

func identity(taint corev1.Taint) corev1.Taint {
	return corev1.Taint{Key: taint.Key, Effect: taint.Effect}
}

func indexOf(taints []corev1.Taint, taint corev1.Taint) int {
	return slices.IndexFunc(taints, func(other corev1.Taint) bool { return taint.MatchTaint(&other) })
}

func taintsOf(p *policy.ClusterTaintPolicy) (taints []corev1.Taint) {
	for _, taint := range p.Spec.Taints {
		taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return taints
}

func allHold(tests []policy.MatchCondition, c *cluster.Cluster) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test policy.MatchCondition) bool {
		condition := meta.FindStatusCondition(c.Status.Conditions, test.ConditionType)
		return condition == nil || slices.Contains(test.StatusValues, condition.Status) != (test.Operator == policy.MatchConditionOpIn)
	})
}

func taintPolicyHook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	return webhook.For(c, func(_ context.Context, r webhook.Request[*policy.ClusterTaintPolicy]) (field.ErrorList, error) {
		spec := r.Object.Spec
		problems := slices.Concat(
			policies.CheckAffinity(spec.TargetClusters, specPath.Child("targetClusters")),
			validateTests(spec.AddOnConditions, specPath.Child("addOnConditions")),
			validateTests(spec.RemoveOnConditions, specPath.Child("removeOnConditions")),
			validateTaints(taintsOf(r.Object)),
		)
		for i, taint := range spec.Taints {
			if taint.Effect == corev1.TaintEffectNoExecute && !s.NoExecuteTaintPolicies {
				problems = append(problems, field.Forbidden(specPath.Child("taints").Index(i).Child("effect"), "NoExecute needs a hub that runs with --allow-no-execute-taint-policy"))
			}
		}
		return problems, nil
	}, webhook.Create, webhook.Update)
}

func validateTests(tests []policy.MatchCondition, path *field.Path) (problems field.ErrorList) {
	operators := []string{policy.MatchConditionOpIn, policy.MatchConditionOpNotIn}
	statuses := []metav1.ConditionStatus{metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown}
	for i, test := range tests {
		path := path.Index(i)
		if test.ConditionType == "" {
			problems = append(problems, field.Required(path.Child("conditionType"), ""))
		}
		problems = append(problems, valid.OneOf(path.Child("operator"), test.Operator, operators...)...)
		if len(test.StatusValues) == 0 {
			problems = append(problems, field.Required(path.Child("statusValues"), ""))
		}
		for j, status := range test.StatusValues {
			problems = append(problems, valid.OneOf(path.Child("statusValues").Index(j), status, statuses...)...)
		}
	}
	return problems
}
