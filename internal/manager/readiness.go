package manager

import (
	"context"

	"fairlead.dev/fairlead/internal/kube"
)

// readyToConvert makes the replica ready before its caches are filled, if
// filling them may need conversion: the Service sends no call to one that is not.
func (m *manager) readyToConvert(ctx context.Context) error {
	if m.options.Standalone {
		return nil
	}
	return kube.Each(ctx, m.converted, func(ctx context.Context, name string) error {
		crd, err := kube.ClientFor[*definition](m.cluster).Fetch(ctx, "", name)
		if err == nil && len(crd.Status.StoredVersions) > 1 {
			m.admitting.Store(true)
		}
		return err
	})
}
