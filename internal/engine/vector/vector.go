// Package vector holds amounts of resources as dense integers.
package vector

import "slices"

// Dim is a resource's position in every Vector of one Space.
type Dim int

// The resources that every Space has.
const (
	CPU Dim = iota // in thousandths of a core
	Memory
	Pods
)

// Unlimited is the largest amount. It leaves room to add a thousand of them.
const Unlimited int64 = 1 << 53

// Space gives each resource name its Dim.
type Space struct {
	names []string
	dims  map[string]Dim
}

// NewSpace returns a Space that knows only CPU, Memory and Pods.
func NewSpace() *Space {
	s := &Space{dims: map[string]Dim{}}
	for _, name := range []string{"cpu", "memory", "pods"} {
		s.Dim(name)
	}
	return s
}

// Dim returns the position of a resource, assigning one if the name is new.
func (s *Space) Dim(name string) Dim {
	d, ok := s.dims[name]
	if !ok {
		d = Dim(len(s.names))
		s.names, s.dims[name] = append(s.names, name), d
	}
	return d
}

// crowded is the size of Space past which Wanted assigns no more positions.
const crowded = 256

// Wanted is Dim for a name that a tenant chose. Every vector may grow as long
// as the Space, so once that is crowded, new names share one that nobody offers.
func (s *Space) Wanted(name string) Dim {
	if _, known := s.dims[name]; !known && len(s.names) >= crowded {
		name = "resources that no node offers"
	}
	return s.Dim(name)
}

// Name is the inverse of Dim.
func (s *Space) Name(d Dim) string { return s.names[d] }

// Vector is an amount of each resource. Those past its end are zero.
type Vector []int64

// At returns the amount of one resource.
func (v Vector) At(d Dim) int64 {
	if int(d) < len(v) {
		return v[d]
	}
	return 0
}

// Set changes the amount of one resource.
func (v *Vector) Set(d Dim, amount int64) {
	v.grow(int(d) + 1)
	(*v)[d] = amount
}

func (v *Vector) grow(size int) {
	if len(*v) < size {
		*v = append(*v, make(Vector, size-len(*v))...)
	}
}

// Add adds other to v, times over; -1 subtracts it.
func (v *Vector) Add(other Vector, times int64) {
	v.grow(len(other))
	for d, amount := range other {
		(*v)[d] += amount * times
	}
}

// All yields the resources whose amount is not zero.
func (v Vector) All(yield func(Dim, int64) bool) {
	for d, amount := range v {
		if amount != 0 && !yield(Dim(d), amount) {
			return
		}
	}
}

// Above returns how far v exceeds other in each resource, and zero elsewhere.
func (v Vector) Above(other Vector) Vector {
	excess := slices.Clone(v)
	for d := range excess {
		excess[d] = max(0, excess[d]-other.At(Dim(d)))
	}
	return excess
}

// Equal reports whether both hold the same amounts.
func (v Vector) Equal(other Vector) bool {
	for d := range Dim(max(len(v), len(other))) {
		if v.At(d) != other.At(d) {
			return false
		}
	}
	return true
}

// Times returns amount × count, or Unlimited if that is more.
func Times(amount int64, count int) int64 {
	if count > 0 && amount > Unlimited/int64(count) {
		return Unlimited
	}
	return amount * int64(count)
}
