package webhook

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// authority is the key under which an issuer, such as cert-manager, stores what vouches for its certificate.
const authority = "ca.crt"

// issued reports whether another program keeps the certificates.
func (r *Registrar) issued() bool { return r.secret.Name != SecretName }

// readIssued returns that program's certificates. It renews them, so nothing falls due here.
func (r *Registrar) readIssued(ctx context.Context) (keyring, time.Time, error) {
	secret, err := r.secrets.Fetch(ctx, r.secret.Namespace, r.secret.Name)
	if err != nil {
		return nil, time.Time{}, err
	}
	keys := keyring(secret.Data)
	if pair, unreadable := keys.pair(current); unreadable != nil {
		err = unreadable
	} else if len(keys[authority]) == 0 {
		err = fmt.Errorf("it has no %s, by which the API server could trust it", authority)
	} else {
		err = pair.Leaf.VerifyHostname(r.host())
	}
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("the Secret %s: %w", r.secret, err)
	}
	return keys, time.Now().Add(rotateEvery), nil
}

// awaitIssued allows for an issuer that was asked only as the managers were installed.
func (r *Registrar) awaitIssued(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		_, _, err := r.readIssued(ctx)
		if err != nil {
			slog.Warn("waiting for the webhook's certificate", "error", err)
		}
		return err == nil, nil
	})
}
