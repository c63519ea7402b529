package why

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
)

const (
	// maxShown bounds the jobs that are listed as in the way, and maxStopped those whose stopping is tried one by one.
	maxShown   = 6
	maxStopped = 2
)

// rival is a job that has what the subject needs.
type rival struct {
	job answer.Subject
	// where is a node, or what it holds.
	where   string
	ends    time.Time
	usual   bool
	lasting bool
}

func (q *inquiry) sees(job answer.Subject) bool {
	return job.Namespace == q.Subject.Namespace || q.MayList(twin.KindOf(job), job.Namespace)
}

// name is how the caller is told of a job.
func (q *inquiry) name(job answer.Subject) string {
	if !q.sees(job) {
		return "another team's job"
	}
	return job.Namespace + "/" + job.Name
}

// list describes the first of the rivals, of whom there are total, and suggests stopping them.
func (q *inquiry) list(rivals []rival, total int) (lines []string) {
	var stoppable []answer.Subject
	for _, r := range rivals[:min(len(rivals), maxShown)] {
		line := r.where + "  " + q.name(r.job)
		switch {
		case r.lasting && r.ends.IsZero():
			line += ", a service"
		case r.ends.IsZero():
			line += ", no known end"
		case r.usual:
			line += ", likely to end about " + answer.Clock(r.ends, q.Now)
		default:
			line += ", ends by " + answer.Clock(r.ends, q.Now)
		}
		if lines = append(lines, line); q.sees(r.job) && !r.lasting && r.job != q.job && !slices.Contains(stoppable, r.job) {
			stoppable = append(stoppable, r.job)
		}
	}
	if more := total - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	for _, job := range stoppable[:min(len(stoppable), maxStopped)] {
		q.suggestStopping(job)
	}
	if len(stoppable) > 1 {
		q.suggestStopping(stoppable...)
	}
	return lines
}

func (q *inquiry) suggestStopping(jobs ...answer.Subject) {
	names, changes := make([]string, len(jobs)), make([]change, len(jobs))
	for i, job := range jobs {
		names[i], changes[i] = q.name(job), change{verb: answer.Delete, object: job}
	}
	q.suggest("stop "+strings.Join(names, " and "), changes...)
}

// turn is a place in line, as in "2nd of 7".
func turn(place, of int) string {
	suffix := "th"
	if last := place % 10; last >= 1 && last <= 3 && place%100/10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprintf("%d%s of %d", place, suffix, of)
}
