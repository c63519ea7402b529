package manager

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

type definition = apiextensionsv1.CustomResourceDefinition

// raced reports whether another starting manager made the same write first.
func raced(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

func ensureNamespace(ctx context.Context, c *kube.Cluster, name string, hub bool) error {
	err := kube.ClientFor[*corev1.Namespace](c).Ensure(ctx, kube.Key{Name: name}, func(namespace *corev1.Namespace) (bool, error) {
		if hub {
			// A Karmada that has yet to be taken over would send it to every member.
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, "namespace.karmada.io/skip-auto-propagation", "true")
		}
		return false, nil
	})
	if raced(err) {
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
		err := retry.OnError(retry.DefaultRetry, raced, func() error {
			return client.Ensure(ctx, kube.KeyOf(want), func(stored *definition) (bool, error) {
				changed := !equality.Semantic.DeepEqual(stored.Spec, want.Spec)
				stored.Spec = want.Spec
				metav1.SetMetaDataLabel(&stored.ObjectMeta, webhook.OwnerLabel, webhook.OwnerName)
				return changed, nil
			})
		})
		if err == nil {
			// On a busy machine, polling at a fixed pace would starve the work that it waits for.
			pace := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 1.5, Steps: 20, Cap: 3 * time.Second}
			ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
			defer cancel()
			err = pace.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
				stored, err := client.Fetch(ctx, "", want.Name)
				return err == nil && apihelpers.IsCRDConditionTrue(stored, apiextensionsv1.Established), err
			})
		}
		if err != nil {
			return fmt.Errorf("installing the CRD %s: %w", want.Name, err)
		}
		return nil
	})
}
