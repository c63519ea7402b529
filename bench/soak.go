package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// A round of churn begins this often, if the last has ended.
	roundEvery = 4 * time.Second
	restFor    = time.Minute
	samples    = 10
)

// soaked is what a soak adds to its result.
type soaked struct {
	WritesAtRest int      `json:"writesAtRest"`
	Samples      []sample `json:"samples"`
}

// sample is the manager's own account of its size.
type sample struct {
	Seconds     int `json:"seconds"`
	ResidentMiB int `json:"residentMiB"`
	// HeapGoalMiB is a fixed multiple of what the last collection found alive.
	HeapGoalMiB int `json:"heapGoalMiB"`
	Goroutines  int `json:"goroutines"`
}

// trio is a job of each API. Fairlead schedules them all.
type trio struct {
	gang   *batch.Job
	queued *batchv1.Job
	set    *kruise.CloneSet
}

// soak holds --jobs jobs, a third from each API, counts the writes at rest, and
// then replaces the oldest three, again and again, for --duration.
func soak(ctx context.Context, r *rig, t trial) (result, error) {
	if t.jobs < 3 || t.metrics == "" {
		return result{}, errors.New("it needs --metrics, and at least 3 --jobs")
	}
	queues, err := r.addLocalQueues(ctx, clusterQueues, t.jobs*t.size, "")
	if err != nil {
		return result{}, err
	}
	if err := r.warmUp(ctx); err != nil {
		return result{}, err
	}
	r.undo = append(r.undo, removeAll[*batchv1.Job](r), removeAll[*kruise.CloneSet](r))
	var held []trio
	add := func(ctx context.Context, trios int) error {
		for range trios {
			next, err := r.addTrio(ctx, queues[len(held)%len(queues)], t.size)
			if held = append(held, next); err != nil {
				return err
			}
		}
		return r.progress.await(ctx)
	}
	if err := add(ctx, (t.jobs+2)/3); err != nil {
		return result{}, err
	}
	var found soaked
	if found.WritesAtRest, err = r.writesAtRest(ctx); err != nil {
		return result{}, err
	}
	rounds := max(samples, int(t.duration/roundEvery))
	outcome, err := r.measure(ctx, t, float64(3*rounds*t.size), perPod, func() error {
		began := time.Now()
		for round := 0; ; round++ {
			if round%(rounds/samples) == 0 || round == rounds {
				size, err := readSample(ctx, t.metrics)
				size.Seconds = int(time.Since(began).Seconds())
				if found.Samples = append(found.Samples, size); err != nil || round == rounds {
					return err
				}
			}
			if err := errors.Join(r.removeTrio(ctx, held[round]), add(ctx, 1), pause(ctx, time.Until(began.Add(time.Duration(round+1)*roundEvery)))); err != nil {
				return err
			}
		}
	})
	outcome.Soak = &found
	return outcome, err
}

func (r *rig) addTrio(ctx context.Context, queue string, size int) (made trio, err error) {
	gang, queued, set := r.job(size, plain), r.queuedJob(queue, size), r.cloneSet(size)
	for name, pod := range map[string]*corev1.PodTemplateSpec{gang.Name: &gang.Spec.Tasks[0].Template, queued.Name: &queued.Spec.Template, set.Name: &set.Spec.Template} {
		pod.Spec.SchedulerName = "fairlead"
		r.progress.expect(name, size)
	}
	var failures [3]error
	made.gang, failures[0] = kube.ClientFor[*batch.Job](r.driver).Create(ctx, gang)
	made.queued, failures[1] = kube.ClientFor[*batchv1.Job](r.driver).Create(ctx, queued)
	made.set, failures[2] = kube.ClientFor[*kruise.CloneSet](r.driver).Create(ctx, set)
	return made, errors.Join(failures[:]...)
}

func (r *rig) removeTrio(ctx context.Context, old trio) error {
	return errors.Join(
		kube.ClientFor[*batch.Job](r.driver).Delete(ctx, old.gang),
		r.driver.Clientset.BatchV1().Jobs(r.name).Delete(ctx, old.queued.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}),
		kube.ClientFor[*kruise.CloneSet](r.driver).Delete(ctx, old.set))
}

// writesAtRest waits for a cluster this large to fall quiet, and then watches it.
func (r *rig) writesAtRest(ctx context.Context) (int, error) {
	var before reading
	var err error
	for began := (time.Time{}); time.Since(began) >= settleLimit; {
		began = time.Now()
		if before, err = r.settle(ctx); err != nil {
			return 0, err
		}
	}
	if err := pause(ctx, restFor); err != nil {
		return 0, err
	}
	after, err := r.read(ctx)
	return after.writes.Since(before.writes).Total(), err
}

func readSample(ctx context.Context, address string) (sample, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return sample{}, fmt.Errorf("--metrics: %w", err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return sample{}, err
	}
	defer func() { _ = response.Body.Close() }()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	gauge := func(name string) int {
		if len(families[name].GetMetric()) == 0 {
			err = errors.Join(err, fmt.Errorf("%s has no %s", address, name))
			return 0
		}
		return int(families[name].GetMetric()[0].GetGauge().GetValue())
	}
	found := sample{ResidentMiB: gauge("process_resident_memory_bytes") >> 20, HeapGoalMiB: gauge("go_memstats_next_gc_bytes") >> 20, Goroutines: gauge("go_goroutines")}
	return found, err
}
