package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/manager"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/status"
)

// maxClusters reflects that each member is a whole control plane on this machine.
const maxClusters = 20

// openMembers decides what --clusters means for the folder, and opens a sandbox within it for each member.
func (s *supervisor) openMembers() error {
	record := &s.folder.Record
	if !s.clustersGiven {
		s.clusters = record.Clusters
	}
	switch {
	case s.clusters < record.Clusters:
		return fmt.Errorf("--clusters %d: the sandbox in %s has %d members; leave the flag out, and remove members with `fairlead unjoin`", s.clusters, s.folder.Path, record.Clusters)
	case s.clusters > 0 && record.Clusters == 0 && record.Port != 0:
		return fmt.Errorf("--clusters: the sandbox in %s is a single cluster; name another folder", s.folder.Path)
	case s.clusters > 0 && s.demo:
		return errors.New("--demo needs a single cluster, and this sandbox is a fleet")
	case s.clusters > 0 && s.snapshot != nil:
		return errors.New("--from needs a single cluster, and this sandbox is a fleet")
	case s.clusters == 0 && len(s.hubFlags) > 0:
		return errors.New("--hub-flag needs a fleet: add --clusters")
	case s.clusters == 0:
		return nil
	}
	if err := s.folder.MakeFleet(s.clusters); err != nil {
		return err
	}
	for _, name := range folder.Members(s.clusters) {
		member := &supervisor{options: s.options, name: name, out: s.out, fail: s.fail}
		member.clusters = 0
		var err error
		if member.folder, err = folder.Open(s.folder.File(name)); err != nil {
			return err
		}
		s.members = append(s.members, member)
		if err := member.settleNodeCount(); err != nil {
			return err
		}
	}
	s.nodes, s.nodesGiven = 0, false
	return nil
}

// startAll starts the clusters side by side, and publishes their kubeconfigs once all is ready, the hub's last.
func (s *supervisor) startAll(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("not ready after %s", startLimit))
	defer cancel()
	group, starting := errgroup.WithContext(ctx)
	for _, site := range append([]*supervisor{s}, s.members...) {
		group.Go(func() error { return site.start(starting) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, member := range s.members {
		if err := s.join(ctx, member); err != nil {
			return fmt.Errorf("joining %s: %w", member.name, err)
		}
		if err := errors.Join(member.folder.Write(folder.Kubeconfig, member.kubeconfig), s.folder.Write(folder.MemberKubeconfig(member.name), member.kubeconfig)); err != nil {
			return err
		}
	}
	return s.folder.Write(folder.Kubeconfig, s.kubeconfig)
}

// join enrols a member once. Afterwards that is the user's to undo, and only a change of port is made good.
func (s *supervisor) join(ctx context.Context, member *supervisor) error {
	if s.noManager {
		return nil
	}
	hub, hubErr := enrol.Reach(s.connection)
	site, siteErr := enrol.Reach(member.connection)
	if err := errors.Join(hubErr, siteErr); err != nil {
		return err
	}
	if member.folder.Record.Joined {
		record, err := kube.ClientFor[*cluster.Cluster](hub.Cluster).Fetch(ctx, "", member.name)
		if err != nil || record.DeletionTimestamp != nil || record.Spec.SyncMode != cluster.Push || record.Spec.APIEndpoint != member.formerAddress || member.formerAddress == member.connection.Host {
			return kube.UnlessGone(err)
		}
	}
	if err := enrol.Join(ctx, hub, site, enrol.Joining{Name: member.name, Mode: cluster.Push}); err != nil {
		return err
	}
	member.folder.Record.Joined = true
	if err := member.folder.Save(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	return enrol.AwaitReady(ctx, hub, member.name)
}

// seedHub lets the kinds that the members run be templates.
func seedHub(ctx context.Context, config *rest.Config) error {
	hub, err := kube.Connect("fairlead-sandbox", config, api.NewScheme())
	if err != nil {
		return err
	}
	return manager.InstallTemplateCRDs(ctx, hub, status.DefaultNamespace)
}
