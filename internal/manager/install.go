package manager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

type definition = apiextensionsv1.CustomResourceDefinition

func ensureNamespace(ctx context.Context, c *kube.Cluster, name string, hub bool) error {
	err := kube.ClientFor[*corev1.Namespace](c).Ensure(ctx, kube.Key{Name: name}, func(namespace *corev1.Namespace) (bool, error) {
		if hub {
			// A Karmada that has yet to be taken over would send it to every member.
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, "namespace.karmada.io/skip-auto-propagation", "true")
		}
		return false, nil
	})
	if kube.Raced(err) {
		return nil
	}
	return err
}

// checkOwnership refuses to serve kinds that another installation defined: its
// controllers may be running, and two schedulers must not share one set of jobs.
func checkOwnership(ctx context.Context, c *kube.Cluster, definitions []*definition, mayInstall bool) error {
	return kube.Each(ctx, definitions, func(ctx context.Context, want *definition) error {
		stored, err := kube.ClientFor[*definition](c).Fetch(ctx, "", want.Name)
		switch {
		case apierrors.IsNotFound(err) && mayInstall:
			return nil
		case apierrors.IsNotFound(err):
			return fmt.Errorf("the CRD %s is missing: apply `fairlead manifests --crds`, or run with --standalone", want.Name)
		case err == nil && stored.Labels[webhook.OwnerLabel] != webhook.OwnerName:
			return fmt.Errorf("the CRD %s belongs to another installation: `fairlead takeover` moves its API to Fairlead", want.Name)
		}
		return err
	})
}

func installCRDs(ctx context.Context, c *kube.Cluster, definitions []*definition) error {
	client := kube.ClientFor[*definition](c)
	return kube.Each(ctx, definitions, func(ctx context.Context, want *definition) error {
		apiextensionsv1.SetDefaults_CustomResourceDefinitionSpec(&want.Spec)
		err := retry.OnError(retry.DefaultRetry, kube.Raced, func() error {
			return client.Ensure(ctx, kube.KeyOf(want), func(stored *definition) (bool, error) {
				changed := !equality.Semantic.DeepEqual(stored.Spec, want.Spec)
				stored.Spec = want.Spec
				metav1.SetMetaDataLabel(&stored.ObjectMeta, webhook.OwnerLabel, webhook.OwnerName)
				return changed, nil
			})
		})
		if err == nil {
			err = kube.AwaitEstablished(ctx, c, want.Name)
		}
		if err != nil {
			return fmt.Errorf("installing the CRD %s: %w", want.Name, err)
		}
		return nil
	})
}
