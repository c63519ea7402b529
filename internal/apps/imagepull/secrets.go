package imagepull

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
)

const (
	// finalizer keeps a job until its copies are removed. OpenKruise also puts it on jobs that have none.
	finalizer = "apps.kruise.io/deletion-protection"
	// These tell an administrator whose Secret a copy is, and which job it serves.
	sourceAnnotation = "imagepulljobs.kruise.io/source-key"
	jobAnnotation    = "imagepulljobs.kruise.io/references"
	// Secrets are not watched. Until a job ends, its copies are at most this old.
	copyLife = 5 * time.Second
)

// configKeys holds the one key of each type of Secret that a pull needs.
var configKeys = map[corev1.SecretType]string{
	corev1.SecretTypeDockerConfigJson: corev1.DockerConfigJsonKey, corev1.SecretTypeDockercfg: corev1.DockerConfigKey,
}

// copier keeps the Secrets of running jobs where agents may read them.
type copier struct {
	secrets    *kube.Client[*corev1.Secret]
	namespaces *kube.Client[*corev1.Namespace]
	jobs       *kube.Store[*job]
	sweeper    *kube.Controller
	latest     sync.Map // of copying, by the job's key
}

type copying struct {
	job        types.UID
	generation int64
	at         time.Time
	problems   []string
}

func newCopier(cluster *kube.Cluster, jobs *kube.Store[*job]) *copier {
	c := &copier{secrets: kube.ClientFor[*corev1.Secret](cluster), namespaces: kube.ClientFor[*corev1.Namespace](cluster), jobs: jobs}
	c.sweeper = kube.NewController(cluster, "pull-secrets", 1, c.sweep)
	c.sweeper.Enqueue(kube.Key{}) // a job may have gone while no manager ran
	return c
}

func (c *copier) last(j *job) copying {
	if stored, ok := c.latest.Load(kube.KeyOf(j)); ok && stored.(copying).job == j.UID && stored.(copying).generation == j.Generation {
		return stored.(copying)
	}
	return copying{}
}

// problems tells of the job's Secrets that could not be used.
func (c *copier) problems(j *job) []string { return c.last(j).problems }

// refresh copies a job's Secrets unless it just has, and has queue come back to do so again.
func (c *copier) refresh(ctx context.Context, j *job, queue *kube.Controller) error {
	if len(j.Spec.PullSecrets) == 0 {
		return nil
	}
	queue.EnqueueAfter(kube.KeyOf(j), copyLife)
	if time.Since(c.last(j).at) < copyLife {
		return nil
	}
	done := copying{job: j.UID, generation: j.Generation, at: time.Now()}
	for _, name := range j.Spec.PullSecrets {
		problem, err := c.copy(ctx, j, name)
		if err != nil {
			return fmt.Errorf("copying the Secret %s: %w", name, err)
		} else if problem != "" {
			done.problems = append(done.problems, "the Secret "+name+" "+problem)
		}
	}
	c.latest.Store(kube.KeyOf(j), done)
	return nil
}

func (c *copier) copy(ctx context.Context, j *job, name string) (problem string, err error) {
	ref := nodeimage.CopyOf(j.UID, name)
	source, err := c.secrets.Fetch(ctx, j.Namespace, name)
	if apierrors.IsNotFound(err) {
		problem = "does not exist"
	} else if err != nil {
		return "", err
	} else if configKeys[source.Type] == "" {
		problem = "is not of type " + string(corev1.SecretTypeDockerConfigJson)
	}
	old, err := c.secrets.Fetch(ctx, ref.Namespace, ref.Name)
	if kube.UnlessGone(err) != nil {
		return "", err
	}
	if old != nil && (problem != "" || old.Type != source.Type) {
		if err := c.secrets.Delete(ctx, old); err != nil {
			return "", err
		}
		old = nil
	}
	if problem != "" {
		return problem, nil
	}
	key := configKeys[source.Type]
	made := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ref.Namespace, Name: ref.Name, Labels: map[string]string{nodeimage.CopyLabel: "true"},
			Annotations: map[string]string{sourceAnnotation: kube.KeyOf(source).String(), jobAnnotation: kube.KeyOf(j).String()},
		},
		Type: source.Type, Data: map[string][]byte{key: source.Data[key]},
	}
	if old == nil {
		if err = c.namespaces.Ensure(ctx, kube.Key{Name: ref.Namespace}, func(*corev1.Namespace) (bool, error) { return false, nil }); err == nil {
			_, err = c.secrets.Create(ctx, made)
		}
	} else if !equality.Semantic.DeepEqual(old.Data, made.Data) {
		_, err = c.secrets.Update(ctx, made)
	}
	return "", err
}

// release has the copies removed of a job that has ended or is gone.
func (c *copier) release(job kube.Key) {
	c.latest.Delete(job)
	c.sweeper.EnqueueAfter(kube.Key{}, kube.ReportDelay)
}

func (c *copier) sweep(ctx context.Context, _ kube.Key) error {
	// Listed before the jobs are, so that the job of every copy is known.
	copies, err := c.secrets.FetchAll(ctx, nodeimage.SecretNamespace, metav1.ListOptions{LabelSelector: nodeimage.CopyLabel})
	if err != nil {
		return err
	}
	needed := map[types.UID]bool{}
	var over []*job
	for _, j := range c.jobs.List() {
		if needed[j.UID] = running(j); !running(j) && slices.Contains(j.Finalizers, finalizer) {
			over = append(over, j)
		}
	}
	var stuck sync.Map // by the UID of a job that still has a copy
	err = sets.All(ctx, copies, func(ctx context.Context, secret *corev1.Secret) (err error) {
		if job := nodeimage.CopiedFor(v1beta1.ReferenceObject{Namespace: secret.Namespace, Name: secret.Name}); !needed[job] {
			if err = c.secrets.Delete(ctx, secret); err != nil {
				stuck.Store(job, true)
			}
		}
		return err
	})
	return sets.Worst(err, sets.All(ctx, over, func(ctx context.Context, j *job) error {
		if _, held := stuck.Load(j.UID); held {
			return nil
		}
		return c.jobs.SetFinalizer(ctx, j, finalizer, false)
	}))
}
