package interpret

import (
	"testing"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
)

func TestADependencyIsBesideItsObject(t *testing.T) {
	for _, c := range []struct {
		object, dependency string
		refused            bool
	}{{"a", "", false}, {"a", "a", false}, {"a", "b", true}, {"", "", false}, {"", "b", true}} {
		var a answer
		a.Dependencies = []config.DependentObjectReference{{APIVersion: "v1", Kind: "Secret", Namespace: c.dependency, Name: "s"}}
		if err := a.checkDependencies(c.object); (err != nil) != c.refused {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
