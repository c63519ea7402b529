package rollouts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
)

// Explain answers for any subject. For a rollout it adds where that stands to
// what pods says about the subject's pods, and for any other kind it is pods.
func Explain(ctx context.Context, config *rest.Config, subject answer.Subject, pods func(context.Context, answer.Subject) (answer.Answer, error)) (answer.Answer, error) {
	i := slices.IndexFunc(kinds, func(k *kind) bool { return k.Group == subject.Group && k.Kind == subject.Kind })
	if i < 0 {
		return pods(ctx, subject)
	}
	cluster, err := kube.Connect("fairlead", config, api.NewScheme())
	if err != nil {
		return answer.Answer{}, err
	}
	a, err := pods(ctx, subject)
	switch {
	case len(a.Chain) > 0 && a.Chain[0].Step == answer.Policy:
		return a, err // a hub's template rolls out in the members
	case kinds[i].global:
		a, subject.Namespace = answer.Answer{At: time.Now()}, "" // its pods are other workloads'
	case err != nil:
		return a, err
	}
	var p Progress
	t := Target{kinds[i], kube.Key{Namespace: subject.Namespace, Name: subject.Name}, cluster, kube.ClientOf(cluster, kinds[i].Resource)}
	// A rollout that has failed is an answer too.
	if err := t.Follow(ctx, false, func(seen Progress) error { p = seen; return nil }); err != nil && p.State != failed {
		return a, err
	}
	text := fmt.Sprintf("%s, %d of %d updated, %d available", p.State, p.Updated, p.Desired, p.Available)
	link := answer.Link{Step: answer.Rollout, Verdict: answer.Note, Text: text}
	for _, line := range p.Lines()[1:] {
		link.Details = append(link.Details, strings.TrimSpace(line))
	}
	if step := a.Blocking().Step; step == "" || step == answer.Job {
		a = answer.Answer{At: a.At, State: answer.Running, Summary: "its rollout is " + text}
		if link.Verdict = answer.OK; p.State != complete {
			a.State, a.Start, link.Verdict = answer.Waiting, &answer.Start{}, answer.Blocked
		}
		if len(p.Waits) > 0 {
			a.Summary = "waiting for " + p.Waits[0].What
		}
	}
	a.Subject, a.Chain = subject, append([]answer.Link{link}, a.Chain...)
	return a, nil
}
