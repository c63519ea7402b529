package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/override"
	"fairlead.dev/fairlead/internal/fleet/propagation"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
)

// maxClusterLines bounds a link's details in a large fleet.
const maxClusterLines = 10

// journey is an inquiry on a hub, which has no twin.
type journey struct {
	inquiry
	hub *kube.Cluster
	r   propagation.Rehearsal
}

// ExplainTemplate answers a question about a hub's template, or its binding.
func ExplainTemplate(ctx context.Context, hub *kube.Cluster, question Question) (answer.Answer, error) {
	obj, rehearser := question.Object, propagation.RehearserFor(hub)
	q := &journey{hub: hub, inquiry: inquiry{Question: question, Answer: answer.Answer{Subject: subjectOf(obj), At: question.Now}}}
	var lost error
	if q.Subject.Group == work.GroupName && strings.HasSuffix(q.Subject.Kind, "ResourceBinding") {
		var b work.ResourceBinding
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &b); err != nil {
			return q.Answer, err
		}
		obj, lost = rehearser.TemplateOf(&b)
	}
	if q.r.Problem = lost; lost == nil {
		q.r, q.Object = rehearser.Rehearse(ctx, obj, propagation.Supposition{}), obj
	}
	if q.followPolicy() && q.followScheduling() && q.followOverrides() && q.followWorks() {
		q.followMembers()
	}
	if q.State == answer.Waiting {
		q.Since, q.Start = q.waitBegan(), &answer.Start{Basis: "a hub does not know when that will change"}
		q.tryRemedies(ctx)
	}
	return q.Answer, nil
}

func subjectOf(obj *kube.Unstructured) answer.Subject {
	return twin.Name(obj.GroupVersionKind().GroupKind(), kube.KeyOf(obj))
}

// scoped names an object of a kind whose cluster-scoped twin has the prefix Cluster.
func scoped(group, kind string, key kube.Key) answer.Subject {
	if key.Namespace == "" {
		kind = "Cluster" + kind
	}
	return twin.Name(schema.GroupKind{Group: group, Kind: kind}, key)
}

func (q *journey) policy() answer.Subject {
	return scoped(policy.GroupName, "PropagationPolicy", kube.KeyOf(q.r.Policy))
}

func (q *journey) policyName() string { return q.policy().Kind + " " + q.r.Policy.Name }

// waitBegan is zero where nothing records it.
func (q *journey) waitBegan() (since time.Time) {
	if q.r.Binding == nil {
		return q.Object.GetCreationTimestamp().Time
	}
	for _, kind := range []string{work.FullyApplied, work.Scheduled} {
		if conditions := q.r.Binding.Status.Conditions; meta.IsStatusConditionFalse(conditions, kind) {
			since = meta.FindStatusCondition(conditions, kind).LastTransitionTime.Time
		}
	}
	return since
}

// stop is block with a summary that goes on from "waiting for".
func (q *journey) stop(step answer.Step, awaited, text string, details ...string) {
	q.block(step, "waiting for "+awaited+": "+text, text, abridge(details)...)
}

// stopAt blames the first of some clusters.
func (q *journey) stopAt(step answer.Step, awaited string, lines []string) {
	q.stop(step, awaited, lines[0], lines[1:]...)
}

func (q *journey) underWay(step answer.Step, text string) {
	q.State, q.Summary = answer.Starting, text
	q.note(step, text)
}

func abridge(lines []string) []string {
	if more := len(lines) - maxClusterLines; more > 0 {
		return append(lines[:maxClusterLines], "and "+explain.Count(more, "more cluster"))
	}
	return lines
}

// Like the others, followPolicy adds its link and reports whether the template gets past it.
func (q *journey) followPolicy() bool {
	switch r := q.r; {
	case r.Unseen:
		q.underWay(answer.Policy, "the hub is about to read it")
	case r.Problem != nil:
		q.stop(answer.Policy, "a binding", r.Problem.Error())
	case r.Automatic:
		q.pass(answer.Policy, "a namespace goes to every member without one")
	case r.Held && r.Binding == nil:
		q.stop(answer.Policy, "an edit", q.policyName()+" is Lazy, and takes effect when the template is next edited")
	case r.Held:
		q.note(answer.Policy, q.policyName()+" is Lazy, so its changes take effect when the template is next edited")
	case r.Policy != nil:
		q.pass(answer.Policy, q.policyName()+" selects it")
	case r.Parents > 0:
		q.pass(answer.Policy, "it follows "+explain.Count(r.Parents, "template")+", as a dependency")
	case r.Binding != nil:
		q.note(answer.Policy, "no policy selects it now, and its binding keeps the placement that it had")
	default:
		q.stop(answer.Policy, "a policy", "no PropagationPolicy or ClusterPropagationPolicy selects it")
	}
	return q.State == ""
}

func (q *journey) followScheduling() bool {
	b, f := q.r.Binding, q.r.Forecast
	if b == nil {
		return true
	}
	if f.Reason == work.BindingReasonQuotaExceeded {
		q.block(answer.Quota, f.Message, strings.TrimPrefix(f.Message, "waiting for quota: "))
		return false
	} else if f.Reason == work.BindingReasonSuccess && !f.Pending && len(scheduling.For(q.hub).Quotas(b.Namespace)) > 0 {
		q.pass(answer.Quota, "the namespace's FederatedResourceQuotas have enough for it")
	}
	var rejections []string
	for _, r := range f.Decision.Rejected {
		rejections = append(rejections, r.Cluster+" "+explain.Objection(r.Objection))
	}
	switch {
	case f.Pending:
		q.underWay(answer.Clusters, "the hub is reading a member's nodes")
	case f.Decision.Failure != nil:
		cause, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "waiting for room: "), "; ")
		q.block(answer.Clusters, f.Message, cause, abridge(rejections)...)
	case f.Reason == work.BindingReasonSchedulerError:
		q.stop(answer.Clusters, "a valid placement", f.Message)
	case f.Reason == "" && scheduling.Handles(&b.Spec) && b.DeletionTimestamp == nil:
		q.stop(answer.Clusters, "scheduling to be resumed", "its binding has spec.suspension.scheduling: true")
	case len(q.r.Copies) > 0:
		q.Chain = append(q.Chain, answer.Link{Step: answer.Clusters, Verdict: answer.OK, Text: q.shares(), Details: abridge(rejections)})
	case f.Reason != "":
		q.State, q.Summary = answer.Running, "it has no replicas, and so needs no cluster"
	case b.Spec.Placement != nil:
		q.stop(answer.Clusters, "clusters", "they are left to the scheduler "+b.Spec.SchedulerName)
	default:
		q.stop(answer.Clusters, "clusters", "it has no placement of its own, and follows nothing that has a cluster")
	}
	if lingering := eviction.Lingering(&b.Spec); len(lingering) > 0 {
		q.note(answer.Clusters, "it is being evicted, and its old copies still stand in "+strings.Join(lingering, ", "))
	}
	return q.State == ""
}

func (q *journey) shares() string {
	replicas := map[string]int32{}
	for _, target := range q.r.Forecast.Targets {
		replicas[target.Name] = target.Replicas
	}
	return strings.Join(abridge(q.each(func(c propagation.Copy) string {
		if n := replicas[c.ClusterName]; n > 0 {
			return fmt.Sprintf(" (%s)", explain.Count(int(n), "replica"))
		}
		return " (a copy)"
	})), ", ")
}

// each returns a line for every cluster whose name say has a sequel to.
func (q *journey) each(say func(propagation.Copy) string) (lines []string) {
	for _, c := range q.r.Copies {
		if text := say(c); text != "" {
			lines = append(lines, c.ClusterName+text)
		}
	}
	return lines
}

func (q *journey) followOverrides() bool {
	if failed := q.each(func(c propagation.Copy) string {
		if c.Problem == nil || c.Cluster == nil {
			return ""
		}
		return fmt.Sprintf(": %.500s", c.Problem)
	}); len(failed) > 0 {
		q.stopAt(answer.Overrides, "a copy that can be sent", failed)
		return false
	}
	if changed := q.each(func(c propagation.Copy) string {
		names := override.Names(c.Overrides[policy.AppliedClusterOverridesAnnotation])
		if len(names) > 0 && !q.MayList(schema.GroupKind{Group: policy.GroupName, Kind: "ClusterOverridePolicy"}, "") {
			names = []string{"a ClusterOverridePolicy"}
		}
		return strings.TrimSuffix(": "+strings.Join(append(names, override.Names(c.Overrides[policy.AppliedOverridesAnnotation])...), ", "), ": ")
	}); len(changed) > 0 {
		q.Chain = append(q.Chain, answer.Link{Step: answer.Overrides, Verdict: answer.OK, Text: "they change the copy for " + explain.Count(len(changed), "cluster"), Details: abridge(changed)})
	}
	return true
}

func reachable(c propagation.Copy) bool { return c.Cluster != nil && c.Cluster.Ready() }

func (q *journey) followWorks() bool {
	refused := q.each(func(c propagation.Copy) string {
		if c.Suspended {
			return ": dispatching is suspended"
		} else if q.r.Sent && reachable(c) && c.AppliedMessage != "" {
			return fmt.Sprintf(": %.500s", c.AppliedMessage)
		}
		return ""
	})
	applied := len(slices.DeleteFunc(slices.Clone(q.r.Copies), func(c propagation.Copy) bool { return !c.Applied }))
	text := fmt.Sprintf("applied in %d of %s", applied, explain.Count(len(q.r.Copies), "cluster"))
	switch {
	case q.r.Unsent != nil:
		q.stop(answer.Works, "its Works", q.r.Unsent.Error())
	case len(refused) > 0:
		q.stopAt(answer.Works, "its copies", refused)
	case !q.r.Sent:
		q.underWay(answer.Works, "its Works are being written")
	case applied == len(q.r.Copies):
		q.pass(answer.Works, text)
	default:
		q.note(answer.Works, text)
	}
	return q.State == ""
}

func (q *journey) followMembers() {
	away := q.each(func(c propagation.Copy) string {
		switch {
		case reachable(c):
			return ""
		case c.Cluster == nil:
			return " is not a member of the fleet"
		}
		// The message may hold the member's address.
		if ready := meta.FindStatusCondition(c.Cluster.Status.Conditions, "Ready"); ready != nil && q.MayList(schema.GroupKind{Group: cluster.GroupName, Kind: "Cluster"}, "") {
			return " is not ready: " + cmp.Or(ready.Message, ready.Reason)
		}
		return " is not ready"
	})
	sick := q.each(func(c propagation.Copy) string {
		if c.Health != work.ResourceUnhealthy {
			return ""
		}
		return " has a copy that is not healthy; `fairlead explain` in that cluster says why"
	})
	judged := interpret.For(q.hub).JudgesHealth(q.r.Template.GroupVersionKind())
	silent := q.each(func(c propagation.Copy) string {
		if c.Applied && (!judged || c.Health != work.ResourceUnknown) {
			return ""
		}
		return " has yet to report"
	})
	switch ending := q.ending(twin.Parts{}); {
	case ending != "":
		q.State, q.Summary = answer.Finished, ending
	case len(away) > 0:
		q.stopAt(answer.Members, "a member", away)
	case len(sick) > 0:
		q.stopAt(answer.Members, "a member", sick)
	case len(silent) > 0:
		q.underWay(answer.Members, silent[0])
	default:
		q.State, q.Summary = answer.Running, "it is in "+explain.Count(len(q.r.Copies), "cluster")
		q.pass(answer.Members, "all are ready, and no copy is unhealthy")
	}
}
