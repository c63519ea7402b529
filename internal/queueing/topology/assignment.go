// Package topology is Kueue's topology-aware scheduling outside the engine: what
// pod sets ask for, how the answer is stored, which pod goes to which domain, and
// what happens when a node fails.
package topology

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/placement"
)

// maxSlice is the most domains that one slice may hold.
const maxSlice = 100_000

// Domain is one entry of an assignment, spelled out.
type Domain = v1beta1.TopologyDomainAssignment

// Listed returns those of a Topology's levels that assignments name a leaf by.
func Listed(levels []string) []string {
	if last := len(levels) - 1; last >= 0 && levels[last] == corev1.LabelHostname {
		return levels[last:]
	}
	return levels
}

// Leaf returns the engine's name for the domain with these values. No label value has a slash.
func Leaf(values []string) string { return strings.Join(values, "/") }

// Assign words the engine's lots, on a Topology with these levels, as the API does.
func Assign(levels []string, lots []placement.Lot) *kueue.TopologyAssignment {
	domains := make([]Domain, len(lots))
	for i, lot := range lots {
		domains[i] = Domain{Values: strings.Split(lot.Leaf, "/"), Count: int32(lot.Count)}
	}
	return &kueue.TopologyAssignment{Levels: Listed(levels), Slices: Pack(domains)}
}

// Lots is the inverse of Assign. a may be nil.
func Lots(a *kueue.TopologyAssignment) (lots []placement.Lot) {
	if a == nil {
		return nil
	}
	skip := len(a.Levels) - len(Listed(a.Levels))
	for _, d := range Unpack(a.Slices) {
		if len(d.Values) == len(a.Levels) && d.Count > 0 {
			lots = append(lots, placement.Lot{Leaf: Leaf(d.Values[skip:]), Count: int(d.Count)})
		}
	}
	return lots
}

// byHost reports whether an assignment's leaves are nodes.
func byHost(a *kueue.TopologyAssignment) bool {
	return a != nil && slices.Equal(Listed(a.Levels), []string{corev1.LabelHostname})
}

// Pack stores domains compactly, in their order.
func Pack(domains []Domain) []kueue.TopologyAssignmentSlice {
	packed := []kueue.TopologyAssignmentSlice{}
	for rest := domains; len(rest) > 0; {
		size := 1
		for size < min(len(rest), maxSlice) && len(rest[size].Values) == len(rest[0].Values) {
			size++
		}
		packed, rest = append(packed, packSlice(rest[:size])), rest[size:]
	}
	return packed
}

func packSlice(domains []Domain) kueue.TopologyAssignmentSlice {
	slice := kueue.TopologyAssignmentSlice{DomainCount: int32(len(domains))}
	slice.PodCounts.Universal, slice.PodCounts.Individual = column(domains, func(d Domain) int32 { return d.Count })
	for level := range domains[0].Values {
		universal, each := column(domains, func(d Domain) string { return d.Values[level] })
		values := kueue.SliceLevelValues{Universal: universal}
		if universal == nil {
			values.Individual = factor(each)
		}
		slice.ValuesPerLevel = append(slice.ValuesPerLevel, values)
	}
	return slice
}

// column returns the one value that all the domains have, or else the value of each.
func column[T comparable](domains []Domain, of func(Domain) T) (universal *T, individual []T) {
	for _, d := range domains {
		individual = append(individual, of(d))
	}
	if slices.ContainsFunc(individual, func(value T) bool { return value != individual[0] }) {
		return nil, individual
	}
	return &individual[0], nil
}

// factor takes what all the values start and end with off each.
func factor(values []string) *kueue.SliceIndividualValues {
	strip := func(has func(string, string) bool, trim func(string, string) string, shorten func([]rune) []rune) *string {
		shared := values[0]
		for _, value := range values {
			for !has(value, shared) {
				shared = string(shorten([]rune(shared)))
			}
		}
		if shared == "" {
			return nil
		}
		for i := range values {
			values[i] = trim(values[i], shared)
		}
		return &shared
	}
	prefix := strip(strings.HasPrefix, strings.TrimPrefix, func(r []rune) []rune { return r[:len(r)-1] })
	suffix := strip(strings.HasSuffix, strings.TrimSuffix, func(r []rune) []rune { return r[1:] })
	return &kueue.SliceIndividualValues{Prefix: prefix, Suffix: suffix, Roots: values}
}

// Unpack is the inverse of Pack.
func Unpack(packed []kueue.TopologyAssignmentSlice) []Domain {
	domains := []Domain{}
	for _, slice := range packed {
		for i := range sizeOf(slice) {
			d := Domain{Count: ptr.Deref(slice.PodCounts.Universal, 0)}
			if len(slice.PodCounts.Individual) > 0 {
				d.Count = slice.PodCounts.Individual[i]
			}
			for _, level := range slice.ValuesPerLevel {
				value := ptr.Deref(level.Universal, "")
				if each := level.Individual; each != nil {
					value = ptr.Deref(each.Prefix, "") + each.Roots[i] + ptr.Deref(each.Suffix, "")
				}
				d.Values = append(d.Values, value)
			}
			domains = append(domains, d)
		}
	}
	return domains
}

// sizeOf counts the domains that a slice really describes. No webhook sees a
// status, so domainCount alone may be any number.
func sizeOf(slice kueue.TopologyAssignmentSlice) int {
	var lengths []int
	if counts := slice.PodCounts.Individual; len(counts) > 0 {
		lengths = append(lengths, len(counts))
	}
	for _, level := range slice.ValuesPerLevel {
		if level.Individual != nil {
			lengths = append(lengths, len(level.Individual.Roots))
		}
	}
	if len(lengths) == 0 {
		return 1
	}
	return slices.Min(lengths)
}
