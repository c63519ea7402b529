// Package provisioning answers the admission checks that ask a cluster autoscaler
// for nodes, through ProvisioningRequests. That kind's CRD may come at any time.
package provisioning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/resources"
)

type controller struct {
	*checks
	cluster   *kube.Cluster
	workloads *claim.Workloads
	requests  *kube.Store[*kube.Unstructured]
	ownedBy   func(metav1.Object) []*kube.Unstructured
	// templates are not cached: each is read once when it is made and once when it goes.
	templates *kube.Client[*corev1.PodTemplate]
}

// Setup declares the controllers for the checks themselves and for their Workloads.
func Setup(cluster *kube.Cluster, rules *claim.Rules) {
	c := &controller{
		cluster: cluster, workloads: claim.NewWorkloads(rules),
		requests: kube.Follow(cluster, requestResource), templates: kube.ClientFor[*corev1.PodTemplate](cluster),
	}
	c.ownedBy = c.requests.ByController()
	queue := kube.NewController(cluster, "provisioning", kube.Parallelism/3, c.reconcile)
	using := c.workloads.Index("reserved-with-check", reservedWith)
	c.checks = watchChecks(cluster, func(check string) {
		for _, wl := range using(check) {
			queue.Enqueue(kube.KeyOf(wl))
		}
	})
	c.workloads.OnChange(func(old, wl *kueue.Workload) {
		if wl != nil && len(reservedWith(wl)) > 0 || old != nil && len(reservedWith(old)) > 0 {
			queue.Enqueue(kube.KeyOf(kube.Either(old, wl)))
		}
	})
	c.requests.OnChange(func(old, current *kube.Unstructured) {
		r := kube.Either(old, current)
		if owner := kube.ControllerOf(r, workloadKind.GroupKind()); owner != nil {
			queue.Enqueue(kube.Key{Namespace: r.GetNamespace(), Name: owner.Name})
		}
	})
}

// reservedWith names the checks that wl holds quota for.
func reservedWith(wl *kueue.Workload) (names []string) {
	if len(wl.Status.AdmissionChecks) > 0 && state.Reserved(wl) && !state.Evicted(wl) && !state.Finished(wl) {
		for _, check := range wl.Status.AdmissionChecks {
			names = append(names, check.Name)
		}
	}
	return names
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	wl, ok := c.workloads.Get(key)
	if !ok {
		return nil // the garbage collector takes its requests
	}
	stored := c.ownedBy(wl)
	requests := make([]*request, len(stored))
	for i, obj := range stored {
		requests[i] = &request{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, requests[i]); err != nil {
			return fmt.Errorf("reading ProvisioningRequest %s: %w", obj.GetName(), err)
		}
	}
	var verdicts []verdict
	for _, name := range reservedWith(wl) {
		if check, ok := c.store.Get(kube.Key{Name: name}); ok && answeredHere(check) {
			config, _ := c.configOf(check)
			verdicts = append(verdicts, decide(wl, state.Check(wl, name), config, requests))
		}
	}

	for i, r := range requests {
		if !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.keep == r.Name }) && !c.requests.Deleting(stored[i]) {
			if err := c.withdraw(ctx, wl, r, stored[i]); err != nil {
				return err
			}
		}
	}
	var failure error
	for i := range verdicts {
		v := &verdicts[i]
		// The going of a namesake leads back here.
		if v.create != nil && !slices.ContainsFunc(requests, func(r *request) bool { return r.Name == v.create.Name }) {
			failure = errors.Join(failure, c.attempt(ctx, wl, v))
		}
	}
	return errors.Join(failure, c.answer(ctx, wl, verdicts))
}

// attempt places a verdict's order, and puts any trouble with that into its answer.
func (c *controller) attempt(ctx context.Context, wl *kueue.Workload, v *verdict) error {
	switch err := c.place(ctx, wl, v.create); {
	case err == nil:
		c.cluster.Note(wl, "ProvisioningRequestCreated", fmt.Sprintf("Created ProvisioningRequest: %q", v.create.Name))
		return nil
	case errors.Is(err, claim.ErrConflict):
		v.answer.State, v.answer.Message = kueue.CheckStateRejected, err.Error()
		return nil
	default:
		v.answer.Message = fmt.Sprintf("Cannot create ProvisioningRequest %s: %.2000s", v.create.Name, err)
		c.cluster.Warn(wl, "FailedCreate", v.answer.Message)
		return err
	}
}

// place creates the templates first, since the autoscaler reads them as soon as it sees the request.
func (c *controller) place(ctx context.Context, wl *kueue.Workload, o *order) error {
	for i, sets := range o.podSets {
		template := sets[0].Template
		template.Spec = *resources.WithRequests(&template.Spec)
		directives, err := c.workloads.Start(wl, sets[0].Name, workload.DirectivesOf(&template))
		if err != nil {
			return err
		}
		claim.Unmarked(directives).Store(&template)
		made := ownedBy(wl, o.Spec.PodSets[i].Template.Name)
		err = c.templates.Ensure(ctx, kube.KeyOf(&made), func(stored *corev1.PodTemplate) (bool, error) {
			if stored.UID == "" {
				stored.ObjectMeta = made
			} else if !metav1.IsControlledBy(stored, wl) {
				return false, fmt.Errorf("the PodTemplate %s belongs to something else", stored.Name)
			}
			stored.Template = template
			return true, nil
		})
		if err != nil {
			return err
		}
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&o.request)
	if err != nil {
		return err
	}
	obj := &kube.Unstructured{Object: fields}
	obj.SetGroupVersionKind(requestResource.GroupVersionKind)
	_, err = c.requests.Create(ctx, obj)
	return err
}

// withdraw deletes the request last, since only it leads to its templates. Left
// to the garbage collector, they could be taken from under a request of the same name.
func (c *controller) withdraw(ctx context.Context, wl *kueue.Workload, r *request, stored *kube.Unstructured) error {
	for _, set := range r.Spec.PodSets {
		template, err := c.templates.Fetch(ctx, wl.Namespace, set.Template.Name)
		if err == nil && (metav1.IsControlledBy(template, wl) || metav1.IsControlledBy(template, r)) {
			err = c.templates.Delete(ctx, template)
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return c.requests.Delete(ctx, stored)
}

func (c *controller) answer(ctx context.Context, wl *kueue.Workload, verdicts []verdict) error {
	_, err := c.workloads.Report(ctx, wl, func(edited *kueue.Workload) (changed bool) {
		for _, v := range verdicts {
			changed = state.SetCheck(edited, v.answer, time.Now()) || changed
		}
		return changed
	})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	for _, v := range verdicts {
		if v.answer.State != state.Check(wl, v.answer.Name).State {
			c.cluster.Note(wl, "AdmissionCheckUpdated", fmt.Sprintf("AdmissionCheck %s answered %s: %s", v.answer.Name, v.answer.State, v.answer.Message))
		}
	}
	return nil
}
