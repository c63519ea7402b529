package crds

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/api"
)

type props = apiextensionsv1.JSONSchemaProps

// walk visits a schema and all below it. Elements of lists and maps add [] to the path.
func walk(path string, node *props, visit func(string, *props)) {
	visit(path, node)
	for _, name := range slices.Sorted(maps.Keys(node.Properties)) {
		walk(strings.TrimPrefix(path+"."+name, "."), new(node.Properties[name]), visit)
	}
	if node.Items != nil {
		walk(path+"[]", node.Items.Schema, visit)
	}
	if node.AdditionalProperties != nil {
		walk(path+"[]", node.AdditionalProperties.Schema, visit)
	}
}

func TestOutline(t *testing.T) {
	var got []string
	for _, crd := range For("scheduling.volcano.sh", "bus.volcano.sh", "batch.volcano.sh") {
		if crd.Spec.Names.Kind == "CronJob" {
			continue // mostly a Job again
		}
		v := crd.Spec.Versions[0]
		got = append(got, fmt.Sprintf("%s/%s %s %v status=%t", crd.Name, v.Name, crd.Spec.Scope, crd.Spec.Names.ShortNames, v.Subresources != nil && v.Subresources.Status != nil))
		for _, column := range v.AdditionalPrinterColumns {
			got = append(got, fmt.Sprintf("  column %s %s %d", column.Name, column.JSONPath, column.Priority))
		}
		walk("", v.Schema.OpenAPIV3Schema, func(path string, node *props) {
			if node.Default != nil {
				got = append(got, fmt.Sprintf("  default %s %s", path, node.Default.Raw))
			}
			if node.XPreserveUnknownFields != nil {
				got = append(got, "  schemaless "+path)
			}
		})
	}
	const want = `jobs.batch.volcano.sh/v1alpha1 Namespaced [vcjob vj] status=true
  column STATUS .status.state.phase 0
  column minAvailable .status.minAvailable 0
  column RUNNINGS .status.running 0
  column AGE .metadata.creationTimestamp 0
  column QUEUE .spec.queue 1
  default spec.maxRetry 3
  default spec.networkTopology.mode "hard"
  default spec.queue "default"
  default spec.tasks[].partitionPolicy.minPartitions 0
  default spec.tasks[].partitionPolicy.networkTopology.mode "hard"
  schemaless spec.tasks[].template
  schemaless spec.volumes[].volumeClaim
commands.bus.volcano.sh/v1alpha1 Namespaced [] status=false
podgroups.scheduling.volcano.sh/v1beta1 Namespaced [pg podgroup-v1beta1] status=false
  column STATUS .status.phase 0
  column minMember .spec.minMember 0
  column RUNNINGS .status.running 0
  column AGE .metadata.creationTimestamp 0
  column QUEUE .spec.queue 1
  default spec.networkTopology.mode "hard"
  default spec.queue "default"
  default spec.subGroupPolicy[].minSubGroups 0
  default spec.subGroupPolicy[].networkTopology.mode "hard"
  default spec.subGroupPolicy[].subGroupSize 1
queues.scheduling.volcano.sh/v1beta1 Cluster [q queue-v1beta1] status=true
  column PARENT .spec.parent 0
  default spec.dequeueStrategy "traverse"
  default spec.weight 1`
	if text := strings.Join(got, "\n"); text != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

func TestEveryFieldIsDescribedAndFreeOfCEL(t *testing.T) {
	for _, crd := range For() {
		walk("", crd.Spec.Versions[0].Schema.OpenAPIV3Schema, func(path string, node *props) {
			if node.Description == "" && path != "metadata" && !strings.HasSuffix(path, "[]") {
				t.Errorf("%s: %q has no description", crd.Name, path)
			}
			if len(node.XValidations) > 0 {
				t.Errorf("%s: %q has a CEL rule, which would run on every status write", crd.Name, path)
			}
		})
	}
}

// The API server would silently drop a field that was added without "go generate".
func TestSchemasHaveTheFieldsOfTheTypes(t *testing.T) {
	scheme := api.NewManagerScheme()
	var compare func(path string, goType reflect.Type, node *props)
	compare = func(path string, goType reflect.Type, node *props) {
		switch {
		case node.XPreserveUnknownFields != nil && len(node.Properties) == 0: // it drops nothing
		case goType.Kind() == reflect.Pointer:
			compare(path, goType.Elem(), node)
		case node.Items != nil:
			compare(path, goType.Elem(), node.Items.Schema)
		case node.AdditionalProperties != nil:
			compare(path, goType.Elem(), node.AdditionalProperties.Schema)
		case goType.Kind() == reflect.Struct && strings.HasPrefix(goType.PkgPath(), "fairlead.dev/"):
			unmatched := maps.Clone(node.Properties)
			for _, f := range reflect.VisibleFields(goType) {
				name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
				if property, ok := unmatched[name]; ok {
					delete(unmatched, name)
					compare(path+"."+name, f.Type, &property)
				} else if name != "" && len(f.Index) == 1 {
					t.Errorf("%s.%s is missing from the schema", path, name)
				}
			}
			if len(unmatched) > 0 {
				t.Errorf("%s: %v are missing from the type", path, slices.Sorted(maps.Keys(unmatched)))
			}
		}
	}
	for _, crd := range For() {
		version := crd.Spec.Versions[0]
		obj, err := scheme.New(schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind})
		if err != nil {
			t.Fatal(err)
		}
		compare(crd.Spec.Names.Kind, reflect.TypeOf(obj), version.Schema.OpenAPIV3Schema)
	}
}
