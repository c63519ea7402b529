package handover

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/kube"
)

// unrehearsed are kinds that controllers write, or whose admission goes by the moment at which they were made.
var unrehearsed = []string{
	"Command", "ContainerRecreateRequest", "NodeImage", "NodePodProbe", "Cluster", "Work", "ResourceBinding", "ClusterResourceBinding",
}

// rehearseAdmission puts every object before Fairlead's own hooks, as if it were new.
func (h *Handover) rehearseAdmission(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, h.Timeout)
	defer stop()
	c, err := kube.Connect(program, h.rehearsalConfig(), api.NewManagerScheme())
	if err != nil {
		return err
	}
	hooks, err := h.dialect.hooks(h, c)
	if err == nil {
		err = c.Start(ctx)
	}
	if err != nil {
		return err
	}
	for _, crd := range h.ours {
		for _, stored := range h.objects[crd.Name] {
			if stored.GetDeletionTimestamp() != nil || slices.Contains(unrehearsed, stored.GetKind()) {
				continue
			}
			obj := stored.DeepCopy()
			delete(obj.Object, "status")
			for _, hook := range hooks {
				if err := hook.Review(ctx, nil, obj); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					h.noteRefusal(stored, err)
				}
			}
		}
	}
	return nil
}

func (h *Handover) noteRefusal(obj *kube.Unstructured, err error) {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) {
		h.note(Differs, subjectOf(obj), "", "it could not be judged: "+err.Error())
		return
	}
	for _, cause := range refusal.ErrStatus.Details.Causes {
		h.note(Refused, subjectOf(obj), cause.Field, cause.Message)
	}
}

// rehearsalConfig reads the cluster, in which the kinds that it lacks seem empty, and can write nothing.
func (h *Handover) rehearsalConfig() *rest.Config {
	var lacking snapshot.Snapshot
	for _, crd := range h.ours {
		if _, read := h.objects[crd.Name]; !read || h.stored[crd.Name] == nil {
			r := resourceOf(crd)
			lacking.Kinds = append(lacking.Kinds, snapshot.Kind{Group: r.Group, Version: r.Version, Kind: r.Kind, Plural: r.Plural})
		}
	}
	config := rest.CopyConfig(h.Cluster)
	config.Wrap(func(live http.RoundTripper) http.RoundTripper {
		return rehearsal{live: live, empty: lacking.Config().Transport, lacking: lacking.Kinds}
	})
	return config
}

type rehearsal struct {
	live, empty http.RoundTripper
	lacking     []snapshot.Kind
}

func (r rehearsal) RoundTrip(request *http.Request) (*http.Response, error) {
	path := request.URL.Path
	if strings.HasSuffix(path, "/subjectaccessreviews") {
		// Who wrote an object is not known, and their rights were the upstream's to check.
		return &http.Response{
			StatusCode: http.StatusCreated, Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}},
			Body: io.NopCloser(strings.NewReader(`{"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview","status":{"allowed":true}}`)),
		}, nil
	}
	if request.Method != http.MethodGet || slices.ContainsFunc(r.lacking, func(k snapshot.Kind) bool {
		return strings.Contains(path, "/"+k.Group+"/") && strings.Contains(path+"/", "/"+k.Plural+"/")
	}) {
		return r.empty.RoundTrip(request)
	}
	return r.live.RoundTrip(request)
}
