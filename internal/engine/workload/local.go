package workload

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// What each cluster sets for itself: stripped from a template, and retained in a copy.

var stripMetadata = without("metadata", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "managedFields", "selfLink", "ownerReferences", "finalizers")

// Strip removes what holds only in the cluster where obj was read.
func (p *Profile) Strip(obj Object) {
	delete(obj, "status")
	stripMetadata(obj)
	if p.strip != nil {
		p.strip(obj)
	}
}

// Retain gives desired what the cluster that has observed has set for itself. It shares nothing with observed.
func (p *Profile) Retain(desired, observed Object) {
	keep(desired, observed, p.keep...)
	if p.retain != nil {
		p.retain(desired, observed)
	}
}

// RetainReplicas leaves the count to an autoscaler in the cluster.
func (p *Profile) RetainReplicas(desired, observed Object) { keep(desired, observed, p.count) }

// RetainAdmission leaves it to the cluster's queues whether and where a job runs.
func (p *Profile) RetainAdmission(desired, observed Object) {
	if p.job == nil || p.job.Suspend == "" {
		return
	}
	keep(desired, observed, p.job.Suspend)
	if p.job.Kind == trainJob.Kind {
		if patch := ownPatch(observed); patch != nil && ownPatch(desired) == nil {
			runtimePatches.Set(desired, append(runtimePatches.list(desired), runtime.DeepCopyJSON(patch)))
		}
		return
	}
	sets, _ := p.job.Read(desired, NoLookup) // what cannot be read was not steered
	running, _ := p.job.Read(observed, NoLookup)
	if p.job.Suspended(observed) && !p.job.Active.Holds(observed) || len(sets) != len(running) {
		return
	}
	want := make([]Directives, len(sets))
	for i := range sets {
		want[i] = DirectivesOf(&running[i].Template)
	}
	p.job.Steer(desired, sets, want)
}

func keep(desired, observed Object, paths ...Path) {
	for _, path := range paths {
		if value := path.Get(observed); value != nil {
			path.Set(desired, runtime.DeepCopyJSONValue(value))
		}
	}
}

// without removes keys, which may have dots in them, from the object at a path.
func without(at Path, keys ...string) func(Object) {
	return func(obj Object) {
		members, _ := at.Get(obj).(Object)
		for _, key := range keys {
			delete(members, key)
		}
	}
}

const jobPodLabels Path = "spec.template.metadata.labels"

var jobIdentity = []string{"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"}

// stripExpiry keeps a finished copy from deleting itself, after which it would be sent again and run again.
func stripExpiry(obj Object) {
	Path("spec.ttlSecondsAfterFinished").Set(obj, nil)
	Path("spec.runPolicy.ttlSecondsAfterFinished").Set(obj, nil)
	Path("spec.timeToLiveSeconds").Set(obj, nil)
}

func stripJob(obj Object) {
	stripExpiry(obj)
	if Path("spec.manualSelector").Get(obj) != true {
		Path("spec.selector").Set(obj, nil)
		without(jobPodLabels, jobIdentity...)(obj)
		without("metadata.labels", jobIdentity...)(obj)
	}
}

func retainJobLabels(desired, observed Object) { keep(desired, observed, jobPodLabels) }

// pairs calls visit with the members of two objects' lists that same says belong together.
func pairs(desired, observed Object, list Path, same func(a, b any) bool, visit func(desired, observed Object)) {
	others := list.list(observed)
	for _, item := range list.list(desired) {
		i := slices.IndexFunc(others, func(other any) bool { return same(item, other) })
		if mine, ok := item.(Object); ok && i >= 0 {
			theirs, _ := others[i].(Object)
			visit(mine, theirs)
		}
	}
}

func sameName(a, b any) bool { return Path("name").text(a) == Path("name").text(b) }

func retainMounts(desired, observed Object) {
	for _, list := range []Path{"spec.containers", "spec.initContainers"} {
		pairs(desired, observed, list, sameName, func(mine, theirs Object) { keep(mine, theirs, "volumeMounts") })
	}
}

// retainDefaultClass keeps the class that a cluster gave to a claim which named none, since it cannot be taken back.
func retainDefaultClass(desired, observed Object) {
	if class := Path("spec.storageClassName"); class.Get(desired) == nil {
		keep(desired, observed, class)
	}
}

func stripService(obj Object) {
	if Path("spec.clusterIP").text(obj) != corev1.ClusterIPNone {
		without("spec", "clusterIP", "clusterIPs")(obj)
	}
}

func retainNodePorts(desired, observed Object) {
	if !is("spec.type", "NodePort", "LoadBalancer").Holds(desired) {
		return
	}
	pairs(desired, observed, "spec.ports", sameName, func(mine, theirs Object) {
		if mine["nodePort"] == nil {
			keep(mine, theirs, "nodePort")
		}
	})
	if loadBalanced.Holds(desired) && is("spec.externalTrafficPolicy", "Local").Holds(desired) {
		keep(desired, observed, "spec.healthCheckNodePort")
	}
}

func stripTokenNames(obj Object) {
	prefix := Path("metadata.name").text(obj) + "-token-"
	obj["secrets"] = slices.DeleteFunc(Path("secrets").list(obj), func(secret any) bool { return strings.HasPrefix(Path("name").text(secret), prefix) })
	if len(Path("secrets").list(obj)) == 0 {
		delete(obj, "secrets")
	}
}

func retainAccountLists(desired, observed Object) {
	for _, list := range []Path{"secrets", "imagePullSecrets"} {
		mine := list.list(desired)
		if added := newItems(mine, list.list(observed), reflect.DeepEqual); len(added) > 0 {
			list.Set(desired, runtime.DeepCopyJSONValue(slices.Concat(mine, added)))
		}
	}
}

var isToken = is("type", string(corev1.SecretTypeServiceAccountToken))

func stripToken(obj Object) {
	if isToken.Holds(obj) {
		delete(obj, "data")
		without("metadata.annotations", corev1.ServiceAccountUIDKey)(obj)
	}
}

func retainToken(desired, observed Object) {
	if isToken.Holds(desired) {
		keep(desired, observed, "data")
	}
}
