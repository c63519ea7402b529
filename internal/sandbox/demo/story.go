package demo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// story is what has been told of one job so far.
type story struct {
	name              string
	submitted, placed bool
	waitingFor        string
}

// tell prints the news of a job, and reports whether its story is over.
func (d *demo) tell(s *story) bool {
	job, ok := d.jobs.Get(kube.Key{Namespace: namespace, Name: s.name})
	if !ok {
		return false
	}
	say := func(verb, detail string) {
		line := fmt.Sprintf("%5.1fs  %-10s %-15s %-10s %s", time.Since(d.began).Seconds(), job.Spec.Queue, job.Name, verb, detail)
		d.printf("%s\n", strings.TrimRight(line, " "))
	}
	if !s.submitted {
		s.submitted = true
		say("submitted", demand(job))
	}
	if !s.placed {
		bound := slices.DeleteFunc(d.podsOf(job), func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })
		if s.placed = len(bound) >= int(job.Spec.MinAvailable); s.placed {
			say("placed", d.whereabouts(bound))
		} else if reason := d.obstacle(job); reason != "" && reason != s.waitingFor {
			s.waitingFor = reason
			say("waits", reason)
		}
	}
	switch phase := job.Status.State.Phase; phase {
	case batch.JobCompleted, batch.JobFailed, batch.JobTerminated, batch.JobAborted:
		say(strings.ToLower(string(phase)), "")
		return true
	default:
		return false
	}
}

func demand(job *batch.Job) string {
	var cpus, gpus int64
	for _, task := range job.Spec.Tasks {
		for _, c := range task.Template.Spec.Containers {
			cpus += int64(task.Replicas) * c.Resources.Requests.Cpu().Value()
			gpus += int64(task.Replicas) * c.Resources.Limits.Name(kubelet.GPU, "").Value()
		}
	}
	return fmt.Sprintf("%d pods, %d CPUs, %d GPUs", job.Spec.MinAvailable, cpus, gpus)
}

// obstacle is the scheduler's word on why a job has not started.
func (d *demo) obstacle(job *batch.Job) string {
	group, ok := d.groups.Get(kube.Key{Namespace: namespace, Name: job.Name + "-" + string(job.UID)})
	if !ok || group.Status.Phase != scheduling.PodGroupPending && group.Status.Phase != scheduling.PodGroupInqueue {
		return ""
	}
	for _, c := range group.Status.Conditions {
		if c.Type == scheduling.PodGroupUnschedulable && c.Status == corev1.ConditionTrue {
			return c.Message
		}
	}
	return ""
}

// whereabouts reads like "rack-0: node-00 ×2, node-01; rack-1: node-04".
func (d *demo) whereabouts(pods []*corev1.Pod) string {
	counts := map[string]int{}
	for _, pod := range pods {
		counts[pod.Spec.NodeName]++
	}
	racks := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		var rack string
		if node, ok := d.nodes.Get(kube.Key{Name: name}); ok {
			rack = node.Labels[kubelet.RackLabel]
		}
		if counts[name] > 1 {
			name = fmt.Sprintf("%s ×%d", name, counts[name])
		}
		racks[rack] = append(racks[rack], name)
	}
	var parts []string
	for _, rack := range slices.Sorted(maps.Keys(racks)) {
		parts = append(parts, cmp.Or(rack, "no rack")+": "+strings.Join(racks[rack], ", "))
	}
	return strings.Join(parts, "; ")
}
