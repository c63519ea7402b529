package topology

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/workload"
)

// The annotations, for short.
const (
	required      = kueue.PodSetRequiredTopologyAnnotation
	preferred     = kueue.PodSetPreferredTopologyAnnotation
	unconstrained = kueue.PodSetUnconstrainedTopologyAnnotation
	sliceLevel    = kueue.PodSetSliceRequiredTopologyAnnotation
	sliceSize     = kueue.PodSetSliceSizeAnnotation
	sliceLayers   = kueue.PodSetSliceRequiredTopologyConstraintsAnnotation
	groupName     = kueue.PodSetGroupNameAnnotation
)

// Fault is what is wrong with a request, and the annotation that it would come from.
type Fault struct{ Annotation, Problem string }

func (f *Fault) Error() string { return f.Annotation + " " + f.Problem }

// Request returns the topologyRequest for pods with these annotations, or nil.
// Where one cannot be read, the request is one that Terms refuses.
func Request(annotations map[string]string, ranks workload.Ranks) *kueue.PodSetTopologyRequest {
	r, bad := read(annotations)
	if bad != nil {
		r = kueue.PodSetTopologyRequest{PodSetSliceSize: new(int32(0))}
	}
	if ranks.IndexLabel != "" {
		r.PodIndexLabel = &ranks.IndexLabel
	}
	if ranks.GroupLabel != "" {
		r.SubGroupIndexLabel, r.SubGroupCount = &ranks.GroupLabel, &ranks.Groups
	}
	if reflect.ValueOf(r).IsZero() {
		return nil
	}
	return &r
}

func read(annotations map[string]string) (r kueue.PodSetTopologyRequest, bad *Fault) {
	text := func(key string) *string {
		if value, set := annotations[key]; set {
			return &value
		}
		return nil
	}
	r.Required, r.Preferred, r.PodSetSliceRequiredTopology, r.PodSetGroupName = text(required), text(preferred), text(sliceLevel), text(groupName)
	if value := text(unconstrained); value != nil {
		free, err := strconv.ParseBool(*value)
		if r.Unconstrained = &free; err != nil {
			return r, &Fault{unconstrained, "must be true or false"}
		}
	}
	if value := text(sliceSize); value != nil {
		size, err := strconv.ParseInt(*value, 10, 32)
		if r.PodSetSliceSize = new(int32(size)); err != nil {
			return r, &Fault{sliceSize, "must be a number of pods"}
		}
	}
	if value := text(sliceLayers); value != nil {
		layers := &r.PodsetSliceRequiredTopologyConstraints
		if err := decode.JSON([]byte(*value), layers); err != nil || len(*layers) == 0 || len(*layers) > placement.MaxSlices {
			return r, &Fault{sliceLayers, fmt.Sprintf(`must be a JSON list of 1 to %d entries such as {"topology": "example.com/rack", "size": 8}`, placement.MaxSlices)}
		}
	}
	return r, nil
}

// Terms returns what the engine needs of a request, which may be nil. It returns
// nil for one that only says how pods are ranked. Its error is a *Fault.
func Terms(r *kueue.PodSetTopologyRequest) (*admission.Topology, error) {
	if r == nil {
		return nil, nil
	}
	t := &admission.Topology{Group: ptr.Deref(r.PodSetGroupName, "")}
	var err error
	switch {
	case r.Required != nil && (r.Preferred != nil || r.Unconstrained != nil):
		return nil, &Fault{required, "cannot be combined with a preferred or an unconstrained topology"}
	case r.Preferred != nil && r.Unconstrained != nil:
		return nil, &Fault{preferred, "cannot be combined with an unconstrained topology"}
	case r.Required != nil:
		t.Closeness, t.Level, err = placement.Required, *r.Required, checkLevel(required, *r.Required)
	case r.Preferred != nil:
		t.Closeness, t.Level, err = placement.Preferred, *r.Preferred, checkLevel(preferred, *r.Preferred)
	}
	if err == nil {
		t.Slices, err = layersOf(r)
	}
	_, notNumber := strconv.ParseUint(t.Group, 10, 64)
	switch grouped := r.PodSetGroupName != nil; {
	case err != nil:
		return nil, err
	case grouped && (t.Level == "" || len(t.Slices) > 0):
		return nil, &Fault{groupName, "needs a required or a preferred topology, and cannot be combined with slices"}
	case grouped && (notNumber == nil || t.Group == "" || len(t.Group) > maxGroupName):
		return nil, &Fault{groupName, fmt.Sprintf("must be a name of 1 to %d characters, and not a number", maxGroupName)}
	case t.Level == "" && len(t.Slices) == 0 && !ptr.Deref(r.Unconstrained, false):
		return nil, nil
	}
	return t, nil
}

// These are the limits of a Workload's schema.
const (
	maxGroupName = 256
	maxLevel     = 63
)

func checkLevel(annotation, level string) error {
	if len(level) > maxLevel || len(content.IsLabelKey(level)) > 0 {
		return &Fault{annotation, fmt.Sprintf("must name a level by its node label, in at most %d characters", maxLevel)}
	}
	return nil
}

func layersOf(r *kueue.PodSetTopologyRequest) (layers []admission.Slice, err error) {
	switch level, size := r.PodSetSliceRequiredTopology, r.PodSetSliceSize; {
	case level == nil && size == nil:
	case len(r.PodsetSliceRequiredTopologyConstraints) > 0:
		return nil, &Fault{sliceLayers, "cannot be combined with " + sliceLevel + " or " + sliceSize}
	case level == nil || size == nil || *size < 1:
		return nil, &Fault{sliceSize, "must be at least 1, and set together with " + sliceLevel}
	default:
		return []admission.Slice{{Level: *level, Size: int(*size)}}, checkLevel(sliceLevel, *level)
	}
	for i, c := range r.PodsetSliceRequiredTopologyConstraints {
		if c.Size < 1 || i > 0 && layers[i-1].Size%int(c.Size) != 0 {
			return nil, &Fault{sliceLayers, "must have sizes of at least 1, each of which divides the one before"}
		} else if slices.ContainsFunc(layers, func(earlier admission.Slice) bool { return earlier.Level == c.Topology }) {
			return nil, &Fault{sliceLayers, "must name each level once"}
		}
		layers, err = append(layers, admission.Slice{Level: c.Topology, Size: int(c.Size)}), cmp.Or(err, checkLevel(sliceLayers, c.Topology))
	}
	return layers, err
}

// TermsOf is Terms for the pod set at an index, and also checks its group.
func TermsOf(sets []kueue.PodSet, index int) (*admission.Topology, error) {
	set := &sets[index]
	t, err := Terms(set.TopologyRequest)
	if t == nil || t.Group == "" {
		return t, err
	}
	mates := matesOf(sets, set)
	switch {
	case len(mates) != 1:
		return nil, &Fault{groupName, fmt.Sprintf("must be shared by exactly 2 sets of pods, not %d", len(mates)+1)}
	case set.Count != 1 && mates[0].Count != 1:
		return nil, &Fault{groupName, "needs one of its two sets to have a single pod"}
	case !ptr.Equal(set.TopologyRequest.Required, mates[0].TopologyRequest.Required) || !ptr.Equal(set.TopologyRequest.Preferred, mates[0].TopologyRequest.Preferred):
		return nil, &Fault{groupName, "needs both its sets to ask for the same topology"}
	}
	return t, nil
}

func matesOf(sets []kueue.PodSet, set *kueue.PodSet) (mates []*kueue.PodSet) {
	if set.TopologyRequest == nil || set.TopologyRequest.PodSetGroupName == nil {
		return nil
	}
	for i, other := range sets {
		if r := other.TopologyRequest; &sets[i] != set && r != nil && ptr.Equal(r.PodSetGroupName, set.TopologyRequest.PodSetGroupName) {
			mates = append(mates, &sets[i])
		}
	}
	return mates
}

// Alike reports whether two requests, which may be nil, lead to the same placement.
func Alike(a, b *kueue.PodSetTopologyRequest) bool {
	x, _ := Terms(a)
	y, _ := Terms(b)
	return reflect.DeepEqual(x, y)
}

// CheckTemplate covers the annotations of the pods whose metadata is at path.
func CheckTemplate(meta *metav1.ObjectMeta, path *field.Path) field.ErrorList {
	r, bad := read(meta.Annotations)
	if bad != nil {
		return refusal(bad, meta, path)
	}
	if text, set := meta.Annotations[kueue.PodIndexOffsetAnnotation]; set {
		if _, err := strconv.ParseUint(text, 10, 31); err != nil {
			return refusal(&Fault{kueue.PodIndexOffsetAnnotation, "must be a number that is not negative"}, meta, path)
		}
	}
	_, err := Terms(&r)
	return refusal(err, meta, path)
}

// CheckJob covers all the templates of a job, which were read as sets.
func CheckJob(templates []workload.PodSet, sets []kueue.PodSet, elastic bool) (problems field.ErrorList) {
	for i := range templates {
		meta, path := &templates[i].Template.ObjectMeta, templates[i].Path.Field().Child("metadata")
		if own := CheckTemplate(meta, path); len(own) > 0 {
			problems = append(problems, own...)
			continue
		}
		t, err := TermsOf(sets, i)
		switch {
		case t == nil:
		case elastic:
			problems = append(problems, field.Forbidden(path.Child("annotations"), "an elastic job cannot ask for a topology"))
		case len(t.Slices) > 0 && sets[i].Count > 0 && t.Slices[0].Size > int(sets[i].Count):
			fault := &Fault{sliceLayers, fmt.Sprintf("must not ask for slices of more than the set's %d pods", sets[i].Count)}
			if err = fault; sets[i].TopologyRequest.PodSetSliceSize != nil {
				fault.Annotation = sliceSize
			}
		}
		problems = append(problems, refusal(err, meta, path)...)
	}
	return problems
}

func refusal(err error, meta *metav1.ObjectMeta, path *field.Path) field.ErrorList {
	if f, ok := errors.AsType[*Fault](err); ok {
		return field.ErrorList{field.Invalid(path.Child("annotations").Key(f.Annotation), fmt.Sprintf("%.200s", meta.Annotations[f.Annotation]), f.Problem)}
	}
	return nil
}

// Gate returns what keeps the pods of an admitted pod set from being scheduled until each has its domain.
func Gate(wl *kueue.Workload, assignment *kueue.PodSetAssignment) (d workload.Directives) {
	if assignment.TopologyAssignment == nil {
		return d
	}
	d.SchedulingGates = append(d.SchedulingGates, gate)
	// Kueue knows by their annotations which pods an assignment already counts.
	if set := podSet(wl, assignment.Name); set != nil && Alike(set.TopologyRequest, nil) {
		d.Annotations = map[string]string{unconstrained: "true"}
	}
	return d
}

func podSet(wl *kueue.Workload, name string) *kueue.PodSet {
	if i := slices.IndexFunc(wl.Spec.PodSets, func(set kueue.PodSet) bool { return set.Name == name }); i >= 0 {
		return &wl.Spec.PodSets[i]
	}
	return nil
}
