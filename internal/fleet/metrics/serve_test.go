package metrics

import (
	"net/http"
	"net/http/httptest"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fairlead.dev/fairlead/internal/member"
)

func TestOnlyPlainReadsAreForwarded(t *testing.T) {
	const root = "/apis/custom.metrics.k8s.io/v1beta1/namespaces/team/"
	for target, is := range map[string]func(error) bool{
		root + "%2e%2e/other/pods/*/load": apierrors.IsBadRequest,
		root + "pods/*/load?watch=true":   apierrors.IsMethodNotSupported,
		root + "pods/*/load":              apierrors.IsNotFound,
	} {
		if _, err := forward(httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil), &member.Pool{}); !is(err) {
			t.Errorf("%s: %v", target, err)
		}
	}
}
