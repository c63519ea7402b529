package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/json"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	causeAnnotation    = "kubernetes.io/change-cause"
	sidecarSetLabel    = "kruise.io/sidecarset-name"
	customVersionLabel = "apps.kruise.io/sidecarset-custom-version"
)

// revision is one entry of a history.
type revision struct {
	Number  int64       `json:"revision"`
	Name    string      `json:"name"`
	Created metav1.Time `json:"created"`
	Cause   string      `json:"changeCause,omitempty"`
	// Spec holds the fields that the revision records.
	Spec fields `json:"spec"`

	customVersion string
}

// history returns obj's revisions, oldest first.
func (t target) history(ctx context.Context, obj *kube.Unstructured) (history []revision, err error) {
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
		history = append(history, revision{r.Revision, r.Name, r.CreationTimestamp, r.Annotations[causeAnnotation], spec, r.Labels[customVersionLabel]})
	}
	slices.SortFunc(history, func(a, b revision) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Name, b.Name)) })
	return history, nil
}

func numbered(history []revision, number int64) (revision, error) {
	var kept []string
	for _, r := range history {
		if r.Number == number {
			return r, nil
		}
		kept = append(kept, strconv.FormatInt(r.Number, 10))
	}
	return revision{}, fmt.Errorf("there is no revision %d; the history holds %s", number, cmp.Or(strings.Join(kept, ", "), "none"))
}

func (r revision) images() string {
	var images []string
	for _, container := range append(r.Spec.objects("template.spec.containers"), r.Spec.objects("containers")...) {
		images = append(images, container.text("image"))
	}
	return strings.Join(images, ",")
}

func historyCommand(env *kit.Env) *cobra.Command {
	var number int64
	var format *kit.Format
	cmd := verb(env, "history", "List the revisions that are kept", func(ctx context.Context, t target) error {
		obj, err := t.fetch(ctx)
		if err != nil {
			return err
		}
		history, err := t.history(ctx, obj)
		if err != nil {
			return err
		} else if number != 0 {
			r, err := numbered(history, number)
			if err != nil {
				return err
			}
			return kit.Print(env.Out, cmp.Or(*format, "yaml"), r, nil)
		}
		return kit.Print(env.Out, *format, append([]revision{}, history...), func() error {
			rows := [][]string{{"REVISION", "NAME", "AGE", "IMAGES", "CHANGE-CAUSE"}}
			for _, r := range history {
				rows = append(rows, []string{strconv.FormatInt(r.Number, 10), r.Name, kit.Age(r.Created), kit.OrDash(r.images()), kit.OrDash(r.Cause)})
			}
			return kit.Table(env.Out, rows)
		})
	})
	format = kit.OutputFlag(cmd)
	cmd.Flags().Int64Var(&number, "revision", 0, "show this revision whole")
	return cmd
}

func undoCommand(env *kit.Env) *cobra.Command {
	var number int64
	cmd := verb(env, "undo", "Go back to an earlier revision", func(ctx context.Context, t target) error {
		return t.steer(ctx, env, "rolled back", func(obj *kube.Unstructured) error {
			history, err := t.history(ctx, obj)
			if err != nil {
				return err
			}
			return t.undo(obj, history, number)
		})
	})
	cmd.Flags().Int64Var(&number, "to-revision", 0, "the revision to go back to (default the one before this)")
	return cmd
}

func (k *kind) undo(obj *kube.Unstructured, history []revision, number int64) error {
	object, _ := k.workload(obj.Object)
	to, err := k.previous(obj, history)
	if number != 0 {
		to, err = numbered(history, number)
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
func (k *kind) previous(obj *kube.Unstructured, history []revision) (revision, error) {
	workload, _ := k.workload(obj.Object)
	spec := workload.object("spec")
	for i, r := range slices.Backward(history) {
		own := i == len(history)-1 && observed(obj)
		if !own && slices.ContainsFunc(k.revised, func(name string) bool { return !equality.Semantic.DeepEqual(r.Spec[name], spec[name]) }) {
			return r, nil
		}
	}
	return revision{}, errors.New("there is no earlier revision")
}

func observed(obj *kube.Unstructured) bool {
	return int64(fields(obj.Object).number("status.observedGeneration")) >= obj.GetGeneration()
}
