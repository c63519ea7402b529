package release

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"io"
	"maps"
	"os"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// Image makes the OCI image of a program that was built for Linux on arch
// without cgo. The program is its entry point, /usr/local/bin/fairlead, which is
// on its PATH, and runs as user and group 65532. The same program gives the same digest.
func Image(program, arch, version string) (v1.Image, error) {
	code, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: arch, Created: v1.Time{Time: epoch}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/usr/local/bin/fairlead"}, Env: []string{"PATH=/usr/local/bin"}, User: "65532:65532",
			Labels: map[string]string{
				"org.opencontainers.image.title":    "fairlead",
				"org.opencontainers.image.version":  version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	entries := []entry{
		{name: "etc/passwd", data: []byte("root:x:0:0::/:\nfairlead:x:65532:65532::/:\n")},
		{name: "etc/group", data: []byte("root:x:0:\nfairlead:x:65532:\n")},
		{name: "etc/ssl/certs/ca-certificates.crt", data: publicRoots()},
		{name: "usr/local/bin/fairlead", mode: executable, data: code},
	}
	folders := []entry{{name: "tmp/", mode: 0o1777}}
	for _, name := range []string{"etc/", "etc/ssl/", "etc/ssl/certs/", "usr/", "usr/local/", "usr/local/bin/"} {
		folders = append(folders, entry{name: name, mode: executable})
	}
	var content bytes.Buffer
	if err := asTar(&content, append(folders, entries...)); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content.Bytes())), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// publicRoots come from a pinned module: the building machine's own may include
// a private authority. A root with a constraint is left out, since PEM cannot carry that.
func publicRoots() (text []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

// SaveImages writes the images of several platforms as one, in a tar file of the
// OCI layout. containerd imports it under the name repository:tag.
func SaveImages(path, repository, tag string, images ...v1.Image) error {
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	var blobs []v1.Layer
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
		parts, err := blobsOf(image)
		if err != nil {
			return err
		}
		blobs = append(blobs, parts...)
	}
	listing, err := index.RawManifest()
	if err != nil {
		return err
	}
	top, err := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index, Descriptor: v1.Descriptor{Annotations: map[string]string{
		"io.containerd.image.name": repository + ":" + tag, "org.opencontainers.image.ref.name": tag,
	}}}).IndexManifest()
	if err != nil {
		return err
	}
	files := map[string][]byte{"oci-layout": []byte(`{"imageLayoutVersion":"1.0.0"}`)}
	if files["index.json"], err = json.Marshal(top); err != nil {
		return err
	}
	for _, blob := range append(blobs, static.NewLayer(listing, types.OCIImageIndex)) {
		digest, err := blob.Digest()
		if err != nil {
			return err
		}
		if files["blobs/sha256/"+digest.Hex], err = contentOf(blob); err != nil {
			return err
		}
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, entry{name: name, data: files[name]})
	}
	return format(asTar).save(path, entries)
}

func blobsOf(image v1.Image) ([]v1.Layer, error) {
	manifest, err := image.RawManifest()
	if err != nil {
		return nil, err
	}
	config, err := partial.ConfigLayer(image)
	if err != nil {
		return nil, err
	}
	layers, err := image.Layers()
	return append(layers, config, static.NewLayer(manifest, types.OCIManifestSchema1)), err
}

func contentOf(blob v1.Layer) ([]byte, error) {
	content, err := blob.Compressed()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(content)
}
