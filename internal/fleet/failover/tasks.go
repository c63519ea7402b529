package failover

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/jsonpath"
	"k8s.io/utils/ptr"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

const defaultGraceSeconds = 600

// report returns what a cluster says of its copy, which may be nothing.
func (p *pass) report(cluster string) work.AggregatedStatusItem {
	for _, item := range p.Status.AggregatedStatus {
		if item.ClusterName == cluster {
			return item
		}
	}
	return work.AggregatedStatusItem{}
}

// task begins the eviction from one cluster. State that cannot be read does not stop it.
func (p *pass) task(from work.TargetCluster, mode policy.PurgeMode, keep *policy.StatePreservation, message string) work.GracefulEvictionTask {
	task := work.GracefulEvictionTask{FromCluster: from.Name, PurgeMode: cmp.Or(mode, policy.PurgeModeGracefully), CreationTimestamp: new(metav1.NewTime(p.now))}
	if from.Replicas > 0 {
		task.Replicas = &from.Replicas
	}
	for _, target := range p.Spec.Clusters {
		task.ClustersBeforeFailover = append(task.ClustersBeforeFailover, target.Name)
	}
	if keep != nil {
		task.PreservedLabelState = map[string]string{}
		for _, rule := range keep.Rules {
			if value, err := labelFrom(p.report(from.Name).Status, rule); err != nil {
				message += fmt.Sprintf("; %s is not preserved: %v", rule.AliasLabelName, err)
			} else {
				task.PreservedLabelState[rule.AliasLabelName] = value
			}
		}
	}
	task.Message = fmt.Sprintf("%.1024s", message)
	return task
}

func labelFrom(status *runtime.RawExtension, rule policy.StatePreservationRule) (string, error) {
	if status == nil {
		return "", errors.New("the cluster has reported no status")
	}
	path := jsonpath.New(rule.AliasLabelName)
	var fields map[string]any
	if err := errors.Join(path.Parse(rule.JSONPath), kube.Decode(status.Raw, &fields)); err != nil {
		return "", err
	}
	var value strings.Builder
	if err := path.Execute(&value, fields); err != nil {
		return "", err
	}
	// The member would refuse the whole copy for one bad label.
	if problems := slices.Concat(validation.IsQualifiedName(rule.AliasLabelName), validation.IsValidLabelValue(value.String())); len(problems) > 0 {
		return "", errors.New(problems[0])
	}
	return value.String(), nil
}

// unfinished returns the tasks that must stay.
func (c *controller) unfinished(p *pass) (tasks []work.GracefulEvictionTask) {
	if len(p.Spec.GracefulEvictionTasks) == 0 {
		return p.Spec.GracefulEvictionTasks
	}
	replaced := c.replaced(p)
	for _, task := range p.Spec.GracefulEvictionTasks {
		task.CreationTimestamp = cmp.Or(task.CreationTimestamp, new(metav1.NewTime(p.now)))
		grace := time.Duration(ptr.Deref(task.GracePeriodSeconds, defaultGraceSeconds)) * time.Second
		_, there := c.works.Get(works.Key(task.FromCluster, p.Spec.Resource.Kind, kube.Key{Namespace: p.Namespace, Name: p.Spec.Resource.Name}))
		member, joined := c.clusters.Get(kube.Key{Name: task.FromCluster})
		var stays bool
		switch {
		case task.PurgeMode.Direct() && there:
			stays = true // it is all that keeps a second copy from starting
		case !task.PurgeMode.Direct() && (!joined || member.DeletionTimestamp != nil):
		case task.SuppressDeletion != nil:
			stays = *task.SuppressDeletion
		default:
			stays = !replaced && !p.reached(task.CreationTimestamp.Add(grace))
		}
		if stays {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// replaced reports whether the clusters that remain run the whole workload in good health.
func (c *controller) replaced(p *pass) bool {
	for _, target := range p.Spec.Clusters {
		report := p.report(target.Name)
		if report.Health != work.ResourceHealthy {
			return false
		}
		// A cluster whose share has just grown is still healthy at the old size.
		var counts struct {
			Replicas *int32 `json:"replicas"`
		}
		if report.Status != nil && kube.Decode(report.Status.Raw, &counts) == nil && ptr.Deref(counts.Replicas, target.Replicas) < target.Replicas {
			return false
		}
	}
	return c.scheduler.Settled(p.ResourceBinding)
}
