package state

import kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"

// WorkerAnnotation names, on a Workload, the MultiKueue worker that may have its job. It outlasts an eviction.
const WorkerAnnotation = "fairlead.dev/multikueue-worker"

// Away reports whether wl's pods may be running in another cluster, and so must not start in this one.
func Away(wl *kueue.Workload) bool {
	return wl.Status.ClusterName != "" || wl.Annotations[WorkerAnnotation] != ""
}
