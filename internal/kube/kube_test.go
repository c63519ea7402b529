package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// Each step is a source and an object written name/uid/version.
func TestWritesAndWatchMerge(t *testing.T) {
	for name, test := range map[string]struct{ steps, heard string }{
		"the echo of a write is not heard again":     {"wrote a/1/11, saw a/1/11", "+a/1/11"},
		"an earlier event does not undo a write":     {"wrote a/1/11, wrote a/1/12, saw a/1/11, saw a/1/12, saw a/1/13", "+a/1/11 ~a/1/12 ~a/1/13"},
		"a late answer does not revive an object":    {"saw a/1/11, gone a/1/12, wrote a/1/11", "+a/1/11 -a/1/11"},
		"answers out of order keep the later":        {"wrote a/1/12, wrote a/1/11", "+a/1/12"},
		"a predecessor's end spares its namesake":    {"saw a/1/11, wrote a/2/13, gone a/1/12", "+a/1/11 -a/1/11 +a/2/13"},
		"a list from before a write keeps it":        {"wrote a/1/15, list b/1/14", "+a/1/15 +b/1/14"},
		"a list from after a write may drop it":      {"wrote a/1/11, list b/1/14", "+a/1/11 +b/1/14 -a/1/11"},
		"versions compare as numbers, not as text":   {"saw a/1/99, wrote a/1/100", "+a/1/99 ~a/1/100"},
		"a write that ends an object is then undone": {"saw a/1/11, wrote a/1/12, gone a/1/12", "+a/1/11 ~a/1/12 -a/1/12"},
	} {
		c, err := Connect("test", &rest.Config{}, scheme.Scheme)
		if err != nil {
			t.Fatal(err)
		}
		store := Watch[*corev1.Pod](c)
		var heard []string
		store.OnChange(func(old, current *corev1.Pod) {
			pod, sign := Either(old, current), "~"
			if old == nil {
				sign = "+"
			} else if current == nil {
				sign = "-"
			}
			heard = append(heard, fmt.Sprintf("%s%s/%s/%s", sign, pod.Name, pod.UID, pod.ResourceVersion))
		})
		watch := feed[*corev1.Pod]{store}
		must(0, watch.Replace(nil, "10"))
		for step := range strings.SplitSeq(test.steps, ", ") {
			source, object, _ := strings.Cut(step, " ")
			parts := strings.Split(object, "/")
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: parts[0], UID: types.UID(parts[1]), ResourceVersion: parts[2]}}
			switch source {
			case "wrote":
				store.remember(pod)
			case "saw":
				must(0, watch.Update(pod))
			case "gone":
				must(0, watch.Delete(pod))
			case "list":
				must(0, watch.Replace([]any{pod}, pod.ResourceVersion))
			}
		}
		if got := strings.Join(heard, " "); got != test.heard {
			t.Errorf("%s: heard %q, want %q", name, got, test.heard)
		}
	}
}

func TestGateOrdersLanesAndStarvesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g gate
		ctx, cancel := context.WithCancel(t.Context())
		entered := make(chan Lane, 100)
		send := func(count int, lane Lane) (through []Lane) {
			for range count {
				go func() {
					if g.enter(ctx, lane) == nil {
						entered <- lane
					}
				}()
			}
			for synctest.Wait(); len(entered) > 0; {
				through = append(through, <-entered)
			}
			return through
		}
		flying := len(send(40, Normal))
		for _, lane := range []Lane{Idle, Background, Urgent, Awaited} {
			if through := send(3, lane); len(through) != 1 {
				t.Fatalf("%d writes of lane %d passed a full gate, want 1", len(through), lane)
			}
			flying++
		}
		if flying != Parallelism {
			t.Fatalf("%d writes in flight, want %d", flying, Parallelism)
		}
		var order []Lane
		for range 9 {
			g.leave(Normal)
			order = append(order, send(0, Normal)...)
		}
		if want := []Lane{Awaited, Awaited, Urgent, Urgent, Normal}; !slices.Equal(order, want) {
			t.Errorf("freed slots went to lanes %v, want %v", order, want)
		}
		cancel()
		synctest.Wait()
		if waiting := slices.Concat(g.waiting[:]...); len(waiting) > 0 {
			t.Errorf("%d cancelled writes still wait", len(waiting))
		}
	})
}

func TestABacklogIsAStrainUntilItIsWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c Cluster
		var writes sync.WaitGroup
		answered := make(chan struct{})
		for range 5 * Parallelism {
			writes.Go(func() {
				must(0, c.gate.enter(t.Context(), Urgent))
				<-answered
				c.gate.leave(Urgent)
			})
		}
		if <-time.After(2 * lull); !c.Strained() {
			t.Error("no strain while writes wait, since none has come lately")
		}
		close(answered)
		if writes.Wait(); c.Strained() {
			t.Error("a strain with nothing to write")
		}
	})
}

func TestDecodeNamesTheField(t *testing.T) {
	for container, want := range map[string]string{
		`{"resources":{"requests":{"cpu":"lots"}}}`:         `spec.containers[1].resources.requests[cpu]: Invalid value: "lots"`,
		`{"resources":{"requests":{"cpu":"1e-999999999"}}}`: `spec.containers[1].resources.requests[cpu]: Invalid value: "1e-999999999": the exponent`,
		`{"resources":{"requests":{"cpu": 1e+999999999 }}}`: `spec.containers[1].resources.requests[cpu]: Invalid value`,
		`{"ports":[{"containerPort":"http"}]}`:              `spec.containers[1].ports[0].containerPort: Invalid value: "http": must be a 32-bit integer`,
		`{"command":"run"}`:                                 `spec.containers[1].command: Invalid value: "run": must be a list`,
		`{"livenessProbe":{"httpGet":[]}}`:                  `spec.containers[1].livenessProbe.httpGet: Invalid value: "[]": must be an object`,
		`{"imgae":"app"}`:                                   `spec.containers[1].imgae: Forbidden: unknown field`,
		`{"image":"123e4567"}`:                              `[] <nil>`,
	} {
		unknown, err := DecodeStrict([]byte(`{"spec":{"containers":[{},`+container+`]}}`), &corev1.Pod{})
		if got := fmt.Sprint(unknown, " ", err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", container, got, want)
		}
	}
}
