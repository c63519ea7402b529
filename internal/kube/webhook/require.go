package webhook

import (
	"context"
	"errors"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
)

// Require is Allowed, with a refusal as a problem of the field that asks for the action.
func Require(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, action authorizationv1.ResourceAttributes, path *field.Path) (field.ErrorList, error) {
	if allowed, err := Allowed(ctx, c, user, action); allowed || err != nil {
		return nil, err
	}
	what := strings.TrimSpace(strings.TrimSuffix(action.Resource+"/"+action.Subresource, "/") + " " + action.Name)
	where := "every namespace"
	if action.Namespace != "" {
		where = "namespace " + action.Namespace
	}
	return field.ErrorList{field.Forbidden(path, user.Username+" may not "+action.Verb+" "+what+" in "+where)}, nil
}

// Blame turns the API server's refusal of an embedded object as invalid into problems
// below path. Any other refusal, such as a quota's, may pass, and is no problem.
func Blame(err error, path *field.Path) (problems field.ErrorList) {
	for _, cause := range Causes(err) {
		problems = append(problems, field.Invalid(path.Child(cause.Field), field.OmitValueType{}, cause.Message))
	}
	return problems
}

// Causes returns what is wrong with the fields of a refused object, whether the
// refusal calls it invalid or comes from a hook that Forbids.
func Causes(err error) (causes []metav1.StatusCause) {
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok && refusal.ErrStatus.Details != nil {
		for _, cause := range refusal.ErrStatus.Details.Causes {
			if apierrors.IsInvalid(err) || strings.HasPrefix(string(cause.Type), "FieldValue") {
				causes = append(causes, cause)
			}
		}
	}
	return causes
}
