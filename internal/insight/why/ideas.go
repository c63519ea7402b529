package why

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	maxRemedies = 4
	// worthwhile is how much sooner a remedy must start the subject.
	worthwhile = time.Minute
	// perDependent is about what it takes to describe one object anew, and back.
	perDependent = 40 * time.Microsecond
)

// idea is a remedy that has yet to be simulated.
type idea struct {
	text    string
	changes []change
	// dependents counts the objects that must be described anew for its sake.
	dependents int
}

// change is one write. edit is given the object, or for Create an empty one.
type change struct {
	verb   answer.Verb
	object answer.Subject
	edit   func(fields)
}

// fields is an object, or a part of one.
type fields = map[string]any

// set stores a string, an integer, a boolean or fields at a path. It leaves alone an object that has something else on the way.
func set[T string | int64 | bool | fields](obj fields, value T, path ...string) {
	_ = unstructured.SetNestedField(obj, value, path...)
}

// each yields the objects in the list at a path.
func each(obj fields, path ...string) (items []fields) {
	value, _, _ := unstructured.NestedFieldNoCopy(obj, path...)
	list, _ := value.([]any)
	for _, item := range list {
		if item, ok := item.(fields); ok {
			items = append(items, item)
		}
	}
	return items
}

func (q *inquiry) suggest(text string, changes ...change) *idea {
	q.ideas = append(q.ideas, idea{text: text, changes: changes})
	return &q.ideas[len(q.ideas)-1]
}

// tryIdeas keeps those that start the subject sooner. horizon, unless zero, is when it is known not to have started without them.
func (q *inquiry) tryIdeas(horizon time.Time) {
	slices.SortStableFunc(q.ideas, func(a, b idea) int { return cmp.Compare(a.dependents, b.dependents) })
	bar := cmp.Or(q.Start.At, horizon)
	var setUp time.Duration // the longest that a trial has taken before its first step
	for i, idea := range q.ideas {
		if !q.effort.affords(q.effort.deadline, setUp+time.Duration(idea.dependents)*perDependent) {
			q.Untried++
			continue
		}
		deadline, began := q.effort.share(len(q.ideas)-i), time.Now()
		remedy := answer.Remedy{Text: idea.text}
		objects, err := q.prepare(idea, &remedy)
		if err != nil {
			continue
		}
		t := q.twin.Begin(q.Now)
		if err = enact(t, idea, objects); err == nil {
			t.Settle()
			setUp = max(setUp, time.Since(began))
			remedy.Start, _ = q.foresee(t, deadline)
		}
		t.End()
		if at := remedy.Start.At; !at.IsZero() && (bar.IsZero() || remedy.Start.Now || at.Add(worthwhile).Before(bar)) {
			q.Remedies = append(q.Remedies, remedy)
		}
	}
	slices.SortStableFunc(q.Remedies, func(a, b answer.Remedy) int { return a.Start.At.Compare(b.Start.At) })
	q.Remedies = q.Remedies[:min(len(q.Remedies), maxRemedies)]
}

// prepare works out each change's object as it would be stored, and describes the changes in remedy.
func (q *inquiry) prepare(idea idea, remedy *answer.Remedy) (objects []*kube.Unstructured, err error) {
	for _, c := range idea.changes {
		obj, body := &kube.Unstructured{Object: fields{}}, []byte(nil)
		switch c.verb {
		case answer.Create:
			c.edit(obj.Object)
			obj.SetNamespace(c.object.Namespace)
			obj.SetName(c.object.Name)
			body, err = json.Marshal(obj)
		case answer.Patch, answer.Resubmit:
			if obj, err = q.read(c.object); err == nil {
				body, err = difference(obj, c.edit)
			}
		}
		if err != nil {
			return nil, err
		}
		objects, remedy.Changes = append(objects, obj), append(remedy.Changes, answer.Change{Verb: c.verb, Object: c.object, Body: string(body)})
	}
	return objects, nil
}

// difference edits obj, and returns the JSON patch that does the same.
func difference(obj *kube.Unstructured, edit func(fields)) ([]byte, error) {
	before, err := json.Marshal(obj)
	edit(obj.Object)
	after, failure := json.Marshal(obj)
	if err = errors.Join(err, failure); err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreatePatch(before, after)
	if err != nil || len(patch) == 0 {
		return nil, cmp.Or(err, errors.New("it changes nothing"))
	}
	slices.SortStableFunc(patch, func(a, b jsonpatch.Operation) int { return cmp.Compare(a.Path, b.Path) })
	return json.Marshal(patch)
}

// read returns a copy of an object.
func (q *inquiry) read(subject answer.Subject) (*kube.Unstructured, error) {
	if subject == q.Subject {
		return q.Object.DeepCopy(), nil
	}
	typed, ok := q.twin.Shadow.Lookup(twin.KindOf(subject), twin.KeyOf(subject))
	if !ok {
		return q.Fetch(subject)
	}
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	obj := &kube.Unstructured{Object: tree}
	obj.SetGroupVersionKind(q.twin.Shadow.KindOf(typed))
	return obj, err
}

func enact(t *twin.Trial, idea idea, objects []*kube.Unstructured) error {
	for i, c := range idea.changes {
		if c.verb == answer.Delete || c.verb == answer.Resubmit {
			t.Delete(c.object)
		}
		if c.verb == answer.Resubmit {
			objects[i].SetUID("")
			delete(objects[i].Object, "status")
		}
		if c.verb != answer.Delete {
			if err := t.Apply(objects[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
