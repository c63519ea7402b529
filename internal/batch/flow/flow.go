// Package flow admits and runs Volcano's JobFlows and JobTemplates.
package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/child"
	"fairlead.dev/fairlead/internal/batch/flow/probe"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	workers = 8
	// maxReasons is how many steps' troubles a flow's message spells out.
	maxReasons = 5
	// quietTries is how often a new flow looks for its templates, over about half a second, before it says that they are missing.
	quietTries = 6
)

var errNoTemplate = errors.New("there is no JobTemplate of this name")

type controller struct {
	cluster   *kube.Cluster
	flows     *kube.Store[*flowv1alpha1.JobFlow]
	templates *kube.Store[*flowv1alpha1.JobTemplate]
	jobs      *child.Jobs[*flowv1alpha1.JobFlow]
	prober    *probe.Prober
	queue     *kube.Controller
}

// Setup declares the controllers of both kinds, which run from the cluster's next Start.
func Setup(cluster *kube.Cluster) {
	c := &controller{cluster: cluster, flows: kube.Watch[*flowv1alpha1.JobFlow](cluster), templates: kube.Watch[*flowv1alpha1.JobTemplate](cluster)}
	queue := kube.NewController(cluster, "jobflows", workers, c.reconcile)
	c.queue, c.jobs, c.prober = queue, child.Watch(cluster, c.flows, queue.Enqueue), probe.New(cluster, queue.Enqueue)
	using := c.flows.Index("template", func(flow *flowv1alpha1.JobFlow) (templates []string) {
		for _, step := range flow.Spec.Flows {
			templates = append(templates, qualified(flow.Namespace, step.Name))
		}
		return templates
	})
	c.templates.OnChange(func(old, template *flowv1alpha1.JobTemplate) {
		if template != nil && (old == nil || old.Generation != template.Generation) {
			for _, flow := range using(qualified(template.Namespace, template.Name)) {
				queue.Enqueue(kube.KeyOf(flow))
			}
		}
	})
	reportTemplates(c.templates, c.jobs.Store)
}

func qualified(namespace, name string) string { return namespace + "." + name }

// A Job is the record of its step until the status is, so none is removed before the status is stored.
func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	flow, ok := c.flows.Get(key)
	if !ok {
		c.prober.Forget(key)
		return nil
	}
	jobs, updated := c.jobs.Of(flow), *flow
	updated.Status = observe(flow.Status, jobs)
	var refusal error
	if state := &updated.Status.State; !state.Phase.Final() && flow.DeletionTimestamp != nil {
		*state = flowv1alpha1.State{Phase: flowv1alpha1.Terminating}
	} else if !state.Phase.Final() {
		refusal = c.advance(ctx, &updated, jobs)
	}
	if premature(flow, &updated, refusal, c.queue.Failures(key)) {
		return refusal
	}
	if !equality.Semantic.DeepEqual(updated.Status, flow.Status) {
		if _, err := c.flows.UpdateStatus(ctx, &updated); err != nil {
			return kube.UnlessGone(err)
		}
		if state := updated.Status.State; state != flow.Status.State && state.Phase == flowv1alpha1.Failed {
			c.cluster.Warn(flow, "Failed", state.Message)
		} else if state != flow.Status.State && state.Message != "" && refusal != nil {
			c.cluster.Warn(flow, "NotStarted", state.Message)
		}
	}
	err := c.jobs.Release(ctx, jobs)
	if err == nil && updated.Status.State.Phase == flowv1alpha1.Succeed && flow.Spec.JobRetainPolicy == flowv1alpha1.Delete {
		err = kube.Each(ctx, jobs, c.jobs.Delete)
	}
	return cmp.Or(err, refusal)
}

// premature reports whether all there is to say of a new flow is that it lacks a template, which may come next in the same file.
func premature(stored, updated *flowv1alpha1.JobFlow, refusal error, tries int) bool {
	return errors.Is(refusal, errNoTemplate) && tries < quietTries && stored.Status.State.Phase == "" && len(updated.Status.Conditions) == 0
}

// advance starts the steps that can, and sets the flow's state.
func (c *controller) advance(ctx context.Context, flow *flowv1alpha1.JobFlow, jobs []*batchv1alpha1.Job) (refusal error) {
	state, byName := stateOf(flow), map[string]*batchv1alpha1.Job{}
	for _, job := range jobs {
		byName[job.Name] = job
	}
	var reasons []string
	var ready []flowv1alpha1.Flow
	gates := map[string][]probe.Target{}
	for _, step := range flow.Spec.Flows {
		if _, started := flow.Status.Conditions[flow.JobName(step.Name)]; started {
			continue
		}
		switch g := gateOf(flow, step, byName); {
		case g.hopeless && state.Phase != flowv1alpha1.Failed:
			state = flowv1alpha1.State{Phase: flowv1alpha1.Failed, Message: "step " + step.Name + " cannot start: " + g.why}
		case g.why != "":
			reasons = append(reasons, "step "+step.Name+": "+g.why)
		case !g.shut:
			if ready = append(ready, step); len(g.calls) > 0 {
				gates[step.Name] = g.calls
			}
		}
	}
	if state.Phase == flowv1alpha1.Failed {
		// A step that waits for a failure would otherwise race with the end of the flow.
		ready = slices.DeleteFunc(ready, func(step flowv1alpha1.Flow) bool {
			return gates[step.Name] != nil || !slices.ContainsFunc(testsOf(step.DependsOn), func(t test) bool { return t.phase == "Failed" })
		})
		clear(gates)
	}
	verdicts, complete := c.prober.Ask(flow, gates)
	for _, step := range ready {
		if why, judged := verdicts[step.Name]; gates[step.Name] != nil && (!judged || why != "") {
			reasons = append(reasons, "step "+step.Name+": "+why)
			continue
		}
		job, err := c.start(ctx, flow, step)
		if refusal = cmp.Or(refusal, err); err == nil {
			jobs = append(jobs, job)
			c.cluster.Note(flow, "Created", "Created Job "+job.Name)
		} else if !child.Unsettled(err) {
			reasons = append(reasons, fmt.Sprintf("step %s: %.1000s", step.Name, err.Error()))
		}
	}
	if len(reasons) > maxReasons {
		reasons = append(reasons[:maxReasons], fmt.Sprint("and ", len(reasons)-maxReasons, " more steps"))
	}
	if !state.Phase.Final() && complete {
		state.Message = strings.Join(reasons, "\n")
	} else if !state.Phase.Final() {
		state.Message = flow.Status.State.Message // until the probes have been tried, as after a restart
	}
	flow.Status.State = state
	flow.Status = observe(flow.Status, jobs)
	return refusal
}

func (c *controller) start(ctx context.Context, flow *flowv1alpha1.JobFlow, step flowv1alpha1.Flow) (*batchv1alpha1.Job, error) {
	template, ok := c.templates.Get(kube.Key{Namespace: flow.Namespace, Name: step.Name})
	if !ok {
		return nil, errNoTemplate
	}
	spec, err := patched(&template.Spec, step.Patch)
	if err != nil {
		return nil, fmt.Errorf("applying the patch: %w", err)
	}
	job := &batchv1alpha1.Job{ObjectMeta: metav1.ObjectMeta{Name: flow.JobName(step.Name)}, Spec: spec}
	for key, name := range map[string]string{flowv1alpha1.CreatedByJobFlowKey: flow.Name, flowv1alpha1.CreatedByJobTemplateKey: step.Name} {
		value := qualified(flow.Namespace, name)
		metav1.SetMetaDataAnnotation(&job.ObjectMeta, key, value)
		if len(content.IsLabelValue(value)) == 0 {
			metav1.SetMetaDataLabel(&job.ObjectMeta, key, value)
		}
	}
	return c.jobs.Start(ctx, flow, job)
}
