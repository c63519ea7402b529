// Package plugins implements a Job's spec.plugins: what each adds to the Job's
// pods, and the objects that those additions refer to.
package plugins

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/valid"
)

// plugin is one entry of spec.plugins, with its arguments.
type plugin struct {
	// The functions are called only once the flags are parsed. Each may be nil.
	check    func() error
	decorate func(member)
	declare  func(*objects)
}

// member is a pod being made, and its place in the Job.
type member struct {
	*corev1.Pod
	task  string
	index int
}

// catalogue is in the order of application: hcclrank reads what pytorch sets,
// and pytorch's init container is added after the mounts that it has no use for.
var catalogue = []struct {
	name      string
	configure func(*batchv1alpha1.Job, *flag.FlagSet) plugin
}{
	{"env", env}, {"svc", svc}, {"ssh", ssh}, {"mpi", mpi},
	{"pytorch", pytorch}, {"tensorflow", tensorflow}, {"ray", ray}, {"hcclrank", hcclrank},
}

// Set is the plugins of one generation of a Job.
type Set struct {
	job     *batchv1alpha1.Job
	plugins []plugin
}

// Validate reports what is wrong with the plugins of a defaulted Job.
func Validate(job *batchv1alpha1.Job) field.ErrorList {
	_, problems := Parse(job)
	return problems
}

// Parse reads the plugins of a defaulted Job. The Set leaves out those in error.
func Parse(job *batchv1alpha1.Job) (*Set, field.ErrorList) {
	set, path := &Set{job: job}, field.NewPath("spec", "plugins")
	var problems field.ErrorList
	var known []string
	for _, entry := range catalogue {
		known = append(known, entry.name)
		arguments, used := job.Spec.Plugins[entry.name]
		if !used {
			continue
		}
		flags := flag.NewFlagSet(entry.name, flag.ContinueOnError)
		p := entry.configure(job, flags)
		err := parseFlags(flags, arguments)
		if err == nil && p.check != nil {
			err = p.check()
		}
		if err != nil {
			// The arguments are left out, since they can hold a private key.
			problems = append(problems, field.Invalid(path.Key(entry.name), field.OmitValueType{}, err.Error()))
			continue
		}
		set.plugins = append(set.plugins, p)
	}
	for _, name := range slices.Sorted(maps.Keys(job.Spec.Plugins)) {
		problems = append(problems, valid.OneOf(path.Key(name), name, known...)...)
	}
	return set, problems
}

// Decorate adds what the plugins give to the pod at index of task. It may be
// called for several pods at once.
func (s *Set) Decorate(pod *corev1.Pod, task string, index int) {
	for _, p := range s.plugins {
		if p.decorate != nil {
			p.decorate(member{pod, task, index})
		}
	}
}

func parseFlags(flags *flag.FlagSet, arguments []string) error {
	flags.SetOutput(io.Discard)
	// Manifests in the wild write "no arguments" as [""].
	err := flags.Parse(slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool { return argument == "" }))
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("%.20q is not of the form --flag=value", flags.Arg(0))
	}
	if err != nil {
		var names []string
		flags.VisitAll(func(f *flag.Flag) { names = append(names, "--"+f.Name) })
		return fmt.Errorf("%.100s; its flags are %v", err.Error(), names)
	}
	return nil
}

func portFlag(flags *flag.FlagSet, name string, port int32) *int32 {
	flags.Func(name, "", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 16)
		if err != nil || n == 0 {
			return errors.New(validation.InclusiveRangeError(1, 65535))
		}
		port = int32(n)
		return nil
	})
	return &port
}

// roleFlag declares a flag that names a task or container, by default after itself.
func roleFlag(flags *flag.FlagSet, role string) *string { return flags.String(role, role, "") }

func requireTask(job *batchv1alpha1.Job, role, name string) error {
	if taskNamed(job, name) == nil {
		return fmt.Errorf("the Job has no task %q; name the %s task with --%[2]s", name, role)
	}
	return nil
}

// requireLabel checks a name that a plugin derives from the Job's, which may
// itself be longer or hold dots.
func requireLabel(job *batchv1alpha1.Job, suffix string) error {
	if job.Name == "" {
		return nil // still to be generated
	}
	if problems := validation.IsDNS1123Label(job.Name + suffix); len(problems) > 0 {
		return fmt.Errorf("the Job's name gives %q, which %s", job.Name+suffix, problems[0])
	}
	return nil
}
