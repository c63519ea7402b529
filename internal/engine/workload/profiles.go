package workload

import (
	"slices"
	"strings"
)

var podTemplate = []PodSetRule{{At: "spec", Template: "template"}}

// profiles is keyed by Kind.group.
var profiles = withJobs(map[string]*Profile{
	"Deployment.apps": {
		count: "spec.replicas", pods: podTemplate, tracked: true,
		figures: merged(sum, "replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas terminatingReplicas"),
		settle:  settleDeployment, context: []Path{"conditions"}, healthy: replicasRolledOut,
		strip: without("metadata.annotations", "deployment.kubernetes.io/revision", "deployment.kubernetes.io/revision-history"),
	},
	"ReplicaSet.apps": {
		count: "spec.replicas", pods: podTemplate, tracked: true,
		figures: merged(sum, "replicas fullyLabeledReplicas readyReplicas availableReplicas"),
		healthy: rolledOut("spec.replicas", "status.availableReplicas", "status.availableReplicas"),
	},
	"StatefulSet.apps":           revised("replicas currentReplicas updatedReplicas readyReplicas availableReplicas"),
	"StatefulSet.apps.kruise.io": revised("replicas currentReplicas updatedReplicas readyReplicas availableReplicas updatedReadyReplicas updatedAvailableReplicas", selector),
	"CloneSet.apps.kruise.io":    revised("replicas updatedReplicas readyReplicas availableReplicas updatedReadyReplicas updatedAvailableReplicas expectedUpdatedReplicas", selector),
	"DaemonSet.apps":             perNode(),
	"DaemonSet.apps.kruise.io":   perNode(merged(first, "daemonSetHash updateRevision")...),
	"UnitedDeployment.apps.kruise.io": {
		count: "spec.replicas", pods: []PodSetRule{{At: "spec.template.*.spec", Template: "template"}}, tracked: true,
		figures: append(merged(sum, "replicas readyReplicas updatedReplicas updatedReadyReplicas reservedPods subsetReplicas"), figure{"currentRevision", first}, selector),
		healthy: rolledOut("spec.replicas", "status.updatedReplicas", "status.readyReplicas"),
	},
	"SidecarSet.apps.kruise.io": {
		tracked: true, figures: merged(sum, "matchedPods updatedPods readyPods updatedReadyPods"),
		healthy: rolledOut("status.matchedPods", "status.updatedPods", "status.updatedPods"),
	},
	"LeaderWorkerSet.leaderworkerset.x-k8s.io": {
		gang: true, read: readLeaderWorkerSet, led: true, figures: merged(sum, "replicas readyReplicas updatedReplicas"), healthy: isTrue("Available").Holds,
	},
	"Job.batch": {
		count: "spec.parallelism", job: &batchJob, strip: stripJob, keep: []Path{"spec.selector"}, retain: retainJobLabels,
		figures: merged(sum, "active succeeded failed"), settle: settleJob, context: []Path{"conditions", "startTime", "completionTime"},
	},
	"CronJob.batch": {pods: []PodSetRule{{At: "spec.jobTemplate.spec", Template: "template"}}, figures: schedule},
	"CronJob.batch.volcano.sh": {
		pods: []PodSetRule{{At: "spec.jobTemplate.spec.tasks[*]", Template: "template"}}, figures: schedule,
		needs: []need{{claims, "spec.jobTemplate.spec.volumes[*].volumeClaimName"}},
	},
	"JobTemplate.flow.volcano.sh": {
		pods:  []PodSetRule{{At: "spec.tasks[*]", Template: "template"}},
		needs: []need{{claims, "spec.volumes[*].volumeClaimName"}},
	},
	"JobFlow.flow.volcano.sh": {
		needs: []need{{Reference{APIVersion: "flow.volcano.sh/v1alpha1", Kind: "JobTemplate"}, "spec.flows[*].name"}},
		job:   &Row{Succeeded: is("status.state.phase", "Succeed"), Failed: is("status.state.phase", "Failed")},
		led:   true, healthy: (&Test{Not: is("status.state.phase", "Failed")}).Holds,
	},
	"Pod": {
		bare: true, keep: []Path{"spec.nodeName", "spec.serviceAccountName", "spec.serviceAccount", "spec.volumes"}, retain: retainMounts,
		figures: append(merged(containerStates, "containerStatuses initContainerStatuses"), figure{"phase", worst("Failed", "Pending", "Running", "Succeeded")}),
		healthy: (&Test{Any: []Test{*is("status.phase", "Succeeded"), {All: []Test{*is("status.phase", "Running"), *isTrue("Ready")}}}}).Holds,
	},
	"Service": {
		strip: stripService, keep: []Path{"spec.clusterIP", "spec.clusterIPs"}, retain: retainNodePorts,
		figures: addresses, settle: settleService,
		healthy: (&Test{Any: []Test{{Not: loadBalanced}, *hasAddress}}).Holds,
	},
	"Ingress.networking.k8s.io": {needs: []need{{secrets, "spec.tls[*].secretName"}}, figures: addresses, healthy: hasAddress.Holds},
	"ServiceAccount":            {strip: stripTokenNames, retain: retainAccountLists},
	"Secret":                    {strip: stripToken, retain: retainToken},
	"PersistentVolumeClaim": {
		strip: without("metadata.annotations", "volume.kubernetes.io/selected-node"), keep: []Path{"spec.volumeName"}, retain: retainDefaultClass,
		figures: []figure{{"phase", worst("Lost", "Pending", "Bound")}}, healthy: is("status.phase", "Bound").Holds,
	},
	"PersistentVolume": {keep: []Path{"spec.claimRef"}, figures: []figure{{"phase", worst("Failed", "Pending", "Available", "Bound", "Released")}}},
	"PodDisruptionBudget.policy": {
		figures: append(merged(sum, "currentHealthy desiredHealthy expectedPods disruptionsAllowed"), figure{"disruptedPods", byCluster}),
		healthy: budgetMet("status.currentHealthy", "status.desiredHealthy"),
	},
	"PodUnavailableBudget.policy.kruise.io": {
		figures: merged(sum, "currentAvailable desiredAvailable totalReplicas unavailableAllowed"),
		healthy: budgetMet("status.currentAvailable", "status.desiredAvailable"),
	},
	"HorizontalPodAutoscaler.autoscaling": {figures: merged(sum, "currentReplicas desiredReplicas")},
})

var (
	selector     = figure{"labelSelector", first}
	schedule     = append(merged(latest, "lastScheduleTime lastSuccessfulTime"), figure{"active", joined})
	addresses    = []figure{{"loadBalancer.ingress", distinct}}
	loadBalanced = is("spec.type", "LoadBalancer")
	hasAddress   = is("status.loadBalancer.ingress")

	replicasRolledOut = rolledOut("spec.replicas", "status.updatedReplicas", "status.availableReplicas")
)

// revised is the profile of a kind whose status names the revision that it comes from and the one that it goes to.
func revised(counters string, more ...figure) *Profile {
	return &Profile{
		count: "spec.replicas", pods: podTemplate, tracked: true, figures: append(merged(sum, counters), more...),
		settle: settleRevisions, context: []Path{"currentRevision", "updateRevision"}, healthy: replicasRolledOut,
	}
}

func perNode(more ...figure) *Profile {
	const counters = "currentNumberScheduled desiredNumberScheduled updatedNumberScheduled numberReady numberAvailable numberUnavailable numberMisscheduled"
	return &Profile{
		pods: podTemplate, tracked: true, figures: append(merged(sum, counters), more...),
		healthy: rolledOut("status.desiredNumberScheduled", "status.updatedNumberScheduled", "status.numberAvailable"),
		strip:   without("metadata.annotations", "deprecated.daemonset.template.generation"),
	}
}

// withJobs adds a profile for each kind that can be queued and has none yet.
func withJobs(all map[string]*Profile) map[string]*Profile {
	rayCounters := "readyWorkerReplicas availableWorkerReplicas desiredWorkerReplicas minWorkerReplicas maxWorkerReplicas"
	counters := map[string]string{
		"JobSet": "restarts replicatedJobsStatus", "TrainJob": "jobsStatus", "RayCluster": rayCounters, "RayService": "numServeEndpoints",
		"RayJob": "succeeded failed", "SparkApplication": "executionAttempts submissionAttempts",
		"Job": "minAvailable pending running succeeded failed terminating unknown retryCount taskStatusCount",
	}
	needs := map[string][]need{
		"Job":              {{claims, "spec.volumes[*].volumeClaimName"}},
		"SparkApplication": slices.Concat(within("spec", podNeeds), within("spec.driver", containerNeeds), within("spec.executor", containerNeeds), sparkNeeds),
	}
	for _, row := range Builtin() {
		kind := row.GroupVersionKind().GroupKind()
		if all[kind.String()] != nil {
			continue
		}
		p := &Profile{job: &row, gang: true, led: true, figures: merged(sum, counters[row.Kind]), needs: needs[row.Kind], healthy: (&Test{Not: row.Failed}).Holds}
		if row.Failed == nil {
			p.healthy = row.PodsReady.Holds // it is a service
		}
		if strings.HasPrefix(row.APIVersion, "kubeflow.org/") {
			p.figures = merged(sum, "replicaStatuses")
		}
		if row.Kind != rayJob.Kind { // its time to live is that of its cluster
			p.strip = stripExpiry
		}
		all[kind.String()] = p
	}
	return all
}

func rolledOut(desired, updated, available Path) func(Object) bool {
	return func(obj Object) bool {
		return Path("status.observedGeneration").Get(obj) == Path("metadata.generation").Get(obj) &&
			updated.tally(obj) >= desired.tally(obj) && available.tally(obj) >= updated.tally(obj)
	}
}

func budgetMet(current, desired Path) func(Object) bool {
	return func(obj Object) bool { return current.tally(obj) >= desired.tally(obj) }
}

func readLeaderWorkerSet(obj Object) ([]PodSet, error) {
	leader := PodSetRule{At: "spec", Name: "leader", Template: "leaderWorkerTemplate.leaderTemplate", Times: "replicas"}
	workers := PodSetRule{At: "spec", Name: "worker", Template: "leaderWorkerTemplate.workerTemplate", Count: "leaderWorkerTemplate.size", Times: "replicas"}
	if leader.At.join(leader.Template).Get(obj) == nil {
		return readSets(obj, "", workers)
	}
	sets, err := readSets(obj, "", leader, workers)
	if err != nil {
		return nil, err
	}
	return sets, sets[1].resize(max(sets[1].size-1, 0), sets[1].times) // the size counts the leader
}
