package statefulset

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
	"fairlead.dev/fairlead/internal/kube"
)

func TestClaimOwners(t *testing.T) {
	type refs = []metav1.OwnerReference
	set := metav1.OwnerReference{APIVersion: "apps.kruise.io/v1beta1", Kind: "StatefulSet", Name: "s", UID: "set"}
	earlier := metav1.OwnerReference{APIVersion: "apps.kruise.io/v1alpha1", Kind: "StatefulSet", Name: "s", UID: "earlier"}
	pod := metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: "s-0", UID: "pod"}
	builtIn := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "s", UID: "other", Controller: new(true)}
	for name, c := range map[string]struct {
		has, want refs
		keeper    ordinal.Keeper
		doomed    bool
	}{
		"scaled in":             {refs{set}, refs{pod}, ordinal.ThePod, false},
		"scaled out again":      {refs{pod}, nil, ordinal.Nobody, true},
		"as it should be":       {refs{set}, refs{set}, ordinal.TheSet, false},
		"of an earlier set":     {refs{earlier}, refs{set}, ordinal.TheSet, true},
		"another controls it":   {refs{builtIn}, refs{builtIn}, ordinal.ThePod, false},
		"made by hand, to stay": {nil, nil, ordinal.Nobody, false},
	} {
		given := &claim{ObjectMeta: metav1.ObjectMeta{OwnerReferences: c.has}}
		got, changed := owners(given, parse(t), &metav1.ObjectMeta{Name: "s-0", UID: "pod"}, c.keeper)
		if !slices.Equal(got, c.want) || changed == slices.Equal(c.has, c.want) || doomed(given, parse(t), "s-0") != c.doomed {
			t.Errorf("%s: got %v, changed %v", name, got, changed)
		}
	}
}

// The caches show the set and its pod in each case, and the server knows better.
func TestAClaimGetsNoOwnerThatHasGone(t *testing.T) {
	const pod, set = `"apiVersion": "v1", "kind": "Pod"`, `"apiVersion": "apps.kruise.io/v1beta1", "kind": "StatefulSet"`
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1beta1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		keeper       ordinal.Keeper
		kind, stored string
		given        bool
	}{
		"the pod stands":           {ordinal.ThePod, pod, `"uid": "pod"`, true},
		"the pod has gone":         {ordinal.ThePod, pod, "", false},
		"the pod has a namesake":   {ordinal.ThePod, pod, `"uid": "other"`, false},
		"the set stands":           {ordinal.TheSet, set, `"uid": "set"`, true},
		"the set has gone":         {ordinal.TheSet, set, "", false},
		"the set leaves its claim": {ordinal.TheSet, set, `"uid": "set", "deletionTimestamp": "2027-01-01T00:00:00Z"`, false},
	} {
		t.Run(name, func(t *testing.T) {
			var given atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch w.Header().Set("Content-Type", "application/json"); {
				case r.Method == http.MethodPatch:
					given.Store(true)
					fmt.Fprint(w, `{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "d-s-0", "resourceVersion": "2"}}`)
				case c.stored == "":
					w.WriteHeader(http.StatusNotFound)
				default:
					fmt.Fprintf(w, `{%s, "metadata": {%s}}`, c.kind, c.stored)
				}
			}))
			defer server.Close()
			cluster, err := kube.Connect("test", &rest.Config{Host: server.URL}, scheme)
			if err != nil {
				t.Fatal(err)
			}
			kept := &claim{ObjectMeta: metav1.ObjectMeta{Name: "d-s-0", ResourceVersion: "1"}}
			err = newController(cluster).reown(t.Context(), kept, parse(t), &metav1.ObjectMeta{Name: "s-0", UID: "pod"}, c.keeper)
			if err != nil || given.Load() != c.given {
				t.Errorf("given an owner: %t, with error %v", given.Load(), err)
			}
		})
	}
}
