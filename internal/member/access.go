package member

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Access is how to reach a cluster. Stored credentials have no way to name a
// file or a program in it.
type Access struct {
	Server, ServerName string
	CA                 []byte
	Insecure           bool
	Token              string
	Certificate, Key   []byte
	ProxyURL           string
	ProxyHeader        map[string]string
	// Local stands in for all the above. It is only for a configuration that
	// whoever started this program gave to it.
	Local *rest.Config
}

// FromKubeconfig reads the current context of a kubeconfig that was stored in
// the API. It refuses one that would make the manager read a file or run a program.
func FromKubeconfig(text []byte) (Access, error) {
	file, err := clientcmd.Load(text)
	if err != nil {
		// The parser's own message may quote the credentials.
		return Access{}, errors.New("it is not a kubeconfig")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil {
		return Access{}, fmt.Errorf("current-context: there is no context named %q", file.CurrentContext)
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil {
		return Access{}, fmt.Errorf("contexts[%s]: its cluster or its user is not defined", file.CurrentContext)
	}
	for _, rule := range []struct {
		field string
		used  bool
		hint  string
	}{
		{"user.exec", user.Exec != nil, "token"},
		{"user.auth-provider", user.AuthProvider != nil, "token"},
		{"user.tokenFile", user.TokenFile != "", "token"},
		{"user.username", user.Username != "", "token"},
		{"user.as", user.Impersonate != "", "that user's token"},
		{"user.client-certificate", user.ClientCertificate != "", "client-certificate-data"},
		{"user.client-key", user.ClientKey != "", "client-key-data"},
		{"cluster.certificate-authority", cluster.CertificateAuthority != "", "certificate-authority-data"},
		{"cluster.insecure-skip-tls-verify", cluster.InsecureSkipTLSVerify, "certificate-authority-data"},
	} {
		if rule.used {
			return Access{}, fmt.Errorf("%s: not allowed in a stored kubeconfig; use %s", rule.field, rule.hint)
		}
	}
	if err := CheckServer(cluster.Server); err != nil {
		return Access{}, fmt.Errorf("cluster.server: %w", err)
	}
	return Access{
		Server: cluster.Server, ServerName: cluster.TLSServerName, CA: cluster.CertificateAuthorityData, ProxyURL: cluster.ProxyURL,
		Token: user.Token, Certificate: user.ClientCertificateData, Key: user.ClientKeyData,
	}, nil
}

// CheckServer says why address cannot be that of a cluster's API server.
func CheckServer(address string) error {
	server, err := url.Parse(address)
	if err != nil || server.Scheme != "https" || server.Hostname() == "" || server.User != nil || server.RawQuery != "" || server.Fragment != "" {
		return errors.New("must be an https URL with no user, query or fragment")
	}
	return nil
}

// ParseProxy reads the address of a proxy.
func ParseProxy(address string) (*url.URL, error) {
	proxy, err := url.Parse(address)
	if err != nil || proxy.Hostname() == "" || proxy.Scheme != "http" && proxy.Scheme != "https" && proxy.Scheme != "socks5" {
		return nil, errors.New("must be an http, https or socks5 URL")
	}
	return proxy, nil
}

// Dial opens a connection.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Config returns a client configuration that follows no redirect. dial may be nil.
func (a Access) Config(dial Dial) (*rest.Config, error) {
	if a.Local != nil {
		config := rest.CopyConfig(a.Local)
		config.Dial, config.QPS = dial, -1
		return config, nil
	}
	config := &rest.Config{
		Host: a.Server, BearerToken: strings.TrimSpace(a.Token), Dial: dial, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{ServerName: a.ServerName, Insecure: a.Insecure, CertData: a.Certificate, KeyData: a.Key},
	}
	if !a.Insecure {
		config.CAData = a.CA
	}
	if a.ProxyURL != "" {
		proxy, err := ParseProxy(a.ProxyURL)
		if err != nil {
			return nil, fmt.Errorf("the proxy's address %w", err)
		}
		config.Proxy = http.ProxyURL(proxy)
		config.Wrap(a.greetProxy)
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return noRedirects{next} })
	return config, nil
}

// greetProxy edits the transport in place, which client-go shares with nobody when a proxy is set.
func (a Access) greetProxy(outer http.RoundTripper) http.RoundTripper {
	inner := outer
	for {
		wrapper, ok := inner.(utilnet.RoundTripperWrapper)
		if !ok {
			break
		}
		inner = wrapper.WrappedRoundTripper()
	}
	if transport, ok := inner.(*http.Transport); ok {
		transport.ProxyConnectHeader = http.Header{}
		for name, values := range a.ProxyHeader {
			for value := range strings.SplitSeq(values, ",") {
				transport.ProxyConnectHeader.Add(name, value)
			}
		}
	}
	return outer
}
