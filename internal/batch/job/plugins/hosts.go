package plugins

import (
	"cmp"
	"net"
	"strconv"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// PodName returns the name of the pod at index of a Job's task.
func PodName(job, task string, index int) string {
	return job + "-" + task + "-" + strconv.Itoa(index)
}

func taskNamed(job *batchv1alpha1.Job, name string) *batchv1alpha1.TaskSpec {
	for i := range job.Spec.Tasks {
		if job.Spec.Tasks[i].Name == name {
			return &job.Spec.Tasks[i]
		}
	}
	return nil
}

func replicasOf(job *batchv1alpha1.Job, name string) int {
	if task := taskNamed(job, name); task != nil {
		return int(task.Replicas)
	}
	return 0
}

func hostOf(job *batchv1alpha1.Job, task *batchv1alpha1.TaskSpec, index int) string {
	spec := &task.Template.Spec
	return cmp.Or(spec.Hostname, PodName(job.Name, task.Name, index)) + "." + cmp.Or(spec.Subdomain, job.Name)
}

// hostsOf lists the DNS names of a task's pods. Pods that share a fixed hostname share one.
func hostsOf(job *batchv1alpha1.Job, name string) []string {
	task := taskNamed(job, name)
	var hosts []string
	for index := range replicasOf(job, name) {
		hosts = append(hosts, hostOf(job, task, index))
		if task.Template.Spec.Hostname != "" {
			break
		}
	}
	return hosts
}

func endpoint(host string, port int32) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }
