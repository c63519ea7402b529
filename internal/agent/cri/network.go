package cri

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/internal/agent"
)

// web uses no proxy and follows no redirect, so a call ends at the pod.
var web = &http.Client{
	Transport: &http.Transport{
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 64 << 10,
		// As for the kubelet's probes: no certificate names a pod's address.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Run implements agent.Runtime.
func (r *Runtime) Run(ctx context.Context, c agent.Container, action agent.Action) (agent.Outcome, error) {
	if action.Exec != nil {
		return r.command(ctx, c, action.Exec.Command, action.Timeout)
	}
	limited, cancel := context.WithTimeout(ctx, action.Timeout)
	defer cancel()
	var err error
	switch {
	case action.HTTPGet != nil:
		err = get(limited, c, action.HTTPGet)
	case action.TCPSocket != nil:
		err = connect(limited, c, action.TCPSocket)
	default:
		err = errors.New("only exec, httpGet and tcpSocket are supported")
	}
	if err == nil {
		return agent.Outcome{OK: true}, nil
	}
	// The details of a network error include a port that is new each time.
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		err = cause.Err
	}
	if errors.Is(err, context.DeadlineExceeded) || os.IsTimeout(err) {
		err = fmt.Errorf("no answer within %s", action.Timeout)
	}
	return agent.Outcome{Message: fmt.Sprintf("%.*s", maxOutput, err)}, ctx.Err()
}

// addressOf is the only source of what the agent dials.
func addressOf(c agent.Container, host string, port intstr.IntOrString) (string, error) {
	ip, err := netip.ParseAddr(c.Pod.Status.PodIP)
	if err != nil {
		return "", errors.New("the pod has no address")
	}
	if host != "" && host != c.Pod.Status.PodIP {
		return "", fmt.Errorf("host %q is not the pod's own address", host)
	}
	number := port.IntValue()
	if i := slices.IndexFunc(c.Spec.Ports, func(p corev1.ContainerPort) bool { return p.Name != "" && p.Name == port.StrVal }); i >= 0 {
		number = int(c.Spec.Ports[i].ContainerPort)
	}
	if number < 1 || number > 65535 {
		return "", fmt.Errorf("container %s has no port %s", c.Spec.Name, port.String())
	}
	return netip.AddrPortFrom(ip, uint16(number)).String(), nil
}

func connect(ctx context.Context, c agent.Container, action *corev1.TCPSocketAction) error {
	address, err := addressOf(c, action.Host, action.Port)
	if err != nil {
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

func get(ctx context.Context, c agent.Container, action *corev1.HTTPGetAction) error {
	address, err := addressOf(c, action.Host, action.Port)
	if err != nil {
		return err
	}
	path, err := url.Parse(action.Path)
	if err != nil {
		path = &url.URL{Path: action.Path}
	}
	target := url.URL{
		Scheme: strings.ToLower(string(cmp.Or(action.Scheme, corev1.URISchemeHTTP))), Host: address,
		Path: path.Path, RawPath: path.RawPath, RawQuery: path.RawQuery,
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return err
	}
	for _, header := range action.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	request.Host = request.Header.Get("Host")
	request.Header.Set("User-Agent", cmp.Or(request.UserAgent(), agent.Program))
	response, err := web.Do(request)
	if err != nil {
		return err
	}
	// The body stays unread: whoever reads the result may have no right to it.
	_ = response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("HTTP status %d", response.StatusCode)
	}
	return nil
}
