package harness

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
	"fairlead.dev/fairlead/internal/sandbox/tally"
)

// Env is one test's place in a sandbox, as one user.
type Env struct {
	T       *testing.T
	Sandbox *Sandbox
	// Ctx lasts through the test's cleanups.
	Ctx context.Context
	// Namespace is where the methods work. It is unique, so it also serves to
	// name cluster-scoped objects.
	Namespace string
	// Kubeconfig is a file for the user, whose context is in Namespace.
	Kubeconfig string
	Config     *rest.Config
	Clientset  kubernetes.Interface
	Cluster    *kube.Cluster

	manifests *manifest.Client
	made      *made
}

var (
	scheme    = api.NewScheme()
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// New returns a fresh namespace on the shared sandbox. Its pods go only to the
// nodes that the test makes with [Env.Nodes].
func New(t *testing.T) *Env {
	t.Helper()
	s, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	name := uniqueName(t)
	e := s.enter(t, metav1.ObjectMeta{Name: name, Annotations: map[string]string{
		"scheduler.alpha.kubernetes.io/node-selector": NodeLabel + "=" + name,
	}})
	t.Cleanup(e.tidy)
	return e
}

// Private starts a sandbox for this test alone, with a manager that it may
// kill. It has no nodes unless flags has --nodes, and pods may use any node.
func Private(t *testing.T, flags ...string) *Env {
	t.Helper()
	return PrivateWith(t, "", flags...)
}

// PrivateWith is Private with a Kueue Configuration, given as the YAML that
// follows its apiVersion and kind. With "" the manager gets no file.
func PrivateWith(t *testing.T, fields string, flags ...string) *Env {
	t.Helper()
	parent := t.TempDir()
	s, err := launchManaged(parent, writeConfig(t, parent, fields), flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	return s.enter(t, metav1.ObjectMeta{Name: uniqueName(t)})
}

// Env waits until the sandbox is ready and returns the named namespace, which
// it creates if need be. Nothing is deleted afterwards.
func (s *Sandbox) Env(t *testing.T, namespace string) *Env {
	t.Helper()
	if err := s.awaitReady(); err != nil {
		t.Fatal(err)
	}
	_, err := os.Stat(s.Dir.File(folder.MemberKubeconfig(folder.Members(1)[0])))
	s.hub = err == nil
	return s.enter(t, metav1.ObjectMeta{Name: namespace})
}

func uniqueName(t *testing.T) string {
	name := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "")
	return name[:min(len(name), 16)] + "-" + rand.String(5)
}

func (s *Sandbox) enter(t *testing.T, namespace metav1.ObjectMeta) *Env {
	t.Helper()
	e := s.visit(t, namespace.Name)
	e.createNamespace(namespace)
	return e
}

// visit is enter for a namespace that need not exist.
func (s *Sandbox) visit(t *testing.T, namespace string) *Env {
	t.Helper()
	e := &Env{T: t, Sandbox: s, Ctx: context.WithoutCancel(t.Context()), Namespace: namespace, made: &made{}}
	e.connect("", nil)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(child.Tail(s.Dir.File(folder.ManagerLog)))
		}
	})
	return e
}

func (e *Env) createNamespace(namespace metav1.ObjectMeta) {
	e.T.Helper()
	if _, err := Find[*corev1.Namespace](e, e.Namespace); err != nil {
		_, err := Client[*corev1.Namespace](e).Create(e.Ctx, &corev1.Namespace{ObjectMeta: namespace})
		e.Must(err)
	}
	if !e.Sandbox.hub {
		Await(e, "default", "to exist", func(*corev1.ServiceAccount) bool { return true })
	}
}

func (e *Env) connect(user string, groups []string) {
	e.T.Helper()
	file, err := clientcmd.LoadFromFile(e.Sandbox.Dir.File(folder.Kubeconfig))
	e.Must(err)
	e.Must(clientcmdapi.MinifyConfig(file))
	current := file.Contexts[file.CurrentContext]
	current.Namespace = e.Namespace
	file.AuthInfos[current.AuthInfo].Impersonate, file.AuthInfos[current.AuthInfo].ImpersonateGroups = user, groups
	e.Kubeconfig = filepath.Join(e.T.TempDir(), "kubeconfig")
	e.Must(clientcmd.WriteToFile(*file, e.Kubeconfig))

	e.Config, err = clientcmd.BuildConfigFromFlags("", e.Kubeconfig)
	e.Must(err)
	e.Config.QPS = -1
	if custody != nil {
		e.Config.Wrap(custody.patient)
	}
	e.Cluster, err = kube.Connect("e2e", e.Config, scheme)
	e.Must(err)
	e.Clientset = e.Cluster.Clientset
	e.manifests, err = manifest.NewClient(e.Config)
	e.Must(err)
}

// As returns the same namespace as another user, who has no rights until the
// test binds a role to them.
func (e *Env) As(user string, groups ...string) *Env {
	e.T.Helper()
	other := *e
	other.connect(user, groups)
	return &other
}

// With returns e for use in a subtest.
func (e *Env) With(t *testing.T) *Env {
	other := *e
	other.T = t
	return &other
}

// Must ends the test if err is not nil.
func (e *Env) Must(err error) {
	e.T.Helper()
	if err != nil {
		e.T.Fatal(err)
	}
}

// Writes reads the API server's count of writes, by every client and test.
// Compare two readings with Since.
func (e *Env) Writes() tally.Counts {
	e.T.Helper()
	counts, err := tally.Read(e.Ctx, e.Clientset)
	e.Must(err)
	return counts
}

// namespaceOf returns the namespace in which objects like obj live.
func (e *Env) namespaceOf(obj kube.Object) string {
	e.T.Helper()
	mapping, err := e.manifests.Mapping(e.Cluster.KindOf(obj))
	e.Must(err)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return ""
	}
	return e.Namespace
}
