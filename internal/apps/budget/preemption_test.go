package budget

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/engine/disruption"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/kube"
)

func TestOnlyPodsThatWouldBeDebitedAreShielded(t *testing.T) {
	job := &kube.Unstructured{}
	job.SetUID("job")
	var members []*member
	r := newRoll()
	for _, name := range []string{"ready", "also-ready", "unready", "exempt", "paid"} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: name, UID: types.UID(name)}}
		if pod.Status.Phase = corev1.PodRunning; name != "unready" {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
		if name == "exempt" {
			pod.Annotations = map[string]string{policy.NoProtectAnnotation: "true"}
		}
		members = append(members, &member{Pod: pod, lineage: owners.Lineage{Workloads: []*kube.Unstructured{job}}})
		r.put(members[len(members)-1])
	}
	now := time.Unix(1e9, 0)
	account, _ := r.pods.Count(2, map[string]disruption.Debit{"paid": {At: now}}, now)
	costs, _ := r.costs(account)
	guarding := func(operations string) *exposures {
		b := &budget{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{policy.ProtectOperationsAnnotation: operations}}}
		return &exposures{byNamespace: map[string]map[string]exposure{"n": {"b": {(&counter{Ledger: &Ledger{}}).termsOf(b, account), costs}}}}
	}

	for i, m := range members {
		var want []schedule.Budget
		if i < 2 {
			want = []schedule.Budget{{Name: "PodUnavailableBudget n/b", Allowed: 1}}
		}
		if got := guarding("").covering(m.Pod); !slices.Equal(got, want) {
			t.Errorf("%s is covered by %v, want %v", m.Name, got, want)
		}
	}
	workload := &metav1.ObjectMeta{Namespace: "n", OwnerReferences: []metav1.OwnerReference{{UID: "job"}}}
	if got := guarding("").stakes(workload); !slices.Equal(got, []admission.Stake{{Budget: "PodUnavailableBudget n/b", Pods: 2, Allowed: 1}}) {
		t.Errorf("the job's stakes are %v", got)
	}
	if e := guarding("UPDATE"); e.covering(members[0].Pod) != nil || e.stakes(workload) != nil {
		t.Error("a budget that guards only updates shields victims")
	}

	// One pod goes, and the debit of another lapses.
	e := guarding("")
	r.drop("ready")
	account, _ = r.pods.Count(2, nil, now)
	costs, all := r.costs(account)
	if !e.merge(kube.Key{Namespace: "n", Name: "b"}, exposure{terms{account.Allowed, true, true}, costs}, all) || all {
		t.Errorf("the change %v was lost, or sent whole", costs)
	}
	if e.covering(members[0].Pod) != nil || e.covering(members[1].Pod) == nil || e.covering(members[4].Pod) == nil || e.stakes(workload)[0].Pods != 2 {
		t.Errorf("afterwards the costs are %v", e.byNamespace)
	}
}
