package githubtest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// Zip packs files as upload-artifact does.
func Zip(files Files) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		must(err)
		_, err = io.WriteString(entry, files[name])
		must(err)
	}
	must(archive.Close())
	return packed.Bytes()
}

// Tarball packs files under the folder top, with the global header that git archive starts with.
func Tarball(top string, files Files) []byte {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	must(archive.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": top}}))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content := files[name]
		header := &tar.Header{Name: path.Join(top, name), Mode: 0o644, Size: int64(len(content))}
		if target, isLink := strings.CutPrefix(content, symlinkPrefix); isLink {
			header.Typeflag, header.Linkname, header.Size, content = tar.TypeSymlink, target, 0, ""
		}
		must(archive.WriteHeader(header))
		_, err := archive.Write([]byte(content))
		must(err)
	}
	must(archive.Close())
	must(compressed.Close())
	return packed.Bytes()
}

// must is for writes to memory, which fail only for a mistake in the test, such as a name of over 64 KiB.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
