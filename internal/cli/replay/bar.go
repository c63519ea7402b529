package replay

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"k8s.io/cli-runtime/pkg/printers"
)

// bar shows how far several replays have come together.
type bar struct {
	out io.Writer

	mu    sync.Mutex
	done  []float64
	shown int // in percent
}

// newBar draws only on a terminal.
func newBar(out io.Writer, replays int) *bar {
	if !printers.IsTerminal(out) {
		out = io.Discard
	}
	return &bar{out: out, done: make([]float64, replays), shown: -1}
}

const barWidth = 40

func (b *bar) set(replay int, done float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done[replay] = done
	sum := 0.0
	for _, n := range b.done {
		sum += n
	}
	if percent := int(100 * sum / float64(len(b.done))); percent != b.shown {
		b.shown = percent
		_, _ = fmt.Fprintf(b.out, "\rReplaying [%-*s] %3d%%", barWidth, strings.Repeat("=", percent*barWidth/100), percent)
	}
}

func (b *bar) clear() { _, _ = fmt.Fprint(b.out, "\r\x1b[K") }
