//go:build realnode

package realnode

import (
	"archive/tar"
	"bytes"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"fairlead.dev/fairlead/test/harness"
)

// Two registries, of which the second demands a password.
const (
	public, private = "127.0.0.1:5000", "127.0.0.1:5001"
	user, password  = "team", "sesame"
)

func serveRegistries(e *harness.Env) {
	quiet := registry.Logger(log.New(io.Discard, "", 0))
	guarded := registry.New(quiet)
	for address, handler := range map[string]http.Handler{
		public: registry.New(quiet),
		private: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if u, p, _ := r.BasicAuth(); u != user || p != password {
				w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
				http.Error(w, "unauthorized", http.StatusUnauthorized)
				return
			}
			guarded.ServeHTTP(w, r)
		}),
	} {
		listener, err := net.Listen("tcp", address)
		e.Must(err)
		server := &http.Server{Handler: handler}
		go func() { _ = server.Serve(listener) }()
		e.T.Cleanup(func() { _ = server.Close() })
	}
}

// publish pushes an image of busybox that idles until it is told to stop. Each reference gets a digest of its own.
func publish(e *harness.Env, reference string) string {
	e.T.Helper()
	path, err := exec.LookPath("busybox")
	e.Must(err)
	return push(e, reference, imageOf(e, reference, map[string]string{"bin/busybox": path}, "sh", "sleep", "test", "touch", "rm", "env", "httpd"))
}

// imageOf makes an image of this machine's files, given by their paths in the image, and of links to busybox.
func imageOf(e *harness.Env, reference string, paths map[string]string, applets ...string) v1.Image {
	e.T.Helper()
	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	for inside, path := range paths {
		content, err := os.ReadFile(path)
		e.Must(err)
		e.Must(files.WriteHeader(&tar.Header{Name: inside, Mode: 0o755, Size: int64(len(content))}))
		_, err = files.Write(content)
		e.Must(err)
	}
	for _, applet := range applets {
		e.Must(files.WriteHeader(&tar.Header{Name: "bin/" + applet, Typeflag: tar.TypeSymlink, Linkname: "busybox"}))
	}
	e.Must(files.Close())

	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{
		Cmd: []string{"/bin/sh", "-c", "trap exit TERM; sleep 86400 & wait"}, Env: []string{"PATH=/bin", "IMAGE=" + reference},
	}})
	e.Must(err)
	image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
	e.Must(err)
	return image
}

func push(e *harness.Env, reference string, image v1.Image) string {
	e.T.Helper()
	tag, err := name.NewTag(reference)
	e.Must(err)
	e.Must(remote.Write(tag, image, remote.WithAuth(&authn.Basic{Username: user, Password: password})))
	return reference
}
