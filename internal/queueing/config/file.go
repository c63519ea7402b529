package config

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/valid"
)

const (
	v1beta1 = "config.kueue.x-k8s.io/v1beta1"
	v1beta2 = "config.kueue.x-k8s.io/v1beta2"
)

// file is a Config together with what the two versions have beyond it.
type file struct {
	metav1.TypeMeta `json:",inline"`
	Config          `json:",inline"`

	Namespace    string          `json:"namespace"`
	FeatureGates map[string]bool `json:"featureGates"`
	TLS          struct {
		MinVersion       string   `json:"minVersion"`
		CipherSuites     []string `json:"cipherSuites"`
		CurvePreferences []int32  `json:"curvePreferences"`
	} `json:"tls"`
}

// unneeded are the fields that configure Kueue's own process, or that Kueue no longer reads.
var unneeded = []string{
	"clientConnection", "controller", "health", "integrations.podOptions", "internalCertManagement", "leaderElection",
	"metrics.bindAddress", "pprofBindAddress", "queueVisibility", "visibilityServer", "webhook",
}

// refused are the fields that ask for what Fairlead does not do.
var refused = map[string]string{
	"multiKueue.clusterProfile": "ClusterProfiles are not supported; give each MultiKueueCluster a kubeConfig",
	"metrics.customLabels":      "custom metric labels are not supported",
}

// switches are the fields that v1beta1 has in place of leaving a block out.
var switches = []string{"fairSharing.enable", "waitForPodsReady.enable"}

func interpret(raw json.RawMessage) (*Config, error) {
	f := file{Config: unset()}
	if err := kube.Decode(raw, &f.TypeMeta); err != nil {
		return nil, err
	}
	if f.Kind != "Configuration" {
		return nil, field.NotSupported(field.NewPath("kind"), f.Kind, []string{"Configuration", "ConfigMap"})
	}
	if f.APIVersion != v1beta1 && f.APIVersion != v1beta2 {
		return nil, field.NotSupported(field.NewPath("apiVersion"), f.APIVersion, []string{v1beta1, v1beta2})
	}
	f.WaitForPodsReady.BlockAdmission = f.APIVersion == v1beta1
	podsReady := f.WaitForPodsReady
	unknown, err := kube.DecodeStrict(raw, &f)
	if err != nil {
		return nil, err
	}
	f.WaitForPodsReady = podsReady // an empty block, which decodes as nil, does not turn it off

	var problems field.ErrorList
	for _, problem := range unknown {
		switch why, isRefused := refused[problem.Field]; {
		case slices.Contains(unneeded, problem.Field):
			f.Unneeded = append(f.Unneeded, problem.Field)
		case isRefused:
			problems = append(problems, field.Forbidden(field.NewPath(problem.Field), why))
		case f.APIVersion == v1beta2 || !slices.Contains(switches, problem.Field):
			problems = append(problems, problem)
		}
	}
	timeout := defaultPodsReadyTimeout
	if f.APIVersion == v1beta1 {
		timeout = v1beta1PodsReadyTimeout
		if err := f.applySwitches(raw); err != nil {
			return nil, err
		}
	}
	problems = append(problems, f.applyGates()...)
	f.fill(timeout)
	if problems = slices.Concat(problems, f.checkTLS(), f.check()); len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	if f.Namespace != "" {
		f.Spare(f.Namespace)
	}
	return &f.Config, nil
}

func (f *file) applySwitches(raw json.RawMessage) error {
	type block struct {
		Enable bool `json:"enable"`
	}
	var blocks struct {
		FairSharing      block `json:"fairSharing"`
		WaitForPodsReady block `json:"waitForPodsReady"`
	}
	err := kube.Decode(raw, &blocks)
	if !blocks.FairSharing.Enable {
		f.FairSharing = nil
	}
	if !blocks.WaitForPodsReady.Enable {
		f.WaitForPodsReady = nil
	}
	return err
}

// checkTLS refuses where other plumbing is passed over, since these fields promise security.
func (f *file) checkTLS() (problems field.ErrorList) {
	path := field.NewPath("tls")
	if version := f.TLS.MinVersion; version != "" {
		problems = valid.OneOf(path.Child("minVersion"), version, "VersionTLS12")
	}
	if len(f.TLS.CipherSuites) > 0 {
		problems = append(problems, field.Forbidden(path.Child("cipherSuites"), "Fairlead uses Go's default cipher suites"))
	}
	if len(f.TLS.CurvePreferences) > 0 {
		problems = append(problems, field.Forbidden(path.Child("curvePreferences"), "Fairlead uses Go's default curves"))
	}
	return problems
}
