package enrol

import (
	"context"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/client-go/kubernetes"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	// RenewalCheck is how often to call Renew. It suits the shortest life that a token can have.
	RenewalCheck = 2 * time.Minute
	// renewalPatience bounds a call to a member whose health the hub does not follow.
	renewalPatience = 15 * time.Second
	// renewAnnotation is "true" on the Secrets whose tokens Fairlead obtained.
	renewAnnotation = "fairlead.dev/renew-token"
	// tokenLife is what is asked for. An API server may grant less.
	tokenLife = 365 * 24 * time.Hour
)

// Role is one of the two identities that the hub has in a member.
type Role int

// The roles.
const (
	Manager Role = iota
	Impersonator
)

// UnusableError says that a Cluster's credentials are missing, not that they could not be read.
type UnusableError string

func (e UnusableError) Error() string { return string(e) }

// Access reads from the hub how to reach a member in a role.
func Access(ctx context.Context, hub *kube.Cluster, record *cluster.Cluster, role Role) (member.Access, error) {
	spec := record.Spec
	access := member.Access{Server: spec.APIEndpoint, Insecure: spec.InsecureSkipTLSVerification, ProxyURL: spec.ProxyURL, ProxyHeader: spec.ProxyHeader}
	if spec.APIEndpoint == "" {
		return access, UnusableError("spec.apiEndpoint is not set")
	}
	read := func(field string, ref *cluster.LocalSecretReference) (map[string][]byte, error) {
		if ref == nil {
			return nil, UnusableError(field + " is not set")
		}
		secret, err := kube.ClientFor[*corev1.Secret](hub).Fetch(ctx, ref.Namespace, ref.Name)
		if apierrors.IsNotFound(err) {
			return nil, UnusableError(fmt.Sprintf("%s: there is no Secret %s/%s", field, ref.Namespace, ref.Name))
		} else if err != nil {
			return nil, err
		}
		return secret.Data, nil
	}
	field, ref := "spec.secretRef", spec.SecretRef
	if role == Impersonator && ref == nil {
		field, ref = "spec.impersonatorSecretRef", spec.ImpersonatorSecretRef // all that the hub has of a pull member
	}
	data, err := read(field, ref)
	if access.CA = data[cluster.SecretCAKey]; err == nil && role == Impersonator && spec.SecretRef != nil {
		field = "spec.impersonatorSecretRef"
		data, err = read(field, spec.ImpersonatorSecretRef)
	}
	if access.Token = string(data[cluster.SecretTokenKey]); err == nil && access.Token == "" {
		err = UnusableError(field + ": the Secret has no " + cluster.SecretTokenKey)
	}
	return access, err
}

func issue(ctx context.Context, issuer kubernetes.Interface, namespace, account string) ([]byte, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLife / time.Second))}}
	request, err := issuer.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, account, request, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("getting a token for %s/%s: %w", namespace, account, err)
	}
	return []byte(request.Status.Token), nil
}

// Renew replaces the token in a Secret that Join made, once a third of its life
// is over. It returns the Secret as it is then stored.
func Renew(ctx context.Context, secrets *kube.Client[*corev1.Secret], secret *corev1.Secret, issuer *kube.Cluster) (*corev1.Secret, error) {
	return renew(ctx, secrets, secret, issuer.Clientset, time.Now())
}

// RenewProxy is Renew for the proxy's token of a pull member, which has to ask for its own successor.
func RenewProxy(ctx context.Context, hub *kube.Cluster, record *cluster.Cluster, now time.Time) error {
	access, err := Access(ctx, hub, record, Impersonator)
	if err != nil {
		return err
	}
	config, err := access.Config(nil)
	if err != nil {
		return err
	}
	config.Timeout = renewalPatience
	issuer, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	secrets, ref := kube.ClientFor[*corev1.Secret](hub), record.Spec.ImpersonatorSecretRef
	secret, err := secrets.Fetch(ctx, ref.Namespace, ref.Name)
	if err == nil {
		_, err = renew(ctx, secrets, secret, issuer, now)
	}
	return err
}

func renew(ctx context.Context, secrets *kube.Client[*corev1.Secret], secret *corev1.Secret, issuer kubernetes.Interface, now time.Time) (*corev1.Secret, error) {
	namespace, account, due := renewal(secret, now)
	if !due {
		return secret, nil
	}
	token, err := issue(ctx, issuer, namespace, account)
	if err != nil {
		return nil, err
	}
	secret = secret.DeepCopy()
	secret.Data[cluster.SecretTokenKey] = token
	return secrets.Update(ctx, secret)
}

func renewal(secret *corev1.Secret, now time.Time) (namespace, account string, due bool) {
	var claims jwt.RegisteredClaims
	_, _, err := jwt.NewParser().ParseUnverified(string(secret.Data[cluster.SecretTokenKey]), &claims)
	if err != nil || secret.Annotations[renewAnnotation] != "true" || claims.IssuedAt == nil || claims.ExpiresAt == nil {
		return "", "", false
	}
	namespace, account, err = serviceaccount.SplitUsername(claims.Subject)
	return namespace, account, err == nil && now.Sub(claims.IssuedAt.Time) >= claims.ExpiresAt.Sub(claims.IssuedAt.Time)/3
}
