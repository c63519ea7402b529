package quota

import (
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Cell is one resource of one flavor. It indexes a Forest's vectors.
type Cell = vector.Dim

// CellName says which.
type CellName struct {
	Flavor   string
	Resource vector.Dim
}

// Amount is some of one cell.
type Amount struct {
	Cell Cell
	N    int64
}

// NoLimit stands for a borrowing or lending limit that is not set.
const NoLimit = -1

// Grant is a node's own quota of one cell.
type Grant struct {
	CellName
	Nominal, BorrowingLimit, LendingLimit int64
}

// NodeSpec describes a queue or a cohort.
type NodeSpec struct {
	// Parent names a cohort, which need not be declared.
	Parent string
	Grants []Grant
	Weight float64
}

// Forest is trees of cohorts whose leaves are queues that borrow and lend.
// After a change of its shape or grants, Rebuild must come before any question.
type Forest struct {
	cells   map[CellName]Cell
	names   []CellName
	cohorts map[string]NodeSpec
	leaves  map[string]*Node
	scratch vector.Vector // for measuring a share
}

// NewForest returns an empty forest.
func NewForest() *Forest {
	return &Forest{cells: map[CellName]Cell{}, cohorts: map[string]NodeSpec{}, leaves: map[string]*Node{}}
}

// Cell returns the cell with this name, assigning one if it is new.
func (f *Forest) Cell(name CellName) Cell {
	cell, ok := f.cells[name]
	if !ok {
		cell = Cell(len(f.names))
		f.cells[name], f.names = cell, append(f.names, name)
	}
	return cell
}

// Name is the inverse of Cell.
func (f *Forest) Name(cell Cell) CellName { return f.names[cell] }

// SetLeaf adds or changes a queue. Its Node and its usage last until RemoveLeaf.
func (f *Forest) SetLeaf(name string, spec NodeSpec) *Node {
	if f.leaves[name] == nil {
		f.leaves[name] = &Node{Name: name, forest: f}
	}
	f.leaves[name].spec = spec
	return f.leaves[name]
}

// RemoveLeaf takes a queue away.
func (f *Forest) RemoveLeaf(name string) { delete(f.leaves, name) }

// SetCohort declares a cohort.
func (f *Forest) SetCohort(name string, spec NodeSpec) { f.cohorts[name] = spec }

// RemoveCohort leaves the cohort, if anyone still names it, with no quota and no parent.
func (f *Forest) RemoveCohort(name string) { delete(f.cohorts, name) }

// Rebuild works out the trees, and returns their roots and all cohorts by name.
// A node whose ancestors form a cycle is made a root of its own, marked Cyclic.
func (f *Forest) Rebuild() (roots []*Node, cohorts map[string]*Node) {
	cohorts = map[string]*Node{}
	var cohort func(name string) *Node
	attach := func(n *Node) {
		n.Parent, n.Cyclic = nil, f.cyclic(n.spec.Parent)
		if n.spec.Parent != "" && !n.Cyclic {
			n.Parent = cohort(n.spec.Parent)
			n.Parent.Children = append(n.Parent.Children, n)
		} else {
			roots = append(roots, n)
		}
	}
	cohort = func(name string) *Node {
		if cohorts[name] == nil {
			spec, declared := f.cohorts[name]
			if !declared {
				spec.Weight = 1
			}
			cohorts[name] = &Node{Name: name, Cohort: true, forest: f, spec: spec}
			attach(cohorts[name])
		}
		return cohorts[name]
	}
	for _, name := range slices.Sorted(maps.Keys(f.cohorts)) {
		cohort(name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.leaves)) {
		attach(f.leaves[name])
	}
	for _, root := range roots {
		root.sum()
		root.survey()
	}
	return roots, cohorts
}

func (f *Forest) cyclic(cohort string) bool {
	for range len(f.cohorts) + 1 {
		if cohort = f.cohorts[cohort].Parent; cohort == "" {
			return false
		}
	}
	return true
}
