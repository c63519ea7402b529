// Package hub prepares the pods of a hub that the chart runs. Each gets
// certificates of its own, from authorities that the first of them creates.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/keyutil"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/pki"
)

// The Secrets, in the cluster around the hub.
const (
	AuthoritiesSecret = "fairlead-hub-authorities"
	KubeconfigSecret  = "fairlead-hub-kubeconfig"
)

// The keys of those Secrets. Each purpose has an authority of its own, so that
// a client of the API server can neither reach etcd nor pose as the aggregator.
const (
	clusterCA  = "cluster-ca"
	etcdCA     = "etcd-ca"
	proxyCA    = "proxy-ca"
	tokenKey   = "service-accounts.key"
	kubeconfig = "kubeconfig"
)

const (
	name     = "fairlead-hub"
	validity = 20 * 365 * 24 * time.Hour
)

// Parts are the kinds of pod.
var Parts = []string{"etcd", "apiserver", "manager"}

// Options describe one pod.
type Options struct {
	Part, Namespace string
	// Dir gets the pod's files.
	Dir string
	// Endpoint is the hub's URL for people, if that is not its Service's.
	Endpoint string
	// Values are those of the release that bear on the hub's contents.
	Values chart.Values
}

type pod struct {
	Options
	secrets     *kube.Client[*corev1.Secret]
	stored      map[string][]byte
	authorities map[string]*pki.Authority
}

// Prepare writes a pod's files. For a manager it also applies, to the hub itself, the CRDs and rights that it needs.
func Prepare(ctx context.Context, host *kube.Cluster, o Options) error {
	p := &pod{Options: o, secrets: kube.ClientFor[*corev1.Secret](host), authorities: map[string]*pki.Authority{}}
	if err := p.open(ctx); err != nil {
		return fmt.Errorf("the Secret %s: %w", AuthoritiesSecret, err)
	}
	switch o.Part {
	case "etcd":
		self, err := os.Hostname()
		return errors.Join(err, p.issue(etcdCA, "etcd.pem", self, fmt.Sprintf("%s.%s-etcd.%s.svc", self, name, o.Namespace)))
	case "apiserver":
		return p.prepareAPIServer()
	default:
		return p.prepareManager(ctx)
	}
}

func (p *pod) open(ctx context.Context) error {
	secret, err := p.secrets.Fetch(ctx, p.Namespace, AuthoritiesSecret)
	if apierrors.IsNotFound(err) {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: AuthoritiesSecret}, Immutable: new(true), Data: map[string][]byte{}}
		secret.Data[tokenKey], err = keyutil.MakeEllipticPrivateKeyPEM()
		for _, key := range []string{clusterCA, etcdCA, proxyCA} {
			bundle, failure := pki.NewAuthority(name+"/"+key, validity)
			secret.Data[key], err = bundle, errors.Join(err, failure)
		}
		if err == nil {
			secret, err = p.secrets.Create(ctx, secret)
		}
		if apierrors.IsAlreadyExists(err) {
			return p.open(ctx) // another pod was first
		}
	}
	if err != nil {
		return err
	}
	p.stored = secret.Data
	for _, key := range []string{clusterCA, etcdCA, proxyCA} {
		if p.authorities[key], err = pki.Open(p.stored[key]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (p *pod) write(file string, data []byte) error {
	return os.WriteFile(filepath.Join(p.Dir, file), data, 0o600)
}

func (p *pod) issue(authority, file, subject string, hosts ...string) error {
	bundle, err := p.authorities[authority].Issue(subject, hosts...)
	return errors.Join(err, p.write(file, bundle), p.write(authority+".crt", p.authorities[authority].Public))
}

func (p *pod) service() string { return name + "." + p.Namespace + ".svc" }

func (p *pod) prepareAPIServer() error {
	hosts := []string{p.service(), p.service() + ".cluster.local", "localhost", "127.0.0.1"}
	if p.Endpoint != "" {
		endpoint, err := url.Parse(p.Endpoint)
		if err != nil {
			return err
		}
		hosts = append(hosts, endpoint.Hostname())
	}
	controllers, err := p.authorities[clusterCA].Kubeconfig(name, "https://127.0.0.1:6443", user.KubeControllerManager, user.SystemPrivilegedGroup)
	return errors.Join(err, p.write(kubeconfig, controllers), p.write(tokenKey, p.stored[tokenKey]),
		p.issue(clusterCA, "apiserver.pem", "kube-apiserver", hosts...), p.issue(etcdCA, "etcd.pem", "kube-apiserver"), p.issue(proxyCA, "proxy.pem", "aggregator"))
}

func (p *pod) prepareManager(ctx context.Context) error {
	authority, server := p.authorities[clusterCA], "https://"+p.service()
	account, groups := install.Account(p.Namespace)
	manager, managerErr := authority.Kubeconfig(name, server, account, groups...)
	installer, installerErr := authority.Kubeconfig(name, server, "fairlead-installer", user.SystemPrivilegedGroup)
	if err := errors.Join(managerErr, installerErr, p.write(kubeconfig, manager), p.publish(ctx)); err != nil {
		return err
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(installer)
	if err != nil {
		return err
	}
	site, err := install.At(config, p.Namespace)
	if err != nil {
		return err
	}
	// The API server starts when this pod does, and the kubelet's own retries would soon be minutes apart.
	return wait.PollUntilContextCancel(ctx, 3*time.Second, true, func(ctx context.Context) (bool, error) {
		err := site.Reachable(ctx)
		if err != nil {
			slog.Info("waiting for the hub's API server", "error", err)
			return false, nil
		}
		return true, site.Apply(ctx, p.Values.Set("hub.enabled", true).Set("hub.contents", true))
	})
}

// publish keeps an administrator's kubeconfig in a Secret.
func (p *pod) publish(ctx context.Context) error {
	server, authority := p.Endpoint, p.authorities[clusterCA]
	if server == "" {
		server = "https://" + p.service()
	}
	return retry.OnError(retry.DefaultRetry, kube.Raced, func() error {
		return p.secrets.Ensure(ctx, kube.Key{Namespace: p.Namespace, Name: KubeconfigSecret}, func(secret *corev1.Secret) (bool, error) {
			if old, err := clientcmd.RESTConfigFromKubeConfig(secret.Data[kubeconfig]); err == nil && old.Host == server && string(old.CAData) == string(authority.Public) {
				return false, nil
			}
			text, err := authority.Kubeconfig(name, server, "fairlead-hub-admin", user.SystemPrivilegedGroup)
			secret.Data = map[string][]byte{kubeconfig: text}
			return true, err
		})
	})
}
