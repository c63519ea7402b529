package why

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/propagation"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
)

// maxAlike bounds the clusters, or the taints, that each get an idea of their own.
const maxAlike = 3

// tryRemedies offers the ideas with which every copy could be sent to a member that answers.
func (q *journey) tryRemedies(ctx context.Context) {
	q.gatherIdeas(ctx)
	read := map[answer.Subject]*kube.Unstructured{}
	var spent time.Duration
	for _, idea := range q.ideas {
		if len(q.Remedies) == maxRemedies {
			return
		} else if spent > q.Patience {
			q.Untried++
			continue
		}
		remedy := answer.Remedy{Text: idea.text, Start: answer.Start{At: q.Now, Now: true}}
		if supposed, err := q.suppose(idea, read, &remedy); err == nil {
			began := time.Now()
			if delivers(propagation.RehearserFor(q.hub).Rehearse(ctx, q.r.Template, supposed)) {
				q.Remedies = append(q.Remedies, remedy)
			}
			spent += time.Since(began)
		}
	}
}

func delivers(r propagation.Rehearsal) bool {
	return !r.Forecast.Pending && r.Forecast.Reason == work.BindingReasonSuccess && len(r.Copies) > 0 &&
		!slices.ContainsFunc(r.Copies, func(c propagation.Copy) bool { return c.Problem != nil || c.Suspended || !reachable(c) })
}

// suppose makes an idea's changes on copies. It fails for an object that the caller may not read.
func (q *journey) suppose(idea idea, read map[answer.Subject]*kube.Unstructured, remedy *answer.Remedy) (s propagation.Supposition, err error) {
	for _, c := range idea.changes {
		obj, body := &kube.Unstructured{Object: fields{}}, []byte(nil)
		if c.verb == answer.Create {
			c.edit(obj.Object)
			body, err = json.Marshal(obj)
		} else {
			if _, tried := read[c.object]; !tried {
				read[c.object], err = q.Fetch(c.object)
			}
			if err != nil || read[c.object] == nil {
				read[c.object] = nil
				return s, errors.New("it cannot be read")
			}
			obj = read[c.object].DeepCopy()
			body, err = difference(obj, c.edit)
		}
		if err = errors.Join(err, q.standIn(&s, obj)); err != nil {
			return s, err
		}
		remedy.Changes = append(remedy.Changes, answer.Change{Verb: c.verb, Object: c.object, Body: string(body)})
	}
	return s, nil
}

func (q *journey) standIn(s *propagation.Supposition, obj *kube.Unstructured) error {
	convert := runtime.DefaultUnstructuredConverter.FromUnstructured
	switch kind := obj.GroupVersionKind(); {
	case kind == q.r.Template.GroupVersionKind():
		s.Template = obj
		return nil
	case kind.Group == work.GroupName:
		s.Binding = &work.ResourceBinding{}
		return convert(obj.Object, s.Binding)
	case kind.Group != policy.GroupName:
		return errors.New("it is not in the version that is propagated")
	case kind.Kind == "FederatedResourceQuota":
		if s.Quotas == nil {
			s.Quotas = scheduling.For(q.hub).Quotas(obj.GetNamespace())
		}
		quota := &policy.FederatedResourceQuota{}
		s.Quotas = append(slices.DeleteFunc(s.Quotas, func(old *policy.FederatedResourceQuota) bool { return old.Name == obj.GetName() }), quota)
		return convert(obj.Object, quota)
	}
	s.Policy = &policy.PropagationPolicy{}
	if err := convert(obj.Object, s.Policy); err != nil {
		return err
	}
	return policies.AdmitPlacement(&s.Policy.Spec.Placement, nil).ToAggregate()
}

func (q *journey) gatherIdeas(ctx context.Context) {
	r := q.r
	switch q.Blocking().Step {
	case answer.Policy:
		if r.Policy == nil && r.Problem == nil {
			q.suggestPolicy()
		}
		q.suggestDropping("activationPreference")
		q.suggestDropping("dependentOverrides")
		q.suggestDropping("schedulePriority")
	case answer.Quota:
		q.suggestFederatedQuota()
		q.suggestFewer(ctx)
	case answer.Clusters:
		if r.Forecast.Decision.Failure != nil {
			q.suggestPlacements(r.Forecast.Decision)
			q.suggestFewer(ctx)
		} else if r.Binding.Spec.Suspension != nil {
			q.suggest("resume the scheduling of its binding", change{answer.Patch, scoped(work.GroupName, "ResourceBinding", kube.KeyOf(r.Binding)), func(obj fields) {
				unstructured.RemoveNestedField(obj, "spec", "suspension", "scheduling")
			}})
		}
	case answer.Works:
		// A member's refusal cannot be simulated.
		if r.Unsent == nil && !slices.ContainsFunc(r.Copies, func(c propagation.Copy) bool { return !c.Suspended && c.AppliedMessage != "" }) {
			q.suggestDropping("suspension")
		}
	case answer.Members:
		q.suggestAvoiding()
	}
}

func (q *journey) suggestPolicy() {
	template := q.r.Template
	created := scoped(policy.GroupName, "PropagationPolicy", kube.Key{Namespace: template.GetNamespace(), Name: works.BindingName(template.GetKind(), template.GetName())})
	q.suggest("create a "+created.Kind+" that sends it to every cluster", change{answer.Create, created, func(obj fields) {
		obj["apiVersion"], obj["kind"] = policy.SchemeGroupVersion.String(), created.Kind
		(&kube.Unstructured{Object: obj}).SetNamespace(created.Namespace)
		set(obj, created.Name, "metadata", "name")
		extend(obj, fields{"apiVersion": template.GetAPIVersion(), "kind": template.GetKind(), "name": template.GetName()}, "spec", "resourceSelectors")
	}})
}

// extend appends to the list at a path.
func extend[T string | fields](obj fields, item T, path ...string) {
	list, _, _ := unstructured.NestedSlice(obj, path...)
	_ = unstructured.SetNestedSlice(obj, append(list, item), path...)
}

// suggestEdit is for the template's policy, whose name takes the place of the %s in text.
func (q *journey) suggestEdit(text string, edit func(obj fields)) {
	if q.r.Policy != nil {
		q.suggest(strings.Replace(text, "%s", q.policyName(), 1), change{answer.Patch, q.policy(), edit})
	}
}

// suggestDropping comes to nothing if the policy lacks the field.
func (q *journey) suggestDropping(path ...string) {
	path = append([]string{"spec"}, path...)
	q.suggestEdit("remove "+strings.Join(path, ".")+" from %s", func(obj fields) { unstructured.RemoveNestedField(obj, path...) })
}

func (q *journey) suggestPlacements(d assign.Decision) {
	var unselected, taints []string
	for _, r := range d.Rejected {
		if r.Reason == assign.Unselected {
			unselected = append(unselected, r.Cluster)
		} else if r.Reason == assign.Tainted && !slices.Contains(taints, r.Detail) {
			taints = append(taints, r.Detail)
		}
	}
	for _, taint := range taints[:min(len(taints), maxAlike)] {
		pair, effect, _ := strings.Cut(taint, ":")
		key, _, _ := strings.Cut(pair, "=")
		q.suggestEdit("have %s tolerate the taint "+taint, func(obj fields) {
			extend(obj, fields{"key": key, "operator": "Exists", "effect": effect}, "spec", "placement", "clusterTolerations")
		})
	}
	if f := d.Failure; f.Cause == assign.TooFew && f.Have > 0 {
		q.suggestEdit(fmt.Sprintf("lower minGroups to %d in %%s", f.Have), func(obj fields) {
			for _, constraint := range each(obj, "spec", "placement", "spreadConstraints") {
				if constraint["minGroups"] == int64(f.Need) {
					constraint["minGroups"] = int64(f.Have)
				}
			}
		})
	}
	q.suggestDropping("placement", "workloadAffinity")
	if a := q.r.Binding.Spec.Placement.ClusterAffinity; a != nil && len(a.ClusterNames) > 0 {
		for _, name := range unselected[:min(len(unselected), maxAlike)] {
			q.suggestEdit("add "+name+" to the clusters of %s", func(obj fields) { extend(obj, name, "spec", "placement", "clusterAffinity", "clusterNames") })
		}
	} else {
		q.suggestDropping("placement", "clusterAffinity")
		q.suggestDropping("placement", "clusterAffinities")
	}
}

// suggestAvoiding leaves out the members that do not answer, if the copies in all others are well.
func (q *journey) suggestAvoiding() {
	var away []string
	for _, c := range q.r.Copies {
		if !reachable(c) {
			away = append(away, c.ClusterName)
		} else if c.Health == work.ResourceUnhealthy {
			return
		}
	}
	q.suggestEdit("exclude "+strings.Join(abridge(slices.Clone(away)), ", ")+" in %s", func(obj fields) {
		groups := each(obj, "spec", "placement", "clusterAffinities")
		for _, name := range away {
			for _, group := range groups {
				extend(group, name, "exclude")
			}
			if len(groups) == 0 {
				extend(obj, name, "spec", "placement", "clusterAffinity", "exclude")
			}
		}
	})
}

func (q *journey) suggestFewer(ctx context.Context) {
	if most := scheduling.For(q.hub).MostReplicas(q.r.Binding); most > 0 {
		q.suggest("scale it to "+explain.Count(int(most), "replica"), change{answer.Patch, subjectOf(q.r.Template), func(obj fields) {
			if revised := (&kube.Unstructured{Object: obj}).DeepCopy(); interpret.For(q.hub).Revise(ctx, revised, most) == nil {
				maps.Copy(obj, revised.Object)
			}
		}})
	}
}

func (q *journey) suggestFederatedQuota() {
	scheduler := scheduling.For(q.hub)
	var texts []string
	var changes []change
	for _, quota := range scheduler.Quotas(q.r.Binding.Namespace) {
		limits := scheduler.Enough(q.r.Binding, quota)
		for name, amount := range limits {
			texts = append(texts, fmt.Sprintf("%s in FederatedResourceQuota %s raised to %s", name, quota.Name, &amount))
		}
		if len(limits) > 0 {
			changes = append(changes, change{answer.Patch, twin.Name(schema.GroupKind{Group: policy.GroupName, Kind: "FederatedResourceQuota"}, kube.KeyOf(quota)), func(obj fields) {
				for name, amount := range limits {
					set(obj, amount.String(), "spec", "overall", string(name))
				}
			}})
		}
	}
	if slices.Sort(texts); len(changes) > 0 {
		q.suggest("have "+strings.Join(texts, " and "), changes...)
	}
}
