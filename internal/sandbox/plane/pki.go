package plane

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/util/keyutil"

	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/pki"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/status"
)

// Each purpose has an authority of its own, so that a client of the API server
// can neither reach etcd nor pose as the aggregator. An authority or identity
// NAME is stored as NAME.pem, with its key, and an authority's certificate
// alone as NAME.crt.
const (
	clusterCA = "pki/cluster-ca"
	etcdCA    = "pki/etcd-ca"
	proxyCA   = "pki/proxy-ca"

	serverIdentity = "pki/apiserver.pem"
	etcdIdentity   = "pki/etcd.pem" // both ends of the connection use it
	proxyIdentity  = "pki/proxy.pem"
	tokenKey       = "pki/service-accounts.key"

	// serviceAddress is where pods on a real node look for the API server.
	serviceAddress = "10.96.0.1"

	proxyUser   = "aggregator"
	contextName = "fairlead-sandbox"
	validity    = 100 * 365 * 24 * time.Hour
)

// Issue writes the credentials that Run needs, and the kubeconfigs of the
// system and the manager, for an API server at address. It returns the
// administrator's kubeconfig. Authorities are kept from one run to the next, so
// copies of earlier kubeconfigs and service account tokens stay valid.
func Issue(dir folder.Path, address net.Addr) ([]byte, error) {
	if _, err := keep(dir, tokenKey, keyutil.MakeEllipticPrivateKeyPEM); err != nil {
		return nil, err
	}
	var cluster *pki.Authority
	for _, server := range []struct{ authority, file, name string }{
		{etcdCA, etcdIdentity, "etcd"}, {proxyCA, proxyIdentity, proxyUser}, {clusterCA, serverIdentity, "kube-apiserver"},
	} {
		ca, err := openAuthority(dir, server.authority)
		if err != nil {
			return nil, err
		}
		id, err := ca.Issue(server.name, Loopback, "localhost", serviceAddress)
		if err != nil {
			return nil, err
		}
		if err := dir.Write(server.file, id); err != nil {
			return nil, err
		}
		if server.authority == clusterCA {
			cluster = ca
		}
	}
	server := "https://" + address.String()
	// The manager has only the rights that the chart gives its ServiceAccount.
	account, groups := install.Account(status.DefaultNamespace)
	manager, managerErr := cluster.Kubeconfig(contextName, server, account, groups...)
	system, systemErr := cluster.Kubeconfig(contextName, server, "sandbox-system", user.SystemPrivilegedGroup)
	if err := errors.Join(managerErr, systemErr, dir.Write(folder.ManagerKubeconfig, manager), dir.Write(folder.SystemKubeconfig, system)); err != nil {
		return nil, err
	}
	return cluster.Kubeconfig(contextName, server, "sandbox-admin", user.SystemPrivilegedGroup)
}

// keep returns a file's content, which it makes if the file is missing.
func keep(dir folder.Path, name string, create func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(dir.File(name))
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = create(); err != nil {
		return nil, err
	}
	return data, dir.Write(name, data)
}

func openAuthority(dir folder.Path, name string) (*pki.Authority, error) {
	bundle, err := keep(dir, name+".pem", func() ([]byte, error) { return pki.NewAuthority(contextName+"/"+name, validity) })
	if err != nil {
		return nil, err
	}
	authority, err := pki.Open(bundle)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir.File(name+".pem"), err)
	}
	return authority, dir.Write(name+".crt", authority.Public)
}
