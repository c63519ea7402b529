// Package explain turns the engines' typed reasons into words.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
)

// Spared says why a job that might evict others does not.
const Spared = "an administrator has stopped all evictions"

// Text is an explanation: a headline with no numbers, a colon, and the details.
type Text string

// Headline stays the same for as long as the gang waits for the same thing.
func (t Text) Headline() string {
	headline, _, _ := strings.Cut(string(t), ": ")
	return headline
}

// Wait says why g waits, or returns "" if it does not.
func Wait(g *schedule.Gang, space *vector.Space) Text {
	w, queue := g.Wait(), g.Spec().Queue
	if w == nil {
		return ""
	}
	var text string
	switch w.Cause {
	case schedule.NoGang:
		text = fmt.Sprintf("waiting for its group: PodGroup %s does not exist", g.Name)
	case schedule.NoQueue:
		text = fmt.Sprintf("waiting for its queue: queue %s does not exist", queue)
	case schedule.QueueClosed:
		text = fmt.Sprintf("waiting for its queue to open: queue %s is closed", queue)
	case schedule.Behind:
		text = fmt.Sprintf("waiting its turn: queue %s is first in, first out, and an earlier job has not started", queue)
	case schedule.Yielding:
		text = fmt.Sprintf("waiting behind a larger job: the quota of queue %s is kept for an earlier job, which has waited over %s", queue, schedule.QuotaPatience)
	case schedule.Victims:
		text = "waiting for evicted pods to stop: the room that they free is held for it"
	case schedule.Barred:
		text = "waiting to be admitted: " + w.Detail
	case schedule.Incomplete:
		if w.UnitKind != "" {
			text = fmt.Sprintf("waiting for its pods: the gang needs %s of %s and has the pods for %d", Count(w.Need, "subgroup"), w.UnitKind, w.Have)
			break
		}
		text = fmt.Sprintf("waiting for its pods: the gang needs %s%s and has %d that can be scheduled", Count(w.Need, "pod"), prefixed(" of task ", w.Role), w.Have)
	case schedule.NotAdmitted, schedule.OverQuota:
		text = denial(w.Denial, queue, space)
	case schedule.NoRoom:
		text = shortage(w.Shortage, w.Spare, space)
	case schedule.NotBound:
		text = "waiting to bind again: " + w.Detail
	}
	if w.Powerless {
		text += "; evicting all that it may would not be enough"
	}
	if w.Spared {
		text += "; " + Spared
	}
	if w.Spare {
		text = "further pods are " + text
	}
	return Text(text)
}

// Details is what follows the Headline.
func (t Text) Details() string {
	_, details, _ := strings.Cut(string(t), ": ")
	return details
}

func denial(d *quota.Denial, queue string, space *vector.Space) string {
	if d.Above > 0 {
		queue += map[bool]string{true: "'s parent", false: "'s ancestor"}[d.Above == 1]
	}
	name := space.Name(d.Resource)
	asked, taken, limit := resources.Format(name, d.Asked), resources.Format(name, d.Taken), resources.Format(name, d.Limit)
	needs := fmt.Sprintf("it needs %s %s and is %s short", asked, name, resources.Format(name, d.Asked+d.Taken-d.Limit))
	switch {
	case d.Bound == quota.Capability:
		return fmt.Sprintf("waiting for quota: %s; queue %s has taken %s of its capability of %s", needs, queue, taken, limit)
	case d.Bound == quota.Guarantees:
		return fmt.Sprintf("waiting for other queues' guarantees: %s; queue %s has taken %s of the %s that they leave", needs, queue, taken, limit)
	case d.Bound == quota.Share:
		return fmt.Sprintf("waiting for its queue's share: %s; queue %s has taken %s of its share of %s", needs, queue, taken, limit)
	case d.Asked > d.Limit:
		return fmt.Sprintf("waiting for a larger cluster: it needs %s %s and is %s short; all nodes together have %s", asked, name, resources.Format(name, d.Asked-d.Limit), limit)
	default:
		return fmt.Sprintf("waiting for room in the cluster: %s; running and admitted jobs have taken %s of the %s that may be admitted", needs, taken, limit)
	}
}

func shortage(s *placement.Shortage, spare bool, space *vector.Space) string {
	var text strings.Builder
	if s.Never {
		text.WriteString("waiting for other nodes: ")
	} else {
		text.WriteString("waiting for nodes: ")
	}
	if s.Bounded && s.Domain == nil && s.Anchored {
		return text.String() + fmt.Sprintf("its running pods are in no one HyperNode of tier %d or lower", s.Tier)
	} else if s.Bounded && s.Domain == nil {
		return text.String() + "there is no HyperNode of the tier that it asks for, or lower"
	} else if s.Bounded {
		fmt.Fprintf(&text, "it must fit in one HyperNode of tier %d or lower, and in the best, %s, ", s.Tier, s.Domain.Name)
	}
	request := Amounts(s.Pod.Shape.Request, space)
	if spare {
		fmt.Fprintf(&text, "the next pod (%s) has no room", request)
	} else {
		fmt.Fprintf(&text, "there is room for %d of the %s that the gang needs", s.Fit, Count(s.Need, "pod"))
		fmt.Fprintf(&text, ", so it is %d short (%s each)", s.Need-s.Fit, request)
	}
	if s.Never {
		text.WriteString(", and it would not fit with nothing else running")
	}
	switch {
	case s.Refusal != "":
		fmt.Fprintf(&text, "; %s", s.Refusal)
	case s.Nodes == 0:
		text.WriteString("; the cluster has no nodes")
	default:
		fmt.Fprintf(&text, "; %s", obstacles(s, space))
	}
	return text.String()
}

func obstacles(s *placement.Shortage, space *vector.Space) string {
	var all []string
	for _, o := range s.Obstacles {
		what := string(o.Refusal)
		if what == "" {
			what = "ran out of " + space.Name(o.Resource)
		}
		all = append(all, fmt.Sprintf("%d %s", o.Nodes, what))
	}
	return fmt.Sprintf("of %s, %s", Count(s.Nodes, "node"), strings.Join(all, ", "))
}

// Amounts lists a request by resource name, which unlike Dim is the same after a restart.
func Amounts(request vector.Vector, space *vector.Space) string {
	var parts []string
	for d, amount := range request.All {
		if name := space.Name(d); d != vector.Pods {
			parts = append(parts, name+" "+resources.Format(name, amount))
		}
	}
	if len(parts) == 0 {
		return "no requests"
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

// Count is n and a noun, in the plural if need be.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
