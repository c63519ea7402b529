package kueue

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
)

const (
	nominalFlag   = "nominal-quota"
	borrowingFlag = "borrowing-limit"
	lendingFlag   = "lending-limit"
	quotaExample  = `"spot:cpu=9;memory=36Gi"`
)

// parseQuota builds resource groups from the three flags. Flavors that list the same resources form one group.
func parseQuota(nominal, borrowing, lending []string) (groups []v1beta2.ResourceGroup, err error) {
	type cell struct {
		flavor   string
		resource corev1.ResourceName
	}
	cells := map[cell]*v1beta2.ResourceQuota{}
	for _, text := range nominal {
		flavor, amounts, err := parseFlavor(nominalFlag, text)
		if err != nil {
			return nil, err
		}
		names := slices.Sorted(maps.Keys(amounts))
		quotas := make([]v1beta2.ResourceQuota, len(names))
		for i, name := range names {
			quotas[i], cells[cell{flavor, name}] = v1beta2.ResourceQuota{Name: name, NominalQuota: amounts[name]}, &quotas[i]
		}
		at := slices.IndexFunc(groups, func(g v1beta2.ResourceGroup) bool { return slices.Equal(g.CoveredResources, names) })
		if at < 0 {
			at, groups = len(groups), append(groups, v1beta2.ResourceGroup{CoveredResources: names})
		}
		groups[at].Flavors = append(groups[at].Flavors, v1beta2.FlavorQuotas{Name: flavor, Resources: quotas})
	}
	for i, limits := range [][]string{borrowing, lending} {
		flag := []string{borrowingFlag, lendingFlag}[i]
		for _, text := range limits {
			flavor, amounts, err := parseFlavor(flag, text)
			if err != nil {
				return nil, err
			}
			for _, name := range slices.Sorted(maps.Keys(amounts)) {
				switch quota := cells[cell{flavor, name}]; {
				case quota == nil:
					return nil, fmt.Errorf("--%s: %s has no --%s for %s", flag, flavor, nominalFlag, name)
				case flag == borrowingFlag:
					quota.BorrowingLimit = new(amounts[name])
				default:
					quota.LendingLimit = new(amounts[name])
				}
			}
		}
	}
	return groups, nil
}

func parseFlavor(flag, text string) (flavor string, amounts kit.Resources, err error) {
	flavor, list, _ := strings.Cut(text, ":")
	if amounts.Set(strings.ReplaceAll(list, ";", ",")) != nil || flavor == "" || len(amounts) == 0 {
		return "", nil, fmt.Errorf("--%s: %q must be of the form %s", flag, text, quotaExample)
	}
	return flavor, amounts, nil
}
