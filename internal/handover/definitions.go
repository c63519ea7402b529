package handover

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/handover/upstream"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/manager"
)

type definition = apiextensionsv1.CustomResourceDefinition

func (h *Handover) definitions() *kube.Client[*definition] {
	return kube.ClientFor[*definition](h.cluster)
}

func isOurs(crd *definition) bool { return crd.Labels[webhook.OwnerLabel] == webhook.OwnerName }

func (h *Handover) defines(name string) bool {
	return slices.ContainsFunc(h.ours, func(crd *definition) bool { return crd.Name == name })
}

func (h *Handover) readDefinitions(ctx context.Context) (err error) {
	if h.API == upstream.Karmada {
		h.ours = manager.HubCRDs(h.Namespace)
	} else if h.ours, err = manager.CRDs([]string{h.API}, h.Namespace); err != nil {
		return err
	}
	questions := crds.Question().Name
	h.ours = slices.DeleteFunc(h.ours, func(crd *definition) bool { return crd.Name == questions })
	all, err := h.definitions().FetchAll(ctx, "", metav1.ListOptions{})
	h.stored = map[string]*definition{}
	for _, crd := range all {
		if h.defines(crd.Name) || slices.Contains(unserved, crd.Name) && h.system.Owns(crd.Name) {
			h.stored[crd.Name] = crd
		}
	}
	return err
}

// unserved are the upstreams' kinds that Fairlead does not have.
var unserved = []string{
	"colocationconfigurations.config.volcano.sh", "nodeshards.shard.volcano.sh",
	"multiclusteringresses.networking.karmada.io", "multiclusterservices.networking.karmada.io",
}

// resourceOf names a kind in the version in which it is stored.
func resourceOf(crd *definition) kube.Resource {
	version, _ := apihelpers.GetCRDStorageVersion(crd) // the API server accepts no CRD without one
	return kube.Resource{GroupVersionKind: schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}, Plural: crd.Spec.Names.Plural}
}

// noteDefinitions adds the upstream's CRDs to the record, and judges their versions.
func (h *Handover) noteDefinitions() {
	for _, want := range h.ours {
		stored := h.stored[want.Name]
		if stored == nil {
			continue
		}
		if !isOurs(stored) {
			h.record.Definitions[want.Name] = stored.Spec
		}
		subject, storage := "CustomResourceDefinition "+want.Name, resourceOf(want).Version
		if !apihelpers.HasServedCRDVersion(stored, storage) {
			h.note(Blocks, subject, "spec.versions", fmt.Sprintf("Fairlead stores %s, which this release of %s lacks: upgrade that first", storage, h.system.Title))
		}
		for _, version := range stored.Spec.Versions {
			switch {
			case apihelpers.HasServedCRDVersion(want, version.Name):
			case slices.Contains(stored.Status.StoredVersions, version.Name):
				h.note(Blocks, subject, "status.storedVersions", "objects may be stored as "+version.Name+", which Fairlead cannot read: migrate them, and take it off this list")
			case version.Served:
				h.note(Refused, subject, "spec.versions", version.Name+" would no longer be served")
			}
		}
	}
}

func (h *Handover) hold(ctx context.Context, why string) error {
	return change(ctx, h.definitions(), kube.Key{Name: h.system.Anchor}, func(crd *definition) {
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, upstream.HoldAnnotation, why)
	})
}

// anchorLast moves each CRD by do, and the one that managers go by only when all the others are done.
func (h *Handover) anchorLast(ctx context.Context, do func(context.Context, *definition) error) error {
	at := slices.IndexFunc(h.ours, func(crd *definition) bool { return crd.Name == h.system.Anchor })
	move := func(ctx context.Context, crd *definition) error {
		if err := do(ctx, crd); err != nil {
			return err
		}
		return h.disown(ctx, h.cluster.KindOf(crd), kube.KeyOf(crd))
	}
	if err := kube.Each(ctx, slices.Delete(slices.Clone(h.ours), at, at+1), move); err != nil {
		return err
	}
	return move(ctx, h.ours[at])
}

func (h *Handover) adoptDefinitions(ctx context.Context) error {
	return h.anchorLast(ctx, h.adoptDefinition)
}

func (h *Handover) adoptDefinition(ctx context.Context, want *definition) error {
	if err := put(ctx, h.definitions(), kube.KeyOf(want), func(crd *definition) {
		conversion := crd.Spec.Conversion
		if crd.Spec = want.Spec; want.Spec.Conversion != nil && sameRoute(conversion, want.Spec.Conversion) {
			crd.Spec.Conversion = conversion // a manager has added its address and certificates
		}
		// These would have cert-manager write the upstream's certificate over Fairlead's.
		for _, key := range injectors {
			if value, set := crd.Annotations[key]; set {
				delete(crd.Annotations, key)
				crd.Annotations[shelved(key)] = value
			}
		}
		delete(crd.Annotations, upstream.HoldAnnotation)
		metav1.SetMetaDataLabel(&crd.ObjectMeta, webhook.OwnerLabel, webhook.OwnerName)
		keep(&crd.ObjectMeta)
	}); err != nil {
		return fmt.Errorf("the CRD %s: %w", want.Name, err)
	}
	return h.await(ctx, func(ctx context.Context) error {
		crd, err := h.definitions().Fetch(ctx, "", want.Name)
		if err == nil && !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
			return fmt.Errorf("the CRD %s is not established", want.Name)
		}
		return err
	})
}

// sameRoute reports whether stored is the conversion that is wanted, by its Service or by a standalone manager's URL.
func sameRoute(stored, want *apiextensionsv1.CustomResourceConversion) bool {
	if stored == nil || stored.Webhook == nil {
		return false
	}
	client, service := stored.Webhook.ClientConfig, want.Webhook.ClientConfig.Service
	return equality.Semantic.DeepEqual(client.Service, service) || client.URL != nil && strings.HasSuffix(*client.URL, *service.Path)
}

var injectors = []string{"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret"}

func shelved(key string) string { return "fairlead.dev/upstream-" + key[len("cert-manager.io/"):] }

// returning reports whether the upstream has any of its CRDs back, or has never lost them all.
func (h *Handover) returning() bool {
	anchor := h.stored[h.system.Anchor]
	return !isOurs(anchor) || anchor.Annotations[upstream.HoldAnnotation] == upstream.HandedBack &&
		slices.ContainsFunc(h.ours, func(crd *definition) bool { return h.stored[crd.Name] != nil && !isOurs(h.stored[crd.Name]) })
}

// restoreDefinitions leaves a CRD of which there is no record as it is, for the upstream's manifests to replace.
func (h *Handover) restoreDefinitions(ctx context.Context) error {
	return h.anchorLast(ctx, func(ctx context.Context, ours *definition) error {
		return change(ctx, h.definitions(), kube.KeyOf(ours), func(crd *definition) {
			if !isOurs(crd) {
				return
			}
			if theirs, recorded := h.record.Definitions[crd.Name]; recorded {
				crd.Spec = theirs
			}
			for _, key := range injectors {
				if value, set := crd.Annotations[shelved(key)]; set {
					delete(crd.Annotations, shelved(key))
					crd.Annotations[key] = value
				}
			}
			delete(crd.Labels, webhook.OwnerLabel)
		})
	})
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
