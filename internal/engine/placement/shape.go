package placement

import (
	"cmp"
	"encoding/binary"
	"unique"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Refusal says why a node cannot take a pod. Empty means that it can.
type Refusal string

// Verdict is a Class's opinion of one node.
type Verdict struct {
	Refusal Refusal
	// Liking and Dislike are on any scale; they are measured against the
	// highest that any node has.
	Liking, Dislike int32
	// Images is from 0 to 100.
	Images int32
}

// Class is the constraints of a pod that depend on the node alone, never on
// what runs there. A node is judged once per class until it changes.
type Class struct {
	// Key is equal for classes that judge alike.
	Key   string
	Judge func(*Node) Verdict
}

// Shape is what pods must have in common to share one ranking of the nodes.
type Shape struct {
	Class   Class
	Request vector.Vector

	id     ShapeID
	needs  []need
	padded [2]int64
}

// ShapeID is equal for equal shapes.
type ShapeID = unique.Handle[string]

type need struct {
	dim    vector.Dim
	amount int64
}

// Scoring counts a missing request as this much, as kube-scheduler does, or
// pods that ask for nothing would all pick the same node.
const (
	nominalCPU    = 100
	nominalMemory = 200 << 20
)

// NewShape describes pods of one class and request. A Class with no Judge accepts every node.
func NewShape(class Class, request vector.Vector) *Shape {
	s := &Shape{Class: class, Request: request}
	key := binary.AppendUvarint(nil, uint64(len(class.Key)))
	key = append(key, class.Key...)
	for d, amount := range request.All {
		s.needs = append(s.needs, need{d, amount})
		key = binary.AppendVarint(binary.AppendUvarint(key, uint64(d)), amount)
	}
	s.id = unique.Make(string(key))
	s.padded = [2]int64{cmp.Or(request.At(vector.CPU), nominalCPU), cmp.Or(request.At(vector.Memory), nominalMemory)}
	return s
}

// ID identifies the shape.
func (s *Shape) ID() ShapeID { return s.id }

// Rules is the constraints of one pod that depend on other pods or objects:
// affinity, spread, ports, volumes and devices.
type Rules interface {
	// Examine prepares to filter nodes for the pod, as things stand in the
	// trial. It returns neither an Exam nor a Refusal when no rule applies.
	Examine(*Trial) (Exam, Refusal)
	// Kin is equal for pods of one shape that the rules treat alike right now.
	Kin() string
	// Enter and Leave tell where the pod is, in trials too.
	Enter(*Node)
	Leave(*Node)
}

// Exam is valid until the next pod enters or leaves a node, except for Unreserve.
type Exam interface {
	Filter(*Node) Refusal
	// Ranks reports whether Scores has anything to add.
	Ranks() bool
	// Scores returns weighted points for each of the nodes, which all passed Filter.
	Scores([]*Node) []int64
	// Reserve claims the pod's volumes and devices on the chosen node.
	Reserve(*Node) Refusal
	Unreserve()
}
