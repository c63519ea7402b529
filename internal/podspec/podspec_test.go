package podspec

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

func TestValidate(t *testing.T) {
	for name, test := range map[string]struct {
		template string
		want     []string
	}{
		"bare":                           {`spec: {containers: [{name: c, image: i}]}`, nil},
		"privileged":                     {`spec: {containers: [{name: c, image: i, securityContext: {privileged: true}}]}`, nil},
		"limits alone":                   {`spec: {containers: [{name: c, image: i, resources: {limits: {nvidia.com/gpu: 1}}}]}`, nil},
		"port on the host's network":     {`spec: {hostNetwork: true, containers: [{name: c, image: i, ports: [{containerPort: 80}]}]}`, nil},
		"token of the default account":   {`spec: {containers: [{name: c, image: i}], volumes: [{name: t, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}`, nil},
		"pod-level limits":               {`spec: {resources: {limits: {cpu: 2}}, containers: [{name: c, image: i}]}`, nil},
		"no containers":                  {`spec: {}`, []string{"t.spec.containers"}},
		"no image":                       {`spec: {containers: [{name: c}]}`, []string{"t.spec.containers[0].image"}},
		"a rule for pods, not templates": {`spec: {containers: [{name: c, image: " i"}]}`, []string{"t.spec.containers[0].image"}},
		"request above limit":            {`spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}`, []string{"t.spec.containers[0].resources.requests"}},
		"mount without a volume":         {`spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]}`, []string{"t.spec.containers[0].volumeMounts[0].name"}},
		"bad label":                      {`{metadata: {labels: {a: "b c"}}, spec: {containers: [{name: c, image: i}]}}`, []string{"t.metadata.labels"}},
	} {
		t.Run(name, func(t *testing.T) {
			template := &corev1.PodTemplateSpec{}
			if err := yaml.UnmarshalStrict([]byte(test.template), template); err != nil {
				t.Fatal(err)
			}
			before := template.DeepCopy()
			problems := Validate(template, field.NewPath("t"))
			var got []string
			for _, problem := range problems {
				got = append(got, problem.Field)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want problems at %v", problems, test.want)
			}
			if !equality.Semantic.DeepEqual(template, before) {
				t.Error("the template was changed")
			}
		})
	}
}
