// Package config reads Kueue's Configuration file, in v1beta1 or v1beta2. Each
// field takes effect, is refused by name, or is listed as plumbing that
// Fairlead has no need of.
package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/workload"
)

// Config is a checked Configuration with its defaults filled in. A nil block is
// a feature that is off. It does not change once the manager has started.
type Config struct {
	// ManageJobsWithoutQueueName also holds back jobs that name no queue.
	ManageJobsWithoutQueueName bool `json:"manageJobsWithoutQueueName"`
	// ManagedJobsNamespaceSelector picks the namespaces whose jobs are queued. It
	// is never nil, and never matches kube-system or the manager's own namespace.
	ManagedJobsNamespaceSelector *metav1.LabelSelector `json:"managedJobsNamespaceSelector"`

	Integrations            Integrations            `json:"integrations"`
	WaitForPodsReady        *WaitForPodsReady       `json:"waitForPodsReady"`
	FairSharing             *FairSharing            `json:"fairSharing"`
	AdmissionFairSharing    *AdmissionFairSharing   `json:"admissionFairSharing"`
	Resources               Resources               `json:"resources"`
	ObjectRetentionPolicies ObjectRetentionPolicies `json:"objectRetentionPolicies"`
	Metrics                 Metrics                 `json:"metrics"`
	MultiKueue              MultiKueue              `json:"multiKueue"`
	Fairlead                Fairlead                `json:"fairlead"`

	// Unneeded lists the fields of the file that have no effect.
	Unneeded []string `json:"-"`
	// Source is the text of the file, if Load read one.
	Source string `json:"-"`
}

// Fairlead is the section that Kueue does not have.
type Fairlead struct {
	// Kinds describes further kinds of job. They are on without being listed in Frameworks.
	Kinds []workload.Row `json:"kinds"`
	// Visibility serves visibility.kueue.x-k8s.io.
	Visibility bool `json:"visibility"`
}

// Integrations says which kinds of job are queued.
type Integrations struct {
	// Frameworks names the built-in kinds that are on, such as "batch/job".
	Frameworks []string `json:"frameworks"`
	// ExternalFrameworks are kinds, written Kind.version.group, whose Workloads
	// another controller makes. Their children get no Workload of their own.
	ExternalFrameworks []string `json:"externalFrameworks"`
	// LabelKeysToCopy are the labels that a Workload takes from its job.
	LabelKeysToCopy []string `json:"labelKeysToCopy"`
}

// Enabled reports whether a built-in kind is queued.
func (i Integrations) Enabled(framework string) bool { return slices.Contains(i.Frameworks, framework) }

// The frameworks whose pods are gated, having no switch to suspend them.
const (
	FrameworkPod                 = "pod"
	FrameworkDeployment          = "deployment"
	FrameworkStatefulSet         = "statefulset"
	FrameworkLeaderWorkerSet     = "leaderworkerset.x-k8s.io/leaderworkerset"
	FrameworkCloneSet            = "apps.kruise.io/cloneset"
	FrameworkAdvancedStatefulSet = "apps.kruise.io/statefulset"
)

// FrameworkJob is the only framework of a file that lists none.
const FrameworkJob = "batch/job"

// frameworks lists the names that Frameworks may hold.
func frameworks() []string {
	names := []string{FrameworkPod, FrameworkDeployment, FrameworkStatefulSet, FrameworkLeaderWorkerSet, FrameworkCloneSet, FrameworkAdvancedStatefulSet}
	for _, row := range workload.Builtin() {
		names = append(names, row.Name())
	}
	return names
}

// WaitForPodsReady evicts admitted Workloads whose pods do not become ready.
type WaitForPodsReady struct {
	// Timeout runs from admission.
	Timeout metav1.Duration `json:"timeout"`
	// RecoveryTimeout runs from when ready pods stop being so. It is never nil; 0 means no limit.
	RecoveryTimeout *metav1.Duration `json:"recoveryTimeout"`
	// BlockAdmission admits nothing while an admitted Workload is not ready.
	BlockAdmission    bool              `json:"blockAdmission"`
	RequeuingStrategy RequeuingStrategy `json:"requeuingStrategy"`
}

// RequeuingStrategy says how a Workload returns after its pods timed out.
type RequeuingStrategy struct {
	// Timestamp says which time sets its place in the queue.
	Timestamp Timestamp `json:"timestamp"`
	// BackoffLimitCount is how often it may return. Nil means always.
	BackoffLimitCount  *int32 `json:"backoffLimitCount"`
	BackoffBaseSeconds int32  `json:"backoffBaseSeconds"`
	BackoffMaxSeconds  int32  `json:"backoffMaxSeconds"`
}

// Timestamp names a time in a Workload's life.
type Timestamp string

// The times by which a Workload can be queued again.
const (
	Eviction Timestamp = "Eviction"
	Creation Timestamp = "Creation"
)

// FairSharing makes admission and preemption in a cohort follow shares.
type FairSharing struct {
	// PreemptionStrategies is one strategy, or both in the order of their declaration.
	PreemptionStrategies []PreemptionStrategy `json:"preemptionStrategies"`
}

// PreemptionStrategy says when a share justifies a victim.
type PreemptionStrategy string

// The preemption strategies.
const (
	LessThanOrEqualToFinalShare PreemptionStrategy = "LessThanOrEqualToFinalShare"
	LessThanInitialShare        PreemptionStrategy = "LessThanInitialShare"
)

// AdmissionFairSharing orders LocalQueues by their past use.
type AdmissionFairSharing struct {
	// UsageHalfLifeTime of 0 forgets the past at each sample.
	UsageHalfLifeTime     metav1.Duration `json:"usageHalfLifeTime"`
	UsageSamplingInterval metav1.Duration `json:"usageSamplingInterval"`
	// ResourceWeights is 1 for a resource that it leaves out.
	ResourceWeights map[corev1.ResourceName]float64 `json:"resourceWeights"`
}

// Resources says how requests become charges.
type Resources struct {
	QuotaCheckStrategy      QuotaCheckStrategy   `json:"quotaCheckStrategy"`
	ExcludeResourcePrefixes []string             `json:"excludeResourcePrefixes"`
	Transformations         []Transformation     `json:"transformations"`
	DeviceClassMappings     []DeviceClassMapping `json:"deviceClassMappings"`
}

// QuotaCheckStrategy says what a request does for a resource that the ClusterQueue does not cover.
type QuotaCheckStrategy string

// The quota check strategies.
const (
	BlockUndeclared  QuotaCheckStrategy = "BlockUndeclared"
	IgnoreUndeclared QuotaCheckStrategy = "IgnoreUndeclared"
)

// Transformation charges Outputs for each unit of Input, times the request for MultiplyBy if that is set.
type Transformation struct {
	Input      corev1.ResourceName    `json:"input"`
	Strategy   TransformationStrategy `json:"strategy"`
	MultiplyBy corev1.ResourceName    `json:"multiplyBy"`
	Outputs    corev1.ResourceList    `json:"outputs"`
}

// TransformationStrategy says whether the input is charged as well.
type TransformationStrategy string

// The transformation strategies.
const (
	Retain  TransformationStrategy = "Retain"
	Replace TransformationStrategy = "Replace"
)

// DeviceClassMapping charges the devices of some DeviceClasses to one resource.
type DeviceClassMapping struct {
	Name             corev1.ResourceName `json:"name"`
	DeviceClassNames []string            `json:"deviceClassNames"`
	// Sources, if any, say what a device costs. Otherwise each costs 1.
	Sources []DeviceSource `json:"sources"`
}

// DeviceSource says where a device's cost is read. After loading, Counter is set and Capacity is not.
type DeviceSource struct {
	Counter  *DeviceAmount `json:"counter"`
	Capacity *DeviceAmount `json:"capacity"`
}

// DeviceAmount names a number that a driver publishes for the devices that match a selector.
type DeviceAmount struct {
	Name           string                    `json:"name"`
	Driver         string                    `json:"driver"`
	DeviceSelector resourcev1.DeviceSelector `json:"deviceSelector"`
}

// ObjectRetentionPolicies says when objects that are done with are deleted.
type ObjectRetentionPolicies struct {
	Workloads WorkloadRetention `json:"workloads"`
}

// WorkloadRetention says how long Workloads are kept. Nil means for ever.
type WorkloadRetention struct {
	AfterFinished           *metav1.Duration `json:"afterFinished"`
	AfterDeactivatedByKueue *metav1.Duration `json:"afterDeactivatedByKueue"`
}

// Metrics switches optional series.
type Metrics struct {
	EnableClusterQueueResources bool              `json:"enableClusterQueueResources"`
	LocalQueueMetrics           LocalQueueMetrics `json:"localQueueMetrics"`
}

// LocalQueueMetrics says which LocalQueues have series of their own.
type LocalQueueMetrics struct {
	Enable bool `json:"enable"`
	// LocalQueueSelector of nil means all.
	LocalQueueSelector *metav1.LabelSelector `json:"localQueueSelector"`
}

// Default is the configuration of a manager that is given no file. Every
// built-in kind is on, since a kind matters only once a job names a queue.
func Default() *Config {
	c := unset()
	c.Integrations.Frameworks = frameworks()
	c.fill(defaultPodsReadyTimeout)
	return &c
}

// unset holds the defaults for which a file can state a zero.
func unset() Config {
	return Config{
		WaitForPodsReady: &WaitForPodsReady{RequeuingStrategy: RequeuingStrategy{BackoffBaseSeconds: 60, BackoffMaxSeconds: 3600}},
		MultiKueue:       defaultMultiKueue,
		Metrics:          Metrics{LocalQueueMetrics: LocalQueueMetrics{Enable: true}},
	}
}
