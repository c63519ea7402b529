package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// runKey is a label on all that a run makes outside its namespace, and a taint
// on its nodes. Its value is the run's name.
const runKey = "bench.fairlead.dev/run"

// rig is a run's namespace and nodes on the cluster under test.
type rig struct {
	options
	// name is the namespace, and the start of every cluster-scoped name.
	name   string
	config *rest.Config
	// driver submits the load. The kubelets have a writer of their own, so that neither waits for the other.
	driver, kubelets *kube.Cluster
	connect          func(program string) (*kube.Cluster, error)
	nodeNames        []string
	runtimes         agent.Nodes
	progress         *progress
	ownWrites        atomic.Int64
	departures       atomic.Int64 // of pods that were deleted from a node
	serial           atomic.Int64
	stopKubelets     context.CancelFunc // nil until there is something to clean up
	// undo holds what removes the current load, to be run from last to first.
	undo []func(context.Context) error
}

func connect(o options) (*rig, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		&clientcmd.ClientConfigLoadingRules{ExplicitPath: o.kubeconfig}, &clientcmd.ConfigOverrides{CurrentContext: o.context}).ClientConfig()
	if err != nil {
		return nil, err
	}
	r := &rig{options: o, name: "bench-" + rand.String(5), progress: newProgress()}
	r.config = config
	config.WarningHandler = rest.NoWarnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return writeCounter{next, &r.ownWrites} })
	r.connect = func(program string) (*kube.Cluster, error) { return kube.Connect(program, config, api.NewScheme()) }
	if r.driver, err = r.connect("fairlead-bench"); err != nil {
		return nil, err
	}
	r.kubelets, err = r.connect("fairlead-bench-kubelet")
	return r, err
}

// writeCounter counts the run's own writes, so that they are not charged to the system under test.
type writeCounter struct {
	next  http.RoundTripper
	count *atomic.Int64
}

func (c writeCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && !request.URL.Query().Has("dryRun") && !strings.HasPrefix(request.URL.Path, "/apis/"+coordinationv1.GroupName) {
		c.count.Add(1)
	}
	return c.next.RoundTrip(request)
}

func (r *rig) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: map[string]string{runKey: r.name}}
}

// uniqueName is for a cluster-scoped object, whose namesake of an earlier load may not be gone yet.
func (r *rig) uniqueName() string { return fmt.Sprint(r.name, "-", r.serial.Add(1)) }

func (r *rig) open(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.limit)
	defer cancel()
	if _, err := kube.ClientFor[*corev1.Namespace](r.driver).Create(ctx, &corev1.Namespace{ObjectMeta: r.meta(r.name)}); err != nil {
		return err
	}
	var running context.Context
	running, r.stopKubelets = context.WithCancel(context.WithoutCancel(ctx))
	r.runtimes = kubelet.Serve(r.kubelets, func(node *corev1.Node) bool { return node.Labels[runKey] == r.name }).Nodes
	kube.Watch[*corev1.Pod](r.kubelets).OnChange(func(old, current *corev1.Pod) {
		if current != nil && current.Namespace == r.name && current.Spec.NodeName != "" && (old == nil || old.Spec.NodeName == "") {
			r.progress.arrive(current.Labels[jobKey])
		}
		if holdsNode(old) && old.Namespace == r.name && !holdsNode(current) {
			r.departures.Add(1)
		}
	})
	defer context.AfterFunc(ctx, r.stopKubelets)()
	if err := r.kubelets.Start(running); err != nil {
		return err
	}
	// Not every control plane runs the controller that would make this.
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: "default"}}
	if _, err := kube.ClientFor[*corev1.ServiceAccount](r.driver).Create(ctx, account); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	return r.addNodes(ctx)
}

func holdsNode(pod *corev1.Pod) bool {
	return pod != nil && pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil
}

// addNodes makes nodes that no sandbox simulates, even on a sandbox: every
// cluster then gets the same kubelets, whose writes can be told apart.
func (r *rig) addNodes(ctx context.Context) error {
	nodes := make([]*corev1.Node, r.nodes)
	for i := range nodes {
		node := kubelet.RackedNode(r.name, i)
		delete(node.Annotations, kubelet.Simulated)
		node.Labels[runKey] = r.name
		for _, t := range tiers {
			node.Labels[t.label()] = fmt.Sprint(i / t.nodes)
		}
		node.Spec.Taints = []corev1.Taint{{Key: runKey, Value: r.name, Effect: corev1.TaintEffectNoSchedule}}
		nodes[i], r.nodeNames = node, append(r.nodeNames, node.Name)
	}
	store := kube.Watch[*corev1.Node](r.kubelets)
	if err := createAll(ctx, store.Client, nodes); err != nil {
		return fmt.Errorf("adding nodes: %w", err)
	}
	return retry(ctx, func(context.Context) error {
		for _, name := range r.nodeNames {
			if node, ok := store.Get(kube.Key{Name: name}); !ok || len(node.Spec.Taints) > 1 {
				return fmt.Errorf("the cluster has removed or tainted node %s", name)
			}
		}
		return nil
	})
}

// try runs one load, and then removes it.
func (r *rig) try(ctx context.Context, t trial) (result, error) {
	limited, cancel := context.WithTimeoutCause(ctx, r.limit, fmt.Errorf("not finished after --limit %s", r.limit))
	defer cancel()
	outcome, err := t.run(limited, r, t)
	return outcome, errors.Join(err, r.unload(ctx))
}

func (r *rig) unload(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.limit)
	defer cancel()
	var err error
	for _, undo := range slices.Backward(r.undo) {
		err = errors.Join(err, retry(ctx, undo))
	}
	r.undo = nil
	return err
}

// removePods is an undo. It does not count on a garbage collector.
func (r *rig) removePods(ctx context.Context) error {
	pods := r.driver.Clientset.CoreV1().Pods(r.name)
	if err := pods.DeleteCollection(ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{}); err != nil {
		return err
	}
	left, err := pods.List(ctx, metav1.ListOptions{Limit: 1})
	if err == nil && len(left.Items) > 0 {
		return fmt.Errorf("pod %s is still there", left.Items[0].Name)
	}
	return err
}

func (r *rig) close(ctx context.Context) error {
	if r.stopKubelets == nil {
		return nil
	}
	r.stopKubelets()
	core := r.driver.Clientset.CoreV1()
	r.undo = append(r.undo,
		func(ctx context.Context) error {
			return kube.UnlessGone(core.Namespaces().Delete(ctx, r.name, metav1.DeleteOptions{}))
		},
		func(ctx context.Context) error {
			return kube.Each(ctx, r.nodeNames, func(ctx context.Context, name string) error {
				return errors.Join(
					kube.UnlessGone(core.Nodes().Delete(ctx, name, metav1.DeleteOptions{})),
					kube.UnlessGone(r.driver.Clientset.CoordinationV1().Leases(corev1.NamespaceNodeLease).Delete(ctx, name, metav1.DeleteOptions{})))
			})
		})
	if err := r.unload(ctx); err != nil {
		return fmt.Errorf("cleaning up what is labelled %s=%s: %w", runKey, r.name, err)
	}
	r.awaitNamespaceGone(ctx)
	return nil
}

// awaitNamespaceGone keeps the deletion's writes out of the next run. It gives
// up, since not every control plane runs the controller that finishes the job.
func (r *rig) awaitNamespaceGone(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if retry(ctx, func(ctx context.Context) error {
		_, err := r.driver.Clientset.CoreV1().Namespaces().Get(ctx, r.name, metav1.GetOptions{})
		return kube.UnlessGone(cmp.Or(err, errors.New("it still exists")))
	}) != nil {
		fmt.Fprintf(os.Stderr, "bench: the namespace %s is still terminating\n", r.name)
	}
}

func createAll[T kube.Object](ctx context.Context, client *kube.Client[T], objects []T) error {
	return kube.Each(ctx, objects, func(ctx context.Context, obj T) error {
		_, err := client.Create(ctx, obj)
		return err
	})
}

// retry repeats attempt until it succeeds, or else returns its last error.
func retry(ctx context.Context, attempt func(context.Context) error) (last error) {
	if wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		last = attempt(ctx)
		return last == nil, nil
	}) != nil {
		return errors.Join(context.Cause(ctx), last)
	}
	return nil
}
