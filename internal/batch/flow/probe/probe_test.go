package probe

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
)

// This test dials nothing.
func TestOnlyAPodsOwnAddressIsGivenOut(t *testing.T) {
	node, neighbour := &corev1.Node{Spec: corev1.NodeSpec{PodCIDRs: []string{"192.0.2.0/25"}}}, &corev1.Pod{}
	neighbour.UID = "neighbour"
	around := surroundings{
		networks: "nonsense, 198.51.100.0/24,fe80::/10",
		node:     func(string) *corev1.Node { return node },
		nodesAt:  func(ip string) []*corev1.Node { return map[string][]*corev1.Node{"198.51.100.1": {node}}[ip] },
		podsAt:   func(ip string) []*corev1.Pod { return map[string][]*corev1.Pod{"192.0.2.9": {neighbour}}[ip] },
	}
	for _, c := range []struct {
		ip, want    string
		hostNetwork bool
	}{
		{ip: "192.0.2.5", want: "<nil>"}, {ip: "198.51.100.7", want: "<nil>"},
		{ip: "192.0.2.5", hostNetwork: true, want: "node's network"},
		{ip: "192.0.2.200", want: "neither"}, {ip: "127.0.0.1", want: "neither"},
		{ip: "192.0.2.9", want: "not its own"}, {ip: "::ffff:192.0.2.9", want: "not its own"},
		{ip: "198.51.100.1", want: "not its own"}, {ip: "fe80::1", want: "not its own"},
		{ip: "example.com", want: "not running"},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{HostNetwork: c.hostNetwork}, Status: corev1.PodStatus{Phase: corev1.PodRunning, PodIP: c.ip}}
		if _, err := around.addressOf(pod); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.ip, err, c.want)
		}
	}
}

func TestOneRequestAndNoBody(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		case "/endless":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/broken":
			http.Error(w, "private", http.StatusServiceUnavailable)
		default:
			t.Errorf("%s was asked for", r.URL)
		}
	}))
	defer server.Close()
	address := netip.MustParseAddrPort(server.Listener.Addr().String())
	for _, c := range []struct{ path, header, want string }{
		{"/moved", "", "<nil>"}, {"endless", "", "<nil>"}, {"/broken?deep=1", "", "answers 503"},
		{"/unsent", "Host", "cannot be asked"}, {"//unsent", "", "cannot be asked"},
	} {
		call := Get(flowv1alpha1.HTTPGet{Path: c.path, Port: int(address.Port()), HTTPHeader: flowv1alpha1.HTTPHeader{Name: c.header}})
		if got := fmt.Sprint(call.try(t.Context(), address.Addr())); !strings.HasPrefix(got, c.want) || strings.Contains(got, "private") {
			t.Errorf("%s: got %s, want %s", c.path, got, c.want)
		}
	}
}
