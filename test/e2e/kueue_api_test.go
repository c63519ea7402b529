package e2e

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	kueuev1beta1 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// apiObject is a manifest of one of Kueue's kinds.
func apiObject(version, kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: kueue.x-k8s.io/%s, kind: %s, metadata: {name: %s}, spec: {%s}}\n", version, kind, name, spec)
}

// apiQuota is one flavor, named after the namespace, of CPU.
func apiQuota(fields string) string {
	return "resourceGroups: [{coveredResources: [cpu], flavors: [{name: $NS, resources: [{name: cpu, " + fields + "}]}]}]"
}

func apiPodSet(cpu, fields string) string {
	return "{template: {spec: {containers: [{name: c, resources: {requests: {cpu: '" + cpu + "'}}}]}}, " + fields + "}"
}

// apiQueues is a flavor and a ClusterQueue named after the namespace, and the LocalQueue "main".
func apiQueues(version, cpu, fields string) string {
	return apiObject(version, "ResourceFlavor", "$NS", "") +
		apiObject(version, "ClusterQueue", "$NS", "namespaceSelector: {}, "+apiQuota("nominalQuota: "+cpu)+", "+fields) +
		apiObject(version, "LocalQueue", "main", "clusterQueue: $NS")
}

func apiRefused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestKueueRefusalsNameTheField(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	const quota = "spec.resourceGroups[0].flavors[0].resources[0]."
	group := func(resource, flavor string) string {
		return fmt.Sprintf("{coveredResources: [%s], flavors: [{name: %s, resources: [{name: %[1]s, nominalQuota: 1}]}]}", resource, flavor)
	}
	for _, c := range []struct{ kind, spec, want string }{
		{"ClusterQueue", apiQuota("nominalQuota: -1"), quota + "nominalQuota: Invalid"},
		{"ClusterQueue", apiQuota("nominalQuota: lots"), quota + "nominalQuota: Invalid"},
		{"ClusterQueue", apiQuota("nominalQuota: '1e999999999'"), quota + "nominalQuota: Invalid"},
		{"ClusterQueue", apiQuota("nominalQuota: 1, borrowingLimit: 1"), quota + "borrowingLimit: Forbidden"},
		{"ClusterQueue", "resourceGroups: [" + group("cpu", "a") + ", " + group("cpu", "b") + "]", "resourceGroups[1].coveredResources[0]: Duplicate"},
		{"ClusterQueue", "resourceGroups: [" + group("cpu", "a") + ", " + group("memory", "a") + "]", "resourceGroups[1].flavors[0].name: Duplicate"},
		{"ClusterQueue", strings.Replace(apiQuota("nominalQuota: 1"), "[cpu]", "[memory]", 1), quota + "name: Invalid"},
		{"ClusterQueue", strings.Replace(apiQuota("nominalQuota: 1"), "[cpu]", "[cpu, memory]", 1), "flavors[0].resources: Invalid"},
		{"ClusterQueue", "fairSharing: {weight: '1e-12'}", "spec.fairSharing.weight"},
		{"ClusterQueue", "namespaceSelector: {matchExpressions: [{key: a, operator: In}]}", "spec.namespaceSelector.matchExpressions[0].values"},
		{"ClusterQueue", "flavorFungibility: {preference: PreemptionOverBorrowing}", "spec.flavorFungibility.preference"},
		{"ClusterQueue", "preemption: {borrowWithinCohort: {policy: LowerPriority}}", "spec.preemption.borrowWithinCohort.policy"},
		{"ClusterQueue", "admissionScope: {admissionMode: Random}", "spec.admissionScope.admissionMode"},
		{"ClusterQueue", "admissionChecksStrategy: {admissionChecks: [{name: a, onFlavors: [none]}]}", "admissionChecks[0].onFlavors[0]"},
		{"Cohort", "parentName: $NS", "spec.parentName"},
		{"Cohort", apiQuota("nominalQuota: 1, lendingLimit: 1"), quota + "lendingLimit: Forbidden"},
		{"LocalQueue", "clusterQueue: Not_A_Name", "spec.clusterQueue"},
		{"ResourceFlavor", "nodeTaints: [{key: a, effect: Never}]", "spec.nodeTaints[0].effect"},
		{"ResourceFlavor", "tolerations: [{key: a, operator: Exists, value: b}]", "spec.tolerations[0].operator"},
		{"ResourceFlavor", "topologyName: racks", "spec.nodeLabels: Required"},
		{"Topology", "levels: [{nodeLabel: kubernetes.io/hostname}, {nodeLabel: rack}]", "spec.levels[0].nodeLabel"},
		{"MultiKueueConfig", "clusters: [Not_a_name]", "spec.clusters[0]: Invalid value"},
		{"ProvisioningRequestConfig", "provisioningClassName: a, retryStrategy: {backoffLimitCount: -1}", "spec.retryStrategy.backoffLimitCount"},
		{"Workload", "", "spec.podSets: Required"},
		{"Workload", "podSets: [" + apiPodSet("-1", "") + "]", "spec.podSets[0].template.spec.containers[0].resources.requests[cpu]"},
		{"Workload", "podSets: [" + apiPodSet("lots", "") + "]", "spec.podSets[0].template.spec.containers[0].resources.requests[cpu]"},
		{"Workload", "podSets: [{template: {spec: {containers: [{resources: {limits: {pods: 1}}}]}}}]", "limits[pods]"},
		{"Workload", "podSets: [{template: {spec: {contaners: []}}}]", "spec.podSets[0].template.spec.contaners"},
		{"Workload", "podSets: [" + apiPodSet("1", "minCount: 2") + "]", "spec.podSets[0].minCount"},
		{"Workload", "podSets: [" + apiPodSet("1", "name: a, minCount: 1") + ", " + apiPodSet("1", "minCount: 1") + "]", "spec.podSets[1].minCount"},
	} {
		for _, version := range []string{"v1beta1", "v1beta2"} {
			apiRefused(t, e.Apply(apiObject(version, c.kind, "$NS", c.spec)), c.want)
		}
	}
	for _, c := range []struct{ kind, spec, want string }{
		{"ClusterQueue", "cohortName: c, " + apiQuota("nominalQuota: 1, lendingLimit: 2"), quota + "lendingLimit: Invalid"},
		{"ClusterQueue", "concurrentAdmissionPolicy: {migration: {mode: RetainFirstAdmission}}", "spec.concurrentAdmissionPolicy: Forbidden"},
		{"Workload", "preemptionGates: [{name: a}], podSets: [" + apiPodSet("1", "") + "]", "spec.preemptionGates: Forbidden"},
		{"Workload", "priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: a}", "spec.priority: Required"},
	} {
		apiRefused(t, e.Apply(apiObject("v1beta2", c.kind, "$NS", c.spec)), c.want)
	}
	if err := e.Apply(apiObject("v1beta2", "ClusterQueue", "$NS", apiQuota("nominalQuota: -1"))); !apierrors.IsForbidden(err) || len(webhook.Causes(err)) != 1 {
		t.Errorf("got %v, want a 403 with its cause", err)
	}
}

func TestKueueChangesThatAreRefused(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(apiQueues("v1beta2", "4", "") +
		apiObject("v1beta2", "Workload", "w", "queueName: main, podSets: ["+apiPodSet("1", "count: 2")+"]") +
		apiObject("v1beta2", "AdmissionCheck", "$NS", "controllerName: example.com/a") +
		apiObject("v1beta2", "Topology", "$NS", "levels: [{nodeLabel: rack}]") +
		apiObject("v1beta2", "ResourceFlavor", "$NS-racked", "topologyName: $NS, nodeLabels: {a: b}"))
	harness.Await(e, "w", "to be admitted", state.Admitted)
	for _, c := range []struct{ kind, name, spec, want string }{
		{"LocalQueue", "main", "clusterQueue: another", "spec.clusterQueue"},
		{"AdmissionCheck", "$NS", "controllerName: example.com/b", "spec.controllerName"},
		{"Topology", "$NS", "levels: [{nodeLabel: block}]", "spec.levels"},
		{"ResourceFlavor", "$NS-racked", "nodeLabels: {a: c}", "spec.nodeLabels"},
		{"Workload", "w", "queueName: another, podSets: [" + apiPodSet("1", "count: 2") + "]", "spec.queueName"},
		{"Workload", "w", "podSets: [" + apiPodSet("1", "count: 3") + "]", "spec.podSets[0]"},
		{"Workload", "w", "maximumExecutionTimeSeconds: 5, podSets: [" + apiPodSet("1", "count: 2") + "]", "spec.maximumExecutionTimeSeconds"},
	} {
		apiRefused(t, e.Apply(apiObject("v1beta2", c.kind, c.name, c.spec)), c.want+": Forbidden: cannot change")
	}
	e.Must(harness.Update(e, "w", func(w *kueue.Workload) { w.Spec.Priority = new(int32(7)) }))

	apiRefused(t, harness.Update(e, "w", func(w *kueue.Workload) {
		w.Annotations = map[string]string{kueue.AdmissionGatedByAnnotation: "example.com/late"}
	}), kueue.AdmissionGatedByAnnotation)
	apiRefused(t, harness.Update(e, e.Namespace, func(q *kueue.ClusterQueue) {
		q.Annotations = map[string]string{kueue.MinimumRunTimeAnnotation: "10"}
	}), "metadata.annotations["+kueue.MinimumRunTimeAnnotation+"]")
	harness.Annotate[*kueue.ClusterQueue](e, e.Namespace, kueue.MinimumRunTimeAnnotation, "10m")
}

func TestKueueServesV1beta1(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(apiQueues("v1beta1", "4", "cohort: $NS, flavorFungibility: {whenCanBorrow: Borrow}") +
		apiObject("v1beta1", "ClusterQueue", "$NS-checked", "admissionChecks: [a]") +
		apiObject("v1beta1", "Workload", "w", "queueName: main, priority: 5, priorityClassName: high, "+
			"priorityClassSource: scheduling.k8s.io/priorityclass, podSets: ["+apiPodSet("1", "count: 1")+"]"))

	if class := harness.Await(e, "w", "to be admitted", state.Admitted).Spec.PriorityClassRef; class == nil || class.Kind != kueue.PodPriorityClassKind {
		t.Errorf("the class is %+v", class)
	}
	harness.Await(e, "main", "to show its usage", func(q *kueuev1beta1.LocalQueue) bool {
		return len(q.Status.FlavorUsage) == 1 && q.Status.FlavorUsage[0].Resources[0].Total.Value() == 1
	})
	// By now the manager has written the ClusterQueue too, as v1beta2.
	old := harness.Await(e, e.Namespace, "to count the Workload", func(q *kueuev1beta1.ClusterQueue) bool { return q.Status.AdmittedWorkloads == 1 })
	current := harness.Get[*kueue.ClusterQueue](e, e.Namespace)
	if old.Spec.Cohort != e.Namespace || old.Spec.FlavorFungibility.WhenCanBorrow != kueuev1beta1.Borrow ||
		current.Spec.CohortName != e.Namespace || current.Spec.FlavorFungibility.WhenCanBorrow != kueue.MayStopSearch {
		t.Errorf("v1beta1 has %+v, and v1beta2 %+v", old.Spec, current.Spec)
	}

	checked := e.Namespace + "-checked"
	if names := harness.Get[*kueuev1beta1.ClusterQueue](e, checked).Spec.AdmissionChecks; len(names) != 1 {
		t.Errorf("admissionChecks came back as %v", names)
	}
	e.Must(harness.Update(e, checked, func(q *kueue.ClusterQueue) { q.Spec.AdmissionChecksStrategy = nil }))
	if names := harness.Get[*kueuev1beta1.ClusterQueue](e, checked).Spec.AdmissionChecks; names != nil {
		t.Errorf("the removed checks came back as %v", names)
	}

	// A label set through the other version must not look like a change of the spec.
	e.MustApply(apiObject("v1beta2", "Workload", "plain", "podSets: ["+apiPodSet("1", "")+"]"))
	label := []byte(`{"metadata": {"labels": {"a": "b"}}}`)
	labelled, err := harness.Client[*kueuev1beta1.Workload](e).Patch(e.Ctx, harness.Get[*kueuev1beta1.Workload](e, "plain"), types.MergePatchType, label)
	e.Must(err)
	if labelled.Generation != 1 || labelled.Annotations != nil {
		t.Errorf("got generation %d and annotations %v", labelled.Generation, labelled.Annotations)
	}
}
