package insight

import (
	"fmt"
	"io"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/plan"
)

func printLines(w io.Writer, lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, kit.Plain(line)); err != nil {
			return err
		}
	}
	return nil
}

func labelled(label, text string) string { return fmt.Sprintf("%-10s %s", label, text) }

func describe(a answer.Answer) []string {
	head := strings.ToUpper(string(a.State))
	if !a.Since.IsZero() {
		head += " " + duration.HumanDuration(max(0, a.At.Sub(a.Since)))
	}
	lines := []string{head + ": " + a.Summary}
	if what, ok := strings.CutPrefix(strings.Replace(a.Summary, "waiting its turn", "waiting for its turn", 1), "waiting "); ok {
		lines[0] = head + " " + what
	}
	if start := a.Start; start != nil && start.At.IsZero() {
		lines = append(lines, labelled("Start", strings.TrimSuffix("unknown: "+start.Basis, ": ")))
	} else if start != nil {
		lines = append(lines, labelled("Start", strings.TrimSuffix(start.When(a.At)+", "+start.Basis, ", ")))
	}
	for _, link := range a.Chain {
		prefix := map[answer.Verdict]string{answer.OK: "ok: ", answer.Blocked: "BLOCKED: "}[link.Verdict]
		lines = append(lines, labelled(string(link.Step), prefix+link.Text))
		for _, detail := range link.Details {
			lines = append(lines, labelled("", "  "+detail))
		}
	}
	label, or := "You can", ""
	for _, remedy := range a.Remedies {
		lines = append(lines, labelled(label, fmt.Sprintf("%s%s (starts %s)", or, remedy.Text, remedy.Start.When(a.At))))
		label, or = "", "or "
	}
	if a.Untried > 0 {
		lines = append(lines, labelled("Untried", explain.Count(a.Untried, "further change")+", for lack of time (see --patience)"))
	}
	return lines
}

func describePlan(p *plan.Plan) (lines []string) {
	when := func(at time.Time) string { return answer.Start{At: at, Now: at.Equal(p.At)}.When(p.At) }
	for _, job := range p.Admit {
		lines = append(lines, labelled("Admit", job.String()))
	}
	for _, e := range p.Evict {
		text := fmt.Sprintf("%s, %s: %s", e.Job, explain.Count(e.Pods, "pod"), e.Why)
		if e.For.Name != "" {
			text += ", for " + e.For.String()
		}
		lines = append(lines, labelled("Evict", text))
	}
	for _, w := range p.Wait {
		text := fmt.Sprintf("%s, start %s", w.Job, when(w.Start))
		if w.Overtakes > 0 {
			text += ", ahead of " + explain.Count(w.Overtakes, "waiting job")
		}
		lines = append(lines, labelled("Wait", text), labelled("", "  "+w.Reason))
	}
	shifts := func(label string, shifts []plan.Shift) {
		for _, s := range shifts {
			lines = append(lines, labelled(label, fmt.Sprintf("%s, from %s to %s", s.Job, when(s.From), when(s.To))))
		}
	}
	shifts("Delay", p.Delay)
	shifts("Hasten", p.Hasten)
	for _, i := range p.Ignored {
		lines = append(lines, labelled("Ignore", i.Object.String()+": "+i.Why))
	}
	if !p.Horizon.IsZero() {
		lines = append(lines, labelled("Untried", "starts after "+answer.Clock(p.Horizon, p.At)+" UTC, for lack of time (see --patience)"))
	}
	return append(lines, fmt.Sprintf("Plan: %d to admit, %d to evict, %d to wait, %d to delay. Nothing was changed.", len(p.Admit), len(p.Evict), len(p.Wait), len(p.Delay)))
}
