package images

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	"k8s.io/kubernetes/pkg/credentialprovider/plugin"
	"k8s.io/kubernetes/pkg/credentialprovider/secrets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// keyring returns the logins to try for a repository, in order. If it knows none, the one to try is nil.
type keyring func(ctx context.Context, repository string, refs []v1beta1.ReferenceObject) ([]*runtimeapi.AuthConfig, error)

func newKeyring(c *kube.Cluster, options Options) (keyring, error) {
	if (options.ProviderConfig == "") != (options.ProviderDir == "") {
		return nil, errors.New("--image-credential-provider-config and --image-credential-provider-bin-dir go together")
	}
	if options.ProviderConfig != "" {
		// A pull belongs to no pod, so the providers never ask for a ServiceAccount.
		if err := plugin.RegisterCredentialProviderPlugins(options.ProviderConfig, options.ProviderDir, nil, nil); err != nil {
			return nil, fmt.Errorf("--image-credential-provider-config: %w", err)
		}
	}
	client := kube.ClientFor[*corev1.Secret](c)
	return func(ctx context.Context, repository string, refs []v1beta1.ReferenceObject) (logins []*runtimeapi.AuthConfig, err error) {
		var found []corev1.Secret
		for _, ref := range refs {
			// Like the kubelet, try without a Secret that is missing.
			if secret, err := client.Fetch(ctx, ref.Namespace, ref.Name); err == nil {
				found = append(found, *secret)
			} else if !apierrors.IsNotFound(err) {
				return nil, fmt.Errorf("reading a pull Secret: %w", err)
			}
		}
		all, err := secrets.MakeDockerKeyring(found, plugin.NewExternalCredentialProviderDockerKeyring("", "", "", ""))
		if err != nil {
			// The parser's own words may quote the Secret.
			return nil, errors.New("a pull Secret does not hold a valid Docker configuration")
		}
		matching, _ := all.Lookup(repository)
		for _, m := range matching {
			logins = append(logins, &runtimeapi.AuthConfig{
				Username: m.Username, Password: m.Password, Auth: m.Auth,
				ServerAddress: m.ServerAddress, IdentityToken: m.IdentityToken, RegistryToken: m.RegistryToken,
			})
		}
		if len(logins) == 0 {
			logins = append(logins, nil)
		}
		return logins, nil
	}, nil
}
