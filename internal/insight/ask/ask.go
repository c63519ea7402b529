// Package ask puts questions to the manager, through the API server and with
// the caller's own credentials.
package ask

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/insight/answer"
)

// ErrNotServed is the error for a cluster that Fairlead's manager has never served.
var ErrNotServed = errors.New("this cluster does not run Fairlead; `fairlead snapshot` and --from work without it")

// Client is safe for concurrent use.
type Client struct {
	// Patience is answer.Request's.
	Patience time.Duration
	rest     rest.Interface
}

// New prepares a Client. It sends no request.
func New(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS = -1
	client, err := rest.UnversionedRESTClientFor(config)
	return &Client{rest: client}, err
}

// Explain asks where a subject stands. Errors are the API server's kind:
// NotFound, Forbidden, or TooManyRequests while the manager is flooded.
func (c *Client) Explain(ctx context.Context, subject answer.Subject) (answer.Answer, error) {
	reply, err := c.ask(ctx, answer.Request{Explain: &subject, Patience: metav1.Duration{Duration: c.Patience}})
	if err != nil {
		return answer.Answer{}, err
	}
	return *reply.Answer, nil
}

// Settings asks what the manager was started with.
func (c *Client) Settings(ctx context.Context) (answer.Settings, error) {
	reply, err := c.ask(ctx, answer.Request{Settings: true})
	if err != nil {
		return answer.Settings{}, err
	}
	return *reply.Settings, nil
}

func (c *Client) ask(ctx context.Context, request answer.Request) (*answer.Reply, error) {
	question := answer.Question{ObjectMeta: metav1.ObjectMeta{Name: "question"}, Spec: request}
	question.SetGroupVersionKind(answer.QuestionKind)
	body, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	// A standby turns the question away, and the next connection may reach the leader.
	err = retry.OnError(wait.Backoff{Duration: 10 * time.Millisecond, Factor: 1.5, Steps: 14}, apierrors.IsServiceUnavailable, func() error {
		result := c.rest.Post().AbsPath("/apis", answer.QuestionKind.GroupVersion().String(), "questions").
			Param("dryRun", metav1.DryRunAll).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx)
		if err := result.Error(); err != nil {
			return err
		}
		raw, _ := result.Raw()
		return json.Unmarshal(raw, &question)
	})
	switch reply := question.Reply; {
	case apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err):
		return nil, ErrNotServed
	case err != nil:
		if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
			if _, own, passedOn := strings.Cut(refusal.ErrStatus.Message, "denied the request: "); passedOn {
				refusal.ErrStatus.Message = own
			}
		}
		return nil, err
	case reply == nil || request.Settings && reply.Settings == nil || request.Explain != nil && reply.Answer == nil:
		return nil, errors.New("no manager answered the question; see `fairlead status`")
	}
	return question.Reply, nil
}
