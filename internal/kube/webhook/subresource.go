package webhook

import "slices"

// On returns a hook that also hears a subresource, which must carry the whole object.
func (h Hook) On(subresource string) Hook {
	further := h.resources[0]
	further.Plural += "/" + subresource
	h.resources = append(slices.Clone(h.resources), further)
	return h
}
