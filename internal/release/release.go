// Package release builds what is published: archives, an OCI image, the chart
// and their checksums. It needs only Go, and the same source gives the same bytes.
package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// Platforms are those that a release covers.
var Platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

// A version is also an image's tag, which cannot hold a plus sign.
var versionForm = regexp.MustCompile(`^v(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?$`)

// Options say what to build.
type Options struct {
	// Source is the checkout, and Out a folder that is empty or missing.
	Source, Out string
	Version     string
	Platforms   []string
	// Progress gets a line for each step.
	Progress io.Writer
}

// Build fills o.Out. The checksums come last, so a folder that has them is whole.
func Build(ctx context.Context, o Options) error {
	if err := o.validate(); err != nil {
		return err
	}
	chart, err := packChart(filepath.Join(o.Source, "charts", "fairlead"), o.Version)
	if err != nil {
		return fmt.Errorf("reading the chart: %w", err)
	}
	if err := os.MkdirAll(o.Out, executable); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "fairlead-release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var images []v1.Image
	for _, platform := range slices.Compact(slices.Sorted(slices.Values(o.Platforms))) {
		fmt.Fprintln(o.Progress, "building", platform)
		system, arch, _ := strings.Cut(platform, "/")
		if err := o.archive(ctx, scratch, system, arch); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if system == "linux" {
			image, err := Image(filepath.Join(scratch, "fairlead"), arch, o.Version)
			if err != nil {
				return err
			}
			images = append(images, image)
		}
	}
	if len(images) > 0 {
		if err := SaveImages(filepath.Join(o.Out, "fairlead_"+o.Version+"_image.tar"), "localhost/fairlead", o.Version, images...); err != nil {
			return err
		}
	}
	if err := format(asTarGz).save(filepath.Join(o.Out, "fairlead-"+strings.TrimPrefix(o.Version, "v")+".tgz"), chart); err != nil {
		return err
	}
	return o.writeChecksums()
}

func (o Options) validate() error {
	if !versionForm.MatchString(o.Version) {
		return fmt.Errorf("--version: %q is not like v1.2.3 or v1.2.3-rc.1", o.Version)
	}
	for _, platform := range o.Platforms {
		if !slices.Contains(Platforms, platform) {
			return fmt.Errorf("--platforms: %q is not one of %s", platform, strings.Join(Platforms, ", "))
		}
	}
	if found, _ := os.ReadDir(o.Out); len(found) > 0 {
		return fmt.Errorf("--out: %s is not empty", o.Out)
	}
	return nil
}

// archive builds a platform's programs in scratch, and packs them.
func (o Options) archive(ctx context.Context, scratch, system, arch string) error {
	programs, suffix, pack, extension := []string{"fairlead", "fairlead-sandbox"}, "", format(asTarGz), ".tar.gz"
	if system == "windows" {
		programs, suffix, pack, extension = programs[:1], ".exe", asZip, ".zip"
	}
	var entries []entry
	for _, program := range programs {
		built := filepath.Join(scratch, program+suffix)
		cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-o", built,
			"-ldflags=-s -w -X fairlead.dev/fairlead/internal/version.released="+o.Version, "./cmd/"+program)
		cmd.Dir, cmd.Env = o.Source, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", program, err, output)
		}
		code, err := os.ReadFile(built)
		if err != nil {
			return err
		}
		entries = append(entries, entry{name: program + suffix, mode: executable, data: code})
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(filepath.Join(o.Source, name))
		if err != nil {
			return err
		}
		entries = append(entries, entry{name: name, data: text})
	}
	return pack.save(filepath.Join(o.Out, strings.Join([]string{"fairlead", o.Version, system, arch}, "_")+extension), entries)
}

func (o Options) writeChecksums() error {
	files, err := os.ReadDir(o.Out)
	if err != nil {
		return err
	}
	var sums []byte
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(o.Out, file.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), file.Name())
		fmt.Fprintln(o.Progress, "wrote", filepath.Join(o.Out, file.Name()))
	}
	return os.WriteFile(filepath.Join(o.Out, "SHA256SUMS"), sums, 0o644)
}
