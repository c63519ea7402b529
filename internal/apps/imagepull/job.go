// Package imagepull serves ImagePullJob, ImageListPullJob and the manager's side of NodeImage.
package imagepull

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	keys "k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

type (
	job     = v1beta1.ImagePullJob
	listJob = v1beta1.ImageListPullJob
)

type controller struct {
	*fanout.Controller[*job]
	nodes      *kube.Store[*corev1.Node]
	nodeImages *kube.Store[*v1beta1.NodeImage]
	// podsOn builds its index when a job first selects by pods.
	podsOn  func() func(namespaceAndNode string) []*corev1.Pod
	secrets *copier
	turns   kube.Turns
}

// Setup declares the controllers.
func Setup(cluster *kube.Cluster) {
	pods := kube.Watch[*corev1.Pod](cluster)
	c := &controller{nodes: kube.Watch[*corev1.Node](cluster), nodeImages: kube.Watch[*v1beta1.NodeImage](cluster)}
	c.Controller = fanout.New[*job](cluster, c.reconcile)
	c.secrets = newCopier(cluster, c.Jobs)
	c.podsOn = sync.OnceValue(func() func(string) []*corev1.Pod {
		return pods.Index("namespace-and-node", func(pod *corev1.Pod) []string { return []string{pod.Namespace + "/" + pod.Spec.NodeName} })
	})
	c.nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || !maps.Equal(old.Labels, node.Labels) {
			c.TouchAll("", kube.Either(old, node).Name)
		}
	})
	pods.OnChange(func(old, current *corev1.Pod) {
		if pod := kube.Either(old, current); pod.Spec.NodeName != "" && (old == nil || current == nil ||
			old.Spec.NodeName == "" || kube.Live(old) != kube.Live(pod) || !maps.Equal(old.Labels, pod.Labels)) {
			c.TouchAll(pod.Namespace, pod.Spec.NodeName)
		}
	})
	c.watchNodeImages()
	setupNodeImages(cluster, c)
	setupLists(cluster, c.Jobs)
}

// watchNodeImages touches only the jobs whose image a change is about.
func (c *controller) watchNodeImages() {
	pulling := c.Jobs.Index("image", func(j *job) []string {
		image, _ := nodeimage.Parse(j.Spec.Image)
		return []string{image.Name}
	})
	c.nodeImages.OnChange(func(old, current *v1beta1.NodeImage) {
		node := kube.Either(old, current).Name
		old, current = cmp.Or(old, &v1beta1.NodeImage{}), cmp.Or(current, &v1beta1.NodeImage{})
		if full(old) != full(current) || (standsIn(old) || standsIn(current)) && !maps.Equal(old.Labels, current.Labels) {
			c.TouchAll("", node)
		}
		for name := range keys.KeySet(old.Spec.Images).Union(keys.KeySet(current.Spec.Images)) {
			if !equality.Semantic.DeepEqual(old.Spec.Images[name], current.Spec.Images[name]) ||
				!equality.Semantic.DeepEqual(old.Status.ImageStatuses[name], current.Status.ImageStatuses[name]) {
				for _, j := range pulling(name) {
					c.Touch(kube.KeyOf(j), node)
				}
			}
		}
	})
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	j, exists := c.Jobs.Get(key)
	if exists && running(j) {
		if len(j.Spec.PullSecrets) > 0 && !slices.Contains(j.Finalizers, finalizer) {
			return c.Jobs.SetFinalizer(ctx, j, finalizer, true)
		}
		return c.run(ctx, j)
	}
	c.Forget(key)
	c.secrets.release(key)
	if !exists || j.DeletionTimestamp != nil {
		return nil
	}
	return c.Expire(ctx, j, j.Status.CompletionTime, j.Spec.CompletionPolicy.TTLSecondsAfterFinished)
}

func running(j *job) bool { return j.DeletionTimestamp == nil && j.Status.CompletionTime == nil }

// nodeImage returns a node's NodeImage, which is empty until a job has had something to ask of the node.
func (c *controller) nodeImage(node string) *v1beta1.NodeImage {
	if stored, ok := c.nodeImages.Get(kube.Key{Name: node}); ok {
		return stored
	}
	return &v1beta1.NodeImage{ObjectMeta: metav1.ObjectMeta{Name: node}}
}

// standInLabel makes a NodeImage that has no node count as one.
const standInLabel = "apps.kruise.io/fake-nodeimage"

func standsIn(stored *v1beta1.NodeImage) bool {
	return metav1.HasLabel(stored.ObjectMeta, standInLabel)
}

// node returns a Node, or what a NodeImage that stands in for one says of it.
func (c *controller) node(name string) (*corev1.Node, bool) {
	if node, exists := c.nodes.Get(kube.Key{Name: name}); exists {
		return node, true
	} else if stored := c.nodeImage(name); standsIn(stored) {
		return &corev1.Node{ObjectMeta: stored.ObjectMeta}, true
	}
	return nil, false
}

// candidates names whatever may be a node.
func (c *controller) candidates() []string {
	return keys.New(fanout.Names(c.nodes.List())...).Insert(fanout.Names(c.nodeImages.List())...).UnsortedList()
}

// chooser returns the test of whether a job is meant for a node.
func (c *controller) chooser(j *job) (func(*corev1.Node) bool, error) {
	nodes := cmp.Or(j.Spec.Selector, &v1beta1.ImagePullJobNodeSelector{})
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(j.Spec.PodSelector, &nodes.LabelSelector))
	return func(node *corev1.Node) bool {
		switch {
		case agent.IsVirtual(node):
			return false
		case j.Spec.PodSelector != nil:
			return slices.ContainsFunc(c.podsOn()(j.Namespace+"/"+node.Name), func(pod *corev1.Pod) bool {
				return kube.Live(pod) && selector.Matches(labels.Set(pod.Labels))
			})
		case nodes.Names != nil:
			return slices.Contains(nodes.Names, node.Name)
		default:
			return selector.Matches(labels.Set(node.Labels))
		}
	}, err
}

func (c *controller) judge(j *job, image nodeimage.Image, chosen func(*corev1.Node) bool, name string) fanout.State {
	node, exists := c.node(name)
	stored := c.nodeImage(name)
	answer, asked := answerTo(j.UID, image, stored)
	switch {
	case exists && asked && !nodeimage.Ended(answer):
		return fanout.Active // it counts against parallelism, whether or not the node is still chosen
	case !exists || !chosen(node):
		return fanout.None
	case answer.Phase == v1beta1.ImagePhaseSucceeded:
		return fanout.Succeeded
	case asked && !deniedSecrets(j, image, stored):
		return fanout.Failed
	case taken(j, image, stored):
		return fanout.Blocked
	default:
		return fanout.Todo
	}
}

// deniedSecrets reports whether a job's pull was asked for by OpenKruise, with copies of its Secrets that no agent of Fairlead's may use.
func deniedSecrets(j *job, image nodeimage.Image, node *v1beta1.NodeImage) bool {
	entry := nodeimage.Entry(node, image)
	return len(j.Spec.PullSecrets) > 0 && nodeimage.Asker(entry) == j.UID && len(nodeimage.Secrets(node.Spec.Images[image.Name], entry)) == 0
}

func (c *controller) run(ctx context.Context, j *job) error {
	image, badImage := nodeimage.Parse(j.Spec.Image)
	chosen, badSelector := c.chooser(j)
	limit, badLimit := parallelism(j.Spec.Parallelism)
	if err := cmp.Or(badImage, badSelector, badLimit); err != nil {
		// Only a job stored past admission gets here.
		return c.write(ctx, j, v1beta1.ImagePullJobStatus{Message: "the spec is invalid: " + err.Error()})
	}
	count := func() *fanout.Tally {
		return c.Tally(j, c.candidates, func(node string) fanout.State { return c.judge(j, image, chosen, node) })
	}
	tally, start, ends := count(), fanout.Started(j.Status.StartTime), j.Spec.CompletionPolicy.Type != v1beta1.Never
	late := ends && !tally.Done() && fanout.Past(c.Controller.Controller, j, start, j.Spec.CompletionPolicy.ActiveDeadlineSeconds)
	ended := late || ends && tally.Done()

	var err error
	if !ended {
		next := tally.Next(limit - int(tally.Count(fanout.Active)))
		if err = c.secrets.refresh(ctx, j, c.Controller.Controller); err == nil {
			err = sets.All(ctx, next, func(ctx context.Context, node string) error { return c.assign(ctx, j, image, node) })
		}
		tally = count()
	}
	if !c.ReportDue(j, tally, ended) {
		return err
	}
	status := c.describe(j, image, tally, late)
	if status.StartTime = start; ended {
		status.CompletionTime = fanout.Now()
	} else if sets.Failure(err) {
		status.Message += fmt.Sprintf("; %.500s", err.Error())
	}
	return cmp.Or(c.write(ctx, j, status), err)
}

func (c *controller) assign(ctx context.Context, j *job, image nodeimage.Image, name string) (err error) {
	node, exists := c.node(name)
	if !exists {
		return nil
	}
	defer c.turns.Take(node)()
	switch stored := c.nodeImage(name); {
	case taken(j, image, stored):
	case stored.UID == "":
		_, err = c.nodeImages.Create(ctx, ask(j, image, stored))
	default:
		_, err = c.nodeImages.Update(ctx, ask(j, image, stored))
	}
	return err
}

func (c *controller) describe(j *job, image nodeimage.Image, tally *fanout.Tally, late bool) v1beta1.ImagePullJobStatus {
	status := v1beta1.ImagePullJobStatus{
		Desired: tally.Total(), Active: tally.Count(fanout.Active), Succeeded: tally.Count(fanout.Succeeded), FailedNodes: tally.In(fanout.Failed),
	}
	parts := []string{fmt.Sprintf("%d of %d nodes have the image", status.Succeeded, status.Desired)}
	if len(status.FailedNodes) > 0 {
		answer, _ := answerTo(j.UID, image, c.nodeImage(status.FailedNodes[0]))
		parts = append(parts, status.FailedNodes[0]+" failed: "+answer.Message)
	}
	if late {
		status.Active, status.FailedNodes = 0, slices.Concat(status.FailedNodes, tally.In(fanout.Active), tally.In(fanout.Todo), tally.In(fanout.Blocked))
		slices.Sort(status.FailedNodes)
		parts = append(parts, "the job passed its deadline")
	} else if n := tally.Count(fanout.Blocked); n > 0 {
		parts = append(parts, fmt.Sprintf("%d wait for other pulls to end", n))
	}
	status.Failed, status.Message = int32(len(status.FailedNodes)), strings.Join(append(parts, c.secrets.problems(j)...), "; ")
	return status
}

func (c *controller) write(ctx context.Context, j *job, status v1beta1.ImagePullJobStatus) error {
	if equality.Semantic.DeepEqual(status, j.Status) {
		return nil
	}
	updated := *j
	updated.Status = status
	_, err := c.Jobs.UpdateStatus(ctx, &updated)
	return kube.UnlessGone(err)
}
