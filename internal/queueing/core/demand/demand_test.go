package demand

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/yaml"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/config"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func fill[T any](t *testing.T, informer cache.SharedIndexInformer, objects ...string) {
	t.Helper()
	for _, text := range objects {
		if err := informer.GetIndexer().Add(parse[T](t, text)); err != nil {
			t.Fatal(err)
		}
	}
}

func newPricer(t *testing.T) *Pricer {
	kinds := informers.NewSharedInformerFactory(nil, 0)
	fill[corev1.LimitRange](t, kinds.Core().V1().LimitRanges().Informer(),
		`{metadata: {namespace: limited, name: r}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}, default: {cpu: 4}, max: {cpu: 8}}]}}`)
	fill[nodev1.RuntimeClass](t, kinds.Node().V1().RuntimeClasses().Informer(), `{metadata: {name: vm}, handler: vm, overhead: {podFixed: {cpu: 250m}}}`)
	fill[resourcev1.DeviceClass](t, kinds.Resource().V1().DeviceClasses().Informer(),
		`{metadata: {name: whole}, spec: {extendedResourceName: vendor.io/gpu}}`, `{metadata: {name: parts}, spec: {extendedResourceName: vendor.io/part}}`)
	part := func(name, size string) string {
		return fmt.Sprintf(`{name: %s, attributes: {size: {string: %[1]s}}, consumesCounters: [{counterSet: s, counters: {memory: {value: %s}}}]}`, name, size)
	}
	fill[resourcev1.ResourceSlice](t, kinds.Resource().V1().ResourceSlices().Informer(),
		`{metadata: {name: new}, spec: {driver: vendor.io, pool: {name: p, generation: 2}, devices: [`+part("small", "5Gi")+","+part("large", "20Gi")+`]}}`,
		`{metadata: {name: old}, spec: {driver: vendor.io, pool: {name: p, generation: 1}, devices: [`+part("huge", "80Gi")+`]}}`)
	for name, request := range map[string]string{
		"two":      "exactly: {deviceClassName: whole, count: 2}",
		"all":      "exactly: {deviceClassName: whole, allocationMode: All}",
		"unmapped": "exactly: {deviceClassName: other}",
		"either":   "firstAvailable: [{name: a, deviceClassName: whole}]",
		"any-part": "exactly: {deviceClassName: parts}",
		"small":    `exactly: {deviceClassName: parts, count: 2, selectors: [{cel: {expression: 'device.attributes["vendor.io"].size == "small"'}}]}`,
		"none":     `exactly: {deviceClassName: parts, selectors: [{cel: {expression: "false"}}]}`,
	} {
		fill[resourcev1.ResourceClaimTemplate](t, kinds.Resource().V1().ResourceClaimTemplates().Informer(),
			fmt.Sprintf(`{metadata: {namespace: plain, name: %s}, spec: {spec: {devices: {requests: [{name: r, %s}]}}}}`, name, request))
	}
	return NewPricer(*parse[config.Resources](t, `
excludeResourcePrefixes: [free.io/]
transformations:
- {input: a.io/slice, strategy: Replace, outputs: {a.io/memory: 5Gi, a.io/credits: 10}}
- {input: a.io/cores, strategy: Retain, multiplyBy: a.io/cards, outputs: {a.io/credits: 500m}}
- {input: a.io/credits, strategy: Replace, outputs: {a.io/never: 1}}
deviceClassMappings:
- {name: gpus, deviceClassNames: [whole]}
- {name: gpu-memory, deviceClassNames: [parts], sources: [{counter: {name: memory, driver: vendor.io, deviceSelector: {cel: {expression: "true"}}}}]}`), kinds)
}

func TestPrice(t *testing.T) {
	p := newPricer(t)
	one := func(resources string) string { return "containers: [{name: c, resources: {" + resources + "}}]" }
	claim := func(template string) string {
		return one("") + ", resourceClaims: [{name: d, resourceClaimTemplateName: " + template + "}]"
	}
	for _, c := range []struct{ name, namespace, spec, want string }{
		{"a limit outranks a default request", "limited", one("limits: {cpu: 3}"), "cpu=3"},
		{"a default request", "limited", one(""), "cpu=1"},
		{"above a LimitRange", "limited", one("limits: {cpu: 9}"), "LimitRange r refuses it: maximum cpu usage per Container is 8, but limit is 9"},
		{"above a default limit", "limited", one("requests: {cpu: 5}"), "container c: its request of 5 for cpu is above its limit of 4"},
		{"an absurd amount", "plain", one(`requests: {cpu: "1e999999999"}, limits: {cpu: 1}`), "container c: the amount of cpu must be between 0 and 9007199254740992"},
		{"an init container runs beside earlier sidecars", "plain", one("requests: {cpu: 1}") +
			", initContainers: [{name: s, restartPolicy: Always, resources: {requests: {cpu: 2}}}, {name: i, resources: {limits: {cpu: 4}}}]", "cpu=6"},
		{"the pod's own request", "plain", one("requests: {cpu: 1}") + ", resources: {requests: {cpu: 2}}", "cpu=2"},
		{"the pod's own limit", "plain", one("") + ", resources: {limits: {cpu: 2}}", "cpu=2"},
		{"overhead", "plain", one("requests: {cpu: 1}") + ", runtimeClassName: vm", "cpu=1250m"},
		{"no such runtime", "plain", one("") + ", runtimeClassName: x", "RuntimeClass x does not exist"},
		{"excluded", "plain", one("limits: {free.io/x: 1, cpu: 1}"), "cpu=1"},
		{"transformed", "plain", one("limits: {a.io/slice: 2, a.io/cores: 3, a.io/cards: 2}"), "a.io/cards=2 a.io/cores=3 a.io/credits=23 a.io/memory=10737418240"},
		{"devices", "plain", claim("two"), "gpus=2"},
		{"an extended resource", "plain", one("limits: {vendor.io/gpu: 3}"), "gpus=3"},
		{"the dearest partition", "plain", claim("any-part"), "gpu-memory=21474836480"},
		{"selected partitions", "plain", claim("small"), "gpu-memory=10737418240"},
		{"no partition", "plain", claim("none"), "request r of ResourceClaimTemplate none: no device matches it and consumes the counter memory"},
		{"every device", "plain", claim("all"), "request r of ResourceClaimTemplate all: allocationMode All cannot be charged in advance"},
		{"alternatives", "plain", claim("either"), "request r of ResourceClaimTemplate either: firstAvailable cannot be charged in advance"},
		{"an unmapped class", "plain", claim("unmapped"), "request r of ResourceClaimTemplate unmapped: DeviceClass other is not in the configuration's resources.deviceClassMappings"},
		{"another namespace's template", "limited", claim("two"), "ResourceClaimTemplate two does not exist"},
	} {
		spec := parse[corev1.PodSpec](t, "{"+c.spec+"}")
		before := spec.String()
		charge, err := p.Price(c.namespace, spec)
		var amounts []string
		for _, name := range slices.Sorted(maps.Keys(charge)) {
			amounts = append(amounts, fmt.Sprintf("%s=%s", name, new(charge[name])))
		}
		got := strings.Join(amounts, " ")
		if err != nil {
			got = err.Error()
		}
		if got != c.want || spec.String() != before {
			t.Errorf("%s:\n got %s\nwant %s\nspec unchanged: %t", c.name, got, c.want, spec.String() == before)
		}
	}
}

func TestRefusal(t *testing.T) {
	const (
		spot     = "nodeLabels: {tier: spot}"
		tainted  = "nodeTaints: [{key: k, effect: NoSchedule}]"
		mismatch = "its labels do not match the node selector or affinity"
	)
	terms := func(terms string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
	}
	for _, c := range []struct{ pod, flavor, want string }{
		{"", tainted, "untolerated taint k:NoSchedule"},
		{"tolerations: [{key: k, operator: Exists}]", tainted, ""},
		{"", tainted + ", tolerations: [{operator: Exists}]", ""},
		{"", "nodeTaints: [{key: k, effect: PreferNoSchedule}]", ""},
		{"nodeSelector: {tier: gold}", spot, mismatch},
		{"nodeSelector: {tier: spot, zone: a}", spot, ""},
		{terms("{matchExpressions: [{key: tier, operator: NotIn, values: [spot]}, {key: zone, operator: Exists}]}"), spot, mismatch},
		{terms("{matchExpressions: [{key: tier, operator: In, values: [spot]}, {key: zone, operator: Exists}]}"), spot, ""},
		{terms("{matchExpressions: [{key: tier, operator: DoesNotExist}]}, {matchExpressions: [{key: zone, operator: Exists}]}"), spot, ""},
	} {
		needs := NeedsOf(parse[kueue.PodSet](t, "{template: {spec: {"+c.pod+"}}}"))
		if got := needs.Refusal(parse[kueue.ResourceFlavorSpec](t, "{"+c.flavor+"}")); got != c.want {
			t.Errorf("{%s} on {%s}: got %q, want %q", c.pod, c.flavor, got, c.want)
		}
		if same := needs.Class() == (Needs{}).Class(); same != (c.pod == "") {
			t.Errorf("{%s} has the class of a plain pod: %t", c.pod, same)
		}
	}
}
