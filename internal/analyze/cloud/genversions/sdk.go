package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// readNames gives the Terraform type of each of Pulumi's tokens.
func readNames(file string) (map[string]string, error) {
	table, err := os.ReadFile(file)
	names := map[string]string{}
	for line := range strings.Lines(string(table)) {
		if token, terraform, isRow := strings.Cut(strings.TrimSpace(line), "\t"); isRow {
			names[token] = terraform
		}
	}
	return names, err
}

// The SDKs are generated, so their layout is regular.
var (
	tokenLine  = regexp.MustCompile(`__pulumiType = '([^']+:[^']+:[^']+)'`)
	apiVersion = regexp.MustCompile(`/v\d{8}\w*:`)
)

// readSDK notes which classes of one release send the tag argument, under the names that the Pulumi reader gives them.
func (f *findings) readSDK(sdk string, version model.Version, archive string, names map[string]string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	takes := map[subject]bool{}
	for entries := tar.NewReader(unpacked); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if !strings.HasSuffix(header.Name, ".js") {
			continue
		}
		code, err := io.ReadAll(entries)
		if err != nil {
			return err
		}
		token := tokenLine.FindSubmatch(code)
		if token == nil {
			continue
		}
		name, isBridged := names[string(token[1])]
		if !isBridged {
			name = apiVersion.ReplaceAllString(string(token[1]), ":")
		}
		for _, argument := range tagArguments(sdk) {
			// Of two classes for one type, either may be the one in use.
			of, sent := subject{sdk, name, argument}, `nputs["`+strings.Replace(argument, "_l", "L", 1)+`"] = `
			takes[of] = takes[of] || bytes.Contains(code, []byte(sent+"args")) || bytes.Contains(code, []byte(sent+"(args"))
		}
	}
	if len(takes) == 0 {
		return errors.New("it has no resource classes")
	}
	f.sampled[sdk] = append(f.sampled[sdk], version)
	for of, has := range takes {
		f.untagged.note(of, version, !has)
	}
	return nil
}
