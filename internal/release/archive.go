package release

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// epoch is the time of every file, so that the same source gives the same bytes. Zip has no earlier one.
var epoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

const executable = 0o755

// entry is a file in an archive, or a folder if its name ends in a slash.
type entry struct {
	name string
	mode int64 // 0o644 if left out
	data []byte
}

func (e entry) permissions() int64 { return cmp.Or(e.mode, 0o644) }

// format writes entries as one kind of archive.
type format func(io.Writer, []entry) error

func asTar(w io.Writer, entries []entry) error {
	archive := tar.NewWriter(w)
	for _, e := range entries {
		header := &tar.Header{Typeflag: tar.TypeReg, Name: e.name, Mode: e.permissions(), Size: int64(len(e.data)), ModTime: epoch}
		if strings.HasSuffix(e.name, "/") {
			header.Typeflag = tar.TypeDir
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func asTarGz(w io.Writer, entries []entry) error {
	compressed := gzip.NewWriter(w)
	return errors.Join(asTar(compressed, entries), compressed.Close())
}

func asZip(w io.Writer, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(fs.FileMode(e.permissions()))
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (f format) save(path string, entries []entry) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(f(file, entries), file.Close())
}
