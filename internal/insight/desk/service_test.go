package desk_test

import (
	"context"
	"testing"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/desk"
)

func TestAQuestionThatWaitsForTheAPIServerHoldsNobodyUp(t *testing.T) {
	c := newCluster(t)
	c.nodes(1)
	c.queue("q")
	c.gangJob("a", "q", 1, 0, time.Hour)
	serve, subject := desk.Counter(c.desk()), gangJob
	subject.Name = "a"
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	waiting, resume, slow := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		_, err := serve(ctx, "slow", subject, func(authorizationv1.ResourceAttributes) (bool, error) {
			close(waiting)
			<-resume
			return false, nil
		})
		slow <- err
	}()
	<-waiting
	if reply, err := serve(ctx, "another", subject, desk.Everything); err != nil || reply.Answer.State != answer.Running {
		t.Errorf("another caller got %+v, %v", reply.Answer, err)
	}
	close(resume)
	if err := <-slow; !apierrors.IsForbidden(err) {
		t.Errorf("the caller without rights got %v", err)
	}
}
