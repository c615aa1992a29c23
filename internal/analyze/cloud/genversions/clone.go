package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// readClone notes what the source of each release shows. A file is parsed, and a type read, only when it has changed.
func (f *findings) readClone(provider, clone string) error {
	tags, err := git(clone, "tag", "--list", "v*").Output()
	if err != nil {
		return fmt.Errorf("git tag: %w", err)
	}
	for _, tag := range strings.Fields(string(tags)) {
		if version, isRelease := model.ParseVersion(tag); isRelease && tag == "v"+version.String() && version[0] > 0 {
			f.cloned[provider] = append(f.cloned[provider], version)
		}
	}
	if len(f.cloned[provider]) == 0 {
		return errors.New("it has no release tags")
	}
	slices.SortFunc(f.cloned[provider], compareVersions)

	blobs, err := openBlobs(clone)
	if err != nil {
		return err
	}
	defer blobs.close()
	var code release
	for _, version := range f.cloned[provider] {
		if code, err = code.next(provider, clone, version, blobs); err != nil {
			return fmt.Errorf("v%s: %w", version, err)
		}
		for name, resource := range code.resources {
			f.noteSource(provider, name, version, resource.schema)
		}
	}
	return nil
}

func git(clone string, args ...string) *exec.Cmd {
	return exec.CommandContext(context.Background(), "git", append([]string{"-C", clone}, args...)...)
}

// release is a provider's source at one tag.
type release struct {
	files     map[string]*sourceFile
	resources map[string]resource
}

// resource is a type's schema, with the files that it was read from.
type resource struct {
	entry  symbol
	schema *field
	files  []*sourceFile
}

var notResourceCode = regexp.MustCompile(`(_test|_sweeper|sweep|_data_source|_gen_test)\.go$|/(data_source_[^/]*|(sdk|parse|validate|client|migration|testdata|generate)/.*)$`)

func (r release) next(provider, clone string, version model.Version, blobs *blobReader) (release, error) {
	listing, err := git(clone, "ls-tree", "-r", "v"+version.String(), provider, "internal", "helpers", "vendor/github.com/hashicorp/go-azure-helpers").Output()
	if err != nil {
		return release{}, fmt.Errorf("git ls-tree: %w", err)
	}
	next := release{map[string]*sourceFile{}, map[string]resource{}}
	for line := range strings.Lines(string(listing)) {
		about, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		blob := about[strings.LastIndex(about, " ")+1:]
		if old := r.files[name]; old != nil && old.blob == blob {
			next.files[name] = old
			continue
		}
		var text string
		if !notResourceCode.MatchString(name) {
			if text, err = blobs.read(blob); err != nil {
				return release{}, fmt.Errorf("%s: %w", name, err)
			}
		}
		next.files[name] = parseSource(strings.TrimSuffix(provider, "-beta"), name, blob, text)
	}
	symbols := map[symbol]*declaration{}
	for _, file := range next.files {
		for _, declared := range file.declarations {
			if _, isTaken := symbols[declared.symbol]; isTaken {
				// Two packages have one name, so neither is known to be the one that is meant.
				symbols[declared.symbol] = nil
			} else {
				symbols[declared.symbol] = declared
			}
		}
	}
	hasChanged := func(file *sourceFile) bool { return next.files[file.name] != file }
	for _, file := range next.files {
		for name, entry := range file.registers {
			known, isKnown := r.resources[name]
			if !isKnown || known.entry != entry || len(known.files) == 0 || slices.ContainsFunc(known.files, hasChanged) {
				known = readResource(symbols, entry)
			}
			if other, isTwice := next.resources[name]; isTwice && other.entry != entry {
				known = resource{schema: &field{open: true}}
			}
			next.resources[name] = known
		}
	}
	return next, nil
}

// blobReader is a running git cat-file.
type blobReader struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func openBlobs(clone string) (*blobReader, error) {
	command := git(clone, "cat-file", "--batch=%(objectsize)")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	return &blobReader{command, in, bufio.NewReader(out)}, errors.Join(inErr, outErr, command.Start())
}

func (b *blobReader) read(id string) (string, error) {
	if _, err := fmt.Fprintln(b.in, id); err != nil {
		return "", err
	}
	var size int
	if _, err := fmt.Fscanln(b.out, &size); err != nil {
		return "", fmt.Errorf("the clone lacks it: %w", err)
	}
	text := make([]byte, size+len("\n"))
	_, err := io.ReadFull(b.out, text)
	return string(text), err
}

func (b *blobReader) close() {
	// Every answer has been read, so how git ends says nothing more.
	_ = b.in.Close()
	_ = b.command.Wait()
}
