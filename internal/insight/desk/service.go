package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	registration "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/insight/why"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	// maxPatience keeps an answer within the time that the API server waits for a webhook.
	maxPatience = 5 * time.Second
	// refreshEvery bounds what a question has to catch up with.
	refreshEvery  = 10 * time.Second
	refreshInRush = time.Minute
	// rightsLife is how long the API server's word on someone's rights is believed.
	rightsLife = 10 * time.Second
)

var errStandby = apierrors.NewServiceUnavailable("only a leading manager that has read the cluster can answer; try again")

// Service answers the Questions that reach a manager.
type Service struct {
	cluster  *kube.Cluster
	settings answer.Settings
	desk     atomic.Pointer[Desk]
	rations  *rations
	line     *semaphore.Weighted
	rights   *cache.LRUExpireCache
}

// NewService is for every replica.
func NewService(c *kube.Cluster, settings answer.Settings) *Service {
	return &Service{cluster: c, settings: settings, rations: newRations(time.Now, c.Strained), line: semaphore.NewWeighted(1), rights: cache.NewLRUExpireCache(maxCallers)}
}

// Hooks are how questions arrive: the API server authenticates the caller, and
// passes on the dry run. The second keeps any from being stored, even while Fairlead is down.
func (s *Service) Hooks() []webhook.Hook {
	hook := func(name, condition string, admit webhook.Admit[*kube.Unstructured]) webhook.Hook {
		h := webhook.ForResources(name, []kube.Resource{kube.ResourceOf(answer.QuestionKind)}, admit, webhook.Create)
		h.Own, h.Once, h.Scopes = true, true, func([]string) []webhook.Scope {
			return []webhook.Scope{{Conditions: []registration.MatchCondition{{Name: "dry-run", Expression: condition}}}}
		}
		return h
	}
	asked := hook("questions", "request.?dryRun.orValue(false)", s.reply)
	asked.Guarded = true
	return []webhook.Hook{asked, hook("stored-questions", "!request.?dryRun.orValue(false)", func(context.Context, webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
		return nil, apierrors.NewBadRequest("a Question is never stored; ask it as a dry run, as `fairlead explain` does")
	})}
}

// Lead declares the twin. It comes after the real scheduler, whose caches Kubernetes' plugins are lent.
func (s *Service) Lead(ctx context.Context) error {
	t, err := twin.New(ctx, s.cluster, s.settings)
	if err != nil {
		return err
	}
	s.cluster.Go(func(ctx context.Context) {
		d := newDesk(s.cluster, t, time.Now)
		if t.Prepare() != nil {
			return // the manager is stopping
		}
		var refreshed time.Time
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if rush := s.cluster.Strained(); !rush || time.Since(refreshed) > refreshInRush {
				refreshed = time.Now()
				_ = d.use(ctx, func() { t.Refresh(refreshed, rush) }) // a failure is in the status
			}
			s.desk.Store(d)
		}, refreshEvery)
	})
	return s.open(ctx)
}

// LeadHub is Lead for a hub, whose engines keep nothing that would need a twin.
func (s *Service) LeadHub(ctx context.Context) error {
	s.cluster.Go(func(context.Context) { s.desk.Store(newDesk(s.cluster, nil, time.Now)) })
	return s.open(ctx)
}

func (s *Service) open(ctx context.Context) error {
	if err := openToAll(ctx, s.cluster); apierrors.IsForbidden(err) {
		s.cluster.SetWarning("questions", "only administrators can use `fairlead explain`, since the manager may not grant it to others: "+err.Error())
	} else if err != nil {
		return err
	}
	return nil
}

func (s *Service) reply(ctx context.Context, request webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
	var question answer.Question
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(request.Object.Object, &question); err != nil {
		return nil, apierrors.NewBadRequest("spec: " + err.Error())
	}
	asked, path := question.Spec, field.NewPath("spec")
	if asked.Patience.Duration > maxPatience {
		return field.ErrorList{field.Invalid(path.Child("patience"), asked.Patience.Duration.String(), "must be at most "+maxPatience.String())}, nil
	} else if (asked.Explain != nil) == asked.Settings {
		return field.ErrorList{field.Required(path, "either explain or settings")}, nil
	}
	d := s.desk.Load()
	if d == nil && !asked.Settings {
		return nil, errStandby
	}
	reply, err := s.serve(ctx, d, request.User.Username, asked, s.rightsOf(ctx, request.User))
	if err == nil {
		request.Object.Object["reply"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&reply)
	}
	return nil, err
}

// serve joins the line only with the subject in hand. Waiting for the API server is not charged, so it must hold nobody up.
func (s *Service) serve(ctx context.Context, d *Desk, caller string, asked answer.Request, may Rights) (reply answer.Reply, err error) {
	ticket, delay := s.rations.admit(caller)
	if ticket == nil {
		return reply, tooMany(delay)
	}
	var question why.Question
	if asked.Settings {
		reply.Settings, err = s.tell(may)
	} else if question, err = d.prepare(ctx, *asked.Explain, asked.Patience.Duration, may); err == nil {
		err = s.line.Acquire(ctx, 1)
	}
	if asked.Settings || err != nil {
		ticket.pay(0)
		return reply, err
	}
	defer s.line.Release(1)
	// The next in line must find this one paid for.
	var took time.Duration
	defer func() { ticket.pay(took) }()
	if delay = ticket.overdue(); delay > 0 {
		return reply, tooMany(delay)
	}
	question.Patience = ticket.patience(question.Patience)
	reply.Answer = new(answer.Answer)
	*reply.Answer, took, err = d.work(ctx, question)
	return reply, err
}

func tooMany(delay time.Duration) error {
	return apierrors.NewTooManyRequests("too many questions; scheduling comes first", 1+int(delay.Seconds()))
}

// tell is for those who could take a snapshot.
func (s *Service) tell(may Rights) (*answer.Settings, error) {
	allowed, err := may(authorizationv1.ResourceAttributes{Verb: "list", Resource: "pods"})
	if err == nil && !allowed {
		err = apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "", errors.New("the manager's settings are for those who may list pods in all namespaces"))
	}
	return &s.settings, err
}

func (s *Service) rightsOf(ctx context.Context, user authenticationv1.UserInfo) Rights {
	who, _ := json.Marshal(user) // it holds only strings
	return func(action authorizationv1.ResourceAttributes) (bool, error) {
		key := fmt.Sprintf("%s %q %q %q %q %q", who, action.Verb, action.Group, action.Resource, action.Namespace, action.Name)
		if allowed, known := s.rights.Get(key); known {
			return allowed.(bool), nil
		}
		allowed, err := webhook.Allowed(ctx, s.cluster, user, action)
		// Someone who was refused a question may have been granted it by the next.
		if err == nil && (allowed || action.Verb == "list") {
			s.rights.Add(key, allowed, rightsLife)
		}
		return allowed, err
	}
}
