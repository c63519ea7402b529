package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"
)

// load is one kind of work. To add one, write its file and give it a row in loads.
type load struct {
	name       string
	jobs, size int
	// run prepares whatever should not be timed, and then calls rig.measure.
	run   func(context.Context, *rig, trial) (result, error)
	about string
}

var loads = []load{
	{"floor", 250, 20, floor, "a bare client creates and binds pods: the API server's own limit"},
	{"gang", 250, 20, gang, "Volcano Jobs of one pod shape, submitted at once"},
	{"latency", 20, 8, latency, "the same, one at a time"},
	{"rest", 250, 20, atRest, "the same, left running and watched for --duration"},
	{"kill", 250, 20, kill, "the same, and halfway the process --leader is killed; a standby must be running"},
	{"handover", 250, 20, handover, "the same, with a clean stop"},
	{"mixed", 250, 20, mixed, "Jobs of many sizes and pod shapes, in several queues"},
	{"spread", 100, 20, spread, "Jobs whose pods repel each other or spread over zones"},
	{"volumes", 100, 20, volumes, "Jobs whose pods mount a volume that only some nodes reach"},
	{"churn", 500, 8, churn, "short Jobs through a full cluster, each waiting for others to end"},
	{"explain", 10000, 1, explain, "questions about Jobs that wait for a full cluster; Fairlead only"},
	{"flood", 250, 20, flood, "gang, while 32 users ask questions as often as they are let; Fairlead only"},
	{"topology", 250, 20, topology, "Jobs with a hard bound, on a three-tier tree of HyperNodes; Volcano needs its network-topology-aware plugin"},
	{"topology-queued", 250, 20, topologyQueued, "Workloads with a required level of a like Topology, timed to admission"},
	{"reclaim", 50, 8, reclaim, "Jobs that take their queue's half of a full cluster back; first add the reclaim action to the scheduler's ConfigMap, which no load changes"},
	{"preempt", 50, 8, preempt, "the same within one queue, by priority; it needs the preempt action"},
	{"admit", 1500, 20, admit, "Workloads of up to --size pods through scarce quota, each ended once admitted"},
	{"queuedjob", 500, 2, queuedJob, "batch/v1 Jobs through ClusterQueues; needs the stock Job controller and scheduler"},
	{"convert", 1000, 2, convert, "Workloads written and read in the version that is not stored"},
	{"scale", 10, 200, scale, "CloneSets that go from no pods to all pods ready"},
	{"shrink", 10, 200, shrink, "the way back, until all pods are gone"},
	{"rollout", 10, 200, rollout, "CloneSets whose image changes in place, a fifth at a time"},
	{"sidecar", 10, 200, sidecar, "a bare client creates pods that a SidecarSet injects"},
	{"soak", 2500, 20, soak, "jobs of all three APIs, held and then replaced for --duration; needs the stock Job controller and garbage collector; Fairlead only"},
	{"commands", 250, 20, commands, "each command line of --script, three times, among Jobs, Workloads and a CloneSet"},
	{"broadcast", 1, 100, broadcast, "BroadcastJobs over all nodes, --size at a time, whose pods exit at once"},
	{"imagepull", 1, 100, imagePull, "ImagePullJobs over all nodes, --size at a time"},
}

// trial is a load at the size that the command line asked for.
type trial struct {
	load
	duration time.Duration
	askers   uint
	metrics  string
	script   string
	leader   int
}

// parseTrials reads a list of loads, each followed by its own flags.
func parseTrials(args []string) ([]trial, error) {
	var trials []trial
	for len(args) > 0 {
		i := slices.IndexFunc(loads, func(l load) bool { return l.name == args[0] })
		if i < 0 {
			return nil, fmt.Errorf("there is no load %q; see --help", args[0])
		}
		t := trial{load: loads[i]}
		flags := pflag.NewFlagSet(t.name, pflag.ContinueOnError)
		flags.SetInterspersed(false)
		flags.IntVar(&t.jobs, "jobs", t.jobs, "how many jobs")
		flags.IntVar(&t.size, "size", t.size, "pods in each")
		switch t.name {
		case "rest":
			flags.DurationVar(&t.duration, "duration", 30*time.Second, "how long to watch")
		case "soak":
			flags.DurationVar(&t.duration, "duration", 20*time.Minute, "how long to churn")
			flags.StringVar(&t.metrics, "metrics", "", "the URL of the manager's metrics")
		case "commands":
			flags.StringVar(&t.script, "script", "", "a file of command lines; the default has Fairlead's")
		case "flood":
			flags.UintVar(&t.askers, "askers", askers, "how many clients ask; 0 is the control")
		case "kill", "handover":
			flags.IntVar(&t.leader, "leader", 0, "the id of the leading manager's process")
		}
		if err := flags.Parse(args[1:]); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		if t.jobs < 1 || t.size < 1 || t.jobs > maxPods/t.size {
			return nil, fmt.Errorf("%s: --jobs and --size must be at least 1, and come to at most %d pods", t.name, maxPods)
		}
		trials, args = append(trials, t), flags.Args()
	}
	return trials, nil
}

const maxPods = 1_000_000
