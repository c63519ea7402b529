// Package insight has the commands that ask why, when and what if: explain, plan and snapshot.
package insight

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/ask"
	"fairlead.dev/fairlead/internal/insight/desk"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/rollouts"
)

// offlinePatience is longer than a manager's, since nobody else waits for the twin.
const offlinePatience = 10 * time.Second

// explainer asks the scheduler about a subject.
type explainer func(context.Context, answer.Subject) (answer.Answer, error)

// ExplainCommand is `fairlead explain`.
func ExplainCommand(env *kit.Env) *cobra.Command {
	var from string
	var patience time.Duration
	cmd := &cobra.Command{
		Use:   "explain KIND/NAME",
		Short: "Say why a job is waiting, when it will start, and what would start it sooner",
		Example: `  fairlead explain vcjob/train
  fairlead explain pod/train-worker-0 -n nlp
  fairlead explain workload/eval --from snapshot.json`,
		Args: cobra.RangeArgs(1, 2),
	}
	format := kit.OutputFlag(cmd)
	fromFlag(cmd, &from)
	cmd.Flags().DurationVar(&patience, "patience", 0, "how long to simulate, for a job far back in a long line (default 130ms, at most 5s; with --from, 10s)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		config, explain, err := connect(ctx, env, from, patience)
		if err != nil {
			return err
		}
		subject, err := resolve(env, config, args)
		if err != nil {
			return err
		}
		a, err := rollouts.Explain(ctx, config, subject, explain)
		if err != nil {
			return err
		}
		return kit.Print(env.Out, *format, a, func() error { return printLines(env.Out, describe(a)) })
	}
	return cmd
}

func connect(ctx context.Context, env *kit.Env, from string, patience time.Duration) (*rest.Config, explainer, error) {
	if from == "" {
		config, err := env.Config()
		if err != nil {
			return nil, nil, err
		}
		client, err := ask.New(config)
		client.Patience = patience
		return config, client.Explain, err
	}
	s, err := load(env, from)
	if err != nil {
		return nil, nil, err
	}
	return s.Config(), offline(ctx, s, cmp.Or(patience, offlinePatience)), nil
}

func offline(lasting context.Context, s *snapshot.Snapshot, patience time.Duration) explainer {
	return func(ctx context.Context, subject answer.Subject) (answer.Answer, error) {
		d, err := desk.Offline(lasting, s)
		if err != nil {
			return answer.Answer{}, err
		}
		a, _, err := d.Explain(ctx, subject, patience, desk.Everything)
		return a, err
	}
}

// resolve reads KIND/NAME or KIND NAME, with the kind written in any way that kubectl takes.
func resolve(env *kit.Env, config *rest.Config, args []string) (subject answer.Subject, err error) {
	word, name, _ := strings.Cut(strings.Join(args, "/"), "/")
	if word == "" || name == "" || strings.Contains(name, "/") {
		return subject, fmt.Errorf("%q must be written KIND/NAME, as in vcjob/train", strings.Join(args, " "))
	}
	config = rest.CopyConfig(config)
	config.QPS = -1
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return subject, err
	}
	cached := memory.NewMemCacheClient(client)
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(cached), cached, nil)
	full, partial := schema.ParseResourceArg(strings.ToLower(word))
	kind, err := mapper.KindFor(partial.WithVersion(""))
	if meta.IsNoMatchError(err) && full != nil {
		kind, err = mapper.KindFor(*full)
	}
	if meta.IsNoMatchError(err) {
		return subject, fmt.Errorf("the cluster has no kind %q; `kubectl api-resources` lists those that it has", word)
	} else if err != nil {
		return subject, err
	}
	subject = answer.Subject{Group: kind.Group, Kind: kind.Kind, Name: name}
	subject.Namespace, err = namespaceOf(env)
	return subject, err
}
