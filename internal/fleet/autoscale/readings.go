package autoscale

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	hpametrics "k8s.io/kubernetes/pkg/controller/podautoscaler/metrics"
	custom "k8s.io/metrics/pkg/apis/custom_metrics/v1beta2"
	usage "k8s.io/metrics/pkg/apis/metrics/v1beta1"
	resourceclient "k8s.io/metrics/pkg/client/clientset/versioned/typed/metrics/v1beta1"

	"fairlead.dev/fairlead/internal/fleet/metrics"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// measure merges what each surveyed member says of its pods.
func (f *fleet) measure(namespace string, selector labels.Selector, ask func(context.Context, *member.Member) (hpametrics.PodMetricsInfo, error)) (hpametrics.PodMetricsInfo, time.Time, error) {
	s, err := f.surveyOf(namespace, selector)
	if err != nil {
		return nil, time.Time{}, err
	}
	merged := hpametrics.PodMetricsInfo{}
	for _, a := range metrics.Gather(f.ctx, s.members, ask) {
		if a.Err != nil {
			err = fmt.Errorf("cluster %s: %w", a.Cluster, a.Err)
		}
		for name, metric := range a.Value {
			merged[qualified(a.Cluster, name)] = metric
		}
	}
	if len(merged) == 0 && err != nil {
		return nil, time.Time{}, err
	}
	return s.fold(merged), time.Now(), nil
}

// fold gives the pods of the one cluster that is shown the mean of all clusters.
func (s *survey) fold(all hpametrics.PodMetricsInfo) hpametrics.PodMetricsInfo {
	var mean hpametrics.PodMetric
	var sum, count int64
	for _, pod := range s.pods {
		if metric, ok := all[pod.Name]; ok && working(pod) {
			mean, sum, count = metric, sum+metric.Value, count+1
		}
	}
	if !s.duplicated || count == 0 {
		return all
	}
	mean.Value = sum / count
	folded := hpametrics.PodMetricsInfo{}
	for _, pod := range s.shown {
		folded[pod.Name] = mean
		if own, ok := all[pod.Name]; ok {
			own.Value = mean.Value
			folded[pod.Name] = own
		}
	}
	return folded
}

func (f *fleet) GetResourceMetric(_ context.Context, resource corev1.ResourceName, namespace string, selector labels.Selector, container string) (hpametrics.PodMetricsInfo, time.Time, error) {
	return f.measure(namespace, selector, func(ctx context.Context, m *member.Member) (hpametrics.PodMetricsInfo, error) {
		info, _, err := hpametrics.NewRESTMetricsClient(podMetrics{member: m}, nil, nil).GetResourceMetric(ctx, resource, namespace, selector, container)
		return info, err
	})
}

// podMetrics lists over the connection that the member already has.
type podMetrics struct {
	resourceclient.PodMetricsInterface
	member    *member.Member
	namespace string
}

func (p podMetrics) PodMetricses(namespace string) resourceclient.PodMetricsInterface {
	return podMetrics{member: p.member, namespace: namespace}
}

func (p podMetrics) List(ctx context.Context, options metav1.ListOptions) (*usage.PodMetricsList, error) {
	return metrics.Get[*usage.PodMetricsList](ctx, p.member, path.Join("/apis", metrics.Resource, "v1beta1", "namespaces", p.namespace, "pods"), url.Values{"labelSelector": {options.LabelSelector}})
}

// customValues reads either version, which differ in nothing that is used here.
func customValues(ctx context.Context, m *member.Member, query url.Values, segments ...string) ([]custom.MetricValue, error) {
	for _, segment := range segments {
		if len(content.IsPathSegmentName(segment)) > 0 {
			return nil, fmt.Errorf("%q cannot be part of a path", segment)
		}
	}
	get := func(version string) (custom.MetricValueList, error) {
		return metrics.Get[custom.MetricValueList](ctx, m, path.Join("/apis", metrics.Custom, version, "namespaces", path.Join(segments...)), query)
	}
	list, err := get("v1beta2")
	if apierrors.IsNotFound(err) {
		list, err = get("v1beta1")
	}
	return list.Items, err
}

func (f *fleet) GetRawMetric(name, namespace string, selector, series labels.Selector) (hpametrics.PodMetricsInfo, time.Time, error) {
	query := url.Values{"labelSelector": {selector.String()}, "metricLabelSelector": {series.String()}}
	return f.measure(namespace, selector, func(ctx context.Context, m *member.Member) (hpametrics.PodMetricsInfo, error) {
		values, err := customValues(ctx, m, query, namespace, "pods", custom.AllObjects, name)
		info := hpametrics.PodMetricsInfo{}
		for _, v := range values {
			info[v.DescribedObject.Name] = hpametrics.PodMetric{Timestamp: v.Timestamp.Time, Value: v.Value.MilliValue()}
		}
		return info, err
	})
}

// GetObjectMetric adds up the members that know the object. It fails if any cannot say,
// since a part of the sum would read as a fall in load.
func (f *fleet) GetObjectMetric(name, namespace string, object *autoscalingv2.CrossVersionObjectReference, series labels.Selector) (sum int64, _ time.Time, _ error) {
	apiVersion, binding, _ := strings.Cut(object.APIVersion, bindingMark)
	b, ok := f.bindings.Get(kube.Key{Namespace: namespace, Name: binding})
	if !ok {
		return 0, time.Time{}, errors.New("no policy propagates the target")
	}
	members := f.membersOf(b)
	if len(members) < len(b.Spec.Clusters) {
		return 0, time.Time{}, errors.New("the target is in a cluster that the hub does not connect to")
	}
	kind, segments := schema.FromAPIVersionAndKind(apiVersion, object.Kind), []string{namespace, "metrics", name}
	if kind.GroupKind() != (schema.GroupKind{Kind: "Namespace"}) {
		segments = []string{namespace, f.mapper.guess(kind).GroupResource().String(), object.Name, name}
	}
	known := int64(0)
	for _, a := range metrics.Gather(f.ctx, members, func(ctx context.Context, m *member.Member) ([]custom.MetricValue, error) {
		return customValues(ctx, m, url.Values{"metricLabelSelector": {series.String()}}, segments...)
	}) {
		if a.Err != nil && !apierrors.IsNotFound(a.Err) {
			return 0, time.Time{}, fmt.Errorf("cluster %s: %w", a.Cluster, a.Err)
		}
		if len(a.Value) > 0 {
			sum, known = sum+a.Value[0].Value.MilliValue(), known+1
		}
	}
	if known == 0 {
		return 0, time.Time{}, errors.New("no cluster has the metric")
	}
	if !scheduling.Divided(&b.Spec) {
		sum /= int64(len(members))
	}
	return sum, time.Now(), nil
}

func (f *fleet) GetExternalMetric(string, string, labels.Selector) ([]int64, time.Time, error) {
	return nil, time.Time{}, errors.New(noExternal)
}
