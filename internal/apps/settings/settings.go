// Package settings holds what an administrator can choose about OpenKruise's API.
package settings

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// ConfigMap, in the manager's namespace, holds an administrator's allow-lists.
const ConfigMap = "kruise-configuration"

// Gate is one of OpenKruise's feature gates that changes what a manifest does.
type Gate string

// The gates.
const (
	CloneSetPartitionRollback                 Gate = "CloneSetPartitionRollback"
	CloneSetShortHash                         Gate = "CloneSetShortHash"
	EnableSortSidecarContainerByName          Gate = "EnableSortSidecarContainerByName"
	InPlacePodVerticalScaling                 Gate = "InPlacePodVerticalScaling"
	InPlaceWorkloadVerticalScaling            Gate = "InPlaceWorkloadVerticalScaling"
	PodUnavailableBudgetUpdateGate            Gate = "PodUnavailableBudgetUpdateGate"
	PreDownloadImageForDaemonSetUpdate        Gate = "PreDownloadImageForDaemonSetUpdate"
	PreDownloadImageForInPlaceUpdate          Gate = "PreDownloadImageForInPlaceUpdate"
	SidecarSetPatchPodMetadataDefaultsAllowed Gate = "SidecarSetPatchPodMetadataDefaultsAllowed"
	TemplateNoDefaults                        Gate = "TemplateNoDefaults"
)

var defaults = map[Gate]bool{
	CloneSetPartitionRollback:                 false,
	CloneSetShortHash:                         false,
	EnableSortSidecarContainerByName:          false,
	InPlacePodVerticalScaling:                 false,
	InPlaceWorkloadVerticalScaling:            true,
	PodUnavailableBudgetUpdateGate:            false,
	PreDownloadImageForDaemonSetUpdate:        false,
	PreDownloadImageForInPlaceUpdate:          false,
	SidecarSetPatchPodMetadataDefaultsAllowed: false,
	TemplateNoDefaults:                        false,
}

// Settings are fixed for the life of a manager. The zero value has every gate at its default.
type Settings struct {
	// Namespace is the manager's own.
	Namespace string
	// Gates holds the gates that were chosen.
	Gates map[Gate]bool
}

// New reads the names and values of --kruise-gates.
func New(namespace string, gates map[string]string) (Settings, error) {
	s := Settings{Namespace: namespace, Gates: map[Gate]bool{}}
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		if _, known := defaults[Gate(name)]; !known {
			return s, fmt.Errorf("%s is not a setting; the settings are %v", name, slices.Sorted(maps.Keys(defaults)))
		}
		on, err := strconv.ParseBool(gates[name])
		if err != nil {
			return s, fmt.Errorf("%s must be true or false", name)
		}
		s.Gates[Gate(name)] = on
	}
	return s, nil
}

// On reports whether gate is on.
func (s Settings) On(gate Gate) bool {
	if on, chosen := s.Gates[gate]; chosen {
		return on
	}
	return defaults[gate]
}
