// Package config parses Terraform and OpenTofu files into modules, with override files applied. It evaluates nothing.
package config

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/source"
)

// LockFile is the name of a root's dependency lock file.
const LockFile = ".terraform.lock.hcl"

// IsSource reports whether Terraform or OpenTofu would load the file as part of its folder's module.
func IsSource(file string) bool {
	name := path.Base(file)
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(name, ".")
}

// IsVarFile reports whether the file is named like a variable file.
func IsVarFile(file string) bool { return path.Ext(strings.TrimSuffix(file, ".json")) == ".tfvars" }

// File is a parsed file. JSON is given the same form as native syntax.
type File struct {
	source.File
	// Body is nil when there is a Failure.
	Body    *hclsyntax.Body
	Failure *model.Skip
	// legacyAt is a map with quoted keys and no equals sign, which only Terraform 0.11 or older parses.
	legacyAt model.Range
	// laterFailure is what later versions say of it.
	laterFailure *model.Skip
	// intact has the blocks that end before a syntax error.
	intact hclsyntax.Blocks

	findCalls sync.Once
	calls     []*hclsyntax.FunctionCallExpr
}

// FunctionCalls lists the file's calls of functions, in no fixed order.
func (f *File) FunctionCalls() []*hclsyntax.FunctionCallExpr {
	f.findCalls.Do(func() {
		if f.Body == nil {
			return
		}
		_ = hclsyntax.VisitAll(f.Body, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
				f.calls = append(f.calls, call)
			}
			return nil
		})
	})
	return f.calls
}

// Intact is the file, or if it has a syntax error, the blocks before that.
func (f *File) Intact() *File {
	if f == nil || f.intact == nil {
		return f
	}
	return &File{File: f.File, Body: &hclsyntax.Body{Blocks: f.intact}}
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return path.Ext(f.Path) == ".json" }

// Withheld reports whether the file's real content is kept from readers of the repository: it is encrypted by git-crypt
// or SOPS, or is a link to a file that is not committed.
func (f *File) Withheld() bool {
	return f.Problem != "" || bytes.HasPrefix(f.Data, []byte("\x00GITCRYPT\x00")) || bytes.Contains(f.Data, []byte("ENC[AES256_GCM,"))
}

func parse(file source.File) *File {
	parsed := &File{File: file}
	if file.Problem != "" {
		parsed.Failure = &model.Skip{At: model.Range{File: file.Path}, Reason: model.Say("could not be read: %s", model.Quote(file.Problem)), Cause: model.Broken}
		if file.IsPastLimit() {
			parsed.Failure.Cause = model.PastLimit
		}
		return parsed
	}
	if line, tooDeep := nestedTooDeeply(file.Data); tooDeep {
		reason := model.Say("is nested more than %s deep", model.Count(maxNesting, "bracket"))
		parsed.Failure = &model.Skip{At: model.Range{File: file.Path, Line: line, EndLine: line}, Reason: reason, Cause: model.PastLimit}
		return parsed
	}
	var body *hclsyntax.Body
	var diagnostics hcl.Diagnostics
	if parsed.IsJSON() {
		body, diagnostics = parseJSON(file)
	} else {
		body, diagnostics = parseNative(file)
		if diagnostics.HasErrors() {
			if legacy, at := parseWithQuotedKeys(file); legacy != nil {
				parsed.Body, parsed.legacyAt, parsed.laterFailure = legacy, at, failure(file, diagnostics)
				return parsed
			}
		}
	}
	if !diagnostics.HasErrors() {
		parsed.Body = body
		return parsed
	}
	parsed.Failure = failure(file, diagnostics)
	if body != nil {
		parsed.intact = slices.DeleteFunc(body.Blocks, func(block *hclsyntax.Block) bool { return block.Range().End.Byte >= parsed.Failure.At.Start })
	}
	return parsed
}

// maxNesting keeps the parser from overflowing its stack, which would end the review of every other file too.
const maxNesting = 2_000

// nestedTooDeeply counts brackets without regard to strings or comments, where they seldom fail to pair up.
func nestedTooDeeply(data []byte) (line int, tooDeep bool) {
	depth := 0
	for offset, character := range data {
		switch character {
		case '(', '[', '{':
			if depth++; depth > maxNesting {
				return bytes.Count(data[:offset], []byte("\n")) + 1, true
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return 0, false
}

func failure(file source.File, diagnostics hcl.Diagnostics) *model.Skip {
	first := diagnostics[slices.IndexFunc(diagnostics, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })]
	at := model.Range{File: file.Path}
	if first.Subject != nil {
		at = expr.Range(*first.Subject)
	}
	complaint := first.Summary
	switch {
	case first.Subject != nil && bytes.HasPrefix(first.Subject.SliceBytes(file.Data), []byte("\r")) && at.End == at.Start+1:
		complaint = "A line ends with a carriage return alone; save the file with LF or CRLF line ends."
	case !IsVarFile(file.Path) && path.Ext(file.Path) != ".json" && !strings.Contains(complaint, "template control"):
		// The detail may quote the text, which in a variable file, in JSON or inside a string may be a secret.
		complaint += ": " + first.Detail
	}
	return &model.Skip{At: at, Reason: model.Say("does not parse: %s", model.Quote(complaint)), Cause: model.SyntaxError}
}
