package conversion

import (
	"slices"

	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// maxSlice is the most domains that one slice may hold.
const maxSlice = 100_000

type domain = v1beta1.TopologyDomainAssignment

type listed struct {
	Domains []domain `json:"domains"`
}

type packed struct {
	Slices []v1beta2.TopologyAssignmentSlice `json:"slices"`
}

func pack(in listed) packed {
	out := packed{[]v1beta2.TopologyAssignmentSlice{}}
	for rest := in.Domains; len(rest) > 0; {
		size := 1
		for size < min(len(rest), maxSlice) && len(rest[size].Values) == len(rest[0].Values) {
			size++
		}
		out.Slices, rest = append(out.Slices, packSlice(rest[:size])), rest[size:]
	}
	return out
}

func packSlice(domains []domain) v1beta2.TopologyAssignmentSlice {
	slice := v1beta2.TopologyAssignmentSlice{DomainCount: int32(len(domains))}
	slice.PodCounts.Universal, slice.PodCounts.Individual = column(domains, func(d domain) int32 { return d.Count })
	for level := range domains[0].Values {
		universal, roots := column(domains, func(d domain) string { return d.Values[level] })
		values := v1beta2.SliceLevelValues{Universal: universal}
		if universal == nil {
			values.Individual = &v1beta2.SliceIndividualValues{Roots: roots}
		}
		slice.ValuesPerLevel = append(slice.ValuesPerLevel, values)
	}
	return slice
}

// column returns the one value that all the domains have, or else the value of each.
func column[T comparable](domains []domain, of func(domain) T) (universal *T, individual []T) {
	for _, d := range domains {
		individual = append(individual, of(d))
	}
	if slices.ContainsFunc(individual, func(value T) bool { return value != individual[0] }) {
		return nil, individual
	}
	return &individual[0], nil
}

func unpack(in packed) listed {
	out := listed{[]domain{}}
	for _, slice := range in.Slices {
		for i := range sizeOf(slice) {
			d := domain{Count: ptr.Deref(slice.PodCounts.Universal, 0)}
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
			out.Domains = append(out.Domains, d)
		}
	}
	return out
}

// sizeOf counts the domains that a slice really describes. No webhook sees a
// status, so domainCount alone may be any number.
func sizeOf(slice v1beta2.TopologyAssignmentSlice) int {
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
