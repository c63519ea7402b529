package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"sync/atomic"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

// The facade writes with the manager's rights, so that its callers need none on
// the stored kind. It poses as itself with one more attribute, which names the
// caller to admission and to the audit log.
const callerKey = "fairlead.dev/on-behalf-of"

type ownIdentity struct {
	atomic.Pointer[frontproxy.User]
}

func self(ctx context.Context, c *kube.Cluster) (*frontproxy.User, error) {
	known := kube.Shared(c, func() *ownIdentity { return &ownIdentity{} })
	if known.Load() == nil {
		review, err := c.Clientset.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
		if err != nil {
			return nil, err
		}
		known.Store(&review.Status.UserInfo)
	}
	return known.Load(), nil
}

func onBehalfOf(ctx context.Context, c *kube.Cluster, caller frontproxy.User, header http.Header) error {
	manager, err := self(ctx, c)
	if err != nil {
		return err
	}
	text, err := json.Marshal(caller)
	impersonate(header, manager.Username, manager.Groups)
	header.Set(authenticationv1.ImpersonateUserExtraHeaderPrefix+url.PathEscape(callerKey), string(text))
	return err
}

func impersonate(header http.Header, user string, groups []string) {
	header.Set(authenticationv1.ImpersonateUserHeader, user)
	header[authenticationv1.ImpersonateGroupHeader] = groups
}

// Caller returns who is behind a write of a stored Cluster, and whether it came through the facade.
func Caller(ctx context.Context, c *kube.Cluster, writer frontproxy.User) (caller frontproxy.User, forwarded bool, err error) {
	manager, err := self(ctx, c)
	if err != nil || writer.Username != manager.Username || len(writer.Extra[callerKey]) != 1 {
		return writer, false, err
	}
	err = json.Unmarshal([]byte(writer.Extra[callerKey][0]), &caller)
	return caller, true, err
}
