package interpret

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/utils/ptr"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/decode"
)

const (
	defaultTimeoutSeconds = 10
	callsAtOnce           = 8
	maxAnswerBytes        = 4 << 20
	anything              = "*"
)

// server is one interpreter webhook.
type server struct {
	url    string
	client *http.Client
}

func webhookRules(c *config.ResourceInterpreterWebhookConfiguration) (made []*rule) {
	if c == nil {
		return nil
	}
	for _, hook := range slices.SortedFunc(slices.Values(c.Webhooks), func(a, b config.ResourceInterpreterWebhook) int { return cmp.Compare(a.Name, b.Name) }) {
		made = append(made, &rule{
			title: fmt.Sprintf("interpreter webhook %s/%s", c.Name, hook.Name), answer: newServer(&hook).ask, guard: newGuard(callsAtOnce),
			matches: func(kind schema.GroupVersionKind, operation config.InterpreterOperation) bool {
				return slices.ContainsFunc(hook.Rules, func(r config.RuleWithOperations) bool {
					return lists(r.Operations, operation) && lists(r.APIGroups, kind.Group) && lists(r.APIVersions, kind.Version) && lists(r.Kinds, kind.Kind)
				})
			},
		})
	}
	return made
}

func lists[T ~string](values []T, value T) bool {
	return slices.Contains(values, value) || slices.Contains(values, anything)
}

func newServer(hook *config.ResourceInterpreterWebhook) server {
	security := &tls.Config{MinVersion: tls.VersionTLS12}
	if bundle := hook.ClientConfig.CABundle; len(bundle) > 0 {
		security.RootCAs = x509.NewCertPool()
		security.RootCAs.AppendCertsFromPEM(bundle)
	}
	s := server{url: ptr.Deref(hook.ClientConfig.URL, ""), client: &http.Client{
		Transport:     &http.Transport{TLSClientConfig: security, MaxIdleConnsPerHost: callsAtOnce, IdleConnTimeout: time.Minute},
		Timeout:       time.Duration(ptr.Deref(hook.TimeoutSeconds, defaultTimeoutSeconds)) * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if service := hook.ClientConfig.Service; service != nil {
		host := net.JoinHostPort(service.Name+"."+service.Namespace+".svc", strconv.Itoa(int(ptr.Deref(service.Port, 443))))
		s.url = (&url.URL{Scheme: "https", Host: host, Path: ptr.Deref(service.Path, "")}).String()
	}
	return s
}

func (s server) ask(ctx context.Context, q question) (*answer, error) {
	object, err := json.Marshal(q.object.Object)
	if err != nil {
		return nil, err
	}
	request := &config.ResourceInterpreterRequest{
		UID: uuid.NewUUID(), Kind: metav1.GroupVersionKind(q.object.GroupVersionKind()), Name: q.object.GetName(), Namespace: q.object.GetNamespace(),
		Operation: q.operation, Object: runtime.RawExtension{Raw: object}, DesiredReplicas: q.replicas, AggregatedStatus: q.items,
	}
	if q.observed != nil {
		request.ObservedObject = &runtime.RawExtension{Object: q.observed}
	}
	response, err := s.post(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case response == nil || response.UID != request.UID:
		return nil, errors.New("the answer must have a response with the request's uid")
	case !response.Successful:
		status := ptr.Deref(response.Status, config.RequestStatus{})
		return nil, fmt.Errorf("it refused, with code %d: %s", status.Code, status.Message)
	}
	a := &answer{ResourceInterpreterResponse: *response}
	if !q.edits() {
		return a, nil
	}
	if len(a.Patch) > 0 {
		if object, err = a.patched(object); err != nil {
			return nil, fmt.Errorf("its patch: %w", err)
		}
	}
	return a, decode.JSON(object, &a.object)
}

func init() {
	// Without a limit, a short patch of copy operations can double its result until memory runs out.
	jsonpatch.AccumulatedCopySizeLimit = maxAnswerBytes
}

func (a *answer) patched(object []byte) ([]byte, error) {
	if a.PatchType != config.PatchTypeJSONPatch {
		return nil, fmt.Errorf("patchType must be %s", config.PatchTypeJSONPatch)
	}
	patch, err := jsonpatch.DecodePatch(a.Patch)
	if err != nil {
		return nil, err
	}
	return patch.Apply(object)
}

func (s server) post(ctx context.Context, request *config.ResourceInterpreterRequest) (*config.ResourceInterpreterResponse, error) {
	body, err := json.Marshal(config.ResourceInterpreterContext{
		TypeMeta: metav1.TypeMeta{APIVersion: config.SchemeGroupVersion.String(), Kind: "ResourceInterpreterContext"}, Request: request,
	})
	if err != nil {
		return nil, err
	}
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	call.Header.Set("Content-Type", "application/json")
	reply, err := s.client.Do(call)
	if err != nil {
		return nil, slowly(err)
	}
	body, err = io.ReadAll(http.MaxBytesReader(nil, reply.Body, maxAnswerBytes))
	if err = errors.Join(err, reply.Body.Close()); err != nil {
		return nil, slowly(fmt.Errorf("reading its answer: %w", err))
	} else if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %s", reply.Status)
	}
	var answered config.ResourceInterpreterContext
	err = decode.JSON(body, &answered)
	return answered.Response, err
}

// slowly marks err as a stall if it is a timeout.
func slowly(err error) error {
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return stalled{err}
	}
	return err
}
