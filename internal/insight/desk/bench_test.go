package desk_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/desk"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/kube"
)

var taken = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// cluster builds a snapshot from JSON in which single quotes stand for double ones.
type cluster struct {
	tb testing.TB
	snapshot.Snapshot
	serial int
	// admitted names the waiting Volcano Jobs that have their pods.
	admitted map[string]bool
}

func newCluster(tb testing.TB) *cluster {
	c := &cluster{tb: tb, Snapshot: snapshot.Snapshot{TypeMeta: snapshot.Format, Taken: taken, Settings: answer.Settings{APIs: []string{"volcano", "kueue"}}}}
	c.add("v1", "Namespace", "", "team", `'labels': {'kubernetes.io/metadata.name': 'team'}`, `'spec': {}`)
	return c
}

// add gives the object its name as its UID.
func (c *cluster) add(version, kind, namespace, name, metadata, fields string, args ...any) {
	c.serial++
	obj := &kube.Unstructured{}
	text := fmt.Sprintf(`{'apiVersion': '%s', 'kind': '%s', 'metadata': {'namespace': '%s', 'name': '%s', 'uid': '%[4]s', 'resourceVersion': '%d', 'creationTimestamp': '%s'%s}, %s}`,
		version, kind, namespace, name, c.serial, taken.Add(-3*time.Hour).Format(time.RFC3339), strings.TrimSuffix(", "+metadata, ", "), fmt.Sprintf(fields, args...))
	if err := obj.UnmarshalJSON([]byte(strings.ReplaceAll(text, "'", `"`))); err != nil {
		c.tb.Fatal(err, text)
	}
	resource := kube.ResourceOf(schema.FromAPIVersionAndKind(version, kind))
	if c.Find(resource.GroupKind()) == nil {
		c.Kinds = append(c.Kinds, snapshot.Kind{Group: resource.Group, Version: resource.Version, Kind: kind, Plural: resource.Plural, Namespaced: namespace != ""})
	}
	k := c.Find(resource.GroupKind())
	k.Items = append(k.Items, obj)
}

const wholeNode = `'containers': [{'name': 'c', 'image': 'app', 'resources': {'requests': {'nvidia.com/gpu': '8'}, 'limits': {'nvidia.com/gpu': '8'}}}]`

func (c *cluster) nodes(n int) {
	for i := range n {
		c.add("v1", "Node", "", fmt.Sprint("node-", i), "", `'status': {'allocatable': {'cpu': '64', 'pods': '110', 'nvidia.com/gpu': '8'}}`)
	}
}

// gangJob adds a Volcano Job whose pods take a node each. They run from the node first on, or do not exist if that is negative.
func (c *cluster) gangJob(name, queue string, pods, first int, runTime time.Duration) {
	declared := fmt.Sprintf(`'annotations': {'fairlead.dev/expected-runtime': '%s'}`, runTime)
	owner := fmt.Sprintf(`'ownerReferences': [{'apiVersion': 'batch.volcano.sh/v1alpha1', 'kind': 'Job', 'name': '%s', 'uid': '%[1]s', 'controller': true}]`, name)
	c.add("batch.volcano.sh/v1alpha1", "Job", "team", name, declared, `'spec': {'queue': '%s', 'tasks': [{'name': 'w', 'replicas': %d, 'template': {'spec': {%s}}}]}`, queue, pods, wholeNode)
	phase := "Pending"
	member := owner + fmt.Sprintf(`, 'annotations': {'scheduling.k8s.io/group-name': '%s-%[1]s', 'volcano.sh/task-spec': 'w'}`, name)
	for i := 0; i < pods && c.admitted[name]; i++ {
		phase = "Inqueue"
		c.add("v1", "Pod", "team", fmt.Sprint(name, "-w-", i), member, `'spec': {'schedulerName': 'volcano', %s}`, wholeNode)
	}
	for i := 0; i < pods && first >= 0; i++ {
		phase = "Running"
		c.add("v1", "Pod", "team", fmt.Sprint(name, "-w-", i), member,
			`'spec': {'schedulerName': 'volcano', 'nodeName': 'node-%d', %s}, 'status': {'phase': 'Running', 'conditions': [{'type': 'PodScheduled', 'status': 'True', 'lastTransitionTime': '%s'}]}`,
			first+i, wholeNode, taken.Format(time.RFC3339))
	}
	c.add("scheduling.volcano.sh/v1beta1", "PodGroup", "team", name+"-"+name, declared+", "+owner,
		`'spec': {'queue': '%s', 'minMember': %d, 'minResources': {'nvidia.com/gpu': '%d'}}, 'status': {'phase': '%s'}`, queue, pods, 8*pods, phase)
}

func (c *cluster) queue(name string) {
	c.add("scheduling.volcano.sh/v1beta1", "Queue", "", name, "", `'spec': {'weight': 1}, 'status': {'state': 'Open'}`)
}

func (c *cluster) clusterQueue(name string, gpus int) {
	const version = "kueue.x-k8s.io/v1beta2"
	c.add(version, "ClusterQueue", "", name, "", `'spec': {'namespaceSelector': {}, 'resourceGroups': [{'coveredResources': ['nvidia.com/gpu'],
		'flavors': [{'name': '%s', 'resources': [{'name': 'nvidia.com/gpu', 'nominalQuota': '%d'}]}]}]}`, name, gpus)
	c.add(version, "ResourceFlavor", "", name, "", `'spec': {}`)
	c.add(version, "LocalQueue", "team", name, "", `'spec': {'clusterQueue': '%s'}`, name)
}

func (c *cluster) workload(name, queue string, pods int, runs bool, runTime time.Duration) {
	status := ""
	if runs {
		since := fmt.Sprintf(`'status': 'True', 'lastTransitionTime': '%s'`, taken.Format(time.RFC3339))
		status = fmt.Sprintf(`'conditions': [{'type': 'QuotaReserved', %s}, {'type': 'Admitted', %[1]s}], 'admission': {'clusterQueue': '%s',
			'podSetAssignments': [{'name': 'main', 'flavors': {'nvidia.com/gpu': '%[2]s'}, 'resourceUsage': {'nvidia.com/gpu': '%d'}}]}`, since, queue, 8*pods)
	}
	c.add("kueue.x-k8s.io/v1beta2", "Workload", "team", name, "",
		`'spec': {'queueName': '%s', 'maximumExecutionTimeSeconds': %d, 'podSets': [{'name': 'main', 'count': %d, 'template': {'spec': {%s}}}]}, 'status': {%s}`,
		queue, int(runTime.Seconds()), pods, wholeNode, status)
}

func (c *cluster) desk() *desk.Desk {
	d, err := desk.Offline(c.tb.Context(), &c.Snapshot)
	if err != nil {
		c.tb.Fatal(err)
	}
	return d
}

var (
	gangJob  = answer.Subject{Group: "batch.volcano.sh", Kind: "Job", Namespace: "team"}
	workload = answer.Subject{Group: "kueue.x-k8s.io", Kind: "Workload", Namespace: "team"}
)

func ask(tb testing.TB, d *desk.Desk, subject answer.Subject, name string) answer.Answer {
	subject.Name = name
	a, _, err := d.Explain(tb.Context(), subject, 0, desk.Everything)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

const nodes, waiting, queues = 5000, 10000, 10

// crowd fills all nodes with jobs of the subject's kind, and puts others in line.
func (c *cluster) crowd(subject answer.Subject) *cluster {
	c.nodes(nodes)
	for i := range queues {
		c.queue(fmt.Sprint("q", i))
		c.clusterQueue(fmt.Sprint("q", i), 8*nodes/queues)
	}
	add := func(name string, i, pods, first int, runTime time.Duration) {
		if queue := fmt.Sprint("q", i%queues); subject == gangJob {
			c.gangJob(name, queue, pods, first, runTime)
		} else {
			c.workload(name, queue, pods, first >= 0, runTime)
		}
	}
	for i := range nodes / 2 {
		add(fmt.Sprint("running-", i), i, 2, 2*i, time.Duration(10+i%590)*time.Minute)
	}
	for i := range waiting {
		add(fmt.Sprintf("waiting-%05d", i), i, 1<<(i/queues%4), -1, time.Duration(1+i/40%4)*time.Hour)
	}
	return c
}

// wouldAdmit names the waiting gangs that a scheduler would have admitted by now.
func (c *cluster) wouldAdmit() map[string]bool {
	t, err := c.Twin(c.tb.Context())
	if err != nil {
		c.tb.Fatal(err)
	}
	trial, admitted := t.Begin(taken), map[string]bool{}
	defer trial.End()
	trial.Settle()
	for job, waiter := range trial.Waiting() {
		admitted[job.Name] = waiter.Gang.Count(schedule.Waiting) > 0
	}
	return admitted
}

// BenchmarkExplain asks about jobs at three depths, with 5,000 full nodes and 10,000 waiting jobs in ten queues.
func BenchmarkExplain(b *testing.B) {
	for _, subject := range []answer.Subject{gangJob, workload} {
		c := newCluster(b)
		if subject == gangJob {
			c.admitted = newCluster(b).crowd(subject).wouldAdmit()
		}
		d := c.crowd(subject).desk()
		for _, depth := range []int{25, 500, waiting - 1} {
			b.Run(fmt.Sprint(subject.Kind, "/", depth), func(b *testing.B) {
				var a answer.Answer
				for b.Loop() {
					a = ask(b, d, subject, fmt.Sprintf("waiting-%05d", depth))
				}
				if a.State != answer.Waiting {
					b.Fatalf("%+v", a)
				}
				b.Logf("start %s (%s), %d remedies, %d untried", a.Start.When(a.At), a.Start.Basis, len(a.Remedies), a.Untried)
			})
		}
	}
}
