package override

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// The head of testdata/overrides gives the notation.
func TestOverrides(t *testing.T) {
	template := &kube.Unstructured{}
	datadriven.RunTest(t, "testdata/overrides", func(t *testing.T, d *datadriven.TestData) string {
		raw, err := yaml.YAMLToJSON([]byte(d.Input))
		if d.Cmd == "template" {
			template.Object = nil
			if err = cmp.Or(err, kube.Decode(raw, &template.Object)); err != nil {
				t.Fatal(err)
			}
			return ""
		}
		var given []*policy.OverridePolicy
		if err = cmp.Or(err, kube.Decode(raw, &given)); err != nil {
			t.Fatal(err)
		}
		for _, p := range given {
			if problems := admit(p.Namespace, &p.Spec); len(problems) > 0 {
				return "refused: " + problems.ToAggregate().Error()
			}
		}
		obj := template.DeepCopy()
		annotations, err := apply(given, obj, &cluster.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "east"}})
		if err != nil {
			return "failed: " + err.Error()
		}
		var lines []string
		for _, path := range d.CmdArgs {
			text, _ := json.Marshal(workload.Path(path.Key).Get(obj.Object))
			lines = append(lines, cmp.Or(annotations[path.Key], string(text)))
		}
		return strings.Join(lines, "\n")
	})
}

func TestImages(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for _, c := range [][5]string{
		{"nginx", "Registry", "add", "mirror.io", "mirror.io/nginx"},
		{"library/nginx:1", "Registry", "replace", "mirror.io", "mirror.io/library/nginx:1"},
		{"localhost:5000/a/b:1", "Registry", "remove", "", "a/b:1"},
		{"r.io/a:1@" + digest, "Registry", "add", ":443", "r.io:443/a:1@" + digest},
		{"r.io:5000/a", "Repository", "add", "/b", "r.io:5000/a/b"},
		{"r.io/a/b:1", "Repository", "replace", "c", "r.io/c:1"},
		{"r.io:5000/a", "Tag", "replace", "2", "r.io:5000/a:2"},
		{"a:1", "Tag", "add", "-arm", "a:1-arm"},
		{"a:1@" + digest, "Tag", "replace", "2", "a:2"},
		{"a:1", "Tag", "replace", digest, "a@" + digest},
		{"a@" + digest, "Tag", "remove", "", "a"},
	} {
		if got := changeImage(c[0], policy.ImageOverrider{Component: policy.ImageComponent(c[1]), Operator: policy.OverriderOperator(c[2]), Value: c[3]}); got != c[4] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
