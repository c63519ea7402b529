package placement

import (
	"cmp"
	"container/list"
	"math/bits"
	"slices"
	"strings"
)

// judgements remembers one class's verdict on each node.
type judgements struct {
	judge                 func(*Node) Verdict
	verdicts              []Verdict
	generations           []uint32
	topLiking, topDislike int32
	users                 int
}

func (j *judgements) of(n *Node) *Verdict {
	if missing := int(n.slot) + 1 - len(j.verdicts); missing > 0 {
		j.verdicts = append(j.verdicts, make([]Verdict, missing)...)
		j.generations = append(j.generations, make([]uint32, missing)...)
	}
	verdict := &j.verdicts[n.slot]
	if j.generations[n.slot] != n.generation && j.judge != nil {
		*verdict, j.generations[n.slot] = j.judge(n), n.generation
		if verdict.Refusal == "" {
			j.topLiking, j.topDislike = max(j.topLiking, verdict.Liking), max(j.topDislike, verdict.Dislike)
		}
	}
	return verdict
}

func (j *judgements) scale() [2]int32 { return [2]int32{j.topLiking, j.topDislike} }

// ranking orders the nodes for one shape as a knockout tournament, so that the
// best is known at once and a changed node costs a logarithm.
type ranking struct {
	cluster *Cluster
	shape   *Shape
	class   *judgements
	scale   [2]int32
	version int

	ranks   []int64 // by slot; 0 where the shape does not fit
	slots   []int32 // by slot: how many more pods fit
	winners []int32 // slots; the match at i is between 2i and 2i+1; -1 is a bye
	room    int     // the sum of slots

	capacity           int // room on an empty cluster
	capacityGeneration uint32
}

// maxRankings bounds memory at some 30 MB for 10,000 nodes.
const maxRankings = 128

type rankingCache struct {
	byShape map[ShapeID]*list.Element
	classes map[string]*judgements
	recent  *list.List
}

// ranking returns the up-to-date ranking for s.
func (c *Cluster) ranking(s *Shape) *ranking {
	cache := &c.rankings
	if cache.recent == nil {
		*cache = rankingCache{map[ShapeID]*list.Element{}, map[string]*judgements{}, list.New()}
	}
	entry := cache.byShape[s.id]
	if entry == nil {
		class := cache.classes[s.Class.Key]
		if class == nil {
			class = &judgements{judge: s.Class.Judge}
			cache.classes[s.Class.Key] = class
		}
		class.users++
		fresh := &ranking{cluster: c, shape: s, class: class, version: -1}
		if cache.recent.Len() == maxRankings {
			old := cache.recent.Remove(cache.recent.Back()).(*ranking)
			delete(cache.byShape, old.shape.id)
			fresh.ranks, fresh.slots, fresh.winners, fresh.room = old.ranks, old.slots, old.winners, old.room // to be overwritten
			if old.class.users--; old.class.users == 0 {
				delete(cache.classes, old.shape.Class.Key)
			}
		}
		entry = cache.recent.PushFront(fresh)
		cache.byShape[s.id] = entry
	}
	cache.recent.MoveToFront(entry)
	r := entry.Value.(*ranking)
	r.catchUp()
	return r
}

func (r *ranking) catchUp() {
	c := r.cluster
	if r.version < c.changesBase || len(r.ranks) < len(c.nodes) {
		r.rebuild()
	} else {
		last := int32(-1)
		for _, slot := range c.changes[r.version-c.changesBase:] {
			if slot != last {
				r.replay(slot)
			}
			last = slot
		}
	}
	if r.scale != r.class.scale() {
		r.rebuild()
	}
	r.version = c.version()
}

func (r *ranking) rebuild() {
	size := 1 << bits.Len(uint(max(len(r.cluster.nodes), 1)-1))
	if len(r.ranks) != size {
		r.ranks, r.slots, r.winners, r.room = make([]int64, size), make([]int32, size), make([]int32, 2*size), 0
		for i := range r.winners {
			r.winners[i] = -1
		}
	}
	r.scale = r.class.scale()
	var last *Node
	for _, n := range r.cluster.nodes {
		if last != nil && n.like(last) && *r.class.of(n) == r.class.verdicts[last.slot] {
			r.seed(n, r.slots[last.slot], r.ranks[last.slot])
		} else {
			r.enter(n)
		}
		last = n
	}
	for i := size - 1; i > 0; i-- {
		r.play(i)
	}
}

func (r *ranking) enter(n *Node) {
	room, rank := int32(0), int64(0)
	if n.present {
		if verdict := r.class.of(n); verdict.Refusal == "" {
			if room, _ = r.cluster.slots(r.shape, n, n.used); room > 0 {
				rank = r.cluster.scoring.rank(r.shape, n, verdict, r.class)
			}
		}
	}
	r.seed(n, room, rank)
}

func (r *ranking) seed(n *Node, room int32, rank int64) {
	entrant := n.slot
	if room == 0 {
		entrant = -1
	}
	r.room += int(room - r.slots[n.slot])
	r.slots[n.slot], r.ranks[n.slot], r.winners[len(r.ranks)+int(n.slot)] = room, rank, entrant
}

// replay plays again the matches that a changed node could affect. It may stop
// where another node won before and still does.
func (r *ranking) replay(slot int32) {
	r.enter(r.cluster.nodes[slot])
	for i := (len(r.ranks) + int(slot)) / 2; i > 0; i /= 2 {
		before := r.winners[i]
		if r.play(i); r.winners[i] == before && before != slot {
			return
		}
	}
}

func (r *ranking) play(i int) {
	a, b := r.winners[2*i], r.winners[2*i+1]
	if a < 0 || b >= 0 && r.compare(b, a) < 0 {
		a = b
	}
	r.winners[i] = a
}

// compare puts the better node first. Names settle ties, so that the result
// does not depend on the order in which the nodes appeared.
func (r *ranking) compare(a, b int32) int {
	if r.ranks[a] != r.ranks[b] {
		return cmp.Compare(r.ranks[b], r.ranks[a])
	}
	return strings.Compare(r.cluster.nodes[a].Name, r.cluster.nodes[b].Name)
}

func (r *ranking) best() *Node {
	if slot := r.winners[1]; slot >= 0 {
		return r.cluster.nodes[slot]
	}
	return nil
}

// descending yields the nodes with room, best first. The cluster must not change meanwhile.
func (r *ranking) descending(yield func(*Node) bool) {
	// The next best is always the winner of a match that some yielded node won.
	var beaten []int // worst first
	for at := 1; r.winners[at] >= 0; at, beaten = beaten[len(beaten)-1], beaten[:len(beaten)-1] {
		slot := r.winners[at]
		if !yield(r.cluster.nodes[slot]) {
			return
		}
		for i := len(r.ranks) + int(slot); i > at; i /= 2 {
			if rival := r.winners[i^1]; rival >= 0 {
				place, _ := slices.BinarySearchFunc(beaten, rival, func(match int, rival int32) int { return r.compare(rival, r.winners[match]) })
				beaten = slices.Insert(beaten, place, i^1)
			}
		}
		if len(beaten) == 0 {
			return
		}
	}
}

// emptyRoom returns how many pods of the shape would fit if nothing else ran.
func (r *ranking) emptyRoom() int {
	if c := r.cluster; r.capacityGeneration != c.generation {
		r.capacity, r.capacityGeneration = 0, c.generation
		for _, n := range c.nodes {
			r.capacity += slotsEmpty(r, n)
		}
	}
	return r.capacity
}

func slotsEmpty(r *ranking, n *Node) int {
	if !n.present || r.class.of(n).Refusal != "" {
		return 0
	}
	room, _ := r.cluster.slots(r.shape, n, nil)
	return int(room)
}
