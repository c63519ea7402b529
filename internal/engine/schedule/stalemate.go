package schedule

import "fairlead.dev/fairlead/internal/engine/quota"

// breakStalemate lets one gang exceed its queue's share if all that keep it
// down are other queues that cannot use theirs either, since their next gangs
// are larger than what is left of it. Room would stand idle until something ended.
func (e *Engine) breakStalemate() bool {
	var first *bucket
	var needy []*queue // those that do wait for room
	free := e.total.Above(e.nodes.Used()).Above(e.owed)
	for _, q := range e.byName {
		if q.assembling > 0 {
			return false
		}
		for _, l := range q.lines {
			for _, b := range l.Parked() {
				wait := b.Note.wait
				switch {
				case wait.hopeless() || wait.Denial != nil && (wait.Denial.Bound == quota.Capability || wait.Denial.Bound == quota.Guarantees):
				case wait.Cause == OverQuota:
					if q.share = q.account.Share(false); b.Note.least.Above(free).Equal(nil) && (first == nil || precedes(b.First(), first.First())) {
						first = b
					}
				case wait.Cause == NoRoom || wait.Denial != nil && wait.Denial.Asked > free.At(wait.Denial.Resource):
					needy = append(needy, q)
				}
			}
		}
	}
	idle := e.pool.Used().Equal(nil) // then waiting makes room for no one
	for _, q := range needy {
		if first != nil && !idle && q != first.First().queue {
			return false
		}
	}
	if first != nil {
		e.tryPlace(first, quota.Guarantees)
	}
	return first != nil
}
