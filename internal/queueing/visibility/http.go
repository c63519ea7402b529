package visibility

import (
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

var errStandby = apierrors.NewServiceUnavailable("only the leading replica knows the order of the queues; try again")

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
