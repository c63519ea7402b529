package plugins

import (
	"os/exec"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

func TestValidate(t *testing.T) {
	for _, c := range []struct{ name, plugins, want string }{
		{"j", `{env: [], svc: [""], ssh: ["--no-root", "--ssh-port", "2222"], mpi: [--master=boss], pytorch: [], hcclrank: []}`, ""},
		{"j", `{spark: []}`, `spec.plugins[spark]: Unsupported value`},
		{"j", `{svc: [--publish]}`, `spec.plugins[svc]: Invalid value: flag provided but not defined: -publish`},
		{"j", `{pytorch: [port=1]}`, `"port=1" is not of the form --flag=value`},
		{"j", `{tensorflow: [--port=65536]}`, `between 1 and 65535`},
		{"j", `{mpi: []}`, `spec.plugins[mpi]: Invalid value: the Job has no task "master"`},
		{"j", `{ray: []}`, `no task "head"`},
		{"j", `{ssh: [--ssh-private-key=secret]}`, `go together`},
		{"j.k", `{svc: []}`, `must not contain dots`},
	} {
		job := &batchv1alpha1.Job{ObjectMeta: metav1.ObjectMeta{Name: c.name}}
		if err := yaml.Unmarshal([]byte("{tasks: [{name: boss}], plugins: "+c.plugins+"}"), &job.Spec); err != nil {
			t.Fatal(err)
		}
		var got string
		if err := Validate(job).ToAggregate(); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") || strings.Contains(got, "secret") {
			t.Errorf("%s: got %q, want %q", c.plugins, got, c.want)
		}
	}
}

func TestQuotedTextStaysText(t *testing.T) {
	for _, text := range []string{"", "head-0.job:6379", "a b", "it's", "$(echo x) $$ $HOME `echo y`; echo z", "a\nb"} {
		command := strings.ReplaceAll("printf %s "+quote(text), "$$", "$") // as the kubelet does
		if got, err := exec.Command("sh", "-c", command).Output(); err != nil || string(got) != text {
			t.Errorf("%q came out as %q: %v", text, got, err)
		}
	}
}
