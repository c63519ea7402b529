// Package evictions is the switch that stops every eviction which Fairlead would
// decide on. It is a plain ConfigMap, so it can be set while no manager runs, and
// a manager reads it before its first decision.
package evictions

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// The ConfigMap, in the manager's namespace, and its keys.
const (
	ConfigMap  = "fairlead-evictions"
	StoppedKey = "stopped"
	ReasonKey  = "reason"
)

// State is what the switch says.
type State struct {
	Stopped bool   `json:"stopped"`
	Reason  string `json:"reason,omitempty"`
}

// stateOf takes anything but a plain "false" for a stop: a slip in an emergency must not leave evictions running.
func stateOf(stored *corev1.ConfigMap) State {
	if stored == nil || stored.Data[StoppedKey] == "false" {
		return State{}
	}
	return State{Stopped: true, Reason: stored.Data[ReasonKey]}
}

// Read asks the API server.
func Read(ctx context.Context, c *kube.Cluster, namespace string) (State, error) {
	stored, err := kube.ClientFor[*corev1.ConfigMap](c).Fetch(ctx, namespace, ConfigMap)
	return stateOf(stored), kube.UnlessGone(err)
}

// Set stores the switch. It never deletes it: a deletion may need a webhook that is down.
func Set(ctx context.Context, c *kube.Cluster, namespace string, state State) error {
	return kube.ClientFor[*corev1.ConfigMap](c).Ensure(ctx, kube.Key{Namespace: namespace, Name: ConfigMap}, func(stored *corev1.ConfigMap) (bool, error) {
		changed := stateOf(stored) != state
		if stored.Data = (map[string]string{StoppedKey: "false"}); state.Stopped {
			stored.Data = map[string]string{StoppedKey: "true", ReasonKey: state.Reason}
		}
		return changed, nil
	})
}

// Switch follows the ConfigMap.
type Switch struct {
	key   kube.Key
	store *kube.Store[*corev1.ConfigMap] // nil unless Watch was called
}

// Watch makes For follow the switch in namespace. It must come before the first call of For.
func Watch(c *kube.Cluster, namespace string) {
	key := kube.Key{Namespace: namespace, Name: ConfigMap}
	kube.Shared(c, func() Switch { return Switch{key, kube.WatchOne[*corev1.ConfigMap](c, key)} })
}

// For returns the cluster's Switch.
func For(c *kube.Cluster) Switch { return kube.Shared(c, func() Switch { return Switch{} }) }

// Stopped reports whether evictions are stopped now.
func (s Switch) Stopped() bool {
	if s.store == nil {
		return false
	}
	stored, _ := s.store.Get(s.key)
	return stateOf(stored).Stopped
}

// OnChange calls handle, which must not block, when evictions are stopped or resumed. They start out running.
func (s Switch) OnChange(handle func(stopped bool)) {
	if s.store == nil {
		return
	}
	s.store.OnChange(func(old, current *corev1.ConfigMap) {
		if stopped := stateOf(current).Stopped; stopped != stateOf(old).Stopped {
			handle(stopped)
		}
	})
}

// OnResume has controller look again at all that list returns when evictions are resumed.
func OnResume[T kube.Object](s Switch, list func() []T, controller *kube.Controller) {
	s.OnChange(func(stopped bool) {
		if !stopped {
			for _, obj := range list() {
				controller.Enqueue(kube.KeyOf(obj))
			}
		}
	})
}
