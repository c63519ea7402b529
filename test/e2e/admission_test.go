package e2e

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

const plainTemplate = `template: {spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 1}}}]}}`

func jobManifest(name, spec string) string {
	return fmt.Sprintf("apiVersion: batch.volcano.sh/v1alpha1\nkind: Job\nmetadata: {name: %s}\nspec: {%s}\n", name, spec)
}

func commandManifest(name, action, kind, target string, uid types.UID) string {
	version := map[string]string{"Job": "batch.volcano.sh/v1alpha1", "Queue": "scheduling.volcano.sh/v1beta1"}[kind]
	return fmt.Sprintf("apiVersion: bus.volcano.sh/v1alpha1\nkind: Command\nmetadata: {name: %s}\naction: %s\ntarget: {apiVersion: %s, kind: %s, name: %s, uid: %q}\n",
		name, action, version, kind, target, uid)
}

func mustRefuse(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestAdmissionStoresDefaults(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply("apiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nmetadata: {name: $NS}\n---\n" +
		jobManifest("j", `queue: $NS, plugins: {mpi: [--master=default0]}, tasks: [{replicas: 1, `+plainTemplate+`}, {name: worker, replicas: 2, `+plainTemplate+`}]`))

	spec := harness.Get[*batchv1alpha1.Job](e, "j").Spec
	if task := spec.Tasks[0]; spec.MinAvailable != 3 || spec.SchedulerName != "volcano" || spec.Plugins["svc"] == nil || spec.Plugins["ssh"] == nil ||
		task.Name != "default0" || task.MaxRetry != 3 || task.MinAvailable == nil || *task.MinAvailable != 1 {
		t.Errorf("the Job was stored as %+v", spec)
	}
	if spec := harness.Get[*schedulingv1beta1.Queue](e, e.Namespace).Spec; spec.Weight != 1 || spec.Parent != "root" || spec.Reclaimable == nil || !*spec.Reclaimable {
		t.Errorf("the Queue was stored as %+v", spec)
	}
}

func TestAdmissionNamesTheField(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	container := func(fields string) string {
		return jobManifest("j", `tasks: [{replicas: 1, template: {spec: {containers: [{name: c, `+fields+`}]}}}]`)
	}
	const scheduling = "apiVersion: scheduling.volcano.sh/v1beta1\nmetadata: {name: $NS}\n"
	for path, manifest := range map[string]string{
		"spec.tasks[0].template.spec.containers[0].image":                   container(""),
		"spec.tasks[0].template.spec.containers[0].comand":                  container("image: app, comand: [x]"),
		"spec.tasks[0].template.spec.containers[0].command":                 container("image: app, command: x"),
		"spec.tasks[0].template.spec.containers[0].resources.requests[cpu]": container("image: app, resources: {requests: {cpu: lots}}"),
		"spec.tasks[0].replicas":                                            jobManifest("j", `tasks: [{replicas: 2147483647, `+plainTemplate+`}]`),
		"spec.runningEstimate":                                              jobManifest("j", `runningEstimate: soon, tasks: [{`+plainTemplate+`}]`),
		"spec.queue":                                                        jobManifest("j", `queue: $NS, tasks: [{`+plainTemplate+`}]`),
		"spec.networkTopology.highestTierName":                              scheduling + "kind: PodGroup\nspec: {networkTopology: {highestTierAllowed: 1, highestTierName: rack}}",
		"spec.deserved[cpu]":                                                scheduling + "kind: Queue\nspec: {guarantee: {resource: {cpu: 1}}}",
		"action":                                                            commandManifest("c", "Explode", "Job", "j", "1"),
	} {
		mustRefuse(t, e.Apply(manifest), path+": ")
	}
	mustRefuse(t, harness.Delete[*schedulingv1beta1.Queue](e, "default"), "cannot be deleted")
}

func TestAdmissionOfAJobAppliedAgain(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	manifest := func(replicas int) string {
		return jobManifest("j", fmt.Sprintf(`plugins: {pytorch: [--master=default0]}, tasks: [{replicas: %d, %s}],
  volumes: [{mountPath: /data, volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`, replicas, plainTemplate))
	}
	e.MustApply(manifest(1))
	claim := harness.Await(e, "j", "to name its claim", func(j *batchv1alpha1.Job) bool { return j.Spec.Volumes[0].VolumeClaimName != "" }).Spec.Volumes[0].VolumeClaimName

	e.MustApply(manifest(2))
	if spec := harness.Get[*batchv1alpha1.Job](e, "j").Spec; spec.Tasks[0].Replicas != 2 || spec.Volumes[0].VolumeClaimName != claim {
		t.Errorf("want 2 replicas and the claim %s, got %+v", claim, spec)
	}
	mustRefuse(t, e.Apply(strings.Replace(manifest(2), "image: app", "image: other", 1)), "spec.tasks[0].template: ")
}

func TestAdmissionOfCommandsNeedsRightsOnTheTarget(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for _, name := range []string{"mine", "theirs"} {
		e.MustApply(jobManifest(name, `tasks: [{replicas: 1, `+plainTemplate+`}]`))
	}
	e.MustApply(`
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: $NS}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: tenant}
rules:
- {apiGroups: [bus.volcano.sh], resources: [commands], verbs: ["*"]}
- {apiGroups: [batch.volcano.sh], resources: [jobs], resourceNames: [mine], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
subjects: [{kind: User, name: tenant}]`)
	tenant := e.As("tenant")
	// The finalizer keeps the Command there to be edited.
	own := strings.Replace(commandManifest("own", "AbortJob", "Job", "mine", harness.Get[*batchv1alpha1.Job](e, "mine").UID),
		"{name: own}", "{name: own, finalizers: [example.com/hold]}", 1)
	e.Eventually("the role to apply", func() error { return tenant.Apply(own) })
	harness.Await(e, "mine", "to be aborted", func(j *batchv1alpha1.Job) bool { return j.Status.State.Phase == batchv1alpha1.JobAborted })

	theirs := harness.Get[*batchv1alpha1.Job](e, "theirs").UID
	for what, manifest := range map[string]string{
		"another's Job": commandManifest("other", "AbortJob", "Job", "theirs", theirs),
		"a Queue":       commandManifest("queue", "CloseQueue", "Queue", e.Namespace, harness.Get[*schedulingv1beta1.Queue](e, e.Namespace).UID),
		"a new target":  commandManifest("own", "AbortJob", "Job", "theirs", theirs),
	} {
		if err := tenant.Apply(manifest); !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), "may not update") {
			t.Errorf("a Command for %s: got %v, want Forbidden", what, err)
		}
	}
	e.MustApply(strings.Replace(own, "[example.com/hold]", "[]", 1))
}
