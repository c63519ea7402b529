package sidecarset

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

func parse[T any](text string) *T {
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		panic(err)
	}
	return value
}

func setOf(spec string) *set {
	return compile(parse[v1beta1.SidecarSet](`{metadata: {name: s, resourceVersion: "7"}, spec: {selector: {matchLabels: {app: a}}, ` + spec + `}}`))
}

func injected(s *set, pod *corev1.Pod, ranges ...*corev1.LimitRange) (*corev1.Pod, error) {
	pod = pod.DeepCopy()
	return pod, injection{pod: pod, ranges: ranges}.run([]chosen{{s.Name, s.latest}})
}

// outline says on one line what each container has.
func outline(pod *corev1.Pod) string {
	var parts []string
	for _, c := range append(pod.Spec.InitContainers, pod.Spec.Containers...) {
		part := c.Name + "=" + c.Image
		for _, e := range c.Env {
			if e.Name != injectedEnv {
				part += " $" + e.Name + e.Value
			}
		}
		for _, m := range c.VolumeMounts {
			part += " " + m.Name + ":" + m.MountPath
		}
		for _, d := range c.VolumeDevices {
			part += " " + d.Name + ":" + d.DevicePath
		}
		if c.Resources.Requests != nil || c.Resources.Limits != nil {
			part += " " + strings.ReplaceAll(encode(c.Resources), `"`, "")
		}
		parts = append(parts, part)
	}
	for _, v := range pod.Spec.Volumes {
		parts = append(parts, fmt.Sprintf("volume %s %t", v.Name, v.EmptyDir != nil))
	}
	for _, s := range pod.Spec.ImagePullSecrets {
		parts = append(parts, "secret "+s.Name)
	}
	return strings.Join(parts, "; ")
}

func TestInjection(t *testing.T) {
	const sized = `resourcesPolicy: {targetContainersMode: %s, targetContainersNameRegex: %q,
  resourcesExpr: {limits: {cpu: "max(cpu*50%%, 50m)", memory: 200Mi}, requests: {cpu: cpu/3}}}`
	const sizes = `containers: [{name: a, resources: {limits: {cpu: "1", memory: 1Gi}}}, {name: b, resources: {limits: {cpu: "3"}, requests: {cpu: 500m}}}]`
	const apps = "; a= {limits:{cpu:1,memory:1Gi}}; b= {limits:{cpu:3},requests:{cpu:500m}}"
	for name, c := range map[string]struct{ set, pod, want string }{
		"order": {
			`initContainers: [{name: z}, {name: c}, {name: first, podInjectPolicy: BeforeAppContainer}],
  containers: [{name: t}, {name: last, podInjectPolicy: AfterAppContainer}, {name: b, image: new}, {name: s}]`,
			`initContainers: [{name: i}], containers: [{name: a}, {name: b, image: old}]`,
			"first=; i=; c=; z=; t=; s=; a=; b=new; last=",
		},
		"volumes and secrets": {
			`containers: [{name: s, volumeMounts: [{name: both, mountPath: /b}, {name: new, mountPath: /n}]}],
  volumes: [{name: both}, {name: new}, {name: unused}], imagePullSecrets: [{name: k}, {name: l}]`,
			`containers: [{name: a}], volumes: [{name: both, hostPath: {path: /}}], imagePullSecrets: [{name: l}]`,
			"s= both:/b new:/n; a=; volume both false; volume new true; secret l; secret k",
		},
		"sharing": {
			`containers: [{name: s, shareVolumePolicy: {type: enabled}, shareVolumeDevicePolicy: {type: enabled}, volumeMounts: [{name: own, mountPath: /x}]}]`,
			`containers: [{name: a, env: [{name: P, value: "1"}, {name: Q}], volumeDevices: [{name: d, devicePath: /d}],
  volumeMounts: [{name: x, mountPath: /x}, {name: l, mountPath: /l, subPathExpr: $(P)}]},
  {name: other, env: [{name: IS_INJECTED, value: "true"}], volumeMounts: [{name: o, mountPath: /o}]}]`,
			"s= $P1 own:/x l:/l d:/d; a= $P1 $Q x:/x l:/l d:/d; other= o:/o",
		},
		"transferred variables": {
			`containers: [{name: s, env: [{name: A, value: own}], transferEnv: [{sourceContainerName: gone, envName: C},
  {sourceContainerNameFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}, envName: A, envNames: [B, MISSING]}]}]`,
			`containers: [{name: a, env: [{name: A, value: "1"}, {name: B, value: "2"}, {name: C}]}]`,
			"s= $Aown $B2; a= $A1 $B2 $C",
		},
		"a sum, where a limit stands for a missing request and no limit gives no limit": {
			`containers: [{name: s, ` + fmt.Sprintf(sized, "sum", ".*") + `}]`, sizes, "s= {limits:{cpu:2},requests:{cpu:500m}}" + apps,
		},
		"a maximum, rounded up": {
			`containers: [{name: s, ` + fmt.Sprintf(sized, "max", "^a") + `}]`, sizes, "s= {limits:{cpu:500m,memory:200Mi},requests:{cpu:334m}}" + apps,
		},
		"nothing to size by": {
			`containers: [{name: s, ` + fmt.Sprintf(sized, "max", "^s") + `}]`, sizes,
			`SidecarSet s: container s: resourcesPolicy: no container of the pod matches targetContainersNameRegex "^s"`,
		},
		"twins": {
			`containers: [{name: s, image: real, upgradeStrategy: {upgradeType: HotUpgrade, hotUpgradeEmptyImage: empty}}]`, `containers: [{name: a}]`,
			"s-1=real $SIDECARSET_VERSION $SIDECARSET_VERSION_ALT; s-2=empty $SIDECARSET_VERSION $SIDECARSET_VERSION_ALT; a=",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := setOf(c.set)
			pod, err := injected(s, parse[corev1.Pod](`{metadata: {labels: {app: a}}, spec: {`+c.pod+`}}`))
			got := outline(pod)
			if err != nil {
				got = err.Error()
			} else if again, _ := injected(s, pod); !cmp.Equal(pod, again) {
				t.Errorf("a second pass changes the pod:\n%s", cmp.Diff(pod, again))
			}
			if got != c.want {
				t.Errorf("\ngot  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSizeCountsALimitRange(t *testing.T) {
	pod, err := injected(setOf(`containers: [{name: s, resourcesPolicy: {targetContainersMode: sum, resourcesExpr: {limits: {cpu: cpu/2}}}}]`),
		parse[corev1.Pod](`spec: {containers: [{name: a}]}`), parse[corev1.LimitRange](`spec: {limits: [{type: Container, default: {cpu: "4"}}]}`))
	if got := outline(pod); err != nil || got != "s= {limits:{cpu:2}}; a=" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnnotationPatches(t *testing.T) {
	pod, err := injected(setOf(`containers: [{name: s}], patchPodMetadata: [{annotations: {kept: set, added: set}},
  {annotations: {replaced: set}, patchPolicy: Overwrite}, {annotations: {merged: '{"b":2}'}, patchPolicy: MergePatchJson}]`),
		parse[corev1.Pod](`metadata: {annotations: {kept: pod, replaced: pod, merged: '{"a":1}'}}`))
	a := pod.Annotations
	if got := fmt.Sprint(a["kept"], a["added"], a["replaced"], a["merged"], err); got != `podsetset{"a":1,"b":2}<nil>` {
		t.Error(got)
	}
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"1 + cpu * 3 - 4 / 2":          "5",
		"(1 + cpu) * -50% + 1Ki":       "2045/2",
		"min(MAX(cpu, 3), 2500m, 9)":   "5/2",
		"0.1 + .2":                     "3/10",
		"cpu / (cpu - 2)":              "divides by zero",
		"max(cpu)":                     `"," is missing`,
		"(cpu":                         `")" is missing`,
		"cpu *":                        "ends where a value is expected",
		"cpu 2":                        `unexpected "2"`,
		"memory":                       `"memory" is not a quantity, a percentage, min, max or cpu`,
		"1e999999999":                  `"1e" is not a quantity, a percentage, min, max or cpu`,
		strings.Repeat("(", 1_000_000): "may be at most 512 characters long",
	} {
		var got string
		if value, err := evaluate(expression, "cpu", big.NewRat(2, 1)); err != nil {
			got = err.Error()
		} else {
			got = value.RatString()
		}
		if got != want {
			t.Errorf("%.40s: got %s, want %s", expression, got, want)
		}
	}
	if _, err := (formula{resource: "cpu", expression: "cpu - 3"}).apply(big.NewRat(2, 1)); err == nil {
		t.Error("a negative amount is accepted")
	}
}

func TestWhoGetsThePinnedRevision(t *testing.T) {
	for strategy, want := range map[string]int{
		`policy: Always}}, updateStrategy: {partition: 30%}`:                   100,
		`policy: Partial}}, updateStrategy: {partition: 30%}`:                  30,
		`policy: Partial}}, updateStrategy: {partition: 30}`:                   0,
		`policy: Partial}}, updateStrategy: {paused: true}`:                    100,
		`policy: Partial}}, updateStrategy: {selector: {matchLabels: {a: b}}}`: 100,
	} {
		s, got := setOf(`injectionStrategy: {revision: {`+strategy), 0
		for lot := range 100 {
			if staysBehind(s, &corev1.Pod{}, "pinned", lot) {
				got++
			}
		}
		if got != want {
			t.Errorf("%s: %d of 100, want %d", strategy, got, want)
		}
	}
}

// Pods keep their hashes when a cluster moves between Fairlead and OpenKruise.
func TestHashesHaveOpenKruisesFormat(t *testing.T) {
	whole, withoutImage := hashes(parse[v1beta1.SidecarSetContent](`containers: [{name: container1, image: test-image}]`))
	if !strings.HasPrefix(whole, "w26c4x8fz245642f") || !strings.HasPrefix(withoutImage, "8wzddb4dvv9c6x8z") {
		t.Error(whole, withoutImage)
	}
}

func TestInheritedHashesLastUntilTheirPartChanges(t *testing.T) {
	old, same, next := setOf(`containers: [{name: s, image: "s:1"}]`), setOf(`containers: [{name: s, image: "s:1"}]`), setOf(`containers: [{name: s, image: "s:2"}]`)
	old.ObjectMeta = metav1.ObjectMeta{Annotations: map[string]string{hashKey: "whole", hashWithoutImageKey: "part"}}
	setHashes(same.SidecarSet, old.SidecarSet)
	setHashes(next.SidecarSet, old.SidecarSet)
	if !cmp.Equal(same.Annotations, old.Annotations) || next.Annotations[hashKey] != next.latest.hash || next.Annotations[hashWithoutImageKey] != "part" {
		t.Errorf("unchanged: %v; with a new image: %v", same.Annotations, next.Annotations)
	}
}

func TestRefusals(t *testing.T) {
	const one = `containers: [{name: s, image: i}], `
	other := setOf(`containers: [{name: theirs, image: i}], volumes: [{name: v, hostPath: {path: /}}]`)
	for spec, want := range map[string]string{
		one + `volumes: [{name: w}]`:                                            "",
		`initContainers: [{name: s, image: i}]`:                                 "",
		`volumes: []`:                                                           "spec.containers",
		`containers: [{name: s}]`:                                               "spec.containers[0].image",
		`containers: [{name: theirs, image: i}]`:                                "spec.containers[0].name",
		one + `volumes: [{name: v}]`:                                            "spec.volumes[0].name",
		one + `namespaceSelector: {}`:                                           "spec.namespaceSelector",
		one + `updateStrategy: {partition: 101%}`:                               "spec.updateStrategy.partition",
		one + `updateStrategy: {partition: 1, selector: {matchLabels: {a: b}}}`: "spec.updateStrategy.partition",
		one + `patchPodMetadata: [{annotations: {a: "{"}, patchPolicy: MergePatchJson}]`:               "spec.patchPodMetadata[0].annotations[a]",
		`initContainers: [{name: s, image: i, restartPolicy: Always}]`:                                 "spec.initContainers[0].restartPolicy",
		`containers: [{name: s, image: i, upgradeStrategy: {upgradeType: HotUpgrade}}]`:                "spec.containers[0].upgradeStrategy.hotUpgradeEmptyImage",
		`containers: [{name: s, image: i, resourcesPolicy: {resourcesExpr: {limits: {cpu: memory}}}}]`: "spec.containers[0].resourcesPolicy.resourcesExpr.limits.cpu",
	} {
		s, got := setOf(spec), ""
		for _, problem := range append(validate(s.SidecarSet, &v1beta1.SidecarSet{}), clashes(&s.Spec, other.SidecarSet)...) {
			got += problem.Field
		}
		if got != want {
			t.Errorf("%s: refused %q, want %q", spec, got, want)
		}
	}
	elsewhere := setOf(`containers: [{name: theirs}]`)
	if elsewhere.Spec.Selector.MatchLabels["app"] = "b"; clashes(&elsewhere.Spec, other.SidecarSet) != nil {
		t.Error("sets of different pods clash")
	}
}
