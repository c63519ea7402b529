package rollouts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/json"

	"fairlead.dev/fairlead/internal/kube"
)

const (
	causeAnnotation    = "kubernetes.io/change-cause"
	sidecarSetLabel    = "kruise.io/sidecarset-name"
	customVersionLabel = "apps.kruise.io/sidecarset-custom-version"
)

// Revision is one entry of a history.
type Revision struct {
	Number  int64       `json:"revision"`
	Name    string      `json:"name"`
	Created metav1.Time `json:"created"`
	Cause   string      `json:"changeCause,omitempty"`
	// Spec holds the fields that the revision records.
	Spec fields `json:"spec"`

	customVersion string
}

// history returns obj's revisions, oldest first.
func (t Target) history(ctx context.Context, obj *kube.Unstructured) (history []Revision, err error) {
	selector := labels.SelectorFromSet(labels.Set{sidecarSetLabel: obj.GetName()})
	if !t.global {
		if selector, err = fields(obj.Object).selector("spec.selector"); err != nil {
			return nil, err
		}
	}
	stored, err := kube.ClientFor[*appsv1.ControllerRevision](t.cluster).FetchAll(ctx, t.Namespace, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil, err
	}
	// Anyone can claim an owner, so a SidecarSet's count only in the namespace of the one that its status names.
	home := t.Namespace
	for _, r := range stored {
		if t.global && r.Name == fields(obj.Object).text(t.revision) && metav1.IsControlledBy(r, obj) {
			if home != "" {
				return nil, fmt.Errorf("both namespace %s and %s hold its revision %s; delete the copy", home, r.Namespace, r.Name)
			}
			home = r.Namespace
		}
	}
	for _, r := range stored {
		if r.Namespace != home || !metav1.IsControlledBy(r, obj) {
			continue
		}
		var data map[string]any
		if err := json.Unmarshal(r.Data.Raw, &data); err != nil {
			return nil, fmt.Errorf("reading revision %s: %w", r.Name, err)
		}
		// OpenKruise records a UnitedDeployment's whole workload, and Fairlead its pod template.
		workload, _ := t.workload(data)
		spec := workload.object("spec")
		delete(spec, "$patch")
		delete(spec.object("template"), "$patch")
		history = append(history, Revision{r.Revision, r.Name, r.CreationTimestamp, r.Annotations[causeAnnotation], spec, r.Labels[customVersionLabel]})
	}
	slices.SortFunc(history, func(a, b Revision) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Name, b.Name)) })
	return history, nil
}

// Numbered returns the revision of a number.
func Numbered(history []Revision, number int64) (Revision, error) {
	var kept []string
	for _, r := range history {
		if r.Number == number {
			return r, nil
		}
		kept = append(kept, strconv.FormatInt(r.Number, 10))
	}
	return Revision{}, fmt.Errorf("there is no revision %d; the history holds %s", number, cmp.Or(strings.Join(kept, ", "), "none"))
}

// Images lists those of its containers.
func (r Revision) Images() string {
	var images []string
	for _, container := range append(r.Spec.objects("template.spec.containers"), r.Spec.objects("containers")...) {
		images = append(images, container.text("image"))
	}
	return strings.Join(images, ",")
}

// History returns the revisions that are kept, oldest first.
func (t Target) History(ctx context.Context) ([]Revision, error) {
	obj, err := t.fetch(ctx)
	if err != nil {
		return nil, err
	}
	return t.history(ctx, obj)
}

// Undo goes back to the revision of a number or, with 0, to the one before this.
func (t Target) Undo(ctx context.Context, number int64) (bool, error) {
	return t.edit(ctx, func(obj *kube.Unstructured) error {
		history, err := t.history(ctx, obj)
		if err != nil {
			return err
		}
		return t.undo(obj, history, number)
	})
}

func (k *kind) undo(obj *kube.Unstructured, history []Revision, number int64) error {
	object, _ := k.workload(obj.Object)
	to, err := k.previous(obj, history)
	if number != 0 {
		to, err = Numbered(history, number)
	}
	if err != nil {
		return err
	}
	var problems []error
	for _, name := range k.revised {
		problems = append(problems, object.set("spec."+name, to.Spec[name]))
	}
	if k == sidecarSets && (to.customVersion != "" || object.text("spec.customVersion") != "") {
		problems = append(problems, object.set("spec.customVersion", to.customVersion))
	}
	if annotations := labels.Merge(obj.GetAnnotations(), labels.Set{causeAnnotation: to.Cause}); to.Cause != obj.GetAnnotations()[causeAnnotation] {
		maps.DeleteFunc(annotations, func(key, value string) bool { return key == causeAnnotation && value == "" })
		obj.SetAnnotations(annotations)
	}
	return errors.Join(problems...)
}

// previous returns the latest revision other than obj's own, which may not have been recorded yet.
func (k *kind) previous(obj *kube.Unstructured, history []Revision) (Revision, error) {
	workload, _ := k.workload(obj.Object)
	spec := workload.object("spec")
	for i, r := range slices.Backward(history) {
		own := i == len(history)-1 && observed(obj)
		if !own && slices.ContainsFunc(k.revised, func(name string) bool { return !equality.Semantic.DeepEqual(r.Spec[name], spec[name]) }) {
			return r, nil
		}
	}
	return Revision{}, errors.New("there is no earlier revision")
}

func observed(obj *kube.Unstructured) bool {
	return int64(fields(obj.Object).number("status.observedGeneration")) >= obj.GetGeneration()
}
