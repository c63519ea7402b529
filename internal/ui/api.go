package ui

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/overview"
)

const (
	pageSize    = 25
	maxRollouts = 100
	maxReplies  = 64
	// restFactor keeps a busy cluster's dashboard to a fraction of a core.
	restFactor = 4
)

// api answers the page's polls. It reads the cluster again only when that has changed and someone looks.
type api struct {
	source Source

	mu      sync.Mutex
	version uint64
	view    *reading
	replies map[string]reply // by URL
	restEnd time.Time
}

type reading struct {
	View
	waiting []overview.Waiter
}

type reply struct {
	body []byte
	tag  string
}

type summary struct {
	Name     string                 `json:"name"`
	Loading  bool                   `json:"loading"`
	Notes    []string               `json:"notes"`
	Nodes    int                    `json:"nodes"`
	Pods     int                    `json:"pods"`
	Waiting  int                    `json:"waiting"`
	Oldest   time.Time              `json:"oldest,omitzero"`
	Rolling  int                    `json:"rolling"`
	Queues   []*overview.Queue      `json:"queues"`
	Rollouts page[overview.Rollout] `json:"rollouts"`
	Members  []overview.Member      `json:"members"`
}

type page[T any] struct {
	Items  []T `json:"items"`
	Offset int `json:"offset"`
	Size   int `json:"size"`
	Total  int `json:"total"`
}

// pageOf falls back on the last page, since the list may have shrunk.
func pageOf[T any](all []T, offset, size int) page[T] {
	offset = max(0, min(offset, (len(all)-1)/size*size))
	return page[T]{append([]T{}, all[offset:min(len(all), offset+size)]...), offset, size, len(all)}
}

func (a *api) route(mux *http.ServeMux) {
	mux.Handle("GET /api/summary", cached(a, summarise))
	mux.Handle("GET /api/map", cached(a, func(r *reading, q url.Values) overview.Map {
		return r.Map(corev1.ResourceName(q.Get("resource")), q.Get("grouping"))
	}))
	mux.Handle("GET /api/node", cached(a, func(r *reading, q url.Values) []overview.Occupant {
		return r.Occupants(q.Get("name"), corev1.ResourceName(q.Get("resource")))
	}))
	mux.Handle("GET /api/waiting", cached(a, func(r *reading, q url.Values) page[overview.Waiter] {
		offset, _ := strconv.Atoi(q.Get("offset")) // none is the first page
		search := q.Get("search")
		return pageOf(slices.DeleteFunc(slices.Clone(r.waiting), func(w overview.Waiter) bool { return !w.Matches(search) }), offset, pageSize)
	}))
	mux.HandleFunc("GET /api/explain", a.explain)
}

func summarise(r *reading, _ url.Values) summary {
	rollouts, rolling := r.RolloutsByUrgency()
	s := summary{
		Name: r.Name, Loading: r.Loading, Notes: r.Notes, Nodes: len(r.Nodes), Waiting: len(r.waiting),
		Queues: r.QueueTrees(), Rollouts: pageOf(rollouts, 0, maxRollouts), Rolling: rolling, Members: r.MemberClusters(),
	}
	for _, pod := range r.Pods {
		if pod.Spec.NodeName != "" {
			s.Pods++
		}
	}
	if len(r.waiting) > 0 {
		s.Oldest = r.waiting[0].Since
	}
	return s
}

func cached[T any](a *api, render func(*reading, url.Values) T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := a.reply(r.URL.String(), func(view *reading) ([]byte, error) { return json.Marshal(render(view, r.URL.Query())) })
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		if w.Header().Set("ETag", answer.tag); r.Header.Get("If-None-Match") == answer.tag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer.body) // the page asks again
	}
}

func (a *api) reply(address string, render func(*reading) ([]byte, error)) (reply, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	began := time.Now()
	if version := a.source.Version(); a.view == nil || version != a.version && began.After(a.restEnd) {
		a.version, a.view, a.replies, a.restEnd = version, &reading{View: a.source.Read()}, map[string]reply{}, began
		a.view.waiting = a.view.Waiting()
	}
	if known, ok := a.replies[address]; ok {
		return known, nil
	}
	body, err := render(a.view)
	if err != nil {
		return reply{}, err
	}
	if len(a.replies) == maxReplies {
		clear(a.replies)
	}
	a.replies[address], a.restEnd = reply{body, fmt.Sprintf(`"%x"`, sha256.Sum256(body))}, a.restEnd.Add(restFactor*time.Since(began))
	return a.replies[address], nil
}

func (a *api) explain(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	said, err := a.source.Explain(r.Context(), answer.Subject{Group: q.Get("group"), Kind: q.Get("kind"), Namespace: q.Get("namespace"), Name: q.Get("name")})
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(said) // the page asks again
}
