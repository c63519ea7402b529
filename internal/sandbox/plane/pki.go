package plane

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"fairlead.dev/fairlead/internal/sandbox/folder"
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
	var cluster *authority
	for _, server := range []struct{ authority, file, name string }{
		{etcdCA, etcdIdentity, "etcd"}, {proxyCA, proxyIdentity, proxyUser}, {clusterCA, serverIdentity, "kube-apiserver"},
	} {
		ca, err := openAuthority(dir, server.authority)
		if err != nil {
			return nil, err
		}
		id, err := ca.sign(&x509.Certificate{
			Subject:     pkix.Name{CommonName: server.name},
			ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
			IPAddresses: []net.IP{net.ParseIP(Loopback)},
			DNSNames:    []string{"localhost"},
		})
		if err != nil {
			return nil, err
		}
		if err := dir.Write(server.file, id.bundle()); err != nil {
			return nil, err
		}
		if server.authority == clusterCA {
			cluster = ca
		}
	}
	for file, name := range map[string]string{folder.SystemKubeconfig: "sandbox-system", folder.ManagerKubeconfig: "fairlead-manager"} {
		kubeconfig, err := cluster.kubeconfig(address, name)
		if err != nil {
			return nil, err
		}
		if err := dir.Write(file, kubeconfig); err != nil {
			return nil, err
		}
	}
	return cluster.kubeconfig(address, "sandbox-admin")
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

// identity is a certificate and its key, as PEM.
type identity struct{ certificate, key []byte }

func (id identity) bundle() []byte { return append(id.certificate, id.key...) }

// authority signs certificates. The zero value makes self-signed ones.
type authority struct {
	certificate *x509.Certificate
	key         crypto.PrivateKey
	public      []byte
}

func openAuthority(dir folder.Path, name string) (*authority, error) {
	bundle, err := keep(dir, name+".pem", func() ([]byte, error) {
		id, err := new(authority).sign(&x509.Certificate{
			Subject: pkix.Name{CommonName: contextName + "/" + name},
			IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
		})
		return id.bundle(), err
	})
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(bundle, bundle)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir.File(name+".pem"), err)
	}
	public, err := cert.EncodeCertificates(pair.Leaf)
	if err != nil {
		return nil, err
	}
	return &authority{pair.Leaf, pair.PrivateKey, public}, dir.Write(name+".crt", public)
}

func (a *authority) sign(template *x509.Certificate) (identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return identity{}, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(validity)
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	parent, signer := a.certificate, a.key
	if parent == nil {
		parent, signer = template, key
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)
	if err != nil {
		return identity{}, err
	}
	certificate, certErr := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	private, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return identity{certificate, private}, errors.Join(certErr, keyErr)
}

func (a *authority) kubeconfig(address net.Addr, name string) ([]byte, error) {
	id, err := a.sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: name, Organization: []string{user.SystemPrivilegedGroup}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{contextName: {Server: "https://" + address.String(), CertificateAuthorityData: a.public}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: id.certificate, ClientKeyData: id.key}},
		Contexts:       map[string]*clientcmdapi.Context{contextName: {Cluster: contextName, AuthInfo: name}},
		CurrentContext: contextName,
	})
}
