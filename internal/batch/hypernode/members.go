package hypernode

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
)

const maxPattern = 16 << 10

var membersPath = field.NewPath("spec", "members")

// selector is a member's, made ready. One of its fields is set.
type selector struct {
	name    string
	pattern *regexp.Regexp
	labels  labels.Selector
}

// Check returns what is wrong with a HyperNode's members, whatever others exist.
func Check(spec *topologyv1alpha1.HyperNodeSpec) (problems field.ErrorList) {
	if len(spec.Members) == 0 {
		return field.ErrorList{field.Required(membersPath, "a HyperNode needs at least one member")}
	}
	for i, member := range spec.Members {
		if _, problem := compile(member, i); problem != nil {
			problems = append(problems, problem)
		}
	}
	return problems
}

func compile(member topologyv1alpha1.MemberSpec, position int) (compiled selector, problem *field.Error) {
	s, path := member.Selector, membersPath.Index(position).Child("selector")
	var err error
	switch unset := slices.DeleteFunc([]bool{s.ExactMatch == nil, s.RegexMatch == nil, s.LabelMatch == nil}, func(unset bool) bool { return !unset }); {
	case len(unset) != 2:
		problem = field.Required(path, "set exactly one of exactMatch, regexMatch and labelMatch")
	case s.ExactMatch != nil:
		compiled.name = s.ExactMatch.Name
		if complaints := content.IsDNS1123Subdomain(compiled.name); len(complaints) > 0 {
			problem = field.Invalid(path.Child("exactMatch", "name"), compiled.name, complaints[0])
		}
	case member.Type == topologyv1alpha1.MemberTypeHyperNode:
		problem = field.Forbidden(path, "HyperNodes are selected by exactMatch only")
	case s.LabelMatch != nil:
		if compiled.labels, err = metav1.LabelSelectorAsSelector(s.LabelMatch); err != nil {
			problem = field.Invalid(path.Child("labelMatch"), field.OmitValueType{}, err.Error())
		}
	case len(s.RegexMatch.Pattern) > maxPattern:
		problem = field.TooLong(path.Child("regexMatch", "pattern"), "", maxPattern)
	default:
		if compiled.pattern, err = regexp.Compile(s.RegexMatch.Pattern); err != nil {
			problem = field.Invalid(path.Child("regexMatch", "pattern"), s.RegexMatch.Pattern, err.Error())
		}
	}
	return compiled, problem
}

// roster finds the nodes that selectors pick, in order of name.
type roster struct {
	nodes   []*corev1.Node
	exists  map[string]bool
	byLabel map[string]map[string][]*corev1.Node // for the keys asked about so far
}

func newRoster(nodes []*corev1.Node) *roster {
	r := &roster{nodes: sortedByName(nodes), exists: make(map[string]bool, len(nodes)), byLabel: map[string]map[string][]*corev1.Node{}}
	for _, node := range nodes {
		r.exists[node.Name] = true
	}
	return r
}

// pick includes a node that is named and does not exist, so that its arrival changes nothing.
func (r *roster) pick(s selector) (names []string) {
	if s.pattern == nil && s.labels == nil {
		return []string{s.name}
	}
	for _, node := range r.candidates(s) {
		if s.pattern != nil && s.pattern.MatchString(node.Name) || s.labels != nil && s.labels.Matches(labels.Set(node.Labels)) {
			names = append(names, node.Name)
		}
	}
	return names
}

// candidates spares a thousand racks from each looking at every node.
func (r *roster) candidates(s selector) []*corev1.Node {
	fewest := r.nodes
	if s.labels == nil {
		return fewest
	}
	requirements, _ := s.labels.Requirements()
	for _, requirement := range requirements {
		key, values := requirement.Key(), requirement.ValuesUnsorted()
		if _, exact := s.labels.RequiresExactMatch(key); !exact || len(values) != 1 || !requirement.Matches(labels.Set{key: values[0]}) {
			continue
		}
		if r.byLabel[key] == nil {
			r.byLabel[key] = map[string][]*corev1.Node{}
			for _, node := range r.nodes {
				r.byLabel[key][node.Labels[key]] = append(r.byLabel[key][node.Labels[key]], node)
			}
		}
		if having := r.byLabel[key][values[0]]; len(having) < len(fewest) {
			fewest = having
		}
	}
	return fewest
}
