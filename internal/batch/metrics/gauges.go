package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

func series(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

func perQueue(name, help string, labels ...string) *prometheus.Desc {
	return series("queue_"+name, help, append([]string{"queue_name"}, labels...)...)
}

// amounts is the three series that one figure of a queue is spread over.
type amounts struct{ cpu, memory, scalars *prometheus.Desc }

func newAmounts(name, help string) amounts {
	return amounts{
		perQueue(name+"_milli_cpu", help), perQueue(name+"_memory_bytes", help),
		perQueue(name+"_scalar_resources", help+" In thousandths, except for pods.", "resource"),
	}
}

func groupCount(phase string) *prometheus.Desc {
	return perQueue("pod_group_"+phase+"_count", "The queue's PodGroups in this phase.")
}

var (
	allocated    = newAmounts("allocated", "What the queue's placed pods request.")
	requested    = newAmounts("request", "What the queue's placed and waiting jobs request.")
	deserved     = newAmounts("deserved", "The queue's share of the cluster.")
	capacity     = newAmounts("capacity", "The queue's spec.capability, or 0 where it has none.")
	realCapacity = newAmounts("real_capacity", "The most that the queue could have, given other queues' guarantees.")

	share    = perQueue("share", "The largest fraction of a deserved amount that the queue uses.")
	weight   = perQueue("weight", "The queue's spec.weight.")
	overused = perQueue("overused", "1 if the queue uses something, and all that it deserves.")

	pending, inqueue, running = groupCount("pending"), groupCount("inqueue"), groupCount("running")
	unknown, completed        = groupCount("unknown"), groupCount("completed")

	jobDuration      = series("e2e_job_scheduling_duration", "Milliseconds from a PodGroup's creation to the placement of its minimum.", "job_name", "queue", "job_namespace")
	unscheduledJobs  = series("unschedule_job_count", "PodGroups that wait for their minimum.")
	unscheduledTasks = series("unschedule_task_count", "Pods that waiting PodGroups of this name lack of their minimum.", "job_id")
)

type sample struct {
	series *prometheus.Desc
	value  float64
	labels []string
}

type samples []sample

func (s *samples) add(series *prometheus.Desc, value float64, labels ...string) {
	*s = append(*s, sample{series, value, labels})
}

func (s *samples) addQueue(state scheduler.State, queue *schedulingv1beta1.Queue) {
	status := &queue.Status
	for series, value := range map[*prometheus.Desc]int32{
		weight: queue.Spec.Weight, pending: status.Pending, inqueue: status.Inqueue, running: status.Running, unknown: status.Unknown, completed: status.Completed,
	} {
		s.add(series, float64(value), queue.Name)
	}
	account := state.Account(queue.Name)
	if account == nil {
		return
	}
	charge, due, total := account.Charge(), account.Deserved(), state.Nodes().Total()
	// Only what nodes offer gets a series, since tenants can ask for any name.
	for d := range vector.Dim(max(len(total), int(vector.Pods)+1)) {
		if d > vector.Pods && total.At(d) == 0 {
			continue
		}
		name := corev1.ResourceName(state.Space.Name(d))
		for figure, amount := range map[amounts]int64{
			allocated: charge.Used.At(d), requested: charge.Used.At(d) + charge.Wanted.At(d), deserved: due.At(d),
			capacity: resources.Amount(name, queue.Spec.Capability[name]), realCapacity: account.Limit(d),
		} {
			switch d {
			case vector.CPU:
				s.add(figure.cpu, float64(amount), queue.Name)
			case vector.Memory:
				s.add(figure.memory, float64(amount), queue.Name)
			case vector.Pods:
				s.add(figure.scalars, float64(amount), queue.Name, string(name))
			default:
				s.add(figure.scalars, 1000*float64(amount), queue.Name, string(name))
			}
		}
	}
	s.add(share, account.Share(false), queue.Name)
	var full float64
	if !charge.Used.Equal(nil) && due.Above(charge.Used).Equal(nil) {
		full = 1
	}
	s.add(overused, full, queue.Name)
}

func (s *samples) addGroups(state scheduler.State, groups []*schedulingv1beta1.PodGroup, waited map[kube.Key]time.Duration) {
	waiting, lacking := 0, map[string]int{} // job_id has no namespace, so namesakes share a series
	for _, group := range groups {
		key := kube.KeyOf(group)
		if took, placed := waited[key]; placed {
			s.add(jobDuration, milliseconds(took), group.Name, group.Queue(), group.Namespace)
		}
		if g := state.Gang(key.String()); g != nil && g.Wait() != nil && !g.Wait().Spare {
			waiting++
			placed := g.Count(schedule.Binding) + g.Count(schedule.Bound) + g.Count(schedule.Running) + g.Count(schedule.Succeeded)
			lacking[group.Name] += max(0, g.Spec().MinPods-placed)
		}
	}
	s.add(unscheduledJobs, float64(waiting))
	for name, pods := range lacking {
		s.add(unscheduledTasks, float64(pods), name)
	}
}
