package scheduler

import (
	"math"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/schedule"
)

const (
	// ExpectedRuntimeAnnotation is a duration: the longest that a pod, or each pod of a job, will run.
	ExpectedRuntimeAnnotation = "fairlead.dev/expected-runtime"
	// BackfilledAnnotation is set as a pod is bound to room held for another
	// gang. It is that gang's name, a space, and the time by which the pod must be gone.
	BackfilledAnnotation = "fairlead.dev/backfilled"
)

// maxRunTime is as good as none, and keeps sums of times in range.
const maxRunTime = 10 * 365 * 24 * time.Hour

// ExpectedRuntime reads an object's declared run time. It is zero if there is no valid one.
func ExpectedRuntime(obj metav1.Object) time.Duration {
	text, declared := obj.GetAnnotations()[ExpectedRuntimeAnnotation]
	if !declared {
		return 0
	}
	runTime, err := time.ParseDuration(text)
	if err != nil || runTime > maxRunTime {
		return 0
	}
	return max(0, runTime)
}

func describeTimes(spec *schedule.PodSpec, pod *corev1.Pod) {
	spec.RunTime = ExpectedRuntime(pod)
	if seconds := pod.Spec.ActiveDeadlineSeconds; seconds != nil && *seconds <= math.MaxInt32 {
		if deadline := time.Duration(*seconds) * time.Second; deadline <= maxRunTime && (spec.RunTime == 0 || deadline < spec.RunTime) {
			spec.RunTime = deadline
		}
	}
	if pod.Spec.NodeName == "" {
		return
	}
	spec.Started = scheduled(pod).LastTransitionTime.Time
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		switch owner.Kind {
		case "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController", "CloneSet", "Node":
			spec.Lasting = true
		}
	} else if !spec.Ours {
		spec.Lasting = pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && spec.RunTime == 0
	}
	if claimant, text, found := strings.Cut(pod.Annotations[BackfilledAnnotation], " "); found {
		if until, err := time.Parse(time.RFC3339, text); err == nil {
			spec.Backfill = schedule.Backfill{Claimant: claimant, Until: until}
		}
	}
}

// backfillRecord rides on the binding, so it costs no write and cannot be lost in a crash.
func backfillRecord(backfill schedule.Backfill) map[string]string {
	if backfill.Claimant == "" {
		return nil
	}
	return map[string]string{BackfilledAnnotation: backfill.Claimant + " " + backfill.Until.UTC().Format(time.RFC3339)}
}
