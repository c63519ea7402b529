package core

import (
	"context"
	"errors"
	"strconv"

	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// appliedValueAnnotation, on a WorkloadPriorityClass, is the value that its
// Workloads were last given. With it, a change that was cut short is completed,
// and a priority that was edited by hand survives a restart.
const appliedValueAnnotation = "fairlead.dev/applied-value"

// followPriorities passes a change of a WorkloadPriorityClass's value on to its Workloads.
func (c *core) followPriorities() {
	classes := kube.Watch[*kueue.WorkloadPriorityClass](c.cluster)
	members := c.workloads.Index("unfinished-by-priority-class", func(wl *kueue.Workload) []string {
		if ref := wl.Spec.PriorityClassRef; ref != nil && ref.Kind == kueue.WorkloadPriorityClassKind && !state.Finished(wl) {
			return []string{ref.Name}
		}
		return nil
	})
	controller := kube.NewController(c.cluster, "workloadpriorityclass", 1, func(ctx context.Context, key kube.Key) (err error) {
		class, ok := classes.Get(key)
		if !ok || class.Annotations[appliedValueAnnotation] == strconv.Itoa(int(class.Value)) {
			return nil
		}
		for _, wl := range members(class.Name) {
			if ptr.Deref(wl.Spec.Priority, 0) != class.Value {
				err = errors.Join(err, kube.AmendSpec(ctx, c.workloads, wl, kueue.WorkloadSpec{Priority: &class.Value}))
			}
		}
		if err == nil {
			_, err = classes.Annotate(ctx, class, map[string]string{appliedValueAnnotation: strconv.Itoa(int(class.Value))})
		}
		return kube.UnlessGone(err)
	})
	classes.OnChange(func(old, class *kueue.WorkloadPriorityClass) { controller.Enqueue(kube.KeyOf(kube.Either(old, class))) })
}
