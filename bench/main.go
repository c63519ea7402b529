// Command bench times any cluster that serves Fairlead's APIs, whichever system
// serves them.
//
//	go run ./bench --kubeconfig F [--nodes N] [--pids P,...] [-o json] LOAD [--jobs N] [--size N] [LOAD ...]
//
// It brings its own nodes and plays their kubelets, and removes all that it made.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

type options struct {
	kubeconfig string
	context    string
	nodes      int
	pids       []int
	limit      time.Duration
	output     string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C abandons the cleanup
	if err := run(ctx, os.Args[1:], os.Stdout); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	o, trials, err := parse(args)
	if err != nil {
		return err
	}
	r, err := connect(o)
	if err != nil {
		return err
	}
	var results []result
	defer func() { err = errors.Join(err, report(out, o.output, results), r.close(ctx)) }()
	if err := r.open(ctx); err != nil {
		return err
	}
	for _, t := range trials {
		result, err := r.try(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		results = append(results, result)
	}
	return nil
}

func parse(args []string) (o options, trials []trial, err error) {
	flags := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	flags.SetInterspersed(false)
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "the cluster to load; required, so that none is loaded by accident")
	flags.StringVar(&o.context, "context", "", "the kubeconfig's context to use")
	flags.IntVar(&o.nodes, "nodes", 1000, "nodes to add, each with 64 CPUs, 512 GiB and 8 GPUs")
	flags.IntSliceVar(&o.pids, "pids", nil, "local processes of the system under test, to measure their CPU and memory (Linux only)")
	flags.DurationVar(&o.limit, "limit", 10*time.Minute, "give up on a load, or on a cleanup, after this long")
	flags.StringVarP(&o.output, "output", "o", "table", "table, or json for one line per load")
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: bench --kubeconfig F [flags] LOAD [--jobs N] [--size N] [LOAD ...]\n\n%s\nLoads, with their default --jobs and --size:\n", flags.FlagUsages())
		for _, l := range loads {
			fmt.Fprintf(os.Stderr, "  %-15s %4d × %-3d %s\n", l.name, l.jobs, l.size, l.about)
		}
	}
	if err := flags.Parse(args); err != nil {
		return o, nil, err
	}
	switch {
	case o.kubeconfig == "":
		return o, nil, errors.New("--kubeconfig is required; see --help")
	case o.nodes < 1:
		return o, nil, errors.New("--nodes must be at least 1")
	case o.output != "table" && o.output != "json":
		return o, nil, errors.New("--output must be table or json")
	case flags.NArg() == 0:
		return o, nil, errors.New("name at least one load; see --help")
	}
	if _, err := readUsage(o.pids); err != nil {
		return o, nil, err
	}
	trials, err = parseTrials(flags.Args())
	return o, trials, err
}
