package desk

import (
	"context"

	"fairlead.dev/fairlead/internal/insight/answer"
)

// Counter puts a manager's line and rations in front of d.
func Counter(d *Desk) func(ctx context.Context, caller string, subject answer.Subject, may Rights) (answer.Reply, error) {
	s := NewService(d.cluster, answer.Settings{})
	return func(ctx context.Context, caller string, subject answer.Subject, may Rights) (answer.Reply, error) {
		return s.serve(ctx, d, caller, answer.Request{Explain: &subject}, may)
	}
}
