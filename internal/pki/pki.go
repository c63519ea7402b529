// Package pki issues certificates: the webhook's, and those of the sandbox's or a hub's control plane.
package pki

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Authority signs certificates, which last as long as it does.
type Authority struct {
	// Public is its certificate, as PEM.
	Public []byte

	certificate *x509.Certificate
	key         crypto.PrivateKey
}

// NewAuthority returns the certificate and key of an authority, as PEM.
func NewAuthority(name string, validity time.Duration) ([]byte, error) {
	certificate, key, err := SelfSigned(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(validity),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
	return append(certificate, key...), err
}

// SelfSigned returns a certificate that vouches for itself, and its key, as PEM.
func SelfSigned(template *x509.Certificate) (certificate, private []byte, err error) {
	return new(Authority).sign(template)
}

// Open reads what NewAuthority made.
func Open(bundle []byte) (*Authority, error) {
	pair, err := tls.X509KeyPair(bundle, bundle)
	if err != nil {
		return nil, err
	}
	public, err := cert.EncodeCertificates(pair.Leaf)
	return &Authority{public, pair.Leaf, pair.PrivateKey}, err
}

// Issue returns a certificate and its key, as PEM, for a program that is both a server at hosts and a client.
func (a *Authority) Issue(name string, hosts ...string) ([]byte, error) {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	certificate, key, err := a.sign(template)
	return append(certificate, key...), err
}

// Kubeconfig returns a user's way to an API server that this authority vouches for.
func (a *Authority) Kubeconfig(context, server, user string, groups ...string) ([]byte, error) {
	certificate, key, err := a.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: user, Organization: groups}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{context: {Server: server, CertificateAuthorityData: a.Public}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {ClientCertificateData: certificate, ClientKeyData: key}},
		Contexts:       map[string]*clientcmdapi.Context{context: {Cluster: context, AuthInfo: user}},
		CurrentContext: context,
	})
}

// sign makes a self-signed certificate if a is the zero value.
func (a *Authority) sign(template *x509.Certificate) (certificate, private []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template.NotBefore = cmp.Or(template.NotBefore, time.Now()).Add(-time.Hour) // clocks differ
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	parent, signer := a.certificate, a.key
	if parent == nil {
		parent, signer = template, key
	}
	template.NotAfter = parent.NotAfter
	der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)
	if err != nil {
		return nil, nil, err
	}
	certificate, certErr := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	private, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return certificate, private, errors.Join(certErr, keyErr)
}
