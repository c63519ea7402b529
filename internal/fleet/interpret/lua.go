package interpret

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/fleet/interpret/script"
)

// Any program that can start a script's process can also be one.
func init() {
	script.ServeIfAsked("kube", map[string]script.Function{
		"resourceAdd": resourceAdd, "getResourceQuantity": resourceQuantity,
		"accuratePodRequirements": podRequirements, "getPodDependencies": podDependencies,
	})
}

// purpose ties an operation to a field of a customization, and to the function that its script defines.
type purpose struct {
	operation       config.InterpreterOperation
	field, function string
	script          *config.Script
}

func purposesOf(c *config.CustomizationRules) []purpose {
	return []purpose{
		{config.InterpretReplica, "replicaResource", "GetReplicas", c.ReplicaResource},
		{config.InterpretComponent, "componentResource", "GetComponents", c.ComponentResource},
		{config.ReviseReplica, "replicaRevision", "ReviseReplica", c.ReplicaRevision},
		{config.Retain, "retention", "Retain", c.Retention},
		{config.InterpretStatus, "statusReflection", "ReflectStatus", c.StatusReflection},
		{config.AggregateStatus, "statusAggregation", "AggregateStatus", c.StatusAggregation},
		{config.InterpretHealth, "healthInterpretation", "InterpretHealth", c.HealthInterpretation},
		{config.InterpretDependency, "dependencyInterpretation", "GetDependencies", c.DependencyInterpretation},
	}
}

func targetOf(c *config.ResourceInterpreterCustomization) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(c.Spec.Target.APIVersion, c.Spec.Target.Kind)
}

func scriptRules(c *config.ResourceInterpreterCustomization) (made []*rule) {
	if c == nil {
		return nil
	}
	target := targetOf(c)
	for _, p := range purposesOf(&c.Spec.Customizations) {
		if p.script != nil {
			made = append(made, &rule{
				title: "ResourceInterpreterCustomization " + c.Name, answer: p.run, guard: newGuard(script.Processes / 2), scripted: true,
				matches: func(kind schema.GroupVersionKind, operation config.InterpreterOperation) bool {
					return kind == target && operation == p.operation
				},
			})
		}
	}
	return made
}

func (p purpose) run(ctx context.Context, q question) (*answer, error) {
	a := &answer{}
	arguments := []any{q.object.Object}
	var results []any
	switch p.operation {
	case config.InterpretReplica:
		results = []any{&a.Replicas, &a.ReplicaRequirements}
	case config.InterpretComponent:
		results = []any{&a.Components}
	case config.InterpretStatus:
		results = []any{&a.RawStatus}
	case config.InterpretHealth:
		results = []any{&a.Healthy}
	case config.InterpretDependency:
		results = []any{&a.Dependencies}
	case config.ReviseReplica:
		arguments, results = append(arguments, q.replicas), []any{&a.object}
	case config.Retain:
		arguments, results = append(arguments, q.observed.Object), []any{&a.object}
	case config.AggregateStatus:
		arguments, results = append(arguments, q.items), []any{&a.object}
	}
	returned, err := script.Call(ctx, p.script.LuaScript, p.function, arguments...)
	if errors.Is(err, script.ErrStopped) {
		return nil, stalled{err}
	}
	for n := 0; err == nil && n < min(len(results), len(returned)); n++ {
		if err = decode.JSON(returned[n], results[n]); err != nil {
			err = fmt.Errorf("result %d of %s: %w", n+1, p.function, err)
		}
	}
	return a, err
}

// argument reads one of a function's arguments. A missing one leaves into as it is.
func argument(arguments []json.RawMessage, n int, into any) error {
	if n >= len(arguments) {
		return nil
	}
	return decode.JSON(arguments[n], into)
}

func total(arguments []json.RawMessage) (sum resource.Quantity, err error) {
	for n := range arguments {
		var amount resource.Quantity
		if err := argument(arguments, n, &amount); err != nil {
			return sum, err
		}
		sum.Add(amount)
	}
	return sum, nil
}

func resourceAdd(arguments []json.RawMessage) (any, error) {
	sum, err := total(arguments)
	return sum.String(), err
}

func resourceQuantity(arguments []json.RawMessage) (any, error) {
	amount, err := total(arguments[:min(len(arguments), 1)])
	if err == nil && amount.Sign() < 0 {
		err = fmt.Errorf("the quantity %s is negative", amount.String())
	}
	return amount.AsApproximateFloat64(), err
}

func podRequirements(arguments []json.RawMessage) (any, error) {
	var template corev1.PodTemplateSpec
	err := argument(arguments, 0, &template)
	return requirementsOf(&template.Spec), err
}

func podDependencies(arguments []json.RawMessage) (any, error) {
	var pod workload.Object
	var namespace string
	if err := errors.Join(argument(arguments, 0, &pod), argument(arguments, 1, &namespace)); err != nil {
		return nil, err
	}
	needs, err := workload.ProfileOf(schema.GroupKind{Kind: "Pod"}).Needs(pod, workload.NoLookup)
	return append([]config.DependentObjectReference{}, referencesTo(needs, namespace)...), err
}
