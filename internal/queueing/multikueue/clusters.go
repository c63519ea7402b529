package multikueue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	secretKey     = "kubeconfig"
	maxKubeconfig = 1 << 20
	configKind    = "MultiKueueConfig"
)

// timingFor probes often enough to notice a loss within the timeout.
func timingFor(lost time.Duration) member.Timing {
	return member.Timing{Period: min(max(lost/4, time.Second), member.DefaultTiming.Period), Failure: min(lost/2, member.DefaultTiming.Failure)}
}

// badKubeconfig is a fault of the credentials, as opposed to a failure to read them.
type badKubeconfig struct{ error }

// connect keeps a connection to each MultiKueueCluster, and reports on it. The
// credentials are read once a period, so that no Secret has to be cached.
func (m *manager) connect(ctx context.Context, key kube.Key) error {
	record, ok := m.clusters.Get(key)
	if !ok {
		m.pool.Remove(key.Name)
		m.workers.Delete(key.Name)
		return nil
	}
	access, err := m.accessTo(ctx, record.Spec.ClusterSource.KubeConfig)
	if _, bad := errors.AsType[badKubeconfig](err); bad {
		m.pool.Fail(ctx, key.Name, err, isActive(record))
	} else if err != nil {
		return err
	} else {
		m.pool.Connect(ctx, key.Name, access, isActive(record))
	}
	m.connector.EnqueueAfter(key, timingFor(m.settings.WorkerLostTimeout.Duration).Period)

	active, known := m.activity(key.Name)
	active.ObservedGeneration = record.Generation
	if record = record.DeepCopy(); !known || !meta.SetStatusCondition(&record.Status.Conditions, active) {
		return nil
	}
	_, err = m.clusters.UpdateStatus(ctx, record)
	return kube.UnlessGone(err)
}

func (m *manager) accessTo(ctx context.Context, source *kueue.KubeConfig) (access member.Access, err error) {
	if source == nil {
		return access, badKubeconfig{errors.New("spec.clusterSource.kubeConfig is not set")}
	}
	var text []byte
	where := fmt.Sprintf("the key %s of the Secret %s/%s", secretKey, m.namespace, source.Location)
	if source.LocationType == kueue.PathLocationType {
		where = "the file " + source.Location
		text, err = readFile(source.Location)
	} else if secret, failure := kube.ClientFor[*corev1.Secret](m.cluster).Fetch(ctx, m.namespace, source.Location); failure == nil {
		text = secret.Data[secretKey]
	} else if !apierrors.IsNotFound(failure) {
		return access, failure
	}
	if err == nil && len(text) == 0 {
		err = errors.New("it is missing or empty")
	}
	if err == nil {
		access, err = member.FromKubeconfig(text)
	}
	if err != nil {
		return access, badKubeconfig{fmt.Errorf("%s: %w", where, err)}
	}
	return access, nil
}

// readFile refuses pipes and devices, which might never end.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxKubeconfig {
		return nil, errors.New("must be a regular file of at most 1 MiB, and not empty")
	}
	return os.ReadFile(path)
}

// activity is not known while the first probe or list is under way. What is stored then stands.
func (m *manager) activity(name string) (active metav1.Condition, known bool) {
	active = metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionFalse, Reason: "ClientConnectionFailed"}
	if health := m.pool.Health(name); !health.Ready {
		if health.Reason == member.ReasonNoCredentials {
			active.Reason = "BadKubeConfig"
		}
		active.Message, active.LastTransitionTime = health.Message, metav1.NewTime(health.Since)
		return active, health.Reason != ""
	}
	w := m.worker(name)
	if w == nil {
		return active, false
	} else if err := w.copies.Err(); err != nil {
		active.Message = fmt.Sprintf("Its Workloads cannot be read: %.500s", err.Error())
		// A failure to reach it is for the probes to judge, with their threshold.
		return active, apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsNotFound(err)
	}
	active.Status, active.Reason, active.Message = metav1.ConditionTrue, "Active", "Connected"
	return active, true
}

func isActive(record *kueue.MultiKueueCluster) bool {
	return meta.IsStatusConditionTrue(record.Status.Conditions, kueue.ConditionActive)
}

func (m *manager) active(name string) bool {
	record, ok := m.clusters.Get(kube.Key{Name: name})
	return ok && isActive(record)
}

// lost reports whether a worker has been away for the timeout. If it is away, key is looked at again then.
func (m *manager) lost(name string, key kube.Key) bool {
	var since time.Time
	if record, ok := m.clusters.Get(kube.Key{Name: name}); !ok {
		first, _ := m.vanished.LoadOrStore(name, time.Now())
		since = first.(time.Time)
	} else if c := meta.FindStatusCondition(record.Status.Conditions, kueue.ConditionActive); c != nil && c.Status == metav1.ConditionFalse {
		since = c.LastTransitionTime.Time
	} else {
		return false
	}
	left := time.Until(since.Add(m.settings.WorkerLostTimeout.Duration))
	if left > 0 {
		m.dispatcher.EnqueueAfter(key, left)
	}
	return left <= 0
}

// workersOf returns the names that a check's configuration lists, or else what is wrong with it.
func (m *manager) workersOf(check *kueue.AdmissionCheck) (names []string, fault string) {
	ref := check.Spec.Parameters
	if ref == nil || ref.APIGroup != kueue.GroupName || ref.Kind != configKind {
		return nil, fmt.Sprintf("spec.parameters must refer to a %s of %s", configKind, kueue.GroupName)
	}
	listed, ok := m.configs.Get(kube.Key{Name: ref.Name})
	if !ok {
		return nil, fmt.Sprintf("%s %s does not exist", configKind, ref.Name)
	}
	return listed.Spec.Clusters, ""
}

func (m *manager) reportCheck(ctx context.Context, key kube.Key) error {
	check, ok := m.checks.Get(key)
	if !ok || !answeredHere(check) {
		return nil
	}
	active := metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionTrue, Reason: "Active", Message: "All of its workers are connected", ObservedGeneration: check.Generation}
	names, fault := m.workersOf(check)
	if away := slices.DeleteFunc(slices.Clone(names), m.active); fault != "" {
		active.Status, active.Reason, active.Message = metav1.ConditionFalse, "BadConfig", fault
	} else if len(away) > 0 {
		active.Reason, active.Message = "SomeActiveClusters", "These MultiKueueClusters are missing or not connected: "+strings.Join(away, ", ")
		if len(away) == len(names) {
			active.Status, active.Reason = metav1.ConditionFalse, "NoUsableClusters"
		}
	}
	if check = check.DeepCopy(); !meta.SetStatusCondition(&check.Status.Conditions, active) {
		return nil
	}
	_, err := m.checks.UpdateStatus(ctx, check)
	return kube.UnlessGone(err)
}
