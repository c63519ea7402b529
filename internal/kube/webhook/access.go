package webhook

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// Allowed asks the API server whether user could do this directly. Hooks use it
// so that nobody gains rights by having Fairlead act for them.
func Allowed(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, action authorizationv1.ResourceAttributes) (bool, error) {
	extra := make(map[string]authorizationv1.ExtraValue, len(user.Extra))
	for key, values := range user.Extra {
		extra[key] = authorizationv1.ExtraValue(values)
	}
	review, err := c.Clientset.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{User: user.Username, UID: user.UID, Groups: user.Groups, Extra: extra, ResourceAttributes: &action},
	}, metav1.CreateOptions{})
	if err != nil {
		return false, fmt.Errorf("checking the rights of %s: %w", user.Username, err)
	}
	return review.Status.Allowed, nil
}
