package webhook

import (
	"crypto/x509"
	"maps"
	"testing"
	"time"
)

const testHost = "fairlead-webhook.fairlead-system.svc"

func trusts(t *testing.T, registered, serving keyring, now time.Time) bool {
	t.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(registered.bundle())
	pair, err := serving.pair(current)
	if err != nil {
		t.Fatal(err)
	}
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: testHost, CurrentTime: now})
	return err == nil
}

func renew(t *testing.T, k keyring, now time.Time) (keyring, time.Time) {
	t.Helper()
	k, due, err := k.renewed(testHost, now)
	if err != nil {
		t.Fatal(err)
	}
	return k, due
}

// Whichever of a replica and the API server hears of a rotation first, calls go through.
func TestRotationOverlaps(t *testing.T) {
	old, due := renew(t, nil, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	for range 5 {
		if early, _ := renew(t, old, due.Add(-time.Second)); string(early.bundle()) != string(old.bundle()) {
			t.Fatal("rotated before it was due")
		}
		fresh, nextDue := renew(t, old, due)
		if string(fresh["tls.crt"]) == string(old["tls.crt"]) {
			t.Fatal("did not rotate when due")
		}
		if !trusts(t, old, fresh, due) || !trusts(t, fresh, old, due) {
			t.Fatal("the two sides of a rotation do not trust each other")
		}
		old, due = fresh, nextDue
	}
}

func TestALostPartOfTheSecretBreaksNoCall(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, lost := range []string{"tls.key", "next.key", "next.crt"} {
		old, _ := renew(t, nil, now)
		damaged := maps.Clone(old)
		delete(damaged, lost)
		if fresh, _ := renew(t, damaged, now); !trusts(t, old, fresh, now) || !trusts(t, fresh, old, now) {
			t.Errorf("without %s, the two sides do not trust each other", lost)
		}
	}
}

func TestUnusableCertificatesAreReplaced(t *testing.T) {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	expired, _ := renew(t, nil, start)
	later := start.Add(10 * lifetime)
	for name, k := range map[string]keyring{"expired": expired, "garbled": {"tls.crt": []byte("?")}} {
		if fresh, _ := renew(t, k, later); !trusts(t, fresh, fresh, later) {
			t.Errorf("%s: still unusable", name)
		}
	}
}
