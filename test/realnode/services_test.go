//go:build realnode

package realnode

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// services stands in for kube-proxy and the cluster's DNS.
type services struct {
	*node
	all    *kube.Store[*corev1.Service]
	slices func(namespace string) []*discoveryv1.EndpointSlice
}

func (n *node) serveServices() *services {
	n.ip("route replace local 10.96.0.0/16 dev lo")
	s := &services{node: n, all: kube.Watch[*corev1.Service](n.Cluster), slices: kube.Watch[*discoveryv1.EndpointSlice](n.Cluster).InNamespace()}
	ctx := n.T.Context()
	s.all.OnChange(func(old, service *corev1.Service) {
		if old == nil && net.ParseIP(service.Spec.ClusterIP) != nil {
			s.forward(service.Spec.ClusterIP+":443", kube.KeyOf(service))
		}
	})
	n.Must(n.Cluster.Start(ctx))
	questions, err := net.ListenPacket("udp", nodeIP+":53")
	n.Must(err)
	n.T.Cleanup(func() { _ = questions.Close() })
	go s.resolve(questions)
	return s
}

// endpoints returns the ready addresses of a Service, or of its pod of that name, and their first port.
func (s *services) endpoints(service kube.Key, pod string) (addresses []string, port int) {
	for _, slice := range s.slices(service.Namespace) {
		for _, e := range slice.Endpoints {
			if slice.Labels[discoveryv1.LabelServiceName] == service.Name && *e.Conditions.Ready && (pod == "" || e.TargetRef.Name == pod) {
				addresses, port = append(addresses, e.Addresses[0]), int(*slice.Ports[0].Port)
			}
		}
	}
	return addresses, port
}

func (s *services) forward(address string, service kube.Key) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		s.T.Error(err)
		return
	}
	context.AfterFunc(s.T.Context(), func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go s.carry(client, service)
		}
	}()
}

func (s *services) carry(client net.Conn, service kube.Key) {
	defer func() { _ = client.Close() }()
	target := strings.TrimPrefix(s.Config.Host, "https://")
	if service.Name != "kubernetes" {
		addresses, port := s.endpoints(service, "")
		if len(addresses) == 0 {
			return
		}
		target = net.JoinHostPort(addresses[rand.N(len(addresses))], strconv.Itoa(port))
	}
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// lookup knows SERVICE.NAMESPACE and POD.SERVICE.NAMESPACE.
func (s *services) lookup(name string) net.IP {
	name, ours := strings.CutSuffix(name, ".svc.cluster.local.")
	switch parts := strings.Split(name, "."); {
	case ours && len(parts) == 2:
		if service, ok := s.all.Get(kube.Key{Namespace: parts[1], Name: parts[0]}); ok {
			return net.ParseIP(service.Spec.ClusterIP)
		}
	case ours && len(parts) == 3:
		if addresses, _ := s.endpoints(kube.Key{Namespace: parts[2], Name: parts[1]}, parts[0]); len(addresses) > 0 {
			return net.ParseIP(addresses[0])
		}
	}
	return nil
}

func (s *services) resolve(questions net.PacketConn) {
	for packet := make([]byte, 1500); ; {
		size, from, err := questions.ReadFrom(packet)
		if err != nil {
			return
		}
		var m dnsmessage.Message
		if m.Unpack(packet[:size]) != nil || len(m.Questions) != 1 {
			continue
		}
		m.Response, m.Authoritative, m.RecursionAvailable, m.Additionals = true, true, true, nil
		asked := m.Questions[0]
		if ip := s.lookup(asked.Name.String()); ip == nil {
			m.RCode = dnsmessage.RCodeNameError
		} else if asked.Type == dnsmessage.TypeA {
			m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: asked.Name, Class: asked.Class}, Body: &dnsmessage.AResource{A: [4]byte(ip.To4())}}}
		}
		if answer, err := m.Pack(); err == nil {
			_, _ = questions.WriteTo(answer, from)
		}
	}
}
