// Package filters puts kube-scheduler's own plugins behind the placement
// engine's Class and Rules, so that Kubernetes' constraints are not written a
// second time. Unless said otherwise, it is for the scheduler's one goroutine.
package filters

import (
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	corelisters "k8s.io/client-go/listers/core/v1"
	resourcelisters "k8s.io/client-go/listers/resource/v1"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/dynamicresources"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/imagelocality"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/interpodaffinity"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeaffinity"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodedeclaredfeatures"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeports"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeunschedulable"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/podtopologyspread"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/tainttoleration"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumebinding"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumerestrictions"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumezone"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
	"k8s.io/utils/lru"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/kube"
)

type filter interface {
	fwk.PreFilterPlugin
	fwk.FilterPlugin
}

type scorer interface {
	fwk.PreScorePlugin
	fwk.ScorePlugin
}

// Filters is the plugins and the view of the cluster that they read.
type Filters struct {
	ctx   context.Context
	view  *view
	ready []cache.InformerSynced

	tuning Tuning

	static          []filter // depend on the node alone
	dynamic         []filter
	withoutAffinity []filter // dynamic, less inter-pod affinity

	nodeAffinity, taints, podAffinity, spread scorer
	images                                    fwk.ScorePlugin
	devices                                   fwk.PostFilterPlugin

	deviceClasses resourcelisters.DeviceClassLister
	classes       *lru.Cache
	// The plugins keep in gangState what the pods of one trial share.
	trial     *placement.Trial
	gangState fwk.PodGroupCycleState
	claimants map[string]*Exam // the trial's first pod to use each claim

	claims  corelisters.PersistentVolumeClaimLister
	volumes fwk.PreBindPlugin
	unbound map[string]*Exam // shared claims to bind ahead of their gang
	binding sync.Map         // of those under way
}

// Host is what the plugins need from the program around them.
type Host struct {
	Handle
	// Disturbed is called, from any goroutine, when something other than a pod
	// or a node changes in a way that could let a refused pod through.
	Disturbed func()
}

// New builds the plugins. The informers that they ask for must be started afterwards.
func New(ctx context.Context, host Host) (*Filters, error) {
	metrics.Register()
	f := &Filters{ctx: ctx, tuning: defaultTuning, view: newView(), classes: lru.New(1024), unbound: map[string]*Exam{}}
	f.claims = host.Informers.Core().V1().PersistentVolumeClaims().Lister()
	features := feature.NewSchedulerFeaturesFromGates(utilfeature.DefaultFeatureGate)
	h := &handle{host: host.Handle, view: f.view}
	if err := f.watchDevices(ctx, h, &features, host.Disturbed); err != nil {
		return nil, fmt.Errorf("watching devices: %w", err)
	}
	f.watchOthers(host.Informers, host.Disturbed)

	defaults, err := latest.Default()
	if err != nil {
		return nil, err
	}
	args := map[string]runtime.Object{}
	for _, plugin := range defaults.Profiles[0].PluginConfig {
		args[plugin.Name] = plugin.Args
	}
	built := map[string]fwk.Plugin{}
	for _, p := range []struct {
		name  string
		build func(context.Context, runtime.Object, fwk.Handle, feature.Features) (fwk.Plugin, error)
		list  *[]filter
	}{
		{nodeunschedulable.Name, nodeunschedulable.New, &f.static},
		{tainttoleration.Name, tainttoleration.New, &f.static},
		{nodeaffinity.Name, nodeaffinity.New, &f.static},
		{nodedeclaredfeatures.Name, nodedeclaredfeatures.New, &f.dynamic},
		{nodeports.Name, nodeports.New, &f.dynamic},
		{volumerestrictions.Name, volumerestrictions.New, &f.dynamic},
		{nodevolumelimits.CSIName, nodevolumelimits.NewCSI, &f.dynamic},
		{volumebinding.Name, volumebinding.New, &f.dynamic},
		{volumezone.Name, volumezone.New, &f.dynamic},
		{podtopologyspread.Name, podtopologyspread.New, &f.dynamic},
		{interpodaffinity.Name, interpodaffinity.New, &f.dynamic},
		{dynamicresources.Name, dynamicresources.New, &f.dynamic},
	} {
		if built[p.name], err = p.build(ctx, args[p.name], h, features); err != nil {
			return nil, fmt.Errorf("plugin %s: %w", p.name, err)
		}
		*p.list = append(*p.list, built[p.name].(filter))
	}
	images, err := imagelocality.New(ctx, nil, h)
	if err != nil {
		return nil, err
	}
	f.images, f.devices = images.(fwk.ScorePlugin), built[dynamicresources.Name].(fwk.PostFilterPlugin)
	f.volumes = built[volumebinding.Name].(fwk.PreBindPlugin)
	f.nodeAffinity, f.taints = built[nodeaffinity.Name].(scorer), built[tainttoleration.Name].(scorer)
	f.podAffinity, f.spread = built[interpodaffinity.Name].(scorer), built[podtopologyspread.Name].(scorer)
	f.withoutAffinity = slices.DeleteFunc(slices.Clone(f.dynamic), func(p filter) bool { return p.Name() == interpodaffinity.Name })
	return f, nil
}

// WaitUntilReady returns once the plugins have taken in what the informers
// listed, or false if ctx ends first.
func (f *Filters) WaitUntilReady(ctx context.Context) bool {
	return cache.WaitForCacheSync(ctx.Done(), f.ready...)
}

func (f *Filters) watchOthers(factory informers.SharedInformerFactory, disturbed func()) {
	core, storage := factory.Core().V1(), factory.Storage().V1()
	for _, informer := range []cache.SharedIndexInformer{
		core.PersistentVolumeClaims().Informer(), core.PersistentVolumes().Informer(),
		storage.StorageClasses().Informer(), storage.CSINodes().Informer(), storage.CSIDrivers().Informer(),
		storage.CSIStorageCapacities().Informer(), storage.VolumeAttachments().Informer(),
	} {
		kube.Listen(informer, kube.OnAnyChange(disturbed))
	}
	kube.Listen(core.Namespaces().Informer(), kube.OnAnyChange(func() {
		f.view.namespacesChanged.Store(true)
		disturbed()
	}))
}

// SetNode adds or changes a node.
func (f *Filters) SetNode(node *corev1.Node) { f.view.setNode(node) }

// RemoveNode takes a node away.
func (f *Filters) RemoveNode(name string) { f.view.removeNode(name) }
