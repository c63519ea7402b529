package kueue

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/visibility"
)

var statuses = []string{"all", "pending", "quotareserved", "admitted", "finished"}

func statusOf(wl *v1beta2.Workload) string {
	switch {
	case state.Finished(wl):
		return "finished"
	case state.Admitted(wl):
		return "admitted"
	case state.Reserved(wl):
		return "quotareserved"
	default:
		return "pending"
	}
}

type workloadFilter struct {
	clusterQueue, localQueue, job string
	statuses                      []string
}

func listWorkloads(env *kit.Env) *cobra.Command {
	var f workloadFilter
	cmd := listing[*v1beta2.Workload]{
		namespaced: true, columns: "JOB TYPE,JOB NAME,LOCALQUEUE,CLUSTERQUEUE,STATUS,POSITION IN QUEUE,EXEC TIME",
		rows: func(ctx context.Context, s scope) (func(*v1beta2.Workload) ([]string, error), error) {
			return f.rows(ctx, env, s)
		},
	}.command(env)
	flags := cmd.Flags()
	flags.StringVarP(&f.clusterQueue, "clusterqueue", "c", "", "list only those of this ClusterQueue")
	flags.StringVarP(&f.localQueue, "localqueue", "q", "", "list only those of this LocalQueue")
	flags.StringSliceVar(&f.statuses, "status", []string{"all"}, "list only those in these states: "+strings.Join(statuses, ", "))
	flags.StringVar(&f.job, "for", "", "list only those of this job, given as TYPE[.GROUP]/NAME")
	return workload.named(cmd, "", "List Workloads, their jobs and their state")
}

func (f *workloadFilter) rows(ctx context.Context, env *kit.Env, s scope) (func(*v1beta2.Workload) ([]string, error), error) {
	for i, status := range f.statuses {
		if f.statuses[i] = strings.ToLower(status); !slices.Contains(statuses, f.statuses[i]) {
			return nil, fmt.Errorf("--status: %q must be one of %s", status, strings.Join(statuses, ", "))
		}
	}
	var job *family
	if f.job != "" {
		var err error
		if job, err = findFamily(env, s.namespace, f.job); err != nil {
			return nil, err
		}
	}
	queues, err := kube.ClientFor[*v1beta2.LocalQueue](s.cluster).FetchAll(ctx, s.namespace, metav1.ListOptions{})
	if err != nil && (f.clusterQueue != "" || !apierrors.IsForbidden(err)) {
		return nil, err
	}
	leadsTo := map[kube.Key]string{}
	for _, queue := range queues {
		leadsTo[kube.KeyOf(queue)] = queue.Spec.ClusterQueue
	}
	places := positions{cluster: s.cluster, known: map[kube.Key]map[string]string{}}
	return func(wl *v1beta2.Workload) ([]string, error) {
		local, status := kube.Key{Namespace: wl.Namespace, Name: wl.Spec.QueueName}, statusOf(wl)
		queue := leadsTo[local]
		if wl.Status.Admission != nil {
			queue = wl.Status.Admission.ClusterQueue
		}
		if !passes(f.clusterQueue, queue) || !passes(f.localQueue, local.Name) || !slices.Contains(f.statuses, "all") && !slices.Contains(f.statuses, status) {
			return nil, nil
		}
		if job != nil {
			if belongs, err := job.includes(ctx, wl); !belongs {
				return nil, err
			}
		}
		var position string
		if status == "pending" && queue != "" {
			position = places.in(ctx, local)[wl.Name]
		}
		kinds, names := owners(wl)
		cells := []string{kinds, names, local.Name, queue, strings.ToUpper(status), position, runTime(wl)}
		for i := range cells {
			cells[i] = kit.OrDash(cells[i])
		}
		return cells, nil
	}, nil
}

func owners(wl *v1beta2.Workload) (kinds, names string) {
	if len(wl.OwnerReferences) == 0 {
		return "", ""
	}
	first := wl.OwnerReferences[0]
	if names = first.Name; len(wl.OwnerReferences) > 1 {
		names += fmt.Sprintf("+%d", len(wl.OwnerReferences)-1)
	}
	return strings.ToLower(kindOf(first).GroupKind().String()), names
}

func kindOf(ref metav1.OwnerReference) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
}

// runTime is the time spent admitted, over all admissions.
func runTime(wl *v1beta2.Workload) string {
	total := time.Duration(ptr.Deref(wl.Status.AccumulatedPastExecutionTimeSeconds, 0)) * time.Second
	admitted := state.True(wl, v1beta2.WorkloadAdmitted)
	if admitted == nil && total == 0 {
		return ""
	} else if admitted != nil {
		end := time.Now()
		if finished := state.True(wl, v1beta2.WorkloadFinished); finished != nil {
			end = finished.LastTransitionTime.Time
		}
		total += end.Sub(admitted.LastTransitionTime.Time)
	}
	return duration.HumanDuration(total)
}

// positions asks the visibility API once for each LocalQueue.
type positions struct {
	cluster *kube.Cluster
	known   map[kube.Key]map[string]string
}

// in returns nothing if that API is off, or closed to the user: the rest of the table is still of use.
func (p positions) in(ctx context.Context, queue kube.Key) map[string]string {
	if p.known[queue] == nil {
		p.known[queue] = map[string]string{}
		var summary visibility.Summary
		raw, err := p.cluster.Clientset.Discovery().RESTClient().Get().AbsPath("/apis", visibility.GroupName, v1beta2.SchemeGroupVersion.Version).
			Namespace(queue.Namespace).Resource("localqueues").Name(queue.Name).SubResource("pendingworkloads").
			Param("limit", strconv.Itoa(visibility.MaxLimit)).DoRaw(ctx)
		if err == nil && json.Unmarshal(raw, &summary) == nil {
			for _, item := range summary.Items {
				p.known[queue][item.Name] = strconv.Itoa(int(item.PositionInLocalQueue))
			}
		}
	}
	return p.known[queue]
}
