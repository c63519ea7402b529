package visibility

import (
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

var errStandby = &apierrors.StatusError{ErrStatus: metav1.Status{
	Status: metav1.StatusFailure, Code: http.StatusServiceUnavailable, Reason: metav1.StatusReasonServiceUnavailable,
	Message: "only the leading replica knows the order of the queues; try again", Details: &metav1.StatusDetails{RetryAfterSeconds: 1},
}}

type user = frontproxy.User

// handler returns the body of an answer.
type handler func(*http.Request, user) (any, error)

func (h handler) serve(w http.ResponseWriter, r *http.Request, who user) error {
	body, err := h(r, who)
	if errors.Is(err, errStandby) {
		// Clients retry, and on a new connection the Service may pick the leader.
		w.Header().Set("Retry-After", "1")
		w.Header().Set("Connection", "close")
	}
	if err == nil {
		frontproxy.Answer(w, http.StatusOK, body)
	}
	return err
}
