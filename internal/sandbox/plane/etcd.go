package plane

import (
	"context"
	"fmt"
	"net/url"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	"go.etcd.io/etcd/server/v3/embed"

	"fairlead.dev/fairlead/internal/sandbox/folder"
)

// startEtcd returns once etcd serves, at endpoint, to holders of its certificate.
func startEtcd(ctx context.Context, o Options) (etcd *embed.Etcd, endpoint string, err error) {
	config := embed.NewConfig()
	config.Dir = o.Dir.File(folder.Etcd)
	config.LogLevel = "error"
	config.UnsafeNoFsync = o.NoFsync
	config.QuotaBackendBytes = 8 << 30
	config.EnableGRPCGateway = false
	// A lone member has no peer to listen for, and no election worth waiting for.
	config.ListenPeerUrls = nil
	config.TickMs, config.ElectionMs = 50, 250
	config.ListenClientUrls = []url.URL{{Scheme: "https", Host: Loopback + ":0"}}
	config.AdvertiseClientUrls = config.ListenClientUrls
	config.ClientTLSInfo = transport.TLSInfo{
		CertFile: o.Dir.File(etcdIdentity), KeyFile: o.Dir.File(etcdIdentity),
		TrustedCAFile: o.Dir.File(etcdCA + ".crt"), ClientCertAuth: true,
	}
	etcd, err = embed.StartEtcd(config)
	if err != nil {
		return nil, "", fmt.Errorf("starting etcd: %w", err)
	}
	select {
	case <-etcd.Server.ReadyNotify():
		return etcd, "https://" + etcd.Clients[0].Addr().String(), nil
	case <-ctx.Done():
		return nil, "", ctx.Err()
	}
}
