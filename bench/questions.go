package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/ask"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

const (
	questions = 20
	// askEvery keeps one user within the share of the manager's time that they are allowed.
	askEvery = 1500 * time.Millisecond
	askers   = 32
	// floodLine is how many jobs wait during a flood.
	floodLine = 500
)

// backlog takes every GPU with jobs that declare their run times, and puts so many more in line.
func (r *rig) backlog(ctx context.Context, jobs, size int) (waiting []answer.Subject, err error) {
	if err := r.warmUp(ctx); err != nil {
		return nil, err
	}
	timed := func(i, size int) *batch.Job {
		job := r.job(size, shape{plain.milliCPUs, plain.mebibytes, wholeNode.gpus})
		job.Annotations = map[string]string{scheduler.ExpectedRuntimeAnnotation: fmt.Sprint(60+i%240, "m")}
		return job
	}
	var running, line []*batch.Job
	for left := r.nodes; left > 0; left -= 20 {
		running = append(running, timed(len(running), min(left, 20)))
	}
	for i := range jobs {
		line = append(line, timed(i, size))
		waiting = append(waiting, answer.Subject{Group: batch.GroupName, Kind: "Job", Namespace: r.name, Name: line[i].Name})
	}
	if err := r.place(ctx, running...); err != nil {
		return nil, err
	}
	if err := createAll(ctx, kube.ClientFor[*batch.Job](r.driver), line); err != nil {
		return nil, err
	}
	for range jobs/2000 + 1 {
		if _, err := r.settle(ctx); err != nil {
			return nil, err
		}
	}
	return waiting, nil
}

// explain times questions about jobs from the front of the line to its end. Its rate means little.
func explain(ctx context.Context, r *rig, t trial) (result, error) {
	waiting, err := r.backlog(ctx, t.jobs, t.size)
	if err != nil {
		return result{}, err
	}
	client, err := ask.New(r.config)
	if err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, questions, perQuestion, func() error {
		for i := range questions {
			subject := waiting[i*i*len(waiting)/(questions*questions)]
			r.progress.expect(subject.Name, 1)
			reply, err := client.Explain(ctx, subject)
			if r.progress.arrive(subject.Name); err != nil {
				return err
			} else if reply.State != answer.Waiting {
				return fmt.Errorf("%s is %s, though no node is free", subject, reply.State)
			} else if err := pause(ctx, askEvery); err != nil {
				return err
			}
		}
		return nil
	})
}

// flood is gang, while many users ask about jobs that wait for GPUs, each as often as it is let.
func flood(ctx context.Context, r *rig, t trial) (result, error) {
	waiting, err := r.backlog(ctx, floodLine, 8)
	if err != nil {
		return result{}, err
	}
	users := make([]*ask.Client, t.askers)
	for i := range users {
		config := rest.CopyConfig(r.config)
		config.Impersonate = rest.ImpersonationConfig{UserName: fmt.Sprint(r.name, "-asker-", i), Groups: []string{user.SystemPrivilegedGroup}}
		if users[i], err = ask.New(config); err != nil {
			return result{}, err
		}
	}
	// A small cluster's first question builds the twin, however few follow.
	first, err := ask.New(r.config)
	if err == nil {
		_, err = first.Explain(ctx, waiting[0])
	}
	if err != nil {
		return result{}, err
	}
	jobs := r.jobsOf(t, plain)
	return r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error {
		asking, stop := context.WithCancel(ctx)
		var answered atomic.Int64
		var clients sync.WaitGroup
		failures := make([]error, len(users))
		for i, client := range users {
			subject := waiting[i*len(waiting)/len(users)]
			clients.Go(func() {
				for asking.Err() == nil && failures[i] == nil {
					if _, err := client.Explain(asking, subject); err == nil {
						answered.Add(1)
					} else if asking.Err() == nil && !apierrors.IsTooManyRequests(err) {
						failures[i] = err
					}
				}
			})
		}
		err := r.place(ctx, jobs...)
		stop()
		if clients.Wait(); t.askers > 0 && answered.Load() == 0 {
			err = errors.Join(err, errors.New("no question was answered"))
		}
		return errors.Join(append(failures, err)...)
	})
}
