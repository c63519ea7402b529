package admission

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
)

// checkHostLists refuses a Job whose host names outgrow the svc plugin's
// ConfigMap or the ssh plugin's Secret. It takes every name to be as long as its
// task's last, so that it need not build the lists to know.
func checkHostLists(job *batchv1alpha1.Job) (problems field.ErrorList) {
	var hosts, names int64
	for i := range job.Spec.Tasks {
		task := &job.Spec.Tasks[i]
		pod, count := &task.Template.Spec, int64(task.Replicas)
		if pod.Hostname != "" {
			count = min(count, 1)
		}
		last := cmp.Or(pod.Hostname, plugins.PodName(job.Name, task.Name, int(task.Replicas)))
		hosts += count
		names += count * int64(len(last)+len(".")+len(cmp.Or(pod.Subdomain, job.Name)))
	}
	// Both objects have each name twice, and this much besides.
	for _, list := range []struct {
		plugin, kind   string
		perHost, fixed int64
	}{{"svc", "ConfigMap", 2, 256 * int64(len(job.Spec.Tasks))}, {"ssh", "Secret", 32, 16 << 10}} {
		_, used := job.Spec.Plugins[list.plugin]
		if size := 2*names + hosts*list.perHost + list.fixed; used && size > corev1.MaxSecretSize {
			problems = append(problems, field.Forbidden(specPath.Child("plugins").Key(list.plugin),
				fmt.Sprintf("listing %d hosts takes about %d KiB, and a %s holds 1024; use fewer replicas or shorter names", hosts, size>>10, list.kind)))
		}
	}
	return problems
}
