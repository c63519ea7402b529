package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/status"
)

const (
	registry = "/registry/"
	lease    = registry + "leases/" + status.DefaultNamespace + "/" + status.LeaseName
)

var (
	announcement = regexp.MustCompile(`"etcd is serving" endpoint="(\S+)"`)
	decoder      = serializer.NewCodecFactory(api.NewManagerScheme()).UniversalDeserializer()
)

// Follow audits a sandbox until ctx ends. It reads the sandbox's etcd, which
// alone gives the writes to all kinds in one order, and loses none in a restart.
func Follow(ctx context.Context, dir folder.Path) (*Auditor, error) {
	client, _, err := dial(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = client.Close() }()
	stored, err := client.Get(ctx, registry, clientv3.WithPrefix())
	if err != nil {
		return nil, err
	}
	a := newAuditor()
	a.dir, a.revision, a.clock = dir, stored.Header.Revision, time.Now()
	for _, entry := range stored.Kvs {
		if obj := decode(entry.Key, entry.Value); obj != nil {
			a.world.put(obj)
			a.keys[string(entry.Key)], a.inherited[obj.GetUID()] = obj, true
		}
	}
	go wait.UntilWithContext(ctx, a.follow, poll)
	return a, nil
}

const poll = 200 * time.Millisecond

// endpoint changes with each restart.
func endpoint(dir folder.Path) string {
	log, _ := os.ReadFile(dir.File(folder.ClusterLog)) // it is missing for a moment in a restart
	if all := announcement.FindAllSubmatch(log, -1); all != nil {
		return string(all[len(all)-1][1])
	}
	return ""
}

func dial(dir folder.Path) (client *clientv3.Client, address string, err error) {
	identity := dir.File("pki/etcd.pem")
	secure, err := transport.TLSInfo{CertFile: identity, KeyFile: identity, TrustedCAFile: dir.File("pki/etcd-ca.crt")}.ClientConfig()
	if err != nil {
		return nil, "", err
	}
	if address = endpoint(dir); address == "" {
		return nil, "", errors.New("the sandbox's log does not say where etcd is")
	}
	client, err = clientv3.New(clientv3.Config{Endpoints: []string{address}, TLS: secure, Logger: zap.NewNop()})
	return client, address, err
}

// follow returns when etcd has moved.
func (a *Auditor) follow(ctx context.Context) {
	client, address, err := dial(a.dir)
	if err != nil {
		return
	}
	defer func() { _ = client.Close() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go wait.UntilWithContext(ctx, func(context.Context) {
		if endpoint(a.dir) != address {
			cancel()
		}
	}, 5*poll)
	for news := range client.Watch(ctx, "", clientv3.WithPrefix(), clientv3.WithRev(a.revision+1)) {
		a.mu.Lock()
		if news.CompactRevision != 0 {
			a.breach("audit", "writes were compacted before they could be checked")
			a.revision = news.CompactRevision
		}
		for _, event := range news.Events {
			a.revision = event.Kv.ModRevision
			if string(event.Kv.Key) == lease {
				a.clock = a.clock.Add(time.Second)
			}
			a.see(string(event.Kv.Key), decode(event.Kv.Key, event.Kv.Value), a.clock)
		}
		a.mu.Unlock()
	}
}

// decode returns nil for a deletion, and for kinds that no invariant reads.
func decode(key, value []byte) kube.Object {
	if name := string(key); len(value) == 0 || strings.HasPrefix(name, registry+"events/") || strings.HasPrefix(name, registry+"apiextensions") {
		return nil
	}
	obj, _, _ := decoder.Decode(value, nil, nil)
	typed, _ := obj.(kube.Object)
	return typed
}

// Leftovers lists what was made since the audit began and should not outlast its
// scenario: objects of Fairlead's kinds, and any that has one of its finalizers.
// With none, it has also checked every write made before the call.
func (a *Auditor) Leftovers(ctx context.Context) error {
	if err := a.leftovers(); err != nil {
		return err
	}
	client, _, err := dial(a.dir)
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	latest, err := client.Get(ctx, registry)
	if err != nil {
		return err
	}
	if err := wait.PollUntilContextCancel(ctx, poll, true, func(context.Context) (bool, error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		return a.revision >= latest.Header.Revision, nil
	}); err != nil {
		return fmt.Errorf("the audit is behind: %w", err)
	}
	return a.leftovers()
}
