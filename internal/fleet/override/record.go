package override

import (
	"encoding/json"
	"slices"
)

// Names returns the policies that ran, in order, given one of the annotations from Apply.
func Names(annotation string) (names []string) {
	var ran record
	_ = json.Unmarshal([]byte(annotation), &ran) // without the annotation, none did
	for _, item := range ran.Items {
		names = append(names, item.Policy)
	}
	return slices.Compact(names)
}
