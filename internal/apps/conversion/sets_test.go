package conversion_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"fairlead.dev/fairlead/internal/apps/conversion"
	"fairlead.dev/fairlead/internal/convert"
)

func TestSetsConvertAndComeBackWhole(t *testing.T) {
	const progressive = `metadata: {name: s, annotations: {daemonset.kruise.io/progressive-create-pod: "true"}}`
	other := map[string]string{"v1alpha1": "v1beta1", "v1beta1": "v1alpha1"}
	for name, c := range map[string]struct{ kind, version, given, want string }{
		"fields that v1alpha1 lacks": {"StatefulSet", "v1beta1",
			`metadata: {name: s}, spec: {replicas: 2, reserveOrdinals: [1, "3-5"], ordinals: {start: 1}, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}},
			 status: {replicas: 2, updatedReadyReplicas: 1}`,
			`metadata: {name: s}, spec: {replicas: 2}, status: {replicas: 2}`},
		"an annotation becomes a field": {"DaemonSet", "v1alpha1",
			progressive + `, spec: {minReadySeconds: 1}, status: {daemonSetHash: x}`,
			`metadata: {name: s}, spec: {minReadySeconds: 1, scaleStrategy: {partitionedScaling: true}}, status: {updateRevision: x}`},
		"a field becomes an annotation": {"DaemonSet", "v1beta1",
			`metadata: {name: s}, spec: {scaleStrategy: {partitionedScaling: true}}`, progressive + `, spec: {}`},
		"an annotation that is off": {"DaemonSet", "v1alpha1",
			`metadata: {name: s, annotations: {daemonset.kruise.io/progressive-create-pod: "no"}}, spec: {}`, `metadata: {name: s}, spec: {}`},
		"Surging": {"DaemonSet", "v1alpha1",
			`metadata: {name: s}, spec: {updateStrategy: {rollingUpdate: {rollingUpdateType: Surging}}}`,
			`metadata: {name: s}, spec: {updateStrategy: {rollingUpdate: {rollingUpdateType: Standard, maxSurge: 1, maxUnavailable: 0}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(version, fields string) (obj *unstructured.Unstructured) {
				if err := yaml.Unmarshal([]byte("{apiVersion: apps.kruise.io/"+version+", kind: "+c.kind+", "+fields+"}"), &obj); err != nil {
					t.Fatal(err)
				}
				return obj
			}
			to := func(version string, obj *unstructured.Unstructured) (result *unstructured.Unstructured) {
				raw, err := json.Marshal(obj)
				if err == nil {
					raw, err = conversion.Group.Convert(raw, "apps.kruise.io/"+version)
				}
				if err != nil || json.Unmarshal(raw, &result) != nil {
					t.Fatalf("%v: %s", err, raw)
				}
				return result
			}
			given := parse(c.version, c.given)
			there := to(other[c.version], given)
			if diff := cmp.Diff(given, to(c.version, there)); diff != "" {
				t.Errorf("after a round trip:\n%s", diff)
			}
			if unstructured.RemoveNestedField(there.Object, "metadata", "annotations", convert.Annotation(c.version)); len(there.GetAnnotations()) == 0 {
				there.SetAnnotations(nil)
			}
			if diff := cmp.Diff(parse(other[c.version], c.want), there); diff != "" {
				t.Errorf("converted:\n%s", diff)
			}
		})
	}
}
