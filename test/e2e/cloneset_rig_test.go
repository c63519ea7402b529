package e2e

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

const cloneClaims = `volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`

// cloneManifest is a CloneSet named web, with further fields of its spec.
func cloneManifest(fields string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
template: {metadata: {labels: {app: web, hook: "on"}}, spec: {containers: [{name: c, image: "app:1", resources: {requests: {cpu: 100m}}}]}}, %s}}`, fields)
}

type cloneRig struct{ *harness.Env }

func newCloneRig(t *testing.T, fields string) cloneRig {
	t.Helper()
	r := cloneRig{harness.New(t)}
	r.Nodes(2)
	r.MustApply(cloneManifest(fields))
	return r
}

func (r cloneRig) edit(change func(*kruise.CloneSetSpec)) {
	r.T.Helper()
	r.Must(harness.Update(r.Env, "web", func(set *kruise.CloneSet) { change(&set.Spec) }))
}

func (r cloneRig) setImage(image string) {
	r.T.Helper()
	r.edit(func(spec *kruise.CloneSetSpec) { spec.Template.Spec.Containers[0].Image = image })
}

func (r cloneRig) await(what string, holds func(*kruise.CloneSetStatus) bool) *kruise.CloneSet {
	r.T.Helper()
	return harness.Await(r.Env, "web", what, func(set *kruise.CloneSet) bool {
		return set.Status.ObservedGeneration == set.Generation && holds(&set.Status)
	})
}

// settled waits until exactly so many pods exist and are available, and so many of them are updated.
func (r cloneRig) settled(total, updated int32) []*corev1.Pod {
	r.T.Helper()
	r.await(fmt.Sprintf("to have %d of %d pods updated", updated, total), func(s *kruise.CloneSetStatus) bool {
		return s.Replicas == total && s.AvailableReplicas == total && s.UpdatedReplicas == updated
	})
	return harness.AwaitList(r.Env, "app=web", "to be the only ones", func(pods []*corev1.Pod) bool { return len(pods) == int(total) })
}

func (r cloneRig) awaitCondition(kind kruise.CloneSetConditionType, reason string) {
	r.T.Helper()
	r.await("to have the reason "+reason, func(s *kruise.CloneSetStatus) bool {
		return slices.ContainsFunc(s.Conditions, func(c kruise.CloneSetCondition) bool { return c.Type == kind && c.Reason == reason })
	})
}

func (r cloneRig) awaitState(state string) *corev1.Pod {
	r.T.Helper()
	return harness.AwaitList(r.Env, pub.LifecycleStateKey+"="+state, "to number one", func(pods []*corev1.Pod) bool { return len(pods) == 1 })[0]
}

func (r cloneRig) label(pod, key, value string) {
	r.T.Helper()
	r.Must(harness.Update(r.Env, pod, func(p *corev1.Pod) { p.Labels[key] = value }))
}

// survivors counts the pods that are in both lists.
func (r cloneRig) survivors(before, after []*corev1.Pod) (n int) {
	known := map[types.UID]bool{}
	for _, pod := range before {
		known[pod.UID] = true
	}
	for _, pod := range after {
		if known[pod.UID] {
			n++
		}
	}
	return n
}
