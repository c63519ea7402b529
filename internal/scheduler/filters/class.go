package filters

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// Class returns the part of a pod's constraints that depends on the node alone.
// It leaves out all that those plugins do not read, labels above all, so that
// the pods of most jobs share one class.
func (f *Filters) Class(spec *corev1.PodSpec) placement.Class {
	sample := corev1.PodSpec{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		sample.Affinity = &corev1.Affinity{NodeAffinity: spec.Affinity.NodeAffinity}
	}
	if len(f.view.images) > 0 {
		sample.Containers = f.knownImages(slices.Concat(spec.InitContainers, spec.Containers))
	}
	encoded, _ := sample.Marshal() // a generated encoder of strings and integers
	key := string(encoded)
	if class, ok := f.classes.Get(key); ok {
		return class.(placement.Class)
	}
	class := placement.Class{Key: key, Judge: f.judge(&corev1.Pod{Spec: sample})}
	f.classes.Add(key, class)
	return class
}

// knownImages keeps the images that some node has. The others count alike.
func (f *Filters) knownImages(containers []corev1.Container) []corev1.Container {
	images, known := make([]corev1.Container, len(containers)), false
	for i, c := range containers {
		if f.view.images[c.Image] != nil || f.view.images[c.Image+":"+latestTag] != nil {
			images[i].Image, known = c.Image, true
		}
	}
	if !known {
		return nil
	}
	return images
}

const latestTag = "latest"

func (f *Filters) judge(pod *corev1.Pod) func(*placement.Node) placement.Verdict {
	state := framework.NewCycleState()
	checks, refusal := f.prepare(f.static, state, pod)
	score := func(plugin fwk.ScorePlugin, info fwk.NodeInfo) int32 {
		points, _ := plugin.Score(f.ctx, state, pod, info) // 0 on failure
		return int32(points)
	}
	likes := f.nodeAffinity.PreScore(f.ctx, state, pod, nil).IsSuccess()
	dislikes := f.taints.PreScore(f.ctx, state, pod, nil).IsSuccess()
	return func(n *placement.Node) (verdict placement.Verdict) {
		info := f.view.nodes[n.Name]
		if verdict.Refusal = refusal; refusal == "" {
			verdict.Refusal = checks.filter(info)
		}
		if verdict.Refusal != "" {
			return verdict
		}
		if likes {
			verdict.Liking = score(f.nodeAffinity, info)
		}
		if dislikes && len(info.Node().Spec.Taints) > 0 {
			verdict.Dislike = score(f.taints, info)
		}
		if len(pod.Spec.Containers) > 0 {
			verdict.Images = score(f.images, info)
		}
		return verdict
	}
}

func refusalOf(status *fwk.Status) placement.Refusal {
	if status.IsSuccess() {
		return ""
	}
	if message := strings.TrimPrefix(status.Message(), "node(s) "); message != "" {
		return placement.Refusal(message)
	}
	return placement.Refusal(status.Code().String())
}
