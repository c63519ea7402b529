package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/kube"
)

const tableType = "application/json;as=Table;v=v1;g=meta.k8s.io"

// query is what get asks of each cluster.
type query struct {
	resource, name, namespace, selector string
	asTable                             bool
}

// found holds either a table or objects.
type found struct {
	namespaced bool
	table      metav1.Table
	objects    []*kube.Unstructured
}

// absentError says that a cluster answered, and lacks what was asked for.
type absentError string

func (e absentError) Error() string { return string(e) }

func (q query) run(ctx context.Context, config *rest.Config) (f found, err error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return f, err
	}
	// Discovery hides why it was refused.
	if err := client.RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(ctx).Error(); err != nil {
		return f, err
	}
	version, resource, err := q.resolve(ctx, client)
	if err != nil {
		return f, err
	}
	root := path.Join("/apis", version.String())
	if version.Group == "" {
		root = path.Join("/api", version.Version)
	}
	f.namespaced = resource.Namespaced
	request := client.RESTClient().Get().AbsPath(root).NamespaceIfScoped(q.namespace, f.namespaced && q.namespace != "").Resource(resource.Name)
	if q.name != "" {
		request.Name(q.name)
	} else {
		request.Param("labelSelector", q.selector)
	}
	if request.SetHeader("Accept", runtime.ContentTypeJSON); q.asTable {
		request.SetHeader("Accept", tableType)
	}
	result := request.Do(ctx)
	if err := result.Error(); apierrors.IsNotFound(err) {
		return f, absentError(fmt.Sprintf("%s %q not found", resource.Name, q.name))
	} else if err != nil {
		return f, err
	}
	raw, _ := result.Raw()
	if q.asTable {
		return f, kube.Decode(raw, &f.table)
	}
	decoded, err := runtime.Decode(unstructured.UnstructuredJSONScheme, raw)
	switch decoded := decoded.(type) {
	case *unstructured.Unstructured:
		f.objects = append(f.objects, decoded)
	case *unstructured.UnstructuredList:
		for i := range decoded.Items {
			f.objects = append(f.objects, &decoded.Items[i])
		}
	}
	return f, err
}

// resolve takes a plural, a kind or a short name, with or without its group, as kubectl does.
func (q query) resolve(ctx context.Context, client *discovery.DiscoveryClient) (schema.GroupVersion, metav1.APIResource, error) {
	lists, err := client.ServerPreferredResourcesWithContext(ctx)
	wanted := schema.ParseGroupResource(strings.ToLower(q.resource))
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, resource := range list.APIResources {
			names := append([]string{resource.Name, resource.SingularName, strings.ToLower(resource.Kind)}, resource.ShortNames...)
			if slices.Contains(names, wanted.Resource) && slices.Contains([]string{"", version.Group, version.Version + "." + version.Group}, wanted.Group) {
				return version, resource, nil
			}
		}
	}
	if err == nil || discovery.IsGroupDiscoveryFailedError(err) {
		err = absentError(fmt.Sprintf("there is no type %q", q.resource))
	}
	return schema.GroupVersion{}, metav1.APIResource{}, err
}

// rows returns the heading and then the table, with the cluster after the name.
func (f found) rows(cluster string, withNamespace bool) [][]string {
	line := func(namespace, cluster string, cell func(int) string) (cells []string) {
		if withNamespace && f.namespaced {
			cells = append(cells, namespace)
		}
		for i, column := range f.table.ColumnDefinitions {
			if column.Priority == 0 {
				cells = append(cells, cell(i))
			}
			if i == 0 {
				cells = append(cells, cluster)
			}
		}
		return cells
	}
	rows := [][]string{line("NAMESPACE", "CLUSTER", func(i int) string { return strings.ToUpper(f.table.ColumnDefinitions[i].Name) })}
	for _, row := range f.table.Rows {
		var obj metav1.PartialObjectMetadata
		_ = json.Unmarshal(row.Object.Raw, &obj) // without it, only the namespace is missing
		rows = append(rows, line(obj.Namespace, cluster, func(i int) string {
			if i >= len(row.Cells) || row.Cells[i] == nil {
				return ""
			}
			return fmt.Sprint(row.Cells[i])
		}))
	}
	return rows
}
