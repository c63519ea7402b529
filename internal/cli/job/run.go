package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

var jobKind = kube.ResourceOf(batchv1alpha1.SchemeGroupVersion.WithKind("Job"))

// sketch is a one-task Job given by flags.
type sketch struct {
	image, scheduler, queue string
	replicas, minimum       int32
	requests, limits        kit.Resources
}

func runCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run (NAME [flags] [-- COMMAND...] | -f FILE)",
		Short: "Create a one-task Job from flags, or the Jobs in manifests",
		Example: `  fairlead job run train -i trainer:1 -r 8 -m 8 -R cpu=4,nvidia.com/gpu=1 -- python train.py
  fairlead job run -f jobs.yaml`,
	}
	var s sketch
	flags, nameIn := cmd.Flags(), kit.NameFlag(cmd, "Job")
	flags.StringVarP(&s.image, "image", "i", "busybox", "the container's image")
	flags.Int32VarP(&s.replicas, "replicas", "r", 1, "how many pods to run")
	flags.Int32VarP(&s.minimum, "min", "m", 1, "how many of them must get nodes at once; 0 means all")
	flags.VarP(&s.requests, "requests", "R", "each pod's requests; the default is its limits, or else cpu=1,memory=100Mi")
	flags.VarP(&s.limits, "limits", "L", "each pod's limits; the default is its requests")
	flags.StringVarP(&s.scheduler, "scheduler", "S", batchv1alpha1.DefaultSchedulerName, "the scheduler of the pods")
	flags.StringVarP(&s.queue, "queue", "q", "default", "the queue to charge")
	var sketchFlags []string
	flags.VisitAll(func(flag *pflag.Flag) { sketchFlags = append(sketchFlags, flag.Name) })
	files := flags.StringArrayP("filename", "f", nil, "a file or folder of Jobs, or - for standard input; none is created unless all are valid")
	format := kit.OutputFlag(cmd)

	gather := func(args []string) ([]kit.Manifest, error) {
		if len(*files) == 0 {
			var command []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, command = args[:dash], args[dash:]
			}
			name, err := nameIn(args)
			if err != nil {
				return nil, err
			}
			return s.manifests(name, command)
		}
		for _, name := range sketchFlags {
			if flags.Changed(name) {
				return nil, fmt.Errorf("--%s cannot be combined with -f; set it in the manifest", name)
			}
		}
		if len(args) > 0 {
			return nil, fmt.Errorf("-f takes no arguments, but got %q; give each file its own -f", args[0])
		}
		return env.ReadManifests(*files)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		manifests, err := gather(args)
		if err != nil {
			return err
		}
		return submit(cmd.Context(), env, jobKind, manifests, *format)
	}
	return cmd
}

func (s sketch) manifests(name string, command []string) ([]kit.Manifest, error) {
	if s.requests == nil && s.limits == nil {
		s.requests = kit.Resources{corev1.ResourceCPU: resource.MustParse("1"), corev1.ResourceMemory: resource.MustParse("100Mi")}
	}
	if s.limits == nil {
		s.limits = s.requests
	}
	job := &batchv1alpha1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: batchv1alpha1.JobSpec{
			MinAvailable: s.minimum, SchedulerName: s.scheduler, Queue: s.queue,
			Tasks: []batchv1alpha1.TaskSpec{{Replicas: s.replicas, Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
				RestartPolicy: corev1.RestartPolicyNever,
				Containers: []corev1.Container{{
					Name: "main", Image: s.image, Command: command,
					Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList(s.requests), Limits: corev1.ResourceList(s.limits)},
				}},
			}}}},
		},
	}
	job.SetGroupVersionKind(jobKind.GroupVersionKind)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(job)
	return []kit.Manifest{{Source: "the flags", Object: &unstructured.Unstructured{Object: fields}}}, err
}

// submit sends the manifests as they were written, so that the API server can
// point at a misspelt field that a Go type would drop.
func submit(ctx context.Context, env *kit.Env, kind kube.Resource, manifests []kit.Manifest, format kit.Format) error {
	if err := place(env, kind, manifests); err != nil {
		return err
	}
	config, err := env.Config()
	if err != nil {
		return err
	}
	config.QPS = -1
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	create := func(m kit.Manifest, dryRun ...string) (*unstructured.Unstructured, error) {
		job, err := client.Resource(kind.GroupVersion().WithResource(kind.Plural)).Namespace(m.Object.GetNamespace()).
			Create(ctx, m.Object, metav1.CreateOptions{DryRun: dryRun, FieldManager: "fairlead", FieldValidation: metav1.FieldValidationStrict})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", describe(m), err)
		}
		job.SetManagedFields(nil)
		return job, nil
	}
	if len(manifests) > 1 {
		var refusals []error
		for _, m := range manifests {
			_, err := create(m, metav1.DryRunAll)
			refusals = append(refusals, err)
		}
		if err := errors.Join(refusals...); err != nil {
			return fmt.Errorf("no %s was created:\n%w", kind.Kind, err)
		}
	}
	var created []*unstructured.Unstructured
	for _, m := range manifests {
		job, err := create(m)
		if err == nil && format == "" {
			err = say(env, kind, job.GetName(), "created")
		}
		if err != nil && len(created) > 0 {
			return fmt.Errorf("created only the first %d of %d %ss: %w", len(created), len(manifests), kind.Kind, err)
		} else if err != nil {
			return err
		}
		created = append(created, job)
	}
	said := func() error { return nil }
	if len(created) == 1 {
		return kit.Print(env.Out, format, created[0], said)
	}
	return kit.Print(env.Out, format, kit.ListOf(created), said)
}

// place gives each object its namespace, and finds the faults that no dry run would.
func place(env *kit.Env, kind kube.Resource, manifests []kit.Manifest) error {
	namespace, explicit, err := env.Namespace()
	if err != nil {
		return err
	}
	var faults []error
	seen := map[kube.Key]bool{}
	for _, m := range manifests {
		job := m.Object
		if job.GetNamespace() == "" {
			job.SetNamespace(namespace)
		}
		switch {
		case job.GroupVersionKind() != kind.GroupVersionKind:
			faults = append(faults, fmt.Errorf("%s: this is not a %s of %s; use kubectl for it", describe(m), kind.Kind, kind.GroupVersion()))
		case explicit && job.GetNamespace() != namespace:
			faults = append(faults, fmt.Errorf("%s: metadata.namespace is %q, but -n says %q", describe(m), job.GetNamespace(), namespace))
		case job.GetName() != "" && seen[kube.KeyOf(job)]:
			faults = append(faults, fmt.Errorf("%s: an earlier %s in the input has the same name", describe(m), kind.Kind))
		default:
			seen[kube.KeyOf(job)] = true
		}
	}
	return errors.Join(faults...)
}

func describe(m kit.Manifest) string {
	return fmt.Sprintf("%s %q from %s", m.Object.GetKind(), m.Object.GetName()+m.Object.GetGenerateName(), m.Source)
}
