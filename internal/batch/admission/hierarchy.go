package admission

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/lineage"
)

// MaxQueueDepth is how many levels of queues there may be below root.
const MaxQueueDepth = 5

var parentPath = specPath.Child("parent")

// storedTree reads the API server, since a parent and its children tend to be
// applied together. proposed, unless nil, stands in for its namesake.
func (a admitter) storedTree(ctx context.Context, proposed *schedulingv1beta1.Queue) (lineage.Tree, error) {
	queues, err := a.queues.FetchAll(ctx, "", metav1.ListOptions{})
	if err != nil {
		return lineage.Tree{}, fmt.Errorf("reading the Queues: %w", err)
	}
	if proposed != nil {
		queues = append(slices.DeleteFunc(queues, func(q *schedulingv1beta1.Queue) bool { return q.Name == proposed.Name }), proposed)
	}
	return lineage.Of(queues), nil
}

// checkLeaf refuses what cannot be done to a queue with children.
func (a admitter) checkLeaf(ctx context.Context, name string, path *field.Path, why string) (field.ErrorList, error) {
	tree, err := a.storedTree(ctx, nil)
	if err != nil || len(tree.Children(name)) == 0 {
		return nil, err
	}
	return field.ErrorList{field.Invalid(path, name, fmt.Sprintf("the Queue is the parent of %s, and %s", tree.Children(name)[0].Name, why))}, nil
}

// checkPlace checks a queue against its relatives.
func (a admitter) checkPlace(ctx context.Context, old, queue *schedulingv1beta1.Queue) (field.ErrorList, error) {
	parentName := queue.Spec.Parent
	moved := old == nil || lineage.Parent(old) != parentName
	if old == nil && parentName == schedulingv1beta1.RootQueue || !moved && len(forbidChanges(amounts(&old.Spec), amounts(&queue.Spec), specPath, "")) == 0 {
		return nil, nil
	}
	tree, err := a.storedTree(ctx, queue)
	if err != nil {
		return nil, err
	}
	levels := tree.Levels(queue.Name)
	line := slices.DeleteFunc(tree.Upward(queue.Name), func(q *schedulingv1beta1.Queue) bool { return q.Name == schedulingv1beta1.RootQueue })
	refuse := func(why string) (field.ErrorList, error) {
		return field.ErrorList{field.Invalid(parentPath, parentName, why)}, nil
	}
	parent, exists := tree.Get(parentName)
	switch {
	case !moved || parentName == schedulingv1beta1.RootQueue:
	case !exists:
		return refuse("there is no such Queue; create it first")
	case lineage.Parent(line[len(line)-1]) == queue.Name:
		return refuse("a queue cannot be below itself")
	case len(line)+len(levels) > MaxQueueDepth:
		return refuse(fmt.Sprintf("there may be at most %d levels of queues below root", MaxQueueDepth))
	case len(tree.Children(parentName)) == 1 && !parent.Status.Allocated.Pods().IsZero():
		return refuse("that Queue has pods of its own, and only a queue without children holds work")
	}

	var problems field.ErrorList
	below := slices.Concat(levels...)
	for _, ancestor := range line[1:] {
		problems = append(problems, checkCapability(ancestor, append(below, queue))...)
	}
	problems = append(problems, checkCapability(queue, below)...)
	for _, above := range line[:min(len(line), 2)] {
		problems = append(problems, checkSums(above, tree.Children(above.Name))...)
	}
	return problems, nil
}

// amounts is the part of a spec that is about resources.
func amounts(s *schedulingv1beta1.QueueSpec) schedulingv1beta1.QueueSpec {
	return schedulingv1beta1.QueueSpec{Capability: s.Capability, Deserved: s.Deserved, Guarantee: s.Guarantee}
}

func checkCapability(above *schedulingv1beta1.Queue, below []*schedulingv1beta1.Queue) (problems field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(above.Spec.Capability)) {
		limit := above.Spec.Capability[name]
		if limit.IsZero() && (name == corev1.ResourceCPU || name == corev1.ResourceMemory) {
			continue // no limit
		}
		for _, queue := range below {
			if own := queue.Spec.Capability[name]; own.Cmp(limit) > 0 {
				problems = append(problems, field.Forbidden(capabilityPath.Key(string(name)),
					fmt.Sprintf("%s would have a capability of %s, and %s, which is above it, only %s", queue.Name, &own, above.Name, &limit)))
			}
		}
	}
	return problems
}

func checkSums(parent *schedulingv1beta1.Queue, children []*schedulingv1beta1.Queue) field.ErrorList {
	check := func(path *field.Path, of func(*schedulingv1beta1.Queue) corev1.ResourceList) (problems field.ErrorList) {
		var sums corev1.ResourceList
		for _, child := range children {
			sums = quotav1.Add(sums, of(child))
		}
		for _, name := range slices.Sorted(maps.Keys(sums)) {
			if sum, own := sums[name], of(parent)[name]; sum.Cmp(own) > 0 {
				problems = append(problems, field.Forbidden(path.Key(string(name)), fmt.Sprintf("the children of %s would have %s in all, and it only %s", parent.Name, &sum, &own)))
			}
		}
		return problems
	}
	return slices.Concat(
		check(guaranteePath, func(q *schedulingv1beta1.Queue) corev1.ResourceList { return q.Spec.Guarantee.Resource }),
		check(deservedPath, func(q *schedulingv1beta1.Queue) corev1.ResourceList { return q.Spec.Deserved }),
	)
}
