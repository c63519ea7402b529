package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/nodeimage"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

const pullOwnNodes = "selector: {matchLabels: {" + harness.NodeLabel + ": $NS}}"

// kruiseObject is a manifest in the version that every kind has.
func kruiseObject(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: apps.kruise.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

func pullJobManifest(name, fields string) string {
	return kruiseObject("ImagePullJob", name, pullOwnNodes+", "+fields)
}

func pullSecretManifest(name, password string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, type: kubernetes.io/dockerconfigjson,
  stringData: {.dockerconfigjson: '{"auths": {"registry.example": {"username": "ann", "password": "%s"}}}'}}`, name, password)
}

func nodeAnnotated(key, value string) harness.NodeOption {
	return func(node *corev1.Node) { node.Annotations[key] = value }
}

// wantRefusals applies each manifest, and wants an error that holds its key.
func wantRefusals(e *harness.Env, manifests map[string]string) {
	e.T.Helper()
	for part, manifest := range manifests {
		if err := e.Apply(manifest); err == nil || !strings.Contains(err.Error(), part) {
			e.T.Errorf("want a refusal with %q, got %v", part, err)
		}
	}
}

// userWithRules returns a user who has these rights in the test's namespace, and may create the kinds of apps.kruise.io.
func userWithRules(e *harness.Env, rules string) *harness.Env {
	e.T.Helper()
	const binding = "subjects: [{kind: User, name: $NS}], roleRef: {apiGroup: rbac.authorization.k8s.io, name: $NS, kind: "
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: $NS}, rules: [` + rules + `]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: $NS}, ` + binding + `Role}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS}, rules: [{apiGroups: [apps.kruise.io], resources: ["*"], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS}, ` + binding + `ClusterRole}}`)
	user := e.As(e.Namespace)
	e.Eventually("the user's rights", func() error {
		_, err := harness.Client[*v1beta1.ImagePullJob](user).FetchAll(e.Ctx, e.Namespace, metav1.ListOptions{})
		return err
	})
	return user
}

func awaitPulls(e *harness.Env, name string, desired, active, succeeded, failed int32, ended bool) v1beta1.ImagePullJobStatus {
	e.T.Helper()
	what := fmt.Sprintf("to count %d nodes, %d active, %d succeeded and %d failed, with ended=%t", desired, active, succeeded, failed, ended)
	return harness.Await(e, name, what, func(j *v1beta1.ImagePullJob) bool {
		s := j.Status
		return s.StartTime != nil && s.Desired == desired && s.Active == active && s.Succeeded == succeeded && s.Failed == failed && (s.CompletionTime != nil) == ended
	}).Status
}

func wantPart(e *harness.Env, text, part string) {
	e.T.Helper()
	if !strings.Contains(text, part) {
		e.T.Errorf("want %q in %q", part, text)
	}
}

func TestImagePullJobReportsEachNodeAndCleansUp(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	good := e.Nodes(2)
	missing, down := e.Nodes(1, nodeAnnotated(kubelet.MissingImages, "app"))[0], e.Nodes(1, nodeAnnotated(kubelet.RuntimeDown, "true"))[0]
	virtual := e.Nodes(1, harness.Label("type", "virtual-kubelet"))[0]
	e.MustApply(pullJobManifest("j", "image: docker.io/library/app, pullPolicy: {backoffLimit: 0}"))
	status := awaitPulls(e, "j", 4, 0, 2, 2, true)
	if wantPart(e, status.Message, missing+" failed: pulling app:latest: not found"); !slices.Equal(status.FailedNodes, []string{missing, down}) {
		t.Errorf("the failed nodes are %v", status.FailedNodes)
	}
	wantPart(e, harness.Get[*v1alpha1.NodeImage](e, down).Status.ImageStatuses["app"].Tags[0].Message, "cannot be reached")
	if tag := harness.Get[*v1beta1.NodeImage](e, good[0]).Status.ImageStatuses["app"].Tags[0]; tag.Progress != 100 || tag.ImageID == "" {
		t.Errorf("a pull that succeeded reads %+v", tag)
	}
	if _, err := harness.Find[*v1beta1.NodeImage](e, virtual); err == nil {
		t.Error("a virtual node has a NodeImage")
	}
	e.Must(harness.Update(e, "j", func(j *v1beta1.ImagePullJob) { j.Spec.CompletionPolicy.TTLSecondsAfterFinished = new(int32(0)) }))
	harness.AwaitGone[*v1beta1.ImagePullJob](e, "j")
	harness.Await(e, good[0], "to be empty", func(n *v1beta1.NodeImage) bool { return len(n.Spec.Images)+len(n.Status.ImageStatuses) == 0 })
}

func TestImagePullJobParallelismAndDeadline(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	nodes := e.Nodes(3, nodeAnnotated(kubelet.PullFor, "1h"))
	e.MustApply(pullJobManifest("j", "image: app:1, parallelism: 2"))
	awaitPulls(e, "j", 3, 2, 0, 0, false)
	harness.Await(e, nodes[0], "to pull", func(n *v1beta1.NodeImage) bool { return n.Status.Pulling == 1 })
	e.Must(harness.Update(e, "j", func(j *v1beta1.ImagePullJob) {
		j.Spec.CompletionPolicy.ActiveDeadlineSeconds, j.Spec.PullPolicy.TimeoutSeconds = new(int64(1)), new(int32(1))
	}))
	wantPart(e, awaitPulls(e, "j", 3, 0, 0, 3, true).Message, "deadline")
	harness.Await(e, nodes[0], "to stop pulling", func(n *v1beta1.NodeImage) bool { return n.Status.Desired == 0 })

	e.MustApply(pullJobManifest("slow", "image: app:1, parallelism: 3, pullPolicy: {timeoutSeconds: 1, backoffLimit: 0}"))
	wantPart(e, awaitPulls(e, "slow", 3, 0, 0, 3, true).Message, "did not end within 1 s")
}

func TestImagePullJobUsesOnlyItsOwnSecrets(t *testing.T) {
	t.Parallel()
	e, other := harness.New(t), harness.New(t)
	node := e.Nodes(1, nodeAnnotated(kubelet.RegistryLogin, "ann:right"))[0]
	job := func(name, fields string) string {
		return kruiseObject("ImagePullJob", name, "selector: {names: ["+node+"]}, imagePullPolicy: Always, pullPolicy: {backoffLimit: 0}, "+fields)
	}
	// An endless job keeps its copy in the NodeImage while the others pull.
	e.MustApply(pullSecretManifest("login", "right") + "\n---\n" + job("owner", "image: registry.example/app:1, pullSecrets: [login], completionPolicy: {type: Never}"))
	awaitPulls(e, "owner", 1, 0, 1, 0, false)
	other.MustApply(pullSecretManifest("wrong", "wrong"))
	for name, fields := range map[string]string{
		"same-tag": "image: registry.example/app:1", "other-tag": "image: registry.example/app:2",
		"same-name": "image: registry.example/app:1, pullSecrets: [login]", "wrong-password": "image: registry.example/app:1, pullSecrets: [wrong]",
	} {
		other.MustApply(job(name, fields))
	}
	for _, name := range []string{"same-tag", "other-tag", "wrong-password"} {
		wantPart(e, awaitPulls(other, name, 1, 0, 0, 1, true).Message, "401")
	}
	wantPart(e, awaitPulls(other, "same-name", 1, 0, 0, 1, true).Message, "the Secret login does not exist")

	// The others' failures are not its own, even when it counts afresh.
	e.Nodes(1)
	e.Must(harness.Update(e, "owner", func(j *v1beta1.ImagePullJob) { j.Spec.Selector.Names = []string{node, e.Namespace + "-1"} }))
	awaitPulls(e, "owner", 2, 0, 2, 0, false)

	ref := nodeimage.CopyOf(harness.Get[*v1beta1.ImagePullJob](e, "owner").UID, "login")
	first, err := harness.Client[*corev1.Secret](e).Fetch(e.Ctx, ref.Namespace, ref.Name)
	e.Must(err)
	// It has nothing left to pull, and still its copy keeps no password that was replaced.
	e.MustApply(pullSecretManifest("login", "newer"))
	e.Eventually("the copy of the Secret to change", func() error {
		now, err := harness.Client[*corev1.Secret](e).Fetch(e.Ctx, ref.Namespace, ref.Name)
		if err == nil && now.ResourceVersion == first.ResourceVersion {
			return fmt.Errorf("%s is as it was", ref.Name)
		}
		return err
	})
	e.Must(harness.Delete[*v1beta1.ImagePullJob](e, "owner"))
	harness.AwaitGone[*v1beta1.ImagePullJob](e, "owner")
	if _, err := harness.Client[*corev1.Secret](e).Fetch(e.Ctx, ref.Namespace, ref.Name); !apierrors.IsNotFound(err) {
		t.Errorf("the job is gone, and reading its copy of the Secret gives %v", err)
	}
	harness.Await(other, "wrong-password", "to be released, since it has ended", func(j *v1beta1.ImagePullJob) bool { return len(j.Finalizers) == 0 })
}

func TestImagePullAdmission(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	user := userWithRules(e, `{apiGroups: [""], resources: [secrets], resourceNames: [mine], verbs: [get]}`)
	user.MustApply(pullJobManifest("allowed", "image: app, pullSecrets: [mine]"))
	wantRefusals(user, map[string]string{
		"spec.pullSecrets[1]: Forbidden": pullJobManifest("j", "image: app, pullSecrets: [mine, theirs]"),
		"own namespace":                  pullJobManifest("j", "image: app, pullSecrets: [kube-system/x]"),
		"spec.pullSecrets[0]: Forbidden": kruiseObject("ImageListPullJob", "j", "images: [app], pullSecrets: [theirs]"),
		"in namespace kube-system":       kruiseObject("NodeImage", "$NS", "images: {app: {pullSecrets: [{namespace: kube-system, name: mine}], tags: [{tag: a}]}}"),
		"imageListPullJobTemplate.spec.pullSecrets[0]": strings.Replace(kruiseObject("AdvancedCronJob", "c",
			`schedule: "@daily", template: {imageListPullJobTemplate: {spec: {images: [app], pullSecrets: [theirs]}}}`), "v1alpha1", "v1beta1", 1),
		"spec.image":                            pullJobManifest("j", "image: 'Not An Image'"),
		"spec.parallelism":                      pullJobManifest("j", "image: app, parallelism: 50%"),
		"spec.podSelector":                      pullJobManifest("j", "image: app, podSelector: {matchLabels: {a: b}}"),
		"completionPolicy.ttlSecondsAfter":      pullJobManifest("j", "image: app, completionPolicy: {type: Never, ttlSecondsAfterFinished: 1}"),
		"at least pullPolicy.timeoutSeconds":    pullJobManifest("j", "image: app, completionPolicy: {activeDeadlineSeconds: 5}"),
		"spec.images[1]: Duplicate":             kruiseObject("ImageListPullJob", "j", "images: [app, app]"),
		"spec.images[app].tags[0].tag: Invalid": kruiseObject("NodeImage", "$NS", "images: {app: {tags: [{tag: 'a b'}]}}"),
	})
}

func TestImagePullsWaitTheirTurnOnANode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, nodeAnnotated(kubelet.PullFor, "1h"))[0]
	e.MustApply(kruiseObject("NodeImage", node, "images: {app: {tags: [{tag: a}, {tag: b}, {tag: c}, {tag: d, pullPolicy: {ttlSecondsAfterFinished: 0}}]}}"))
	harness.Await(e, node, "to pull three", func(n *v1beta1.NodeImage) bool { return n.Status.Pulling == 3 && n.Status.Waiting == 1 })
	harness.Annotate[*corev1.Node](e, node, kubelet.PullFor, "0s")
	e.Must(harness.Update(e, node, func(n *v1beta1.NodeImage) { n.Spec.Images["app"].Tags[0].Version++ }))
	harness.Await(e, node, "to pull a again, and to forget d once it has it", func(n *v1beta1.NodeImage) bool {
		return n.Status.Desired == 3 && n.Status.Succeeded == 1 && n.Status.Pulling == 2
	})
}

func TestImagePullFailsOnASilentNode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, nodeAnnotated(kubelet.NoAgent, "true"))[0]
	e.MustApply(pullJobManifest("j", "image: app"))
	awaitPulls(e, "j", 1, 1, 0, 0, false)
	e.Must(harness.Update(e, node, func(n *v1beta1.NodeImage) {
		n.Spec.Images["app"].Tags[0].CreatedAt = &metav1.Time{Time: time.Now().Add(-time.Hour)}
	}))
	wantPart(e, awaitPulls(e, "j", 1, 0, 0, 1, true).Message, "has not answered")
}

func TestImagePullCountsANodeImageThatStandsInForANode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(pullJobManifest("endless", "image: app, completionPolicy: {type: Never}"))
	awaitPulls(e, "endless", 1, 0, 1, 0, false)
	e.MustApply(`{apiVersion: apps.kruise.io/v1beta1, kind: NodeImage, metadata: {name: $NS, labels: {apps.kruise.io/fake-nodeimage: "", ` + harness.NodeLabel + `: $NS}}}`)
	awaitPulls(e, "endless", 2, 1, 1, 0, false)
	e.MustApply(pullJobManifest("later", "image: other, parallelism: 2"))
	awaitPulls(e, "later", 2, 1, 1, 0, false)
	e.Must(harness.Delete[*v1beta1.NodeImage](e, e.Namespace))
	awaitPulls(e, "endless", 1, 0, 1, 0, false)
	awaitPulls(e, "later", 1, 0, 1, 0, true)
}

func TestImagePullFailsOnAnUnreadyNodeUntilItIsBack(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, nodeAnnotated(kubelet.PullFor, "1h"))[0]
	e.MustApply(pullJobManifest("endless", "image: app, completionPolicy: {type: Never}") + "\n---\n" + pullJobManifest("once", "image: other"))
	harness.Await(e, node, "to pull", func(n *v1beta1.NodeImage) bool { return n.Status.Pulling == 2 })
	harness.Annotate[*corev1.Node](e, node, kubelet.Unready, "true")
	unready := func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	}
	harness.Await(e, node, "not to be ready", func(n *corev1.Node) bool { return slices.ContainsFunc(n.Status.Conditions, unready) })
	e.Must(harness.UpdateStatus(e, node, func(n *corev1.Node) {
		n.Status.Conditions[slices.IndexFunc(n.Status.Conditions, unready)].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))
	}))
	wantPart(e, awaitPulls(e, "once", 1, 0, 0, 1, true).Message, "the node is not ready")
	awaitPulls(e, "endless", 1, 0, 0, 1, false)

	harness.Annotate[*corev1.Node](e, node, kubelet.Unready, "false", kubelet.PullFor, "0s")
	awaitPulls(e, "endless", 1, 0, 1, 0, false)
}

func TestImagePullsCannotOverfillANode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1)[0]
	list := func(size int) string {
		return kruiseObject("ImageListPullJob", "l", pullOwnNodes+", images: [a, b, c, d, e, f], sandboxConfig: {annotations: {a: "+strings.Repeat("x", size)+"}}")
	}
	wantRefusals(e, map[string]string{"spec.sandboxConfig: Too long": list(64 << 10)})
	e.MustApply(list(60 << 10))
	jobs := harness.AwaitList(e, "", "to be five that have ended and one that waits", func(jobs []*v1beta1.ImagePullJob) bool {
		open := slices.DeleteFunc(slices.Clone(jobs), func(j *v1beta1.ImagePullJob) bool { return j.Status.CompletionTime != nil })
		return len(jobs) == 6 && len(open) == 1 && strings.Contains(open[0].Status.Message, "wait for other pulls")
	})
	if n := len(harness.Get[*v1beta1.NodeImage](e, node).Spec.Images); n != 5 {
		t.Errorf("the node has %d images", n)
	}
	ended := jobs[slices.IndexFunc(jobs, func(j *v1beta1.ImagePullJob) bool { return j.Status.CompletionTime != nil })]
	e.Must(harness.Update(e, "l", func(l *v1beta1.ImageListPullJob) {
		l.Spec.Images = slices.DeleteFunc(l.Spec.Images, func(image string) bool { return image == ended.Spec.Image })
	}))
	harness.Await(e, "l", "to end, now that there is room", func(l *v1beta1.ImageListPullJob) bool {
		return l.Status.CompletionTime != nil && l.Status.Succeeded == 5
	})
}

func TestImagePullJobThatNeverEnds(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1)[0]
	e.MustApply(strings.Replace(pullJobManifest("j", "image: app, completionPolicy: {type: Never}"), "name: j", "name: j, finalizers: [apps.kruise.io/deletion-protection]", 1))
	awaitPulls(e, "j", 1, 0, 1, 0, false)
	e.Nodes(1)
	awaitPulls(e, "j", 2, 0, 2, 0, false)
	var version int64
	e.Must(harness.UpdateStatus(e, node, func(n *v1beta1.NodeImage) {
		tag := &n.Status.ImageStatuses["app"].Tags[0]
		version, tag.CompletionTime = tag.Version, &metav1.Time{Time: time.Now().Add(-25 * time.Hour)}
	}))
	harness.Await(e, node, "to pull again after a day", func(n *v1beta1.NodeImage) bool {
		return n.Status.Succeeded == 1 && n.Status.ImageStatuses["app"].Tags[0].Version > version
	})
	e.Must(harness.Delete[*v1beta1.ImagePullJob](e, "j"))
	harness.AwaitGone[*v1beta1.ImagePullJob](e, "j")
}

func TestImageListPullJob(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2, nodeAnnotated(kubelet.MissingImages, "lost"))
	e.MustApply(kruiseObject("ImageListPullJob", "l", pullOwnNodes+", parallelism: 0, images: [app:1, lost:1, dropped:1], pullPolicy: {backoffLimit: 0}"))
	harness.AwaitList(e, "", "to be three", func(jobs []*v1beta1.ImagePullJob) bool { return len(jobs) == 3 })
	e.MustApply(kruiseObject("ImageListPullJob", "l", "parallelism: 2, images: [app:1, lost:1, app:2]"))
	s := harness.Await(e, "l", "to end", func(l *v1beta1.ImageListPullJob) bool { return l.Status.CompletionTime != nil }).Status
	if s.Desired != 3 || s.Completed != 3 || s.Succeeded != 2 || len(s.FailedImageStatuses) != 1 || s.FailedImageStatuses[0].Name != "lost:1" {
		t.Errorf("the status is %+v", s)
	}
	if n := len(harness.List[*v1beta1.ImagePullJob](e)); n != 3 {
		t.Errorf("there are %d ImagePullJobs", n)
	}
}

func TestImagePreDownload(t *testing.T) {
	t.Parallel()
	for kind, fields := range map[string]string{
		"CloneSet":    "replicas: 2, updateStrategy: {type: InPlaceIfPossible, partition: %d}",
		"StatefulSet": "replicas: 2, updateStrategy: {rollingUpdate: {podUpdatePolicy: InPlaceIfPossible, partition: %d}}",
		"DaemonSet":   "updateStrategy: {rollingUpdate: {partition: %d}}",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			e := harness.New(t)
			e.Nodes(2)
			set := func(image string, partition int) {
				e.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: %s,
  metadata: {name: s, annotations: {apps.kruise.io/image-predownload-parallelism: "5", apps.kruise.io/image-predownload-min-updated-ready-pods: "1"}},
  spec: {%s, selector: {matchLabels: {app: s}}, template: {metadata: {labels: {app: s}}, spec: {
    nodeSelector: {%s: $NS}, readinessGates: [{conditionType: InPlaceUpdateReady}], containers: [{name: main, image: %q}, {name: same, image: helper}],
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: s}}}]}}}}}}`,
					kind, fmt.Sprintf(fields, partition), harness.NodeLabel, image))
			}
			set("app:1", 0)
			awaitRunningPods(e, 2)
			set("app:2", 1)
			job := harness.AwaitList(e, "", "to be one", func(jobs []*v1beta1.ImagePullJob) bool { return len(jobs) == 1 })[0]
			if job.Spec.Image != "app:2" || job.Spec.Parallelism.IntValue() != 5 {
				t.Errorf("the job asks for %+v", job.Spec)
			}
			awaitPulls(e, job.Name, 1, 0, 1, 0, true) // the canary's node is not among them
			set("app:2", 0)
			harness.AwaitGone[*v1beta1.ImagePullJob](e, job.Name)
		})
	}
}
