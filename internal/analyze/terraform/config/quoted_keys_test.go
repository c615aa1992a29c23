package config

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/source"
)

func TestQuotedKeysInABlockParseOnlyInOldCode(t *testing.T) {
	const old = "resource \"aws_vpc\" \"it\" {\n  tags {\n    \"a/b\" = \"c\"\n  }\n}\n"
	for rest, fails := range map[string]bool{
		"": false,
		"terraform {\n  required_version = \">= 1.0\"\n}\n": true,
		"locals {\n  a = var.b\n}\n":                        true,
		"locals {\n":                                        true,
	} {
		module := NewModule(".", []*File{parse(source.File{Path: "main.tf", Data: []byte(old + rest)})})
		if failed := len(module.Failures) > 0; failed != fails {
			t.Errorf("before %q: failed is %v, want %v", rest, failed, fails)
		}
	}
}
