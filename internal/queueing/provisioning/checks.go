package provisioning

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

const configKind = "ProvisioningRequestConfig"

// checks knows the AdmissionChecks' settings, and keeps their Active condition.
type checks struct {
	store   *kube.Store[*kueue.AdmissionCheck]
	configs *kube.Store[*kueue.ProvisioningRequestConfig]
	defined func() bool
}

func answeredHere(check *kueue.AdmissionCheck) bool {
	return check.Spec.ControllerName == kueue.ProvisioningRequestControllerName
}

// watchChecks calls changed, which must not block, when configOf may answer differently for a check.
func watchChecks(cluster *kube.Cluster, changed func(check string)) *checks {
	c := &checks{store: kube.Watch[*kueue.AdmissionCheck](cluster), configs: kube.Watch[*kueue.ProvisioningRequestConfig](cluster)}
	queue := kube.NewController(cluster, "provisioning-checks", 1, c.report)
	touch := func(check *kueue.AdmissionCheck) {
		if answeredHere(check) {
			queue.Enqueue(kube.KeyOf(check))
			changed(check.Name)
		}
	}
	touchAll := func() {
		for _, check := range c.store.List() {
			touch(check)
		}
	}
	c.defined = kube.Defined(cluster, requestResource, touchAll)
	c.configs.OnChange(func(_, _ *kueue.ProvisioningRequestConfig) { touchAll() })
	c.store.OnChange(func(old, check *kueue.AdmissionCheck) { touch(kube.Either(old, check)) })
	return c
}

// configOf returns a check's settings, or nil if it cannot work, and its Active condition.
func (c *checks) configOf(check *kueue.AdmissionCheck) (*kueue.ProvisioningRequestConfigSpec, metav1.Condition) {
	active := metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionFalse, Reason: "BadParametersRef", ObservedGeneration: check.Generation}
	ref := check.Spec.Parameters
	if ref == nil || ref.APIGroup != kueue.GroupName || ref.Kind != configKind {
		active.Message = fmt.Sprintf("spec.parameters must refer to a %s of %s", configKind, kueue.GroupName)
		return nil, active
	}
	config, ok := c.configs.Get(kube.Key{Name: ref.Name})
	if !ok {
		active.Message = fmt.Sprintf("%s %s does not exist", configKind, ref.Name)
		return nil, active
	}
	if !c.defined() {
		active.Reason, active.Message = "ProvisioningRequestNotDefined", fmt.Sprintf("The CRD %s is not installed; it comes with the cluster autoscaler", requestResource.Name())
		return nil, active
	}
	active.Status, active.Reason, active.Message = metav1.ConditionTrue, "Active", "The check can ask for nodes"
	return &config.Spec, active
}

func (c *checks) report(ctx context.Context, key kube.Key) error {
	check, ok := c.store.Get(key)
	if !ok || !answeredHere(check) {
		return nil
	}
	_, active := c.configOf(check)
	if check = check.DeepCopy(); !meta.SetStatusCondition(&check.Status.Conditions, active) {
		return nil
	}
	_, err := c.store.UpdateStatus(ctx, check)
	return err
}
