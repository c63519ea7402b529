package v1alpha1

import (
	"cmp"
	"math"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// What a Job gets if it does not say.
const (
	DefaultSchedulerName = "volcano"
	DefaultMaxRetry      = 3
)

// impliedPlugins lists the plugins that each framework cannot work without.
var impliedPlugins = map[string][]string{
	"mpi":        {"svc", "ssh"},
	"pytorch":    {"svc"},
	"tensorflow": {"svc"},
	"ray":        {"svc"},
}

// Default fills in what the Job leaves unset. It is idempotent. It writes to
// the tasks and plugins in place, so a cached Job must be copied first.
func (j *Job) Default() {
	spec := &j.Spec
	spec.Queue = cmp.Or(spec.Queue, schedulingv1beta1.DefaultQueue)
	spec.SchedulerName = cmp.Or(spec.SchedulerName, DefaultSchedulerName)
	spec.MaxRetry = cmp.Or(spec.MaxRetry, DefaultMaxRetry)

	var minimums int64
	for i := range spec.Tasks {
		spec.Tasks[i].setDefaults(i)
		minimums += int64(*spec.Tasks[i].MinAvailable)
	}
	spec.MinAvailable = cmp.Or(spec.MinAvailable, saturate(minimums))

	for framework, needs := range impliedPlugins {
		if _, used := spec.Plugins[framework]; !used {
			continue
		}
		for _, name := range needs {
			if spec.Plugins[name] == nil {
				spec.Plugins[name] = []string{} // the API server drops a null
			}
		}
	}
}

func (t *TaskSpec) setDefaults(position int) {
	if t.Name == "" {
		t.Name = "default" + strconv.Itoa(position)
	}
	t.MaxRetry = cmp.Or(t.MaxRetry, DefaultMaxRetry)
	if t.MinAvailable == nil {
		t.MinAvailable = new(t.Replicas)
		if p := t.PartitionPolicy; p != nil && p.MinPartitions > 0 {
			*t.MinAvailable = saturate(int64(p.MinPartitions) * int64(p.PartitionSize))
		}
	}
	if pod := &t.Template.Spec; pod.HostNetwork && pod.DNSPolicy == "" {
		pod.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
}

func saturate(n int64) int32 { return int32(min(n, math.MaxInt32)) }
