package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	registration "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/kube"
)

// The objects through which the API server finds and trusts the hooks.
const (
	ConfigurationName = "fairlead"
	SecretName        = "fairlead-webhook-certificates"
	ServiceName       = "fairlead-webhook"
)

// The annotations of the MutatingWebhookConfiguration.
const (
	reachAnnotation    = "fairlead.dev/reach"
	notesAnnotation    = "fairlead.dev/announced"
	revisionAnnotation = "fairlead.dev/revision"
)

// Registrar keeps a Server's certificates, and its registration with the API server.
type Registrar struct {
	cluster   *kube.Cluster
	server    *Server
	namespace string
	direct    bool
	secret    kube.Key
	user      string
	keys      atomic.Pointer[keyring]
	reaches   []*Reach
	leading   atomic.Bool
	// publishing keeps the leader's own narrowing from defeating an admission that waits to widen.
	publishing sync.Mutex

	secrets        *kube.Store[*corev1.Secret]
	configurations *kube.Store[*registration.MutatingWebhookConfiguration]
}

// NewRegistrar makes server follow the certificates in namespace. If direct,
// the API server is told to call the server's own address and not a Service.
// issued names a Secret that another program keeps, or is empty.
func NewRegistrar(c *kube.Cluster, server *Server, namespace string, direct bool, issued string) *Registrar {
	secret := kube.Key{Namespace: namespace, Name: cmp.Or(issued, SecretName)}
	r := &Registrar{
		cluster: c, server: server, namespace: namespace, direct: direct, secret: secret,
		secrets:        kube.WatchOne[*corev1.Secret](c, secret),
		configurations: kube.WatchOne[*registration.MutatingWebhookConfiguration](c, kube.Key{Name: ConfigurationName}),
	}
	for _, hook := range server.hooks {
		if hook.Reach != nil && !slices.Contains(r.reaches, hook.Reach) {
			hook.Reach.registrar = r
			r.reaches = append(r.reaches, hook.Reach)
		}
	}
	r.keys.Store(&keyring{})
	r.secrets.OnChange(func(_, secret *corev1.Secret) {
		if secret != nil {
			r.adopt(secret.Data)
		}
	})
	return r
}

func (r *Registrar) adopt(keys keyring) {
	if pair, err := keys.pair(current); err == nil {
		r.keys.Store(&keys)
		r.server.acceptPasswords(keys)
		r.server.certificate.Store(&pair)
	}
}

// Register makes the certificates and the registration right, once. It needs
// no cache, so the hooks can be in force before their kinds exist.
func (r *Registrar) Register(ctx context.Context) error {
	if r.user == "" {
		self, err := r.cluster.Clientset.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
		if err != nil {
			return err
		}
		r.user = self.Status.UserInfo.Username
	}
	if r.issued() {
		if err := r.awaitIssued(ctx); err != nil {
			return err
		}
	}
	return retry.OnError(retry.DefaultRetry, kube.Raced, func() error {
		_, err := r.sync(ctx)
		return err
	})
}

// Maintain rotates the certificates and repairs the registration from the
// cluster's next Start. Only the leader calls it.
func (r *Registrar) Maintain() {
	var controller *kube.Controller
	controller = kube.NewController(r.cluster, "webhook-registration", 1, func(ctx context.Context, key kube.Key) error {
		r.leading.Store(true)
		due, err := r.sync(ctx)
		if err == nil {
			controller.EnqueueAfter(key, time.Until(due))
		}
		return err
	})
	key := kube.Key{Name: ConfigurationName}
	r.secrets.OnChange(func(_, _ *corev1.Secret) { controller.Enqueue(key) })
	r.configurations.OnChange(func(_, _ *registration.MutatingWebhookConfiguration) { controller.Enqueue(key) })
	for _, reach := range r.reaches {
		reach.changed.Store(new(func() { controller.Enqueue(key) }))
	}
	controller.Enqueue(key)
}

func (r *Registrar) host() string { return ServiceName + "." + r.namespace + ".svc" }

// certificates returns the keyring as it should be now, and when to ask again.
func (r *Registrar) certificates(ctx context.Context) (keys keyring, due time.Time, err error) {
	if r.issued() {
		return r.readIssued(ctx)
	}
	err = r.secrets.Ensure(ctx, r.secret, func(secret *corev1.Secret) (bool, error) {
		if keys = secret.Data; keys == nil {
			keys = *r.keys.Load() // a deleted Secret is restored, not replaced
		}
		if keys, due, err = keys.renewed(r.host(), time.Now()); err != nil {
			return false, err
		}
		changed := !equality.Semantic.DeepEqual(keyring(secret.Data), keys)
		secret.Data = keys
		return changed, nil
	})
	return keys, due, err
}

func (r *Registrar) sync(ctx context.Context) (time.Time, error) {
	keys, due, err := r.certificates(ctx)
	if err != nil {
		return due, fmt.Errorf("keeping the webhook's certificates: %w", err)
	}
	r.adopt(keys)
	_, err = r.publish(ctx, func(stored reached) {
		if !r.leading.Load() {
			return // only a filled cache can say what is no longer needed
		}
		if next := stored.settle(r.reaches, time.Now()); !next.IsZero() && next.Before(due) {
			due = next
		}
	})
	return due, err
}

// publish stores the registration, with the reaches as edit leaves them. Its
// revision moves whenever the API server has something new to load.
func (r *Registrar) publish(ctx context.Context, edit func(reached), notes ...string) (revision int64, err error) {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	ctx = kube.InLane(ctx, kube.Awaited) // whoever publishes, an admission may be waiting for the lock
	err = r.configurations.Ensure(ctx, kube.Key{Name: ConfigurationName}, func(stored *registration.MutatingWebhookConfiguration) (bool, error) {
		// What cannot be read here is rebuilt by the leader.
		revision = revisionOf(stored)
		members := readReached(stored.Annotations[reachAnnotation])
		edit(members)
		text, err := json.Marshal(members)
		webhooks := r.webhooks(members, revision)
		changed := !equality.Semantic.DeepEqual(stored.Webhooks, webhooks)
		if changed {
			revision++
			webhooks = r.webhooks(members, revision)
		}
		changed = r.tie(ctx, stored) || changed || stored.Annotations[reachAnnotation] != string(text)
		if len(notes) > 0 {
			lines := append(strings.FieldsFunc(stored.Annotations[notesAnnotation], func(r rune) bool { return r == '\n' }), notes...)
			metav1.SetMetaDataAnnotation(&stored.ObjectMeta, notesAnnotation, strings.Join(lines[max(0, len(lines)-maxNotes):], "\n"))
			changed = true
		}
		stored.Webhooks = webhooks
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, reachAnnotation, string(text))
		metav1.SetMetaDataAnnotation(&stored.ObjectMeta, revisionAnnotation, strconv.FormatInt(revision, 10))
		return changed, err
	})
	return revision, err
}

func revisionOf(stored *registration.MutatingWebhookConfiguration) int64 {
	revision, _ := strconv.ParseInt(stored.Annotations[revisionAnnotation], 10, 64)
	return revision
}

func (r *Registrar) webhooks(members reached, revision int64) (webhooks []registration.MutatingWebhook) {
	for _, hook := range r.server.hooks {
		scopes := []Scope{{}}
		if hook.Name == probeHook.Name {
			scopes[0] = probeScope(revision)
		} else if hook.Scopes != nil {
			scopes = hook.Scopes(members.of(hook.Reach))
		}
		for _, scope := range scopes {
			webhooks = append(webhooks, hook.registration(scope, r.clientConfig(hook.address(*r.keys.Load()), *r.keys.Load()), r.user))
		}
	}
	return webhooks
}

func (r *Registrar) clientConfig(path string, keys keyring) registration.WebhookClientConfig {
	config := registration.WebhookClientConfig{CABundle: keys.bundle()}
	if r.direct {
		config.URL = new("https://" + r.server.listener.Addr().String() + path)
	} else {
		config.Service = &registration.ServiceReference{Namespace: r.namespace, Name: ServiceName, Path: &path, Port: new(int32(443))}
	}
	return config
}

// DirectURL returns where the API server is told to call a standalone manager, or "" if it is not.
func DirectURL(ctx context.Context, c *kube.Cluster) (string, error) {
	stored, err := kube.ClientFor[*registration.MutatingWebhookConfiguration](c).Fetch(ctx, "", ConfigurationName)
	if err != nil || len(stored.Webhooks) == 0 || stored.Webhooks[0].ClientConfig.URL == nil {
		return "", kube.UnlessGone(err)
	}
	return *stored.Webhooks[0].ClientConfig.URL, nil
}

// ListenOnLoopback takes the port that the registration already names, if it is
// free, so that a restart changes nothing. Otherwise it takes any.
func ListenOnLoopback(ctx context.Context, c *kube.Cluster) (net.Listener, error) {
	if direct, _ := DirectURL(ctx, c); direct != "" {
		if address, err := url.Parse(direct); err == nil {
			if listener, err := net.Listen("tcp", "127.0.0.1:"+address.Port()); err == nil {
				return listener, nil
			}
		}
	}
	return net.Listen("tcp", "127.0.0.1:0")
}
