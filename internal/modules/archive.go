package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"
)

// unpack tells the format from the first bytes, since a registry's link need not end in anything.
func unpack(packed []byte, limits limits) (map[string]entry, error) {
	files := newCollector(limits)
	var err error
	switch {
	case bytes.HasPrefix(packed, []byte("PK")):
		err = files.addZip(packed)
	case bytes.HasPrefix(packed, []byte("\x1f\x8b")):
		var stream io.Reader
		if stream, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			err = files.addTar(stream)
		}
	case bytes.HasPrefix(packed, []byte("BZh")):
		err = files.addTar(bzip2.NewReader(bytes.NewReader(packed)))
	default:
		err = errors.New("it is not a zip, tar.gz or tar.bz2 file")
	}
	return files.entries, err
}

func (c *collector) addZip(packed []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		data, err := file.Open()
		if err != nil {
			return err
		}
		err = c.add(file.Name, file.Mode(), file.FileInfo().Size(), data)
		data.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) addTar(stream io.Reader) error {
	// The headers count too: the reader would go through any number of extended ones in a single call.
	limited := &io.LimitedReader{R: stream, N: int64(c.limits.unpackedBytes)}
	archive := tar.NewReader(limited)
	for {
		header, err := archive.Next()
		if err == nil {
			err = c.addTarEntry(header, archive)
		}
		switch {
		case limited.N == 0:
			return c.tooLarge()
		case errors.Is(err, io.EOF):
			// A compressed stream's checksum is only verified at its end.
			_, err = io.Copy(io.Discard, limited)
			return err
		case err != nil:
			return err
		}
	}
}

func (c *collector) addTarEntry(header *tar.Header, data io.Reader) error {
	switch header.Typeflag {
	case tar.TypeReg:
		return c.add(header.Name, 0, header.Size, data)
	case tar.TypeSymlink:
		return c.addLink(header.Name, header.Linkname)
	case tar.TypeLink: // Its target is named from the archive's top.
		return c.addLink(header.Name, strings.Repeat("../", strings.Count(strings.TrimPrefix(header.Name, "./"), "/"))+header.Linkname)
	default:
		return c.add(".", fs.ModeIrregular, 0, data)
	}
}

// withoutTopFolder takes off the folder that GitHub wraps a commit in.
func withoutTopFolder(entries map[string]entry) map[string]entry {
	inside := make(map[string]entry, len(entries))
	for name, file := range entries {
		if _, below, isInside := strings.Cut(name, "/"); isInside {
			inside[below] = file
		}
	}
	return inside
}
