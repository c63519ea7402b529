package distribution

import (
	"testing"

	"fairlead.dev/fairlead/internal/kube"
)

func TestAnAddedKeyOutdatesOnlyACopyThatCanBeMended(t *testing.T) {
	for _, immutable := range []bool{false, true} {
		with := func(data map[string]any) *kube.Unstructured {
			obj := &kube.Unstructured{}
			obj.Object = map[string]any{"metadata": map[string]any{"name": "a"}, "immutable": immutable, "data": data}
			return obj
		}
		if got := upToDate(with(map[string]any{"a": "1", "added": "2"}), with(map[string]any{"a": "1"})); got != immutable {
			t.Errorf("immutable=%t: up to date is %t", immutable, got)
		}
	}
}
