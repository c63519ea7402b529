package webhook

import "slices"

// On returns a hook that also hears a subresource, which must carry the whole object.
func (h Hook) On(subresource string) Hook {
	further := h.resources[0]
	further.Plural += "/" + subresource
	h.resources = append(slices.Clone(h.resources), further)
	return h
}

// OnlyOn is On for a hook that has no use for the main resource. It has a name of its own.
func (h Hook) OnlyOn(subresource string) Hook {
	h = h.On(subresource)
	h.Name, h.resources = subresource+"."+h.Name, h.resources[len(h.resources)-1:]
	return h
}
