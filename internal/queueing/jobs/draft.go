package jobs

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// Drafter makes the Workloads that jobs would get, and stores none.
type Drafter struct {
	admitter
	workloads *claim.Workloads
}

// NewDrafter declares the caches that it reads.
func NewDrafter(c *kube.Cluster, rules *claim.Rules) Drafter {
	return Drafter{newAdmitter(c, rules), claim.NewWorkloads(rules)}
}

// Draft returns nil for a job that is not queued.
func (d Drafter) Draft(ctx context.Context, obj *kube.Unstructured) (*kueue.Workload, error) {
	row := d.rows[obj.GroupVersionKind().GroupKind()]
	if row == nil || row.Ignored.Holds(obj.Object) || row.Paused.Holds(obj.Object) || row.Finished(obj.Object) != nil || claim.Prebuilt(obj) != "" {
		return nil, nil
	}
	if managed, err := d.rules.Manages(ctx, obj); !managed {
		return nil, err
	}
	v, err := d.read(ctx, obj)
	if err != nil {
		return nil, err
	}
	return v.draft(d.workloads)
}

// Templates returns where a job of a queued kind has the templates of its pods.
func (d Drafter) Templates(ctx context.Context, obj *kube.Unstructured) (paths []workload.Path) {
	if d.Queues(obj.GroupVersionKind().GroupKind()) {
		if v, err := d.read(ctx, obj); err == nil {
			for _, set := range v.sets {
				paths = append(paths, set.Path)
			}
		}
	}
	return paths
}

// Queues reports whether jobs of a kind can be queued.
func (d Drafter) Queues(kind schema.GroupKind) bool { return d.rows[kind] != nil }

func (v *view) draft(workloads *claim.Workloads) (*kueue.Workload, error) {
	if v.unreadable != nil {
		return nil, v.unreadable
	}
	return workloads.New(v.object, v.reader.GroupVersionKind(), v.podSets(), v.podClass())
}
