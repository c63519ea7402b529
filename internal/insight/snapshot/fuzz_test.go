package snapshot

import (
	"bytes"
	"context"
	"os"
	"testing"
	"time"
)

// FuzzSnapshots demands that a file is refused, or that the scheduler can run on it.
func FuzzSnapshots(f *testing.F) {
	whole, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole)
	for _, kind := range []string{
		`{version: v1, kind: Pox, plural: pods}`,
		`{version: v1, kind: Node, plural: nodes, items: [{kind: Node, metadata: {name: a, uid: a}, status: {allocatable: {cpu: "1e-999999999"}}}]}`,
		`{version: v1, kind: Pod, plural: pods, items: [{kind: Node, metadata: {name: a, uid: a}}, {kind: Pod, metadata: {name: b, uid: a}, spec: {nodeName: gone}}]}`,
	} {
		f.Add([]byte("apiVersion: fairlead.dev/v1\nkind: Snapshot\ntaken: 2027-01-02T12:00:00Z\nkinds: [" + kind + "]"))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		twin, err := s.Twin(ctx)
		if ctx.Err() != nil {
			t.Fatal("it neither opens nor is refused")
		} else if err == nil {
			trial := twin.Begin(s.Taken)
			defer trial.End()
			trial.Settle()
		}
	})
}
