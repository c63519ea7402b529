package trace

import (
	"strings"
	"testing"
	"time"
)

// FuzzTraces demands jobs in order, with amounts and times within their bounds.
func FuzzTraces(f *testing.F) {
	f.Add("name,team,submitted,duration,declared,gpus,pods,cpu,memory,priority\na,t,0,1h30m,1-01:30:00,8,2,500m,64Gi,-3\n\"b,\",t,1.5e2,90,,0,,1,,\n")
	f.Add("\ufeffTitle\r\n\r\nSubmitted;Duration;GPUs;x\r\n2026-03-31 14:05:00;1,5;1;\r\n2026-03-30;2;1;y\r\n")
	f.Add("submitted\tduration\tcpu\n1\t2\t9P\n")
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := Read(strings.NewReader(text), Options{Unit: time.Second})
		if err != nil {
			return
		}
		var last time.Duration
		for _, j := range trace.Jobs {
			if j.Submitted < last || min(j.Duration, j.Declared) < 0 || max(j.Submitted, j.Duration, j.Declared) > maxSpan ||
				min(j.GPUs, j.MilliCPU, j.Memory, int64(j.Pods)) < 0 || j.Pods > MaxPods || j.Line < 2 {
				t.Fatalf("got %+v", j)
			}
			last = j.Submitted
		}
	})
}
