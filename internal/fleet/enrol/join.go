// Package enrol makes and removes the accounts, credentials and records by
// which a hub and a member know each other.
package enrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/api"
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const pollPeriod = 100 * time.Millisecond

// Site is a cluster, reached with an administrator's rights.
type Site struct {
	*kube.Cluster
	config *rest.Config
}

// Reach prepares a Site.
func Reach(config *rest.Config) (*Site, error) {
	config = rest.CopyConfig(config)
	if err := rest.LoadTLSFiles(config); err != nil {
		return nil, err
	}
	c, err := kube.Connect("fairlead", config, api.NewScheme())
	return &Site{c, config}, err
}

// ID returns what tells a cluster from every other.
func ID(ctx context.Context, c *kube.Cluster) (string, error) {
	system, err := kube.ClientFor[*corev1.Namespace](c).Fetch(ctx, "", metav1.NamespaceSystem)
	if err != nil {
		return "", fmt.Errorf("reading the cluster's id: %w", err)
	}
	return string(system.UID), nil
}

// Joining describes a new member.
type Joining struct {
	Name string
	Mode cluster.ClusterSyncMode
	// Endpoint is where the side that calls finds the other. The default is the address in that one's kubeconfig.
	Endpoint string
	// ProxyEndpoint, if set, is where the hub's proxy finds a pull member.
	ProxyEndpoint    string
	Provider, Region string
	Zones            []string
}

// Join makes a member of a cluster. Run again, it finishes what was interrupted, and issues new tokens.
func Join(ctx context.Context, hub, member *Site, j Joining) error {
	id, err := ID(ctx, member.Cluster)
	if err != nil {
		return fmt.Errorf("the member: %w", err)
	}
	if hubID, err := ID(ctx, hub.Cluster); err != nil {
		return fmt.Errorf("the hub: %w", err)
	} else if hubID == id {
		return errors.New("both kubeconfigs lead to the same cluster, and a hub cannot be its own member")
	}
	describe, err := j.describer(id, member.config)
	if err != nil {
		return err
	}
	// Whatever the hub would refuse is told before any account is made or any Secret replaced.
	clusters := kube.ClientFor[*cluster.Cluster](hub.Cluster)
	if err := rehearse(ctx, clusters, j, id, describe); err != nil {
		return err
	}
	if j.Mode == cluster.Pull {
		if err := checkUnclaimed(ctx, member, j.Name); err != nil {
			return err
		}
	}
	if err := admitManager(ctx, member.Cluster, j.Name); err != nil {
		return fmt.Errorf("the member: %w", err)
	}
	if err := ensure[*corev1.Namespace](ctx, hub.Cluster, kube.Key{Name: cluster.Namespace}); err != nil {
		return err
	}
	if j.dialled() {
		if err := storeCredentials(ctx, hub, member, j); err != nil {
			return err
		}
	}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		return clusters.Ensure(ctx, kube.Key{Name: j.Name}, func(c *cluster.Cluster) (bool, error) { describe(c); return true, nil })
	}); err != nil {
		return err
	}
	record, err := clusters.Fetch(ctx, "", j.Name)
	if err != nil {
		return err
	}
	owners := []metav1.OwnerReference{{APIVersion: cluster.SchemeGroupVersion.String(), Kind: "Cluster", Name: record.Name, UID: record.UID}}
	adopt := func(secret *corev1.Secret) { secret.OwnerReferences = owners }
	if j.dialled() {
		if err := put(ctx, hub.Cluster, inFleetNamespace(impersonatorSecret(j.Name)), adopt); err != nil {
			return err
		}
	}
	if j.Mode == cluster.Pull {
		return admitAgent(ctx, hub, member, j, owners)
	}
	return put(ctx, hub.Cluster, inFleetNamespace(j.Name), adopt)
}

// dialled reports whether the hub is to call the member, if only for the proxy.
func (j Joining) dialled() bool { return j.Mode == cluster.Push || j.ProxyEndpoint != "" }

func impersonatorSecret(name string) string { return name + "-impersonator" }

func (j Joining) describer(id string, config *rest.Config) (func(*cluster.Cluster), error) {
	endpoint := j.ProxyEndpoint
	if j.Mode == cluster.Push {
		endpoint = cmp.Or(j.Endpoint, config.Host)
	}
	var proxy string
	if j.dialled() {
		if config.ServerName != "" {
			return nil, errors.New("the member's kubeconfig sets tls-server-name, which a Cluster cannot hold: use an address that its certificate names")
		}
		var err error
		if proxy, err = proxyOf(config); err != nil {
			return nil, err
		}
	}
	return func(c *cluster.Cluster) {
		c.Name, c.Spec.ID, c.Spec.SyncMode = j.Name, id, j.Mode
		c.Spec.Provider, c.Spec.Region = cmp.Or(j.Provider, c.Spec.Provider), cmp.Or(j.Region, c.Spec.Region)
		if len(j.Zones) > 0 {
			c.Spec.Zones = j.Zones
		}
		if j.Mode == cluster.Push {
			c.Spec.SecretRef = &cluster.LocalSecretReference{Namespace: cluster.Namespace, Name: j.Name}
		}
		if j.dialled() {
			c.Spec.APIEndpoint, c.Spec.InsecureSkipTLSVerification, c.Spec.ProxyURL = endpoint, config.Insecure, cmp.Or(proxy, c.Spec.ProxyURL)
			c.Spec.ImpersonatorSecretRef = &cluster.LocalSecretReference{Namespace: cluster.Namespace, Name: impersonatorSecret(j.Name)}
		}
	}, nil
}

// proxyOf returns the proxy-url of the kubeconfig that config came from, if it has one.
func proxyOf(config *rest.Config) (string, error) {
	if config.Proxy == nil {
		return "", nil
	}
	proxy, err := config.Proxy(&http.Request{})
	if err != nil {
		return "", err
	}
	return proxy.String(), nil
}

// members tells a cluster that is no hub from a hub that lacks a member.
func members(ctx context.Context, clusters *kube.Client[*cluster.Cluster]) ([]*cluster.Cluster, error) {
	all, err := clusters.FetchAll(ctx, "", metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil, errors.New("--kubeconfig does not lead to a hub: start `fairlead manager --hub` there")
	}
	return all, err
}

func rehearse(ctx context.Context, clusters *kube.Client[*cluster.Cluster], j Joining, id string, describe func(*cluster.Cluster)) error {
	all, err := members(ctx, clusters)
	if err != nil {
		return err
	}
	for _, other := range all {
		switch {
		case other.Name == impersonatorSecret(j.Name) || j.Name == impersonatorSecret(other.Name):
			return fmt.Errorf("%s and the member %s would share a Secret: choose another name", j.Name, other.Name)
		case other.Name != j.Name:
		case other.DeletionTimestamp != nil:
			return fmt.Errorf("%s is still leaving the fleet", j.Name)
		case other.Spec.ID != id:
			return fmt.Errorf("the name %s belongs to another cluster, whose id is %q: unjoin that one first", j.Name, other.Spec.ID)
		case other.Spec.SyncMode != j.Mode:
			return fmt.Errorf("%s has joined in %s mode", j.Name, strings.ToLower(string(other.Spec.SyncMode)))
		}
	}
	record := &cluster.Cluster{}
	describe(record)
	// Admission comes before the check for a namesake.
	if err := clusters.Rehearse(ctx, record); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func storeCredentials(ctx context.Context, hub, member *Site, j Joining) error {
	account := inFleetNamespace(ImpersonatorAccount)
	err := ensure[*corev1.ServiceAccount](ctx, member.Cluster, account)
	if err == nil && j.Mode == cluster.Pull {
		// The hub has no other account there that could renew this one's token.
		err = grantIn(ctx, member.Cluster, account, account, nil, renewing(account))
	}
	if err != nil {
		return fmt.Errorf("the member: %w", err)
	}
	store := func(account, secret string) error {
		return storeToken(ctx, member.Cluster, account, hub.Cluster, secret, map[string][]byte{cluster.SecretCAKey: member.config.CAData})
	}
	if err := store(ImpersonatorAccount, impersonatorSecret(j.Name)); err != nil || j.Mode == cluster.Pull {
		return err
	}
	return store(managerAccount(j.Name), j.Name)
}

// AwaitReady returns once a member can be placed on, or says why it cannot when ctx ends.
func AwaitReady(ctx context.Context, hub *Site, name string) error {
	problem := "it has not been probed yet"
	err := wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		record, err := kube.ClientFor[*cluster.Cluster](hub.Cluster).Fetch(ctx, "", name)
		if err != nil {
			return false, err
		}
		if ready := meta.FindStatusCondition(record.Status.Conditions, cluster.ConditionReady); ready != nil {
			problem = ready.Message
		}
		for _, taint := range record.Spec.Taints {
			if taint.Key == cluster.TaintNotReady && taint.Effect == corev1.TaintEffectNoSchedule {
				return false, nil
			}
		}
		return record.Ready(), nil
	})
	if ctx.Err() != nil {
		return fmt.Errorf("%s has joined but is not Ready: %s", name, problem)
	}
	return err
}
