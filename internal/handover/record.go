package handover

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/manager"
)

// recordKey changes only for a record that an older release must not read.
const recordKey = "v1.json.gz"

// record is how the upstream was installed. It is stored, so fields may only be added.
type record struct {
	Definitions   map[string]apiextensionsv1.CustomResourceDefinitionSpec `json:"definitions"`
	Registrations []*kube.Unstructured                                    `json:"registrations"`
	Programs      []*running                                              `json:"programs"`
	// Home is the namespace of the upstream's controllers.
	Home string `json:"home"`
	// Carried says that the configuration has been carried over.
	Carried bool `json:"carried,omitempty"`

	found bool
}

// The record outlives Fairlead's namespace, and is a Secret because a webhook's URL may be one.
func (h *Handover) recordKey() kube.Key {
	return kube.Key{Namespace: "kube-system", Name: "fairlead-takeover-" + h.API}
}

func (h *Handover) secrets() *kube.Client[*corev1.Secret] {
	return kube.ClientFor[*corev1.Secret](h.cluster)
}

func (h *Handover) readRecord(ctx context.Context) error {
	key := h.recordKey()
	h.record = record{Definitions: map[string]apiextensionsv1.CustomResourceDefinitionSpec{}, Home: h.system.Namespace}
	secret, err := h.secrets().Fetch(ctx, key.Namespace, key.Name)
	if err != nil {
		return kube.UnlessGone(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(secret.Data[recordKey]))
	if err == nil {
		err = json.NewDecoder(text).Decode(&h.record)
	}
	if err != nil {
		return fmt.Errorf("the Secret %s: data[%s]: %w", key, recordKey, err)
	}
	h.record.found = true
	return nil
}

func (h *Handover) saveRecord(ctx context.Context) error {
	var packed bytes.Buffer
	text := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(text).Encode(h.record), text.Close()); err != nil {
		return err
	}
	return put(ctx, h.secrets(), h.recordKey(), func(secret *corev1.Secret) { secret.Data = map[string][]byte{recordKey: packed.Bytes()} })
}

// ForgetPurged removes the record and the protection of each takeover whose CRDs have been deleted.
func ForgetPurged(ctx context.Context, cluster *rest.Config) error {
	for _, name := range manager.APINames() {
		h, err := connect(ctx, Options{API: name, Cluster: cluster})
		if err == nil && h.record.found && h.stored[h.system.Anchor] == nil {
			err = h.forget(ctx)
		}
		if err != nil {
			return fmt.Errorf("removing what the takeover of %s left: %w", name, err)
		}
	}
	return nil
}

// forget ends a handback.
func (h *Handover) forget(ctx context.Context) error {
	if err := h.unprotect(ctx); err != nil {
		return err
	}
	return remove(ctx, h.secrets(), h.recordKey())
}
