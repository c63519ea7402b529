package release

import (
	"bytes"
	"crypto/x509"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func savedImages(t *testing.T) (path string, content []byte) {
	dir := t.TempDir()
	var images []v1.Image
	for _, arch := range []string{"amd64", "arm64"} {
		program := filepath.Join(dir, arch)
		check(t, os.WriteFile(program, []byte("code for "+arch), 0o600))
		image, err := Image(program, arch, "v1.2.3")
		check(t, err)
		images = append(images, image)
	}
	path = filepath.Join(dir, "image.tar")
	check(t, SaveImages(path, "fairlead", "v1.2.3", images...))
	content, err := os.ReadFile(path)
	check(t, err)
	return path, content
}

func TestImagesAreValidAndReproducible(t *testing.T) {
	path, first := savedImages(t)
	if _, second := savedImages(t); !bytes.Equal(first, second) {
		t.Error("the same programs gave two different files")
	}
	dir := t.TempDir()
	check(t, exec.Command("tar", "-C", dir, "-xf", path).Run())
	top, err := layout.ImageIndexFromPath(dir)
	check(t, err)
	check(t, validate.Index(top))
	listed, err := top.IndexManifest()
	check(t, err)
	index, err := top.ImageIndex(listed.Manifests[0].Digest)
	check(t, err)
	platforms, err := index.IndexManifest()
	check(t, err)
	if len(platforms.Manifests) != 2 || platforms.Manifests[1].Platform.String() != "linux/arm64" {
		t.Fatalf("want two platforms, got %+v", platforms.Manifests)
	}
	image, err := index.Image(platforms.Manifests[1].Digest)
	check(t, err)
	config, err := image.ConfigFile()
	check(t, err)
	// A name would not do: with runAsNonRoot the kubelet takes only a number.
	if config.Config.User != "65532:65532" {
		t.Errorf("the image runs as %q", config.Config.User)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(publicRoots()) {
		t.Error("the image trusts no authority")
	}
}
