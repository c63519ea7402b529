package webhook

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"maps"
	"net"
	"time"

	"fairlead.dev/fairlead/internal/pki"
)

const (
	rotateEvery = 180 * 24 * time.Hour
	// A certificate waits one period, serves one, and has a third in reserve
	// for a manager that was down when its turn ended.
	lifetime = 3 * rotateEvery
)

// keyring is the content of the certificates' Secret. The API server trusts
// three certificates at once: the one in use, the one before, which a slow
// replica may still present, and the next, long before anyone presents it.
// So a rotation needs no waiting and no agreement between replicas.
type keyring map[string][]byte

const (
	previous = "previous"
	current  = "tls"
	next     = "next"
)

func (k keyring) pair(slot string) (tls.Certificate, error) {
	return tls.X509KeyPair(k[slot+".crt"], k[slot+".key"])
}

func (k keyring) bundle() []byte {
	if len(k[authority]) > 0 {
		return k[authority]
	}
	return bytes.Join([][]byte{k[previous+".crt"], k[current+".crt"], k[next+".crt"]}, nil)
}

// renewed returns the keyring as it should be at now, and when to ask again.
func (k keyring) renewed(host string, now time.Time) (keyring, time.Time, error) {
	usable := func(slot string) bool {
		pair, err := k.pair(slot)
		return err == nil && now.Before(pair.Leaf.NotAfter) && pair.Leaf.VerifyHostname(host) == nil
	}
	if usable(current) && usable(next) {
		upcoming, _ := k.pair(next)
		if due := upcoming.Leaf.NotBefore.Add(rotateEvery); now.Before(due) {
			return k, due, nil
		}
	}
	fresh := keyring{}
	if served, _ := pem.Decode(k[current+".crt"]); served != nil {
		fresh[previous+".crt"] = pem.EncodeToMemory(served) // even if its key was taken away, to force a rotation
	}
	if usable(current) && !usable(next) {
		fresh = maps.Clone(k) // nobody would trust a replacement yet
	} else if usable(next) {
		fresh[current+".crt"], fresh[current+".key"] = k[next+".crt"], k[next+".key"]
	} else if err := fresh.issue(current, host, now); err != nil {
		return nil, now, err
	}
	if err := fresh.issue(next, host, now); err != nil {
		return nil, now, err
	}
	return fresh.renewed(host, now)
}

func (k keyring) issue(slot, host string, now time.Time) (err error) {
	k[slot+".crt"], k[slot+".key"], err = pki.SelfSigned(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "fairlead-webhook", SerialNumber: rand.Text()},
		NotBefore:   now,
		NotAfter:    now.Add(lifetime),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{host},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	})
	return err
}
