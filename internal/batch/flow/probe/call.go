package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"k8s.io/apimachinery/pkg/util/validation/field"

	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
)

const (
	callTimeout = 2 * time.Second
	maxText     = 4096 // of a path, or a header
)

// steering headers could have a proxy on the way, such as a mesh's sidecar,
// deliver the request elsewhere, or make more of it than one GET.
var (
	steering         = []string{"host", "connection", "upgrade", "te", "trailer", "transfer-encoding", "content-length", "expect", "forwarded"}
	steeringPrefixes = []string{"proxy-", "x-forwarded-", "x-envoy-", "l5d-"}
)

// transport has no proxy and follows no redirect. Bodies are never read.
var transport = &http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 64 << 10}

// Call is a connection to a port, and perhaps one request on it.
type Call struct {
	Port int
	get  *flowv1alpha1.HTTPGet
}

// Get returns the Call that makes a request.
func Get(get flowv1alpha1.HTTPGet) *Call { return &Call{Port: cmp.Or(get.Port, 80), get: &get} }

// String describes the call for a status message.
func (c *Call) String() string {
	if c.get == nil {
		return fmt.Sprint("the probe of port ", c.Port)
	}
	return fmt.Sprintf("the probe of %.100s on port %d", pathOf(c.get), c.Port)
}

func pathOf(get *flowv1alpha1.HTTPGet) string { return "/" + strings.TrimPrefix(get.Path, "/") }

// Check refuses a request that cannot be made, or that could go beyond the pod.
func Check(get flowv1alpha1.HTTPGet, path *field.Path) (problems field.ErrorList) {
	header := get.HTTPHeader
	if len(get.Path) > maxText || len(header.Name)+len(header.Value) > maxText {
		return field.ErrorList{field.TooLong(path, "", maxText)}
	}
	beforeQuery, _, _ := strings.Cut(get.Path, "?")
	if _, err := url.ParseRequestURI(pathOf(&get)); err != nil || strings.HasPrefix(get.Path, "//") || strings.Contains(beforeQuery, "://") {
		problems = append(problems, field.Invalid(path.Child("path"), get.Path, "must be a path such as /healthz"))
	}
	name, at := strings.ToLower(header.Name), path.Child("httpHeader")
	switch {
	case header == flowv1alpha1.HTTPHeader{}: // typed clients send this for none
	case !httpguts.ValidHeaderFieldName(name):
		problems = append(problems, field.Invalid(at.Child("name"), header.Name, "must be the name of an HTTP header"))
	case slices.Contains(steering, name) || slices.ContainsFunc(steeringPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		problems = append(problems, field.Forbidden(at.Child("name"), "a probe cannot set a header that steers the request or its connection"))
	case !httpguts.ValidHeaderFieldValue(header.Value):
		problems = append(problems, field.Invalid(at.Child("value"), field.OmitValueType{}, "must not hold control characters"))
	}
	return problems
}

// errNoAnswer stands for the transport's errors, which quote what the peer sent.
var errNoAnswer = errors.New("does not answer")

func (c *Call) try(ctx context.Context, ip netip.Addr) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	address := netip.AddrPortFrom(ip, uint16(c.Port)).String()
	if c.get == nil {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return errNoAnswer
		}
		return connection.Close()
	}
	// A JobFlow can be older than its admission.
	if problems := Check(*c.get, field.NewPath("httpGet")); len(problems) > 0 {
		return fmt.Errorf("cannot be asked: %w", problems[0])
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+pathOf(c.get), nil)
	if err != nil {
		return fmt.Errorf("cannot be asked: %w", err)
	}
	request.Header.Set("User-Agent", "fairlead-probe")
	if header := c.get.HTTPHeader; header.Name != "" {
		request.Header.Set(header.Name, header.Value)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return errNoAnswer
	}
	_ = response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("answers %d", response.StatusCode)
	}
	return nil
}
