package quota

import (
	"math"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Node is a queue or a cohort in a Forest.
type Node struct {
	Name     string
	Cohort   bool
	Cyclic   bool
	Parent   *Node
	Children []*Node
	// Height is 0 for a queue, and one more than its highest child's for a cohort.
	Height int

	forest   *Forest
	spec     NodeSpec
	cells    []balance
	share    float64
	measured bool          // whether share is up to date
	lendable vector.Vector // by resource: the most that a child could have
}

// balance is a node's standing in one cell.
type balance struct {
	subtree  int64 // its own quota and what its children lend
	local    int64 // the part of that which it does not lend
	usage    int64 // a queue's charges, or its children's usage above their local quota
	ceiling  int64 // subtree plus the borrowing limit
	limited  bool  // whether ceiling applies
	capacity int64
}

func (n *Node) at(cell Cell) balance {
	if int(cell) < len(n.cells) {
		return n.cells[cell]
	}
	return balance{}
}

func (n *Node) edit(cell Cell) *balance {
	if missing := int(cell) + 1 - len(n.cells); missing > 0 {
		n.cells = append(n.cells, make([]balance, missing)...)
	}
	return &n.cells[cell]
}

// sum works out quota and usage from the leaves up.
func (n *Node) sum() {
	for cell, b := range n.cells {
		n.cells[cell] = balance{usage: b.usage}
	}
	for _, child := range n.Children {
		child.sum()
		n.Height = max(n.Height, child.Height+1)
		for cell, lent := range child.cells {
			b := n.edit(Cell(cell))
			b.subtree = min(vector.Unlimited, b.subtree+lent.subtree-lent.local)
			b.usage += max(0, lent.usage-lent.local)
		}
	}
	for _, grant := range n.spec.Grants {
		b := n.edit(n.forest.Cell(grant.CellName))
		b.subtree = min(vector.Unlimited, b.subtree+grant.Nominal)
		if grant.LendingLimit != NoLimit {
			b.local = max(0, b.subtree-grant.LendingLimit)
		}
		b.ceiling, b.limited = b.subtree+grant.BorrowingLimit, grant.BorrowingLimit != NoLimit
	}
}

// survey works out capacities from the root down.
func (n *Node) survey() {
	n.lendable, n.measured = nil, false
	if n.Cohort && n.Parent != nil && len(n.Parent.cells) > 0 {
		n.edit(Cell(len(n.Parent.cells) - 1))
	}
	for i := range n.cells {
		b, cell := &n.cells[i], Cell(i)
		if b.capacity = b.subtree; n.Parent != nil {
			if b.capacity = min(vector.Unlimited, b.local+n.Parent.at(cell).capacity); b.limited {
				b.capacity = min(b.capacity, b.ceiling)
			}
		}
		if resource := n.forest.names[cell].Resource; n.Cohort {
			n.lendable.Set(resource, min(vector.Unlimited, n.lendable.At(resource)+b.capacity))
		}
	}
	for _, child := range n.Children {
		child.survey()
	}
}

// Charge adds usage to a queue, or with a sign of -1 takes it off.
func (n *Node) Charge(usage []Amount, sign int64) {
	for _, amount := range usage {
		for node, change := n, sign*amount.N; node != nil && change != 0; node = node.Parent {
			b := node.edit(amount.Cell)
			before := max(0, b.usage-b.local)
			b.usage, node.measured = b.usage+change, false
			change = max(0, b.usage-b.local) - before
		}
	}
}

// Available returns how much more the node may use now. It is negative if the quota has shrunk.
func (n *Node) Available(cell Cell) int64 {
	b := n.at(cell)
	if n.Parent == nil {
		return b.subtree - b.usage
	}
	fromParent := n.Parent.Available(cell)
	if b.limited {
		fromParent = min(fromParent, b.ceiling-max(b.local, b.usage))
	}
	return max(0, b.local-b.usage) + fromParent
}

// Fits reports whether all of usage is available.
func (n *Node) Fits(usage []Amount) bool {
	for _, amount := range usage {
		if amount.N > 0 && amount.N > n.Available(amount.Cell) {
			return false
		}
	}
	return true
}

// Capacity returns what the node could use if nobody else used anything.
func (n *Node) Capacity(cell Cell) int64 { return n.at(cell).capacity }

// Quota returns what the node's subtree owns and may use without borrowing.
func (n *Node) Quota(cell Cell) int64 { return n.at(cell).subtree }

// Quotas yields Quota for each cell in which there is some.
func (n *Node) Quotas(yield func(CellName, int64) bool) {
	for cell, b := range n.cells {
		if b.subtree > 0 && !yield(n.forest.Name(Cell(cell)), b.subtree) {
			return
		}
	}
}

// Unused returns Quota less usage. It is negative for a node that borrows.
func (n *Node) Unused(cell Cell) int64 { return n.at(cell).subtree - n.at(cell).usage }

// Borrows reports whether the node uses more of any cell than its subtree owns.
func (n *Node) Borrows() bool {
	for _, b := range n.cells {
		if b.usage > b.subtree {
			return true
		}
	}
	return false
}

// Holder returns the lowest of n and its ancestors whose own quota has room for
// amount, or failing that the root. The higher it is, the further n must borrow.
func (n *Node) Holder(amount Amount) *Node {
	for ; n.Parent != nil && amount.N > 0 && amount.N > n.Unused(amount.Cell); n = n.Parent {
		b := n.at(amount.Cell)
		amount.N -= max(0, b.local-b.usage)
	}
	return n
}

// Share measures how much the node borrows: the largest fraction, in
// thousandths, of what its cohort could lend of any resource, over its weight.
func (n *Node) Share() float64 {
	if !n.measured {
		n.share, n.measured = n.measure(), true
	}
	return n.share
}

func (n *Node) measure() float64 {
	if n.Parent == nil {
		return 0
	}
	borrowed, share := &n.forest.scratch, 0.0
	clear(*borrowed)
	for cell, b := range n.cells {
		if resource := n.forest.names[cell].Resource; b.usage > b.subtree {
			borrowed.Set(resource, borrowed.At(resource)+b.usage-b.subtree)
		}
	}
	for resource, amount := range *borrowed {
		if lendable := n.Parent.lendable.At(vector.Dim(resource)); amount > 0 && lendable > 0 {
			share = max(share, 1000*float64(amount)/float64(lendable))
		}
	}
	switch {
	case share == 0:
		return 0
	case n.spec.Weight == 0:
		return math.Inf(1)
	default:
		return share / n.spec.Weight
	}
}
