package filters

import (
	"fmt"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// view is the nodes and their pods as the plugins read them. It is changed in
// place, by events and by trials alike, and never copied.
type view struct {
	fwk.SharedLister // its listers of Kubernetes' own pod groups are not called

	nodes                          map[string]*framework.NodeInfo
	all, affine, averse, farAverse nodeSet
	images                         map[string]*fwk.ImageStateSummary
	claimUsers                     map[string]int

	// selectedKeys counts the label keys that placed pods' affinity terms look at.
	selectedKeys map[string]int
	// ignored remembers the kinds of pod that no such term concerns.
	ignored           map[string]bool
	namespacesChanged atomic.Bool
}

func newView() *view {
	return &view{
		nodes: map[string]*framework.NodeInfo{}, images: map[string]*fwk.ImageStateSummary{},
		claimUsers: map[string]int{}, selectedKeys: map[string]int{}, ignored: map[string]bool{},
	}
}

type nodeSet struct {
	list  []fwk.NodeInfo
	index map[*framework.NodeInfo]int
}

func (s *nodeSet) set(info *framework.NodeInfo, member bool) {
	i, was := s.index[info]
	switch last := len(s.list) - 1; {
	case member && !was:
		if s.index == nil {
			s.index = map[*framework.NodeInfo]int{}
		}
		s.index[info], s.list = last+1, append(s.list, info)
	case was && !member:
		s.list[i] = s.list[last]
		s.index[s.list[i].(*framework.NodeInfo)] = i
		s.list = slices.Delete(s.list, last, last+1)
		delete(s.index, info)
	}
}

func (v *view) node(name string) *framework.NodeInfo {
	if v.nodes[name] == nil {
		v.nodes[name] = framework.NewNodeInfo()
	}
	return v.nodes[name]
}

func (v *view) sort(name string, info *framework.NodeInfo) {
	present := info.Node() != nil
	v.all.set(info, present)
	v.affine.set(info, present && len(info.PodsWithAffinity) > 0)
	v.averse.set(info, present && len(info.PodsWithRequiredAntiAffinity) > 0)
	v.farAverse.set(info, present && len(info.PodsWithRequiredNonHostScopedAntiAffinity) > 0)
	if !present && len(info.Pods) == 0 {
		delete(v.nodes, name)
	}
}

func (v *view) setNode(node *corev1.Node) {
	info := v.node(node.Name)
	v.forgetImages(info)
	for _, image := range node.Status.Images {
		for _, name := range image.Names {
			if v.images[name] == nil {
				v.images[name] = &fwk.ImageStateSummary{Size: image.SizeBytes}
			}
			if info.ImageStates[name] == nil {
				info.ImageStates[name] = v.images[name]
				v.images[name].NumNodes++
			}
		}
	}
	info.SetNode(node)
	v.sort(node.Name, info)
	if len(info.PodsWithAffinity) > 0 {
		clear(v.ignored)
	}
}

func (v *view) removeNode(name string) {
	info := v.node(name)
	v.forgetImages(info)
	info.RemoveNode()
	v.sort(name, info)
}

func (v *view) forgetImages(info *framework.NodeInfo) {
	for name, image := range info.ImageStates {
		if image.NumNodes--; image.NumNodes == 0 {
			delete(v.images, name)
		}
	}
	clear(info.ImageStates)
}

func (v *view) addPod(pod *Pod, node string) {
	info := v.node(node)
	info.AddPodInfo(pod.info)
	v.count(pod, 1)
	v.sort(node, info)
	if pod.hasTerms() {
		clear(v.ignored)
	}
}

func (v *view) removePod(pod *Pod, node string) {
	info := v.node(node)
	_ = info.RemovePod(klog.Background(), pod.info.Pod) // fails only for a pod that was never added
	v.count(pod, -1)
	v.sort(node, info)
}

func (v *view) count(pod *Pod, sign int) {
	tally := func(counts map[string]int, key string) {
		if counts[key] += sign; counts[key] == 0 {
			delete(counts, key)
		}
	}
	for key := range framework.PodPVCKeys(pod.info.Pod) {
		tally(v.claimUsers, key)
	}
	for _, key := range pod.termKeys {
		tally(v.selectedKeys, key)
	}
}

func (v *view) NodeInfos() fwk.NodeInfoLister       { return v }
func (v *view) StorageInfos() fwk.StorageInfoLister { return v }
func (v *view) IsPVCUsedByPods(key string) bool     { return v.claimUsers[key] > 0 }
func (v *view) List() ([]fwk.NodeInfo, error)       { return v.all.list, nil }

func (v *view) HavePodsWithAffinityList() ([]fwk.NodeInfo, error) { return v.affine.list, nil }

func (v *view) HavePodsWithRequiredAntiAffinityList() ([]fwk.NodeInfo, error) {
	return v.averse.list, nil
}

func (v *view) HavePodsWithRequiredNonHostScopedAntiAffinityList() ([]fwk.NodeInfo, error) {
	return v.farAverse.list, nil
}

func (v *view) Get(name string) (fwk.NodeInfo, error) {
	if info := v.nodes[name]; info != nil && info.Node() != nil {
		return info, nil
	}
	return nil, fmt.Errorf("node %q not found", name)
}
