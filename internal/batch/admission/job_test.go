package admission

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

func withSpec(fields string) string { return "{metadata: {name: j}, spec: {" + fields + "}}" }

// withTask is a Job whose one task, a, has further fields.
func withTask(fields string) string { return withSpec("tasks: [{name: a, POD, " + fields + "}]") }

// beside is a Job with a sound task and further fields.
func beside(fields string) string { return withSpec("tasks: [{name: a, replicas: 2, POD}], " + fields) }

const claim = "volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"

func TestJobDefaults(t *testing.T) {
	got := expect(t, hooks.job, "", withSpec(`plugins: {mpi: [--master=default0], svc: [--disable-network-policy]}, tasks: [
		{replicas: 2, template: {spec: {hostNetwork: true, containers: [{name: c, image: i}]}}},
		{name: w, replicas: 5, minAvailable: 0, maxRetry: 7, POD}]`), "")
	want := parse[*batchv1alpha1.Job](t, withSpec(`queue: default, schedulerName: volcano, maxRetry: 3, minAvailable: 2,
		plugins: {mpi: [--master=default0], svc: [--disable-network-policy], ssh: []}, tasks: [
		{name: default0, replicas: 2, minAvailable: 2, maxRetry: 3,
		 template: {spec: {hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet, containers: [{name: c, image: i}]}}},
		{name: w, replicas: 5, minAvailable: 0, maxRetry: 7, POD}]`))
	for _, pass := range []string{"once", "twice"} {
		if !equality.Semantic.DeepEqual(got, want) {
			t.Errorf("defaulted %s:\n got %+v\nwant %+v", pass, got.Spec, want.Spec)
		}
		got.Default()
	}
}

func TestNewJob(t *testing.T) {
	named := func(metadata string, replicas int) string {
		return fmt.Sprintf("{metadata: {%s}, spec: {tasks: [{name: a, replicas: %d, POD}]}}", metadata, replicas)
	}
	pod := func(spec string) string { return "tasks: [{name: a, replicas: 1, template: {spec: {" + spec + "}}}]" }
	for _, test := range []struct{ name, job, paths string }{
		{"no tasks", withSpec(""), "spec.tasks"},
		{"most replicas", withTask("replicas: 50000"), ""},
		{"too many replicas", withTask("replicas: 50001"), "spec.tasks[0].replicas"},
		{"a sum that overflows", withSpec("tasks: [{replicas: 1}, {replicas: 2147483647}, {replicas: 2147483647}]"), "spec.tasks[1].replicas"},
		{"negative replicas", withTask("replicas: -1"), "spec.tasks[0].replicas"},
		{"most tasks", withSpec("tasks: [" + strings.Repeat("{replicas: 1, POD},", MaxTasks) + "]"), ""},
		{"too many tasks", withSpec("tasks: [" + strings.Repeat("{},", MaxTasks+1) + "]"), "spec.tasks"},
		{"too many volumes", beside("volumes: [" + strings.Repeat("{},", MaxVolumes+1) + "]"), "spec.volumes"},
		{"hosts that fit", withSpec("plugins: {svc: [], ssh: []}, tasks: [{name: a, replicas: 10000, POD}]"), ""},
		{"hosts that outgrow a Secret", withSpec("plugins: {svc: [], ssh: []}, tasks: [{name: a, replicas: 30000, POD}]"), "spec.plugins[ssh]"},
		{"hosts that outgrow a ConfigMap", withSpec("plugins: {svc: []}, tasks: [{name: worker, replicas: 50000, POD}]"), "spec.plugins[svc]"},

		{"task minimum", withTask("replicas: 1, minAvailable: 2"), "spec.tasks[0].minAvailable"},
		{"Job minimum", beside("minAvailable: 3"), "spec.minAvailable"},
		{"negative minimum", beside("minAvailable: -1"), "spec.minAvailable"},
		{"duplicate task", withSpec("tasks: [{name: default1, POD}, {POD}]"), "spec.tasks[1].name"},
		{"bad task name", withSpec("tasks: [{name: A_b, POD}]"), "spec.tasks[0].name"},
		{"long Job name", named("name: "+strings.Repeat("j", 64), 1), "metadata.name"},
		{"longest pod name", named("name: "+strings.Repeat("j", 59), 10), ""},
		{"pod name too long at the top index", named("name: "+strings.Repeat("j", 59), 11), "spec.tasks[0].name"},
		{"generated name", named("generateName: j-", 1), ""},
		{"generated name too long", named("generateName: "+strings.Repeat("j", 55), 1), "spec.tasks[0].name"},

		{"new queue", beside("queue: new"), ""},
		{"missing queue", beside("queue: none"), "spec.queue"},
		{"closing queue", beside("queue: closing"), "spec.queue"},
		{"root queue", beside("queue: root"), "spec.queue"},
		{"queue too long for a label", beside("queue: " + strings.Repeat("q", 64)), "spec.queue"},
		{"bad class and scheduler", beside("priorityClassName: A, schedulerName: B"), "spec.priorityClassName spec.schedulerName"},
		{"unknown plugin", beside("plugins: {horovod: []}"), "spec.plugins[horovod]"},
		{"mpi without its master", beside("plugins: {mpi: []}"), "spec.plugins[mpi]"},

		{"policies", beside("policies: [{event: PodFailed, events: [PodFailed, PodEvicted], action: RestartJob}, {exitCode: 3, action: AbortJob}]"), ""},
		{"wildcard beside an exit code", beside(`policies: [{exitCode: 3, action: AbortJob}, {event: "*", action: RestartJob}]`), ""},
		{"no trigger", beside("policies: [{action: AbortJob}]"), "spec.policies[0].event"},
		{"both triggers", beside("policies: [{event: PodFailed, exitCode: 1, action: AbortJob}]"), "spec.policies[0].exitCode"},
		{"exit code 0", beside("policies: [{exitCode: 0, action: AbortJob}]"), "spec.policies[0].exitCode"},
		{"exit code twice", beside("policies: [{exitCode: 1, action: AbortJob}, {exitCode: 1, action: RestartJob}]"), "spec.policies[1].exitCode"},
		{"event twice", beside("policies: [{event: PodFailed, action: AbortJob}, {events: [PodFailed], action: RestartJob}]"), "spec.policies[1].events[0]"},
		{"wildcard first", beside(`policies: [{events: ["*", PodFailed], action: AbortJob}]`), "spec.policies[0].events[1]"},
		{"wildcard last", beside(`policies: [{event: PodFailed, action: AbortJob}, {event: "*", action: AbortJob}]`), "spec.policies[1].event"},
		{"internal event", withTask("policies: [{event: OutOfSync, action: AbortJob}]"), "spec.tasks[0].policies[0].event"},
		{"unknown action on an exit code", beside("policies: [{exitCode: 1, action: Explode}]"), "spec.policies[0].action"},
		{"negative timeout", beside("policies: [{event: PodPending, action: AbortJob, timeout: -1s}]"), "spec.policies[0].timeout"},

		{"diamond", withSpec("tasks: [{name: a, POD, dependsOn: {name: [b, c]}}, {name: b, POD, dependsOn: {name: [d]}}, {name: c, POD, dependsOn: {name: [d], iteration: any}}, {name: d, POD}]"), ""},
		{"dangling dependency", withTask("dependsOn: {name: [b]}"), "spec.tasks[0].dependsOn.name[0]"},
		{"waits for itself", withTask("dependsOn: {name: [a]}"), "spec.tasks[0].dependsOn.name[0]"},
		{"cycle", withSpec("tasks: [{name: a, POD, dependsOn: {name: [b]}}, {name: b, POD, dependsOn: {name: [a]}}]"), "spec.tasks[1].dependsOn.name[0]"},
		{"unknown iteration", withTask("dependsOn: {iteration: some}"), "spec.tasks[0].dependsOn.iteration"},

		{"volumes", beside("volumes: [{mountPath: /a, volumeClaimName: a}, {mountPath: /b, " + claim + "}]"), ""},
		{"a colon in a mount path", beside(`volumes: [{mountPath: "/a:ro", volumeClaimName: a}]`), "spec.volumes[0].mountPath"},
		{"neither claim", beside("volumes: [{mountPath: /a}]"), "spec.volumes[0].volumeClaimName"},
		{"both claims", beside("volumes: [{mountPath: /a, volumeClaimName: a, " + claim + "}]"), "spec.volumes[0].volumeClaimName"},
		{"mountPath twice", beside("volumes: [{mountPath: /a, volumeClaimName: a}, {mountPath: /a, volumeClaimName: b}]"), "spec.volumes[1].mountPath"},
		{"bad claim", beside("volumes: [{mountPath: /a, volumeClaim: {resources: {requests: {storage: 1}}}}]"), "spec.volumes[0].volumeClaim.accessModes"},
		{"mountPath taken by the template", withSpec("volumes: [{mountPath: /a, volumeClaimName: a}], " + pod("volumes: [{name: v}], containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /a}]}]")),
			"spec.tasks[0].template.spec.containers[0].volumeMounts[0].mountPath"},
		{"mounts a plugin's volume", withSpec("plugins: {svc: []}, " + pod("containers: [{name: c, image: i, volumeMounts: [{name: j-svc, mountPath: /hosts}]}]")), ""},
		{"takes a plugin's volume name", withSpec("plugins: {ssh: []}, " + pod("volumes: [{name: j-ssh}], containers: [{name: c, image: i}]")), "spec.tasks[0].template.spec.volumes[0].name"},
		{"bad template", withSpec("tasks: [{POD}, {template: {spec: {containers: [{name: c}]}}}]"), "spec.tasks[1].template.spec.containers[0].image"},
		{"template with an owner", withSpec("tasks: [{template: {metadata: {name: p, ownerReferences: [{name: x}]}}}]"), "spec.tasks[0].template.metadata.ownerReferences"},

		{"defaults of later features", withSpec("networkTopology: {mode: hard}, runningEstimate: 1h, tasks: [{POD, topologyPolicy: none}]"), ""},
		{"tier by name", beside("networkTopology: {highestTierName: rack}"), ""},
		{"partitions", withTask("replicas: 4, partitionPolicy: {totalPartitions: 2, partitionSize: 2}"), ""},
		{"partitions that do not add up", withTask("replicas: 5, partitionPolicy: {totalPartitions: 2, partitionSize: 2}"), "spec.tasks[0].replicas"},
		{"a minimum that splits a partition", withTask("replicas: 4, minAvailable: 3, partitionPolicy: {totalPartitions: 2, partitionSize: 2, minPartitions: 1}"), "spec.tasks[0].minAvailable"},
		{"NUMA", withTask("topologyPolicy: restricted"), ""},
		{"NUMA and part of a CPU", withSpec("tasks: [{topologyPolicy: restricted, template: {spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 1500m}}}]}}}]"), "spec.tasks[0].topologyPolicy"},
	} {
		t.Run(test.name, func(t *testing.T) { expect(t, hooks.job, "", test.job, test.paths) })
	}
}

func TestChangedJob(t *testing.T) {
	stored := beside("volumes: [{mountPath: /a, volumeClaimName: j-pvc-1, " + claim + "}]")
	expectAll(t, hooks.job, []change{
		{"scaled and reprioritised", beside(""), withSpec("minAvailable: 1, priorityClassName: high, tasks: [{name: a, replicas: 9, minAvailable: 1, POD}]"), ""},
		{"scaled in a closing queue", beside("queue: closing"), withSpec("queue: closing, tasks: [{name: a, replicas: 3, POD}]"), ""},
		{"scaled below its minimum", beside(""), withSpec("minAvailable: 2, tasks: [{name: a, replicas: 1, POD}]"), "spec.minAvailable"},
		{"scaled past the limit", beside(""), withTask("replicas: 50001"), "spec.tasks[0].replicas"},
		{"moved", beside(""), beside("queue: new"), "spec.queue"},
		{"new image", beside(""), withSpec("tasks: [{name: a, replicas: 2, template: {spec: {containers: [{name: c, image: other}]}}}]"), "spec.tasks[0].template"},
		{"new task", beside(""), withSpec("tasks: [{name: a, replicas: 2, POD}, {POD}]"), "spec.tasks"},
		{"inline claim pointed at another", stored, strings.Replace(stored, "j-pvc-1", "theirs", 1), "spec.volumes"},
	})
	reapplied := expect(t, hooks.job, stored, beside("volumes: [{mountPath: /a, "+claim+"}]"), "")
	if name := reapplied.Spec.Volumes[0].VolumeClaimName; name != "j-pvc-1" {
		t.Errorf("applying the manifest again left the claim name %q", name)
	}
}
