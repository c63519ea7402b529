package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

// commandFiles are the default script, and the manifests that it names.
//
//go:embed commands
var commandFiles embed.FS

const commandRounds = 3

// timedCommand is a line of the script, and the median of its rounds.
type timedCommand struct {
	Command  string  `json:"command"`
	MedianMs float64 `json:"medianMs"`
}

// commands runs a script of command lines on a cluster with --jobs Jobs, as many Workloads, and a CloneSet.
func commands(ctx context.Context, r *rig, t trial) (_ result, err error) {
	dir, err := os.MkdirTemp("", "fairlead-bench-")
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	kubeconfig, work := filepath.Join(dir, "kubeconfig"), filepath.Join(dir, "commands")
	if err := errors.Join(os.CopyFS(dir, commandFiles), r.writeKubeconfig(kubeconfig)); err != nil {
		return result{}, err
	}
	if t.script == "" {
		t.script = filepath.Join(work, "script.txt")
	}
	lines, err := readScript(t.script)
	if err != nil {
		return result{}, err
	}
	names, err := r.furnish(ctx, t)
	if err != nil {
		return result{}, err
	}
	took := make([][]time.Duration, len(lines))
	outcome, err := r.measure(ctx, t, float64(commandRounds*len(lines)), perCommand, func() error {
		for range commandRounds {
			names["NEW"] = r.uniqueName()
			for i, line := range lines {
				words := strings.Fields(os.Expand(line, func(name string) string { return names[name] }))
				command := exec.CommandContext(ctx, words[0], words[1:]...)
				command.Dir, command.Env = work, append(os.Environ(), clientcmd.RecommendedConfigPathEnvVar+"="+kubeconfig)
				began := time.Now()
				if out, err := command.CombinedOutput(); err != nil {
					return fmt.Errorf("%s: %w: %.1000s", line, err, out)
				}
				took[i] = append(took[i], time.Since(began))
				// What a command sets off is not charged to the next.
				if err := pause(ctx, 100*time.Millisecond); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return result{}, err
	}
	for i, line := range lines {
		slices.Sort(took[i])
		outcome.Commands = append(outcome.Commands, timedCommand{line, percentile(took[i], 50)})
	}
	return outcome, nil
}

func readScript(path string) (lines []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--script: %w", err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "$") {
			return nil, fmt.Errorf("--script: %q does not start with a program", line)
		} else if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("--script: %s has no command", path)
	}
	return lines, nil
}

// writeKubeconfig saves the rig's context, with its namespace.
func (r *rig) writeKubeconfig(path string) error {
	config, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: r.kubeconfig}).Load()
	if err != nil {
		return err
	}
	if r.context != "" {
		config.CurrentContext = r.context
	}
	if err := clientcmdapi.MinifyConfig(config); err != nil {
		return err
	}
	config.Contexts[config.CurrentContext].Namespace = r.name
	return clientcmd.WriteToFile(*config, path)
}

// furnish makes what the commands list, and returns the script's variables.
func (r *rig) furnish(ctx context.Context, t trial) (map[string]string, error) {
	if err := r.warmUp(ctx); err != nil {
		return nil, err
	}
	jobs := r.jobsOf(t, plain)
	if err := r.place(ctx, jobs...); err != nil {
		return nil, err
	}
	queues, err := r.addLocalQueues(ctx, clusterQueues, t.size, "")
	if err != nil {
		return nil, err
	}
	workloads := make([]*kueue.Workload, t.jobs)
	for i := range workloads {
		workloads[i] = r.workload(queues[i%len(queues)], t.size, plain)
	}
	if err := createAll(ctx, kube.ClientFor[*kueue.Workload](r.driver), workloads); err != nil {
		return nil, err
	}
	t.jobs = 1
	sets, err := r.runningSets(ctx, t)
	if err != nil {
		return nil, err
	}
	r.undo = append(r.undo, removeAll[*batch.Job](r)) // before any pods are removed, which the Jobs would make again
	return map[string]string{
		"NAMESPACE": r.name, "JOB": jobs[0].Name, "QUEUE": queues[0], "WORKLOAD": workloads[len(workloads)-1].Name, "SET": sets.sets[0].Name,
	}, nil
}
