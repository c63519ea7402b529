package provisioning

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

// In reserved, a and b are the same, c differs from them in its image, and d in its flavor.
func reserved(t *testing.T) *kueue.Workload {
	t.Helper()
	return parse[kueue.Workload](t, `
metadata: {name: w, annotations: {provreq.kueue.x-k8s.io/ttl: "5"}}
spec:
  podSets:
  - {name: a, count: 1, template: &gpu {spec: {containers: [{name: c, image: x, resources: {limits: {gpu: 1}}}]}}}
  - {name: b, count: 9, template: *gpu}
  - {name: c, count: 4, template: {spec: {containers: [{name: c, image: z, resources: {requests: {gpu: 1}}}]}}}
  - {name: d, count: 8, template: *gpu}
  - {name: e, count: 16, template: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}}
  - {name: f, count: 0, template: *gpu}
status:
  admissionChecks: [{name: check, state: Pending}]
  admission:
    podSetAssignments:
    - {name: a, flavors: {gpu: one}}
    - {name: b, flavors: {gpu: one}, count: 2}
    - {name: c, flavors: {gpu: one}}
    - {name: d, flavors: {gpu: two}}
    - {name: e, flavors: {cpu: one}}
    - {name: f, flavors: {gpu: one}}`)
}

func TestOrder(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`:                        "a=1 b=2 c=4 d=8 e=16",
		`{managedResources: [cpu]}`: "e=16",
		`{managedResources: [tpu]}`: "",
		`{managedResources: [gpu], podSetMergePolicy: IdenticalPodTemplates}`: "a=3 c=4 d=8",
		`{podSetMergePolicy: IdenticalWorkloadSchedulingRequirements}`:        "a=7 d=8 e=16",
	} {
		wl := reserved(t)
		var got []string
		if o := orderFor(wl, &wl.Status.AdmissionChecks[0], parse[kueue.ProvisioningRequestConfigSpec](t, settings)); o != nil {
			for _, set := range o.Spec.PodSets {
				got = append(got, fmt.Sprintf("%s=%d", strings.TrimPrefix(set.Template.Name, "ppt-w-check-1-"), set.Count))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s asks for %q, not %q", settings, got, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	const settings = `{provisioningClassName: class, parameters: {ttl: "1"}, retryStrategy: {backoffLimitCount: 40, backoffBaseSeconds: 10, backoffMaxSeconds: 50}}`
	admit := func(wl *kueue.Workload, r *request, _ *kueue.ProvisioningRequestConfigSpec) {
		state.Set(wl, kueue.WorkloadAdmitted, true, kueue.ReasonAdmitted, "", time.Time{})
		wl.Status.AdmissionChecks[0].State = kueue.CheckStateReady
		wl.Status.AdmissionChecks[0].PodSetUpdates = []kueue.PodSetUpdate{{Annotations: map[string]string{consumeAnnotation: r.Name}}}
	}
	for name, c := range map[string]struct {
		retries    int32
		conditions string
		since      func(*kueue.Workload, *request, *kueue.ProvisioningRequestConfigSpec)
		want       string
	}{
		"unanswered":            {want: "Pending, keep w-check-1"},
		"provisioned":           {conditions: provisioned, want: "Ready, keep w-check-1"},
		"first failure":         {conditions: failed, want: "Retry in 10s, keep w-check-1"},
		"third failure":         {retries: 2, conditions: failed, want: "Retry in 40s, keep w-check-3"},
		"late failure":          {retries: 39, conditions: failed, want: "Retry in 50s, keep w-check-40"},
		"last failure":          {retries: 40, conditions: failed, want: "Rejected, keep w-check-41"},
		"expired early":         {conditions: provisioned + " " + bookingExpired, want: "Retry in 10s, keep w-check-1"},
		"expired once admitted": {conditions: provisioned + " " + bookingExpired, since: admit, want: "Ready, keep w-check-1"},
		"revoked once admitted": {conditions: provisioned + " " + capacityRevoked, since: admit, want: "Rejected, keep w-check-1"},
		"made by Kueue":         {conditions: provisioned, since: func(_ *kueue.Workload, r *request, _ *kueue.ProvisioningRequestConfigSpec) { r.Annotations = nil }, want: "Ready, keep w-check-1"},
		"settings changed": {conditions: provisioned, want: "Pending, create w-check-1", since: func(_ *kueue.Workload, _ *request, s *kueue.ProvisioningRequestConfigSpec) {
			s.ProvisioningClassName = "other"
		}},
		"settings changed once admitted": {conditions: provisioned, want: "Ready, keep w-check-1", since: func(wl *kueue.Workload, r *request, s *kueue.ProvisioningRequestConfigSpec) {
			admit(wl, r, s)
			s.ProvisioningClassName = "other"
		}},
		"left from before an eviction": {conditions: provisioned, want: "Pending, create w-check-1", since: func(wl *kueue.Workload, _ *request, _ *kueue.ProvisioningRequestConfigSpec) {
			state.Evict(wl, kueue.ReasonPreempted, "", "", time.Time{})
			state.Reserve(wl, wl.Status.Admission, time.Time{})
		}},
	} {
		wl, config := reserved(t), parse[kueue.ProvisioningRequestConfigSpec](t, settings)
		entry := &wl.Status.AdmissionChecks[0]
		entry.RetryCount = &c.retries
		r := &decide(wl, entry, config, nil).create.request
		for kind := range strings.FieldsSeq(c.conditions) {
			r.Status.Conditions = append(r.Status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionTrue})
		}
		if c.since != nil {
			c.since(wl, r, config)
		}
		v := decide(wl, entry, config, []*request{r})
		got := string(v.answer.State)
		if wait := v.answer.RequeueAfterSeconds; wait != nil {
			got += fmt.Sprintf(" in %ds", *wait)
		}
		if v.keep != "" {
			got += ", keep " + v.keep
		}
		if v.create != nil {
			got += ", create " + v.create.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongNames(t *testing.T) {
	long := strings.Repeat("a", 246) + "." + strings.Repeat("b", 20)
	if first, second := fit(long+"-1"), fit(long+"-2"); first == second || len(validation.IsDNS1123Subdomain(first)) > 0 {
		t.Errorf("the names are %s and %s", first, second)
	}
}
