package survey

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/member"
)

// catalogue is one answer of a member's discovery.
type catalogue struct {
	served []*metav1.APIResourceList
	// unread holds the versions that are registered and did not answer.
	unread map[schema.GroupVersion]error
	// failure is set if there was no answer at all.
	failure error
}

// discover returns an error only if the member was not heard from.
func discover(ctx context.Context, m *member.Member) (*findings, error) {
	client := m.Cluster.Clientset.Discovery()
	version, err := client.ServerVersionWithContext(ctx)
	if err != nil {
		return nil, err
	}
	found := &findings{version: version.GitVersion}
	_, found.catalogue.served, err = client.ServerGroupsAndResourcesWithContext(ctx)
	if partial, ok := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); ok {
		found.catalogue.unread = partial.Groups
	} else {
		found.catalogue.failure = err
	}
	return found, ctx.Err()
}

// render keeps the kinds of the versions that did not answer: a passing fault
// must not read as a member that has stopped serving them.
func (c catalogue) render(status *cluster.ClusterStatus) {
	if c.failure != nil {
		setCondition(status, cluster.ConditionCompleteAPIEnablements, false, "Empty", "discovery failed, so the kinds are those last seen: "+c.failure.Error())
		return
	}
	var unread []string
	for version := range c.unread {
		unread = append(unread, version.String())
	}
	slices.Sort(unread)
	apis := slices.DeleteFunc(status.APIEnablements, func(api cluster.APIEnablement) bool { return !slices.Contains(unread, api.GroupVersion) })
	for _, list := range c.served {
		api := cluster.APIEnablement{GroupVersion: list.GroupVersion}
		for _, resource := range list.APIResources {
			if !strings.Contains(resource.Name, "/") {
				api.Resources = append(api.Resources, cluster.APIResource{Name: resource.Name, Kind: resource.Kind})
			}
		}
		slices.SortFunc(api.Resources, func(a, b cluster.APIResource) int { return cmp.Compare(a.Name, b.Name) })
		if !slices.Contains(unread, api.GroupVersion) {
			apis = append(apis, api)
		}
	}
	slices.SortFunc(apis, func(a, b cluster.APIEnablement) int { return cmp.Compare(a.GroupVersion, b.GroupVersion) })
	status.APIEnablements = apis
	if len(unread) > 0 {
		setCondition(status, cluster.ConditionCompleteAPIEnablements, false, "Partial", "some APIs did not answer, such as "+unread[0])
	} else {
		setCondition(status, cluster.ConditionCompleteAPIEnablements, true, "Complete", "every API answered")
	}
}
