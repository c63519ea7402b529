package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

// jobRig drives one Job in a test's namespace.
type jobRig struct {
	*harness.Env
	name string
}

// newJobRig starts a parallel test with one node, for a Job named j.
func newJobRig(t *testing.T) jobRig {
	t.Helper()
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	return jobRig{e, "j"}
}

// submit applies the Job. In the fields of its spec, $POD is a plain pod template and $SPEC the spec of one.
func (r jobRig) submit(fields string) {
	r.T.Helper()
	fields = strings.ReplaceAll(fields, "$POD", "template: {$SPEC}")
	fields = strings.ReplaceAll(fields, "$SPEC", "spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}")
	r.MustApply(fmt.Sprintf("apiVersion: batch.volcano.sh/v1alpha1\nkind: Job\nmetadata: {name: %s}\nspec: {%s}", r.name, strings.ReplaceAll(fields, "\n", " ")))
}

func (r jobRig) job() *batchv1alpha1.Job {
	r.T.Helper()
	return harness.Get[*batchv1alpha1.Job](r.Env, r.name)
}

func (r jobRig) await(what string, holds func(batchv1alpha1.JobStatus) bool) *batchv1alpha1.Job {
	r.T.Helper()
	return harness.Await(r.Env, r.name, what, func(job *batchv1alpha1.Job) bool { return holds(job.Status) })
}

func (r jobRig) awaitPhase(phase batchv1alpha1.JobPhase) *batchv1alpha1.Job {
	r.T.Helper()
	return r.await("to be "+string(phase), func(s batchv1alpha1.JobStatus) bool { return s.State.Phase == phase })
}

// awaitRunning returns the UIDs of the Job's pods, by task and index, once so many run after so many retries.
func (r jobRig) awaitRunning(pods, retries int32) map[string]types.UID {
	r.T.Helper()
	r.await(fmt.Sprintf("to run %d pods after %d retries", pods, retries), func(s batchv1alpha1.JobStatus) bool {
		return s.State.Phase == batchv1alpha1.JobRunning && s.Running == pods && s.RetryCount == retries && s.Terminating == 0
	})
	return r.podUIDs()
}

func (r jobRig) podUIDs() map[string]types.UID {
	r.T.Helper()
	uids := map[string]types.UID{}
	for _, pod := range harness.List[*corev1.Pod](r.Env, batchv1alpha1.JobNameKey+"="+r.name) {
		uids[strings.TrimPrefix(pod.Name, r.name+"-")] = pod.UID
	}
	return uids
}

// wantReplaced checks which of the pods in before are no longer there.
func (r jobRig) wantReplaced(before, after map[string]types.UID, want ...string) {
	r.T.Helper()
	var got []string
	for name, uid := range before {
		if after[name] != uid {
			got = append(got, name)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.T.Errorf("the pods replaced are %v, want %v", got, want)
	}
}

func (r jobRig) awaitMessage(part string) *batchv1alpha1.Job {
	r.T.Helper()
	r.awaitEvent(part)
	return r.await("to say "+part, func(s batchv1alpha1.JobStatus) bool { return strings.Contains(s.State.Message, part) })
}

func (r jobRig) awaitEvent(part string) {
	r.T.Helper()
	harness.AwaitList(r.Env, "", "to say "+part, func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(event *corev1.Event) bool { return strings.Contains(event.Message, part) })
	})
}

func (r jobRig) groupName() string { return r.name + "-" + string(r.job().UID) }

func (r jobRig) group() *schedulingv1beta1.PodGroup {
	r.T.Helper()
	return harness.Get[*schedulingv1beta1.PodGroup](r.Env, r.groupName())
}

func (r jobRig) pod(name string) *corev1.Pod {
	r.T.Helper()
	return harness.Await(r.Env, r.name+"-"+name, "to exist", func(*corev1.Pod) bool { return true })
}

func (r jobRig) evict(name string) {
	r.T.Helper()
	r.Must(harness.Delete[*corev1.Pod](r.Env, r.name+"-"+name))
}

func (r jobRig) command(action busv1alpha1.Action) {
	r.T.Helper()
	r.commandTo(r.job(), action)
}

func (r jobRig) commandTo(job *batchv1alpha1.Job, action busv1alpha1.Action) {
	r.T.Helper()
	harness.Create(r.Env, &busv1alpha1.Command{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "command-"}, Action: action,
		Target: metav1.NewControllerRef(job, batchv1alpha1.SchemeGroupVersion.WithKind("Job")),
	})
}

// want compares a value, as printed, with what it should be.
func (r jobRig) want(what string, got any, want string) {
	r.T.Helper()
	if text := fmt.Sprint(got); text != want {
		r.T.Errorf("%s is %q, want %q", what, text, want)
	}
}
