package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

// awaitOutput runs a command until it prints want, whatever the spacing.
func awaitOutput(e *harness.Env, want string, args ...string) (output string) {
	e.T.Helper()
	e.Eventually(fmt.Sprintf("fairlead %q to print %q", args, want), func() error {
		if output = e.MustCLI(args...); !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			return fmt.Errorf("it printed:\n%s", output)
		}
		return nil
	})
	return output
}

func mustFail(t *testing.T, result harness.Result, want string) {
	t.Helper()
	if result.Code == 0 || !strings.Contains(result.Stderr, want) {
		t.Errorf("got %+v, want a failure with %q", result, want)
	}
}

func TestCLIJobFromStartToEnd(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Capacity("cpu=4"))
	e.MustCLI("job", "run", "train", "-i", "trainer", "-r", "3", "-m", "3", "-R", "cpu=2", "--", "python", "-u")
	c := harness.Get[*batchv1alpha1.Job](e, "train").Spec.Tasks[0].Template.Spec.Containers[0]
	if c.Image != "trainer" || !slices.Equal(c.Command, []string{"python", "-u"}) || c.Resources.Limits.Cpu().Value() != 2 {
		t.Errorf("the container is %+v", c)
	}
	if view := awaitOutput(e, "Waiting:", "job", "view", "train"); !strings.Contains(view, "cpu") {
		t.Errorf("the view does not say what is short:\n%s", view)
	}

	e.Nodes(1, harness.Capacity("cpu=4"))
	awaitOutput(e, "train Running default 3 3 0 3 0 0 0 0", "job", "list")
	awaitOutput(e, "default0 3 3 0 3 0 0 0 -", "job", "view", "--name", "train")
	if view := awaitOutput(e, "Normal Scheduled PodGroup", "job", "view", "train"); strings.Contains(view, "Waiting:") {
		t.Errorf("a running Job is said to wait:\n%s", view)
	}

	awaitOutput(e, "train suspended", "job", "suspend", "train")
	awaitOutput(e, "train is already Abort", "job", "suspend", "train")
	awaitOutput(e, "train resumed", "job", "resume", "train")
	awaitOutput(e, "train Running", "job", "list")
	for _, pod := range harness.List[*corev1.Pod](e) {
		e.Exit(pod.Name, 0)
	}
	awaitOutput(e, "train Completed", "job", "list")
	mustFail(t, e.CLI("job", "suspend", "train"), "is Completed")

	e.MustCLI("job", "delete", "train")
	harness.AwaitGone[*batchv1alpha1.Job](e, "train")
	mustFail(t, e.CLI("job", "delete", "train"), "not found")
}

func TestCLIJobRunReadsManifestsAsSaved(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	spec := `tasks: [{replicas: 1, ` + plainTemplate + `}]`
	path := filepath.Join(t.TempDir(), "jobs.yaml")
	text := "\ufeff# two jobs\n---\n" + jobManifest("a", spec) + "---\n---\n# nothing\n---\n" + jobManifest("b", "schedulerName: fairlead, "+spec) + "---\n"
	e.Must(os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	e.MustCLI("job", "run", "-f", path)
	list := "\ufeff" + `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": {"generateName": "gen-"},
		"spec": {"tasks": [{"template": {"spec": {"containers": [{"name": "c", "image": "app"}]}}}]}}]}`
	if result := e.CLIWithInput(list, "job", "run", "-f", "-"); result.Code != 0 || !strings.Contains(result.Stdout, "/gen-") {
		t.Errorf("a JSON list on standard input: %+v", result)
	}

	for flags, want := range map[string]int{"": 3, "-S fairlead": 1, "--selector gen": 1, "-q none": 0} {
		var jobs batchv1alpha1.JobList
		e.Must(json.Unmarshal([]byte(e.MustCLI(strings.Fields("job list -o json "+flags)...)), &jobs))
		if len(jobs.Items) != want {
			t.Errorf("job list %s: got %d Jobs, want %d", flags, len(jobs.Items), want)
		}
	}
	awaitOutput(e, e.Namespace+" a ", "job", "list", "-A", "-n", "default")
}

func TestCLIJobRunCreatesAllOrNone(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	spec := `tasks: [{replicas: 1, ` + plainTemplate + `}]`
	for want, second := range map[string]string{
		"spec.minAvailable":  jobManifest("b", "minAvailable: 2, "+spec),
		"spec.minAvailble":   jobManifest("b", "minAvailble: 1, "+spec),
		"the same name":      jobManifest("a", spec),
		"is not a Job":       ownQueue,
		"metadata.namespace": jobManifest("b, namespace: other", spec),
		"standard input: ":   "kind: [",
	} {
		mustFail(t, e.CLIWithInput(jobManifest("a", spec)+"---\n"+second, "job", "run", "-n", e.Namespace, "-f", "-"), want)
	}
	mustFail(t, e.CLIWithInput(jobManifest("a", spec), "job", "run", "-f", "-", "-r", "2"), "--replicas")
	mustFail(t, e.CLI("job", "run", "a", "-R", "cpu"), "--requests")
	mustFail(t, e.CLI("job", "run"), "name exactly one Job")
	mustFail(t, e.CLI("job", "rnu"), "unknown command")
	if jobs := harness.List[*batchv1alpha1.Job](e); len(jobs) > 0 {
		t.Errorf("%s was created", jobs[0].Name)
	}
}

func TestCLIJobViewKeepsTextPlain(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustCLI("job", "run", "j")
	harness.Create(e, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Name: "e"},
		InvolvedObject: corev1.ObjectReference{Kind: "Job", Namespace: e.Namespace, Name: "j", UID: harness.Get[*batchv1alpha1.Job](e, "j").UID},
		Message:        "red \x1b[31m\nPhase: forged",
	})
	awaitOutput(e, `red \x1b[31m\nPhase: forged`, "job", "view", "j")
}

func TestCLIQueue(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	name := e.Namespace
	e.MustCLI("queue", "create", name, "-w", "3", "--capability", "cpu=8,memory=1Gi", "--state", "Closed")
	t.Cleanup(func() { e.CLI("queue", "delete", name) })
	awaitOutput(e, name+" Closed root 3 0 0 0 0 0 0", "queue", "list")
	mustFail(t, e.CLI("job", "run", "j", "-q", name), "the Queue is Closed")

	// Each verb returns only once it has taken effect.
	e.MustCLI("queue", "open", name)
	e.MustCLI("job", "run", "j", "-q", name)
	harness.Await(e, name, "to count the Job", func(q *schedulingv1beta1.Queue) bool { return q.Status.Pending+q.Status.Inqueue == 1 })
	awaitOutput(e, "is Closing", "queue", "operate", "--name", name, "-a", "close")

	e.MustCLI("queue", "operate", name, "-a", "update", "--priority", "2")
	awaitOutput(e, name+" Closing root 3 2", "queue", "get", name)
	awaitOutput(e, "capability: cpu: \"8\" memory: 1Gi", "queue", "get", name, "-o", "yaml")

	mustFail(t, e.CLI("queue", "operate", name, "-a", "update"), "needs at least one")
	mustFail(t, e.CLI("queue", "operate", name, "-a", "update", "-w", "0"), "--weight")
	mustFail(t, e.CLI("queue", "operate", name, "-a", "update", "--guarantee", "cpu=1"), "spec.deserved[cpu]")
	mustFail(t, e.CLI("queue", "close", "root"), "root cannot be closed")
	e.MustCLI("queue", "delete", name)
	mustFail(t, e.CLI("queue", "get", name), "not found")
}
