package complete

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"fairlead.dev/fairlead/internal/engine/workload"
)

// patience is how long a shell may hang on the cluster. A failure only means that nothing is offered.
const patience = 5 * time.Second

// inert is a word that no shell would act on. Bash expands what it is offered, and some kinds allow any name.
var inert = regexp.MustCompile(`^[\w.:@/+-]+$`)

func offer(names []string, prefix, typed string) (offers []string) {
	for _, name := range names {
		if name = prefix + name; strings.HasPrefix(name, typed) && inert.MatchString(name) {
			offers = append(offers, name)
		}
	}
	slices.Sort(offers)
	return slices.Compact(offers)
}

// soon gives up on find, since discovery takes no context.
func soon(find func() []string) []string {
	found := make(chan []string, 1)
	go func() { found <- find() }()
	select {
	case names := <-found:
		return names
	case <-time.After(patience):
		return nil
	}
}

// names lists the objects of a resource, given as kubectl takes it.
func (c completer) names(ctx context.Context, resource string) []string {
	return soon(func() (names []string) {
		list, err := c.list(ctx, resource)
		if err != nil {
			return nil
		}
		for _, item := range list.Items {
			names = append(names, item.Name)
		}
		return names
	})
}

func (c completer) list(ctx context.Context, resource string) (*metav1.PartialObjectMetadataList, error) {
	mapper, err := c.env.Clients().ToRESTMapper()
	if err != nil {
		return nil, err
	}
	kind, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(resource)).WithVersion(""))
	if err != nil {
		return nil, err
	}
	mapping, err := mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, err
	}
	var namespace string
	if mapping.Scope == meta.RESTScopeNamespace {
		if namespace, _, err = c.env.Namespace(); err != nil {
			return nil, err
		}
	}
	config, err := c.env.Config()
	if err != nil {
		return nil, err
	}
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return client.Resource(mapping.Resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
}

// workKinds lists the kinds of work that the cluster serves.
func (c completer) workKinds() []string {
	candidates := []string{"pod", "job", "vcjob", "podgroup", "workload", "deployment", "statefulset", "cloneset", "sidecarset", "uniteddeployment", "statefulset.apps.kruise.io", "daemonset.apps.kruise.io"}
	for _, row := range workload.Builtin() {
		candidates = append(candidates, strings.ToLower(row.Kind))
	}
	return soon(func() []string {
		mapper, err := c.env.Clients().ToRESTMapper()
		if err != nil {
			return nil
		}
		return slices.DeleteFunc(candidates, func(kind string) bool {
			_, err := mapper.KindFor(schema.ParseGroupResource(kind).WithVersion(""))
			return err != nil
		})
	})
}
