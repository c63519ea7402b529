// Package predownload has the nodes of a set's outdated pods pull the new images
// while the rollout works its way to them. The rollout never waits for it.
package predownload

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	annotationPrefix = "apps.kruise.io/image-predownload-"
	defaultTimeout   = 300
)

// rollout is what the kinds say alike.
type rollout struct {
	template *corev1.PodTemplateSpec
	selector *metav1.LabelSelector
	// update names the template's revision once observed has caught up.
	update   string
	observed int64
	// stays reports whether the pods of an older template get the new one on the node where they are.
	stays                   func(old *corev1.PodTemplateSpec) bool
	replicas, updatedAndFit int32
}

// Setup declares a controller for each kind of set.
func Setup(c *kube.Cluster, s settings.Settings) {
	inPlace := func(allowed bool, target *corev1.PodTemplateSpec) func(*corev1.PodTemplateSpec) bool {
		return func(old *corev1.PodTemplateSpec) bool {
			_, err := inplace.Diff(template.Defaulted(old), template.Defaulted(target), s.On(settings.InPlaceWorkloadVerticalScaling))
			return allowed && err == nil
		}
	}
	follow(c, s.On(settings.PreDownloadImageForInPlaceUpdate), func(set *v1alpha1.CloneSet) rollout {
		kind := set.Spec.UpdateStrategy.Type
		allowed := kind == v1alpha1.InPlaceIfPossibleCloneSetUpdateStrategyType || kind == v1alpha1.InPlaceOnlyCloneSetUpdateStrategyType
		return rollout{
			&set.Spec.Template, set.Spec.Selector, set.Status.UpdateRevision, set.Status.ObservedGeneration,
			inPlace(allowed, &set.Spec.Template), *cmp.Or(set.Spec.Replicas, new(int32(1))), set.Status.UpdatedReadyReplicas,
		}
	})
	follow(c, s.On(settings.PreDownloadImageForInPlaceUpdate), func(set *v1beta1.StatefulSet) rollout {
		kind := cmp.Or(set.Spec.UpdateStrategy.RollingUpdate, &v1beta1.RollingUpdateStatefulSetStrategy{}).PodUpdatePolicy
		allowed := kind == v1beta1.InPlaceIfPossiblePodUpdateStrategyType || kind == v1beta1.InPlaceOnlyPodUpdateStrategyType
		return rollout{
			&set.Spec.Template, set.Spec.Selector, set.Status.UpdateRevision, set.Status.ObservedGeneration,
			inPlace(allowed, &set.Spec.Template), *cmp.Or(set.Spec.Replicas, new(int32(1))), set.Status.UpdatedReadyReplicas,
		}
	})
	follow(c, s.On(settings.PreDownloadImageForDaemonSetUpdate), func(set *v1beta1.DaemonSet) rollout {
		// Its status does not say which of the nodes that are not ready are the updated ones.
		status := &set.Status
		fit := max(0, status.UpdatedNumberScheduled-(status.DesiredNumberScheduled-status.NumberReady))
		return rollout{
			&set.Spec.Template, set.Spec.Selector, status.UpdateRevision, status.ObservedGeneration,
			func(*corev1.PodTemplateSpec) bool { return true }, status.DesiredNumberScheduled, fit,
		}
	})
}

type controller[T sets.Object] struct {
	cluster   *kube.Cluster
	always    bool
	describe  func(T) rollout
	store     *kube.Store[T]
	jobs      *kube.Store[*v1beta1.ImagePullJob]
	jobsOf    func(metav1.Object) []*v1beta1.ImagePullJob
	pods      func(metav1.Object) []*corev1.Pod
	revisions func(metav1.Object) []*appsv1.ControllerRevision
}

func follow[T sets.Object](cluster *kube.Cluster, always bool, describe func(T) rollout) {
	c := &controller[T]{
		cluster: cluster, always: always, describe: describe, store: kube.Watch[T](cluster), jobs: kube.Watch[*v1beta1.ImagePullJob](cluster),
		pods: kube.Watch[*corev1.Pod](cluster).ByController(), revisions: kube.Watch[*appsv1.ControllerRevision](cluster).ByController(),
	}
	c.jobsOf = c.jobs.ByController()
	queue := kube.NewController(cluster, "predownload-"+c.store.Name(), 2, c.reconcile)
	c.store.OnChange(func(_, set T) {
		var none T
		if set != none && (c.wanted(set) || len(c.jobsOf(set)) > 0) {
			queue.Enqueue(kube.KeyOf(set))
		}
	})
	// At a start the sets may be heard of before their jobs. And a job that is wanted again may have been slow to go.
	c.jobs.OnChange(func(old, job *v1beta1.ImagePullJob) {
		either := kube.Either(old, job)
		if owner := metav1.GetControllerOfNoCopy(either); owner != nil && (old == nil || job == nil && old.DeletionTimestamp != nil) {
			queue.Enqueue(kube.Key{Namespace: either.Namespace, Name: owner.Name})
		}
	})
}

func (c *controller[T]) wanted(set T) bool {
	for key := range set.GetAnnotations() {
		if strings.HasPrefix(key, annotationPrefix) {
			return true
		}
	}
	return c.always
}

func (c *controller[T]) reconcile(ctx context.Context, key kube.Key) error {
	set, exists := c.store.Get(key)
	if !exists || set.GetDeletionTimestamp() != nil {
		return nil
	}
	r := c.describe(set)
	if r.observed != set.GetGeneration() || r.selector == nil {
		return nil
	}
	var wanted []*v1beta1.ImagePullJob
	if c.wanted(set) {
		for _, image := range c.newImages(set, r) {
			wanted = append(wanted, c.jobFor(set, r, image))
		}
	}
	var surplus []*v1beta1.ImagePullJob
	for _, job := range c.jobsOf(set) {
		if i := slices.IndexFunc(wanted, func(w *v1beta1.ImagePullJob) bool { return w.Name == job.Name }); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			surplus = append(surplus, job)
		}
	}
	if len(wanted) > 0 && int(r.updatedAndFit) < c.canaries(set, r) {
		wanted = nil
	}
	err := sets.Worst(kube.Each(ctx, surplus, c.jobs.Delete), kube.Each(ctx, wanted, func(ctx context.Context, job *v1beta1.ImagePullJob) error {
		_, err := c.jobs.Create(ctx, job)
		return err
	}))
	if sets.Failure(err) {
		c.cluster.Warn(set, "FailedCreateImagePullJob", err.Error())
	}
	return err
}

// newImages lists those that some pod will get without leaving its node.
func (c *controller[T]) newImages(set T, r rollout) (images []string) {
	inUse := map[string]bool{}
	for _, pod := range c.pods(set) {
		if kube.Live(pod) {
			inUse[revision.OfPod(pod)] = true
		}
	}
	delete(inUse, revision.Hash(r.update))
	for _, stored := range c.revisions(set) {
		if !inUse[revision.Hash(stored.Name)] {
			continue
		}
		if old, err := revision.Decode(stored); err == nil && r.stays(old.Template) {
			for _, container := range r.template.Spec.Containers {
				if !slices.ContainsFunc(old.Template.Spec.Containers, func(was corev1.Container) bool { return was.Image == container.Image }) {
					images = append(images, container.Image)
				}
			}
		}
	}
	slices.Sort(images)
	return slices.Compact(images)
}

// canaries is how many pods must be updated and ready before any node downloads.
func (c *controller[T]) canaries(set T, r rollout) int {
	const key = v1beta1.ImagePreDownloadMinUpdatedReadyPods
	amount := new(intstr.Parse(cmp.Or(set.GetAnnotations()[key], "0")))
	if problems := template.ValidateAmount(amount, field.NewPath("metadata", "annotations").Key(key)); problems != nil {
		c.cluster.Warn(set, "InvalidAnnotation", problems[0].Error())
	}
	return template.Amount(amount).Up(int(r.replicas))
}

func (c *controller[T]) number(set T, key string, fallback int32) int32 {
	text, given := set.GetAnnotations()[key]
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int32(n)
	} else if given {
		c.cluster.Warn(set, "InvalidAnnotation", fmt.Sprintf("%s must be a number; using %d", key, fallback))
	}
	return fallback
}

// jobFor makes a job with no time to live, since it is also the record that the image was asked for.
func (c *controller[T]) jobFor(set T, r rollout, image string) *v1beta1.ImagePullJob {
	hash, outdated := revision.Hash(r.update), r.selector.DeepCopy()
	labelled := slices.DeleteFunc([]string{hash, set.GetName() + "-" + hash}, func(value string) bool { return len(value) > 63 })
	outdated.MatchExpressions = append(outdated.MatchExpressions, metav1.LabelSelectorRequirement{
		Key: appsv1.ControllerRevisionHashLabelKey, Operator: metav1.LabelSelectorOpNotIn, Values: labelled,
	})
	job := &v1beta1.ImagePullJob{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: set.GetNamespace(), Name: fmt.Sprintf("%s-%s-%.4x", strings.TrimRight(fmt.Sprintf("%.200s", set.GetName()), ".-"), hash, sha256.Sum256([]byte(string(set.GetUID())+image))),
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(set, c.cluster.KindOf(set))},
		},
		Spec: v1beta1.ImagePullJobSpec{Image: image, ImagePullJobTemplate: v1beta1.ImagePullJobTemplate{
			PodSelector: outdated, Parallelism: new(intstr.FromInt32(c.number(set, v1beta1.ImagePreDownloadParallelismKey, 1))),
			PullPolicy:       &v1beta1.PullPolicy{BackoffLimit: new(int32(1)), TimeoutSeconds: new(c.number(set, v1beta1.ImagePreDownloadTimeoutSecondsKey, defaultTimeout))},
			CompletionPolicy: v1beta1.CompletionPolicy{Type: v1beta1.Always},
			SandboxConfig:    &v1beta1.SandboxConfig{Labels: r.template.Labels, Annotations: r.template.Annotations},
		}},
	}
	for _, secret := range r.template.Spec.ImagePullSecrets {
		if secret.Name != "" {
			job.Spec.PullSecrets = append(job.Spec.PullSecrets, secret.Name)
		}
	}
	return job
}
