// Package ui is the dashboard: a read-only page on loopback that shows what the
// viewer's own credentials may read.
package ui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/overview"
)

//go:embed assets
var assets embed.FS

// Source is the cluster, as the dashboard sees it.
type Source interface {
	// Version moves whenever Read might answer differently.
	Version() uint64
	Read() View
	Explain(context.Context, answer.Subject) (answer.Answer, error)
}

// View is the cluster at one moment.
type View struct {
	overview.Objects
	Name    string
	Loading bool
	// Notes say what is left out or out of date, and why.
	Notes []string
}

// Server is the dashboard, listening.
type Server struct {
	listener net.Listener
	// secret starts every path. Other users of this machine can reach the port, and other sites' pages can guess it.
	secret string
	pages  *http.ServeMux
}

// Listen opens a port on loopback, or with 0 any free one.
func Listen(source Source, port int) (*Server, error) {
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return nil, err
	}
	s := &Server{secret: strings.ToLower(rand.Text()), pages: http.NewServeMux()}
	s.pages.Handle("GET /", http.FileServerFS(files))
	(&api{source: source}).route(s.pages)
	s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return s, err
}

// URL is the address to open. Whoever has it sees what the viewer may.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.secret + "/" }

// Serve returns once ctx has ended.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	secret, rest, slashed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	// A link from elsewhere may open the page, and that is all.
	opening := rest == "" && r.Header.Get("Sec-Fetch-Dest") == "document"
	foreign := !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site")) ||
		!slices.Contains([]string{"", "http://" + r.Host}, r.Header.Get("Origin"))
	// Any port will do, for the sake of tunnels. Another name would be someone else's DNS pointing here.
	host, _, _ := net.SplitHostPort(r.Host)
	switch {
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host) || foreign && !opening:
		http.Error(w, "The dashboard answers only its own page, on 127.0.0.1 or localhost.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(secret), []byte(s.secret)) != 1:
		http.Error(w, "Open the whole address that Fairlead printed. It changes with every start.", http.StatusForbidden)
	case !slashed:
		http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
	default:
		http.StripPrefix("/"+secret, s.pages).ServeHTTP(w, r)
	}
}
