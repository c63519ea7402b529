// Package replay is "fairlead replay".
package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/replay"
	"fairlead.dev/fairlead/internal/replay/report"
	"fairlead.dev/fairlead/internal/replay/setup"
	"fairlead.dev/fairlead/internal/replay/trace"
	"fairlead.dev/fairlead/internal/resources"
)

const (
	maxConfigs = 4
	maxNodes   = 100_000
)

type options struct {
	env       *kit.Env
	read      trace.Options
	configs   []string
	nodes     int
	load      float64
	node      kit.Resources
	gpu       string
	estimates int
	html      string
	format    *kit.Format
	// sized is true if a flag says what nodes there are.
	sized bool
}

// Command returns "fairlead replay".
func Command(env *kit.Env) *cobra.Command {
	o := options{env: env}
	cmd := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Run a CSV of past jobs through the scheduler in virtual time, and report waits and utilisation",
		Long: `Run a CSV of past jobs through the scheduler in virtual time. It needs no cluster.

The columns are ` + strings.Join(trace.Columns(), ", ") + `.
submitted, duration, and gpus or cpu are required. Amounts are for the whole job.
A job goes to the queue that has its team's name, or else to "default".`,
		Example: `  fairlead replay jobs.csv --config reservation --config skip --html report.html
  fairlead replay jobs.csv --nodes 64 --config today.yaml --config proposed.yaml
  fairlead replay export.csv --columns team=account,submitted=submit,gpus=ngpu --time-unit 1m`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringToStringVar(&o.read.Columns, "columns", nil, "the trace's names for our columns, as OURS=YOURS,...")
	flags.DurationVar(&o.read.Unit, "time-unit", time.Second, "what a time without a unit counts")
	flags.StringArrayVar(&o.configs, "config", setup.Presets[:1], "a file or folder of manifests, or one of "+strings.Join(setup.Presets, ", ")+"; repeat it to compare")
	flags.IntVar(&o.nodes, "nodes", 0, "how many nodes there are (default: as --load says)")
	flags.Float64Var(&o.load, "load", 90, "have as many nodes as the trace would load to this percentage")
	flags.Var(&o.node, "node", "what each node has (default cpu=64,memory=512Gi,pods=110 and 8 GPUs)")
	flags.StringVar(&o.gpu, "gpu-resource", "nvidia.com/gpu", "the resource that the column gpus asks for")
	flags.IntVar(&o.estimates, "estimates", 0, "estimate the start of every Nth job, if it waits, and report how often that held")
	flags.StringVar(&o.html, "html", "", "also write a report with charts to this file")
	o.format = kit.OutputFlag(cmd)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("config", completeConfig))
	cmd.MarkFlagsMutuallyExclusive("nodes", "load")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.sized = flags.Changed("nodes") || flags.Changed("load") || flags.Changed("node")
		switch {
		case o.read.Unit <= 0:
			return errors.New("--time-unit must be above zero")
		case flags.Changed("nodes") && (o.nodes < 1 || o.nodes > maxNodes):
			return fmt.Errorf("--nodes must be from 1 to %d", maxNodes)
		case !(o.load >= 5 && o.load <= 1000):
			return errors.New("--load is a percentage from 5 to 1000, such as 90")
		case len(o.configs) > maxConfigs:
			return fmt.Errorf("at most %d configurations can be compared", maxConfigs)
		case o.estimates < 0:
			return errors.New("--estimates must not be below zero")
		case !strings.Contains(o.gpu, "/"):
			return errors.New("--gpu-resource must be an extended resource, such as amd.com/gpu")
		}
		return o.run(cmd.Context(), args[0])
	}
	return cmd
}

// completeConfig offers the presets that match, and otherwise leaves it to the shell to offer files.
func completeConfig(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(slices.Clone(setup.Presets), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
}

func (o *options) run(ctx context.Context, path string) error {
	if err := o.protectInputs(path); err != nil {
		return err
	}
	jobs, err := o.readTrace(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	clusters := make([]*replay.Cluster, len(o.configs))
	for i, name := range o.configs {
		if clusters[i], err = o.configure(name, jobs); err != nil {
			return fmt.Errorf("--config %s: %w", name, err)
		}
	}
	results, failures := make([]*replay.Result, len(clusters)), make([]error, len(clusters))
	bar := newBar(o.env.Err, len(clusters))
	var replays sync.WaitGroup
	for i, cluster := range clusters {
		replays.Go(func() {
			results[i], failures[i] = replay.Run(ctx, cluster, jobs, replay.Options{
				Progress:      func(done float64) { bar.set(i, done) },
				EstimateEvery: o.estimates,
			})
		})
	}
	replays.Wait()
	bar.clear()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	return o.print(report.Of(filepath.Base(path), results))
}

// protectInputs keeps a slip of the hand from replacing the trace with its report.
func (o *options) protectInputs(path string) error {
	target, _ := os.Stat(o.html) // what does not exist is the same as no file
	for _, input := range append([]string{path}, o.configs...) {
		if source, _ := os.Stat(input); os.SameFile(source, target) {
			return fmt.Errorf("--html would overwrite %s", input)
		}
	}
	return nil
}

func (o *options) readTrace(path string) ([]trace.Job, error) {
	in := o.env.In
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	t, err := trace.Read(in, o.read)
	if err != nil {
		return nil, err
	}
	if len(t.Ignored) > 0 {
		_, _ = fmt.Fprintln(o.env.Err, kit.Plain("Columns not read: "+strings.Join(t.Ignored, ", ")))
	}
	return t.Jobs, nil
}

func (o *options) configure(name string, jobs []trace.Job) (*replay.Cluster, error) {
	s, err := setup.New(name)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(setup.Presets, name) {
		manifests, err := o.env.ReadManifests([]string{name})
		if err != nil {
			return nil, fmt.Errorf("%w (the presets are %s)", err, strings.Join(setup.Presets, ", "))
		}
		for _, m := range manifests {
			if err := s.Add(m.Object); err != nil {
				return nil, fmt.Errorf("%s %s: %w", m.Object.GetKind(), m.Object.GetName(), err)
			}
		}
	}
	uniform := false
	cluster, err := s.Cluster(name, corev1.ResourceName(o.gpu), func(space *vector.Space) (int, vector.Vector, error) {
		uniform = true
		return o.uniformNodes(space, jobs)
	})
	if err == nil && o.sized && !uniform {
		_, _ = fmt.Fprintln(o.env.Err, kit.Plain(name+" has Nodes of its own, so --nodes, --node and --load do not apply to it"))
	}
	return cluster, err
}

func (o *options) uniformNodes(space *vector.Space, jobs []trace.Job) (int, vector.Vector, error) {
	offers := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("512Gi"),
		corev1.ResourcePods: resource.MustParse("110"), corev1.ResourceName(o.gpu): resource.MustParse("8"),
	}
	for name := range o.node {
		if _, known := offers[name]; !known {
			return 0, nil, fmt.Errorf("--node: no job asks for %s; they ask for cpu, memory, pods and %s", name, o.gpu)
		}
	}
	maps.Copy(offers, o.node)
	node := resources.Offered(space, offers)
	count := cmp.Or(o.nodes, replay.NodesFor(jobs, node, space.Dim(o.gpu), o.load/100))
	if count > maxNodes {
		return 0, nil, fmt.Errorf("--load would take %d nodes, and the most is %d; give --nodes", count, maxNodes)
	}
	return count, node, nil
}

func (o *options) print(r report.Report) error {
	err := kit.Print(o.env.Out, *o.format, r, func() error {
		overview := r.Overview()
		overview.Title = r.Headline()
		for _, table := range append([]report.Table{overview, r.Sizes(), r.Teams()}, r.Notes()...) {
			if _, err := fmt.Fprintf(o.env.Out, "%s\n\n", table.Title); err != nil {
				return err
			} else if err := kit.Table(o.env.Out, append(table.Rows, nil)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || o.html == "" {
		return err
	}
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return err
	}
	return os.WriteFile(o.html, page.Bytes(), 0o644)
}
