package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

// The other tests run with the rights of all three APIs, where one's rules can hide a gap in another's.
func TestEachAPIWorksWithItsOwnRightsAlone(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	e.Nodes(2)
	alone := func(api, subject string, work func()) {
		e.RestartManager("--apis=" + api)
		user, groups := install.Account(status.DefaultNamespace)
		for other, resource := range map[string]string{"kueue": "kueue.x-k8s.io/v1beta2/workloads", "volcano": "batch.volcano.sh/v1alpha1/jobs", "kruise": "apps.kruise.io/v1beta1/sidecarsets"} {
			if err := e.As(user, groups...).Clientset.Discovery().RESTClient().Get().AbsPath("/apis", resource).Do(e.Ctx).Error(); apierrors.IsForbidden(err) == (other == api) {
				t.Errorf("with %s alone, the manager's account lists %s: %v", api, resource, err)
			}
		}
		work()
		e.MustCLI("explain", subject, "-n", e.Namespace)
		if report, err := status.Check(e.Ctx, e.Config); err != nil || len(report.Warnings)+report.RetryingCount > 0 {
			t.Errorf("with %s alone: %+v, %v", api, report, err)
		}
	}
	alone("kueue", "pod/queued", func() {
		e.MustApply(apiQueues("v1beta2", "1", ""))
		e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: queued, labels: {kueue.x-k8s.io/queue-name: main}},
  spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 100m}}}]}}`)
		harness.Await(e, "queued", "to be admitted and run", func(pod *corev1.Pod) bool {
			return len(pod.Finalizers) > 0 && pod.Status.Phase == corev1.PodRunning
		})
	})
	alone("volcano", "vcjob/gang", func() {
		e.MustApply(plainJob("gang", 2, "cpu: 1"))
		awaitGangBound(e, "gang", 2)
	})
	alone("kruise", "cloneset/web", func() {
		set := cloneRig{e}
		e.MustApply(cloneManifest("replicas: 2, updateStrategy: {type: InPlaceIfPossible}"))
		rolledOut := func(s *kruise.CloneSetStatus) bool { return s.UpdatedReadyReplicas == 2 }
		set.await("to be ready", rolledOut)
		set.setImage("app:2")
		set.await("to be updated", rolledOut)
	})
}
