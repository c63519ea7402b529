package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	probeLabel  = "fairlead.dev/admission-probe"
	probeAnswer = "the probe reached Fairlead"
)

var probeHook = Hook{
	Name: "probe", Own: true, operations: []registration.OperationType{Create},
	resources: []kube.Resource{kube.ResourceOf(coordinationv1.SchemeGroupVersion.WithKind("Lease"))},
	review: func(context.Context, *admissionv1.AdmissionRequest) ([]jsonpatch.Operation, error) {
		return nil, apierrors.NewBadRequest(probeAnswer)
	},
}

// probeScope selects the probes for this revision of the registration and all earlier ones.
func probeScope(revision int64) Scope {
	return Scope{
		Objects: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: probeLabel, Operator: metav1.LabelSelectorOpExists}}},
		Conditions: []registration.MatchCondition{{
			Name: "is-loaded", Expression: fmt.Sprintf("int(object.metadata.labels[%q]) <= %d", probeLabel, revision),
		}},
	}
}

// Probe checks, by a dry run, that the API server has loaded the registration as
// it is now stored, and that its calls get through.
func (r *Registrar) Probe(ctx context.Context) error {
	stored, err := r.configurations.Fetch(ctx, "", ConfigurationName)
	if err != nil {
		return fmt.Errorf("reading the admission webhook's registration: %w", err)
	}
	return r.probe(ctx, revisionOf(stored))
}

// awaitLoaded asks for no later revision than the caller's own: while others keep widening, the latest is never loaded.
func (r *Registrar) awaitLoaded(ctx context.Context, revision int64) (err error) {
	pace := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.5, Steps: 15, Cap: 250 * time.Millisecond}
	ended := pace.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err = r.probe(ctx, revision)
		return err == nil, nil
	})
	return cmp.Or(err, ended)
}

func (r *Registrar) probe(ctx context.Context, revision int64) error {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Name: "fairlead-admission-probe", Labels: map[string]string{probeLabel: strconv.FormatInt(revision, 10)},
	}}
	_, err := r.cluster.Clientset.CoordinationV1().Leases(r.namespace).Create(ctx, lease, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case err == nil:
		return errors.New("the API server does not call the admission webhook")
	case strings.Contains(err.Error(), probeAnswer):
		return nil
	default:
		return fmt.Errorf("the API server cannot reach the admission webhook: %w", err)
	}
}
