package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/engine/disruption"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

func pubManifest(annotations, spec string) string {
	return fmt.Sprintf("{apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget, metadata: {name: pub, annotations: {%s}}, spec: {%s}}", annotations, spec)
}

const pubSelector = "selector: {matchLabels: {app: web}}, "

// pubPods makes pods web-0 and up, which nothing replaces.
func pubPods(e *harness.Env, n int) {
	e.T.Helper()
	node := e.Nodes(1)[0]
	for i := range n {
		e.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web-%d, labels: {app: web}},
spec: {nodeName: %s, containers: [{name: c, image: app, resources: {requests: {cpu: 100m}}}]}}`, i, node))
	}
}

// pubAwait waits for a balance, given as allowed/available/desired/total.
func pubAwait(e *harness.Env, want string) {
	e.T.Helper()
	e.Eventually("the budget to stand at "+want, func() error {
		b := harness.Get[*policy.PodUnavailableBudget](e, "pub")
		s := b.Status
		if got := fmt.Sprintf("%d/%d/%d/%d", s.UnavailableAllowed, s.CurrentAvailable, s.DesiredAvailable, s.TotalReplicas); got != want || s.ObservedGeneration != b.Generation {
			return fmt.Errorf("it is %+v", s)
		}
		return nil
	})
}

func pubEvict(e *harness.Env, name string, dryRun ...string) error {
	return e.Clientset.CoreV1().Pods(e.Namespace).EvictV1(e.Ctx, &policyv1.Eviction{
		ObjectMeta: metav1.ObjectMeta{Name: name}, DeleteOptions: &metav1.DeleteOptions{DryRun: dryRun},
	})
}

func pubWantRefusal(e *harness.Env, what string, err error) {
	e.T.Helper()
	if name, refused := budget.Refused(err); !refused || name != "pub" {
		e.T.Fatalf("%s: got %v, want the budget's refusal", what, err)
	}
}

func pubWantError(e *harness.Env, err error, part string) {
	e.T.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		e.T.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestBudgetIsNeverOverdrawn(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	pubPods(e, 50)
	e.MustApply(pubManifest(policy.TotalReplicasAnnotation+": '50'", pubSelector+"maxUnavailable: 13%"))
	pubAwait(e, "7/50/43/50")
	// This process takes part as a second replica, which asks first and then deletes.
	ledger := budget.NewLedger(e.Cluster, settings.Settings{})
	e.Must(e.Cluster.Start(t.Context()))
	pods := harness.List[*corev1.Pod](e)
	var granted atomic.Int32
	var all sync.WaitGroup
	for i, pod := range pods {
		all.Go(func() {
			remove := harness.Delete[*corev1.Pod]
			if i%3 == 0 {
				remove = func(e *harness.Env, name string) error { return pubEvict(e, name) }
			}
			if i%3 == 1 {
				remove = func(e *harness.Env, name string) error {
					err := ledger.Take(e.Ctx, pod, budget.Delete)
					if err == nil && harness.Delete[*corev1.Pod](e, name) != nil {
						t.Errorf("%s was paid for, and then refused", name)
					}
					return err
				}
			}
			if err := remove(e, pod.Name); err == nil {
				granted.Add(1)
			} else if _, refused := budget.Refused(err); !refused || apierrors.IsTooManyRequests(err) != (i%3 == 0) {
				t.Errorf("pod %d: %v", i, err)
			}
		})
	}
	if all.Wait(); granted.Load() != 7 {
		t.Errorf("%d removals were granted, want 7", granted.Load())
	}
	pubAwait(e, "0/43/43/50")
}

func TestBudgetGuardsTheOperationsThatItNames(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	pubPods(e, 4)
	setImage := func(name, image string) error {
		return harness.Update(e, name, func(p *corev1.Pod) { p.Spec.Containers[0].Image = image })
	}
	resize := func(name string) error {
		_, err := harness.Client[*corev1.Pod](e).Patch(e.Ctx, harness.Get[*corev1.Pod](e, name), types.StrategicMergePatchType,
			[]byte(`{"spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":"200m"}}}]}}`), "resize")
		return err
	}
	e.MustApply(pubManifest(policy.ProtectOperationsAnnotation+": 'UPDATE, EVICT'", pubSelector+"minAvailable: 4"))
	pubAwait(e, "0/4/4/4")
	pubWantRefusal(e, "a new image", setImage("web-0", "app:2"))
	pubWantRefusal(e, "a resize", resize("web-0"))
	pubWantRefusal(e, "an eviction", pubEvict(e, "web-0"))
	pubWantRefusal(e, "withdrawal", harness.Update(e, "web-0", func(p *corev1.Pod) { p.Labels[policy.UnavailableLabelPrefix+"x"] = "true" }))
	e.Must(harness.Update(e, "web-0", func(p *corev1.Pod) { p.Labels["harmless"] = "true" }))
	e.Must(harness.Delete[*corev1.Pod](e, "web-3"))

	e.MustApply(pubManifest(policy.ProtectOperationsAnnotation+": 'RESIZE,EVICT'", pubSelector+"minAvailable: 2"))
	pubAwait(e, "1/3/2/3")
	e.Must(pubEvict(e, "web-1", metav1.DryRunAll))
	outdated := harness.Get[*corev1.Pod](e, "web-1")
	harness.Annotate[*corev1.Pod](e, "web-1", "newer", "yes")
	outdated.Spec.Containers[0].Resources.Requests = nil
	if _, err := e.Clientset.CoreV1().Pods(e.Namespace).UpdateResize(e.Ctx, "web-1", outdated, metav1.UpdateOptions{}); !apierrors.IsConflict(err) {
		t.Fatalf("an outdated resize: %v", err)
	}
	e.Must(resize("web-0")) // neither of those was debited
	pubWantRefusal(e, "a second resize", resize("web-1"))
	e.Must(pubEvict(e, "web-0")) // it has been paid for
	e.Must(setImage("web-1", "app:2"))
	harness.Annotate[*corev1.Pod](e, "web-2", policy.NoProtectAnnotation, "true")
	e.Must(pubEvict(e, "web-2"))
}

func TestBudgetListsAnUpdatedPodWhileItIsDown(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	pubPods(e, 3)
	e.MustApply(pubManifest(policy.ProtectOperationsAnnotation+": UPDATE", pubSelector+"minAvailable: 1"))
	pubAwait(e, "2/3/1/3")
	const withdrawn = policy.UnavailableLabelPrefix + "x"
	began := time.Now().Truncate(time.Second)
	e.Must(harness.Update(e, "web-0", func(p *corev1.Pod) { p.Labels[withdrawn] = "true" }))
	// A count that lacks the second pod has seen the first go down.
	e.Must(harness.Delete[*corev1.Pod](e, "web-2"))
	pubAwait(e, "0/1/1/2")
	listed := harness.Get[*policy.PodUnavailableBudget](e, "pub").Status.UnavailablePods
	if lapsed := time.Since(began) >= disruption.UpdatePatience; !lapsed && (len(listed) != 1 || listed["web-0"].Time.IsZero()) {
		t.Errorf("the unavailable pods are %v", listed)
	}
	e.Must(harness.Update(e, "web-0", func(p *corev1.Pod) { delete(p.Labels, withdrawn) }))
	pubAwait(e, "1/2/1/2")
}

func TestBudgetFollowsItsWorkload(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(spreadDeployment(3, "app") + "\n---\n" + pubManifest("", "targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minAvailable: 3"))
	pubAwait(e, "0/3/3/3")
	pubWantRefusal(e, "a deletion", harness.Delete[*corev1.Pod](e, harness.List[*corev1.Pod](e)[0].Name))
	e.MustApply(spreadDeployment(5, "app"))
	pubAwait(e, "2/5/3/5")
	marked := harness.List[*corev1.Pod](e)[0].Name
	e.Must(harness.Update(e, marked, func(p *corev1.Pod) { p.Labels["apps.kruise.io/specified-delete"] = "true" }))
	pubAwait(e, "1/5/3/5")
	e.Must(harness.Delete[*appsv1.Deployment](e, "web"))
	harness.AwaitList(e, "", "to go with their Deployment", func(pods []*corev1.Pod) bool { return len(pods) == 0 })
}

func TestBudgetRidesOutAFailedWrite(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	pubPods(e, 2)
	e.MustApply(pubManifest("", pubSelector+"minAvailable: 1"))
	pubAwait(e, "1/2/1/2")
	failed := failStatusWrites(e, policy.GroupName, "podunavailablebudgets")
	if e.Must(pubEvict(e, "web-0")); failed() == 0 {
		t.Error("no write failed")
	}
	pubWantRefusal(e, "the second eviction", pubEvict(e, "web-1"))
}

func TestBudgetPacesARollout(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	const apiVersion, guarded = "apps.kruise.io/v1alpha1", policy.ProtectOperationsAnnotation + ": 'UPDATE,DELETE'"
	const target = "targetRef: {apiVersion: " + apiVersion + ", kind: CloneSet, name: web}, "
	e.MustApply(spreadWorkload(apiVersion, "CloneSet", 3, "app:1") + "\n---\n" + pubManifest(guarded, target+"maxUnavailable: 0"))
	pubAwait(e, "0/3/3/3")
	for i, how := range []string{"InPlaceIfPossible", "ReCreate"} {
		before, after := fmt.Sprint("app:", i+1), fmt.Sprint("app:", i+2)
		e.MustApply(spreadWorkload(apiVersion, "CloneSet", 3, after, "updateStrategy: {maxUnavailable: 3, type: "+how+"}"))
		harness.Await(e, "web", "to see the new template", func(set *kruise.CloneSet) bool { return set.Status.ObservedGeneration == set.Generation })
		spreadAwait(e, before, 3, 0, 0)
		e.MustApply(pubManifest(guarded, target+"maxUnavailable: 1"))
		spreadAwait(e, after, 3, 0, 0)
		e.MustApply(pubManifest(guarded, target+"maxUnavailable: 0"))
		pubAwait(e, "0/3/3/3")
	}
}

func TestBudgetSparesAQueuesVictims(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=2"), "preemption: {withinClusterQueue: LowerPriority}")
	r.object("WorkloadPriorityClass", "high", "value: 10")
	const target = "targetRef: {apiVersion: batch/v1, kind: Job, name: low}, "
	r.MustApply(queuedJob("low, labels: {$Q}", "parallelism: 2") + "\n---\n" + pubManifest("", target+"maxUnavailable: 1"))
	pubAwait(r.Env, "1/2/1/2")
	r.MustApply(queuedJob("high, labels: {$Q, ~/priority-class: $NS-high}", "parallelism: 1"))
	r.awaitWorkload("high", "that names the budget", func(wl *kueue.Workload) bool {
		return slices.ContainsFunc(wl.Status.Conditions, func(c metav1.Condition) bool {
			return strings.Contains(c.Message, "PodUnavailableBudget "+r.Namespace+"/pub protects")
		})
	})
	r.MustApply(pubManifest("", target+"maxUnavailable: 2"))
	r.awaitAdmitted("high")
}

func TestBudgetsAndSpreadsAcrossAnOutage(t *testing.T) {
	e, elsewhere := harness.New(t), harness.New(t)
	pubPods(elsewhere, 1)
	e.Nodes(1, harness.Label("zone", "a"))
	e.Nodes(1, harness.Label("zone", "b"))
	e.MustApply(unitedManifest("deploymentTemplate", 2, "app", "", "", "type: Adaptive") + "\n---\n" + pubManifest("", pubSelector+"maxUnavailable: 0"))
	spreadAwait(e, "app", 2, 0, 0)
	e.MustApply(spreadManifest("apps.kruise.io/v1alpha1", "UnitedDeployment", "maxReplicas: 5", ""))
	versions := func() (all []string) {
		for _, d := range harness.List[*appsv1.Deployment](e) {
			all = append(all, fmt.Sprint(d.Generation))
		}
		return append(all, harness.Get[*kruise.UnitedDeployment](e, "web").ResourceVersion,
			harness.Get[*kruise.WorkloadSpread](e, "ws").ResourceVersion, harness.Get[*policy.PodUnavailableBudget](e, "pub").ResourceVersion)
	}
	unitedAwait(e, 2, 2)
	pubAwait(e, "0/2/2/2")
	harness.Await(e, "ws", "to count the pods", func(ws *kruise.WorkloadSpread) bool {
		s := ws.Status.SubsetStatuses
		return ws.Status.ObservedGeneration == ws.Generation && s[0].Replicas+s[1].Replicas == 2
	})
	before := versions()

	e.KillManager()
	harness.Await(elsewhere, "web-0", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	e.Must(harness.Delete[*corev1.Pod](elsewhere, "web-0"))
	pubWantError(e, harness.Delete[*corev1.Pod](e, harness.List[*corev1.Pod](e)[0].Name), "failed calling webhook")
	e.StartManager()
	elsewhere.MustApply(unitedManifest("deploymentTemplate", 0, "app", "", "", "") + "\n---\n" + pubManifest("", pubSelector+"minAvailable: 1"))
	unitedAwait(elsewhere, 0, 0)
	pubAwait(elsewhere, "0/0/1/0")
	if after := versions(); !slices.Equal(before, after) {
		t.Errorf("a restart changed the versions from %v to %v", before, after)
	}
}

func TestBudgetRefusals(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for _, c := range [][3]string{
		{"", pubSelector + "maxUnavailable: 101%", "spec.maxUnavailable"},
		{"", pubSelector + "minAvailable: -1", "spec.minAvailable"},
		{"", pubSelector + "minAvailable: many", "spec.minAvailable"},
		{"", pubSelector + "minAvailable: 1, maxUnavailable: 1", "spec.minAvailable"},
		{"", "selector: {}, minAvailable: 1", "spec.selector"},
		{"", "targetRef: {apiVersion: v1, kind: Secret, name: s}, minAvailable: 1", "spec.targetRef.kind"},
		{policy.ProtectOperationsAnnotation + ": DESTROY", pubSelector + "minAvailable: 1", "metadata.annotations[kruise.io/pub-protect-operations]"},
	} {
		pubWantError(e, e.Apply(pubManifest(c[0], c[1])), c[2])
	}
	e.MustApply(pubManifest("", pubSelector+"minAvailable: 1"))
	pubWantError(e, e.Apply(pubManifest("", "selector: {matchLabels: {app: other}}, minAvailable: 1")), "spec.selector")
}

func pubLabel[T kube.Object](e *harness.Env, name, level string) {
	e.T.Helper()
	e.Must(harness.Update(e, name, func(obj T) {
		labels := obj.GetLabels()
		if labels == nil {
			labels = map[string]string{}
		}
		labels[policy.DeletionProtectionLabel] = level
		obj.SetLabels(labels)
	}))
}

func TestDeletionProtection(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(spreadDeployment(1, "app") + "\n---\n{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None}}")
	pubLabel[*corev1.Service](e, "web", "Always")
	pubWantError(e, harness.Delete[*corev1.Service](e, "web"), "delete-protection=Always")
	pubLabel[*corev1.Service](e, "web", "")
	e.Must(harness.Delete[*corev1.Service](e, "web"))

	namespaces, rehearsal := e.Clientset.CoreV1().Namespaces(), metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}
	pubLabel[*corev1.Namespace](e, e.Namespace, "Cascading")
	pubLabel[*appsv1.Deployment](e, "web", "Cascading")
	harness.AwaitList(e, "", "to exist", func(pods []*corev1.Pod) bool { return len(pods) == 1 })
	pubWantError(e, namespaces.Delete(e.Ctx, e.Namespace, rehearsal), "the active pod web-")
	pubWantError(e, harness.Delete[*appsv1.Deployment](e, "web"), "spec.replicas: 1")
	e.MustApply(spreadDeployment(0, "app"))
	e.Eventually("the empty namespace to be deletable", func() error { return namespaces.Delete(e.Ctx, e.Namespace, rehearsal) })
	e.Must(harness.Delete[*appsv1.Deployment](e, "web"))

	crd := e.Namespace + ".example.com"
	e.MustApply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.` + crd + `, labels: {` + policy.DeletionProtectionLabel + `: Cascading}},
spec: {group: ` + crd + `, scope: Namespaced, names: {kind: Mouse, plural: mice}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	e.LetManagerRead(crd)
	raw := e.Clientset.Discovery().RESTClient()
	mice, definition := "/apis/"+crd+"/v1/namespaces/"+e.Namespace+"/mice", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/mice."+crd
	e.Eventually("the kind to be served", func() error {
		return raw.Post().AbsPath(mice).SetHeader("Content-Type", "application/json").Body([]byte(`{"apiVersion":"` + crd + `/v1","kind":"Mouse","metadata":{"name":"m"}}`)).Do(e.Ctx).Error()
	})
	pubWantError(e, raw.Delete().AbsPath(definition).Do(e.Ctx).Error(), "still has objects")
	e.Must(raw.Delete().AbsPath(mice, "m").Do(e.Ctx).Error())
	e.Must(raw.Delete().AbsPath(definition).Do(e.Ctx).Error())
}
