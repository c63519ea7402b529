package autoscale

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	expiring "k8s.io/apimachinery/pkg/util/cache"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/scale"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/metrics"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// fleet gives Kubernetes' controller the scales on the hub, and the pods and metrics in the members.
type fleet struct {
	ctx      context.Context
	hub      *kube.Cluster
	mapper   mapper
	pool     *member.Pool
	bindings twin.Bindings
	// surveys holds a *survey by scope. The controller reads a scale first, and then
	// asks for pods and metrics by nothing but its namespace and selector.
	surveys *expiring.Expiring
}

type scope struct{ namespace, selector string }

// surveyLife outlasts one pass of the controller.
const surveyLife = 2 * time.Minute

// survey is a target's pods at one moment. Their names start with their cluster's.
type survey struct {
	// members are those whose pods were read.
	members []*member.Member
	pods    []*corev1.Pod
	// shown are the pods that the controller sees.
	shown []*corev1.Pod
	// duplicated says that each cluster runs all the replicas.
	duplicated bool
	err        error
}

func qualified(cluster, pod string) string { return cluster + "/" + pod }

func (f *fleet) surveyOf(namespace string, selector labels.Selector) (*survey, error) {
	found, ok := f.surveys.Get(scope{namespace, selector.String()})
	if !ok {
		return nil, errors.New("the target's pods were not read")
	}
	return found.(*survey), found.(*survey).err
}

func (f *fleet) membersOf(b *work.ResourceBinding) (members []*member.Member) {
	for _, target := range b.Spec.Clusters {
		if m, ok := f.pool.Get(target.Name); ok {
			members = append(members, m)
		}
	}
	return members
}

func (f *fleet) Scales(namespace string) scale.ScaleInterface {
	return scales{fleet: f, namespace: namespace}
}

type scales struct {
	scale.ScaleInterface
	*fleet
	namespace string
}

func (s scales) target(resource schema.GroupResource, name string) (target, error) {
	versioned, err := s.mapper.ResourceFor(resource.WithVersion(""))
	return target{versioned, kube.Key{Namespace: s.namespace, Name: name}}, err
}

func (s scales) Update(ctx context.Context, resource schema.GroupResource, wanted *autoscalingv1.Scale, _ metav1.UpdateOptions) (*autoscalingv1.Scale, error) {
	t, err := s.target(resource, wanted.Name)
	if err != nil {
		return nil, err
	}
	return wanted, t.scale(ctx, s.hub, wanted.Spec.Replicas)
}

func (s scales) Get(ctx context.Context, resource schema.GroupResource, name string, _ metav1.GetOptions) (*autoscalingv1.Scale, error) {
	t, err := s.target(resource, name)
	if err != nil {
		return nil, err
	}
	current, err := t.read(ctx, s.hub)
	if err != nil {
		return nil, err
	}
	kind, err := s.mapper.KindFor(t.resource)
	if err != nil {
		return nil, err
	}
	b, ok := s.bindings.Get(kube.Key{Namespace: s.namespace, Name: works.BindingName(kind.Kind, name)})
	if !ok {
		return nil, fmt.Errorf("no policy propagates %s %s", kind.Kind, name)
	}
	members := s.membersOf(b)
	if current.Status.Selector == "" { // a custom kind's comes from its controller, and none runs on the hub
		for _, a := range metrics.Gather(ctx, members, func(ctx context.Context, m *member.Member) (*autoscalingv1.Scale, error) {
			return t.read(ctx, m.Cluster)
		}) {
			if a.Err == nil && a.Value.Status.Selector != "" {
				current.Status.Selector = a.Value.Status.Selector
			}
		}
	}
	if selector, err := labels.Parse(current.Status.Selector); err == nil && !selector.Empty() {
		found := take(ctx, b, members, selector)
		if s.surveys.Set(scope{s.namespace, selector.String()}, found, surveyLife); found.duplicated {
			current.Status.Replicas = min(current.Status.Replicas, current.Spec.Replicas)
		}
	}
	return current, nil
}

func take(ctx context.Context, b *work.ResourceBinding, members []*member.Member, selector labels.Selector) *survey {
	s, read := &survey{duplicated: !scheduling.Divided(&b.Spec)}, map[string][]*corev1.Pod{}
	problem := errors.New("it is in no cluster that the hub connects to")
	for i, a := range metrics.Gather(ctx, members, func(ctx context.Context, m *member.Member) ([]*corev1.Pod, error) {
		return kube.ClientFor[*corev1.Pod](m.Cluster).FetchAll(ctx, b.Namespace, metav1.ListOptions{LabelSelector: selector.String(), ResourceVersion: "0"})
	}) {
		if a.Err != nil {
			problem = fmt.Errorf("cluster %s: %w", a.Cluster, a.Err)
			continue
		}
		for _, pod := range a.Value {
			pod.Name = qualified(a.Cluster, pod.Name)
		}
		s.members, s.pods, read[a.Cluster] = append(s.members, members[i]), append(s.pods, a.Value...), a.Value
	}
	if len(s.members) == 0 {
		s.err = fmt.Errorf("the target's pods cannot be read: %w", problem)
	}
	s.show(b.Spec.Clusters, read)
	return s
}

// mostStandIns bounds the memory that an absurd share can take.
const mostStandIns = 10_000

func working(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && podutil.IsPodReady(pod) }

// show chooses the pods that stand for the template's replicas. If every cluster runs all of
// them, those of one cluster do. Otherwise all do, and replicas that cannot be seen count as
// pods without metrics, which keeps Kubernetes from shrinking a workload to its visible part.
func (s *survey) show(targets []work.TargetCluster, read map[string][]*corev1.Pod) {
	sample := slices.IndexFunc(s.pods, working)
	if s.shown = s.pods; sample < 0 {
		return
	}
	most := 0
	for _, target := range targets {
		pods, seen := read[target.Name]
		if s.duplicated {
			if n := len(slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !working(pod) })); n > most {
				s.shown, most = pods, n
			}
			continue
		}
		for i := 0; !seen && i < min(int(target.Replicas), mostStandIns); i++ {
			standIn := *s.pods[sample]
			standIn.Name = qualified(target.Name, strconv.Itoa(i))
			s.shown = append(s.shown, &standIn)
		}
	}
}

type podLister struct {
	corelisters.PodNamespaceLister
	fleet     *fleet
	namespace string
}

func (l podLister) Pods(namespace string) corelisters.PodNamespaceLister {
	return podLister{fleet: l.fleet, namespace: namespace}
}

// List leaves it to the metrics to fail, since only their errors reach the status.
func (l podLister) List(selector labels.Selector) ([]*corev1.Pod, error) {
	if s, _ := l.fleet.surveyOf(l.namespace, selector); s != nil {
		return s.shown, nil
	}
	return nil, nil
}
