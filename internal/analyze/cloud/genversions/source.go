package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// symbol names a function or a variable by its package's folder. A method's name is "Receiver.Method".
type symbol struct{ pkg, name string }

// declaration is parsed only when a schema needs it.
type declaration struct {
	symbol
	file   *sourceFile
	text   string
	parsed ast.Decl
}

// sourceFile is what one Go file says of schemas.
type sourceFile struct {
	name, blob   string
	declarations []*declaration
	// registers has the function that gives the schema of each resource type.
	registers map[string]symbol
}

// The ways in which the providers register a type. The source is formatted by gofmt, so lines are regular.
var (
	declarationLine = regexp.MustCompile(`^(?:func (?:\(\w* ?\*?(\w+)\) )?(\w+)\(.*\) .*\.(?:Schema|Resource) \{|var (\w+) = .*\.(?:Schema|Resource)\{)$`)
	listedType      = regexp.MustCompile(`^\s+(?:\w+\[)?"(\w+)"(?::|\] =)\s+(?:(\w+)\.)?([rR]esource\w+)\(\)`)
	annotatedType   = regexp.MustCompile(`^// @SDKResource\("(\w+)"`)
	namedType       = regexp.MustCompile(`^func \(\w* ?\*?(\w+)\) ResourceType\(\) string \{\n\treturn "(\w+)"`)
	registeredType  = regexp.MustCompile(`Name: +"(\w+)",\n.*\n.*SchemaTypeResource,\n\s+Schema: +(\w+)\(\)`)
)

func parseSource(provider, name, blob, text string) *sourceFile {
	file, pkg := &sourceFile{name: name, blob: blob, registers: map[string]symbol{}}, path.Base(path.Dir(name))
	var annotated []string
	var offset int
	for line := range strings.Lines(text) {
		rest := text[offset:]
		offset += len(line)
		switch {
		case strings.HasPrefix(line, "// @"):
			if match := annotatedType.FindStringSubmatch(line); match != nil {
				annotated = append(annotated, match[1])
			}
		case strings.HasPrefix(line, "func init()"):
			body, _, _ := strings.Cut(rest, "\n}\n")
			for _, match := range registeredType.FindAllStringSubmatch(body, -1) {
				file.registers[match[1]] = symbol{pkg, match[2]}
			}
		case strings.HasSuffix(line, "ResourceType() string {\n"):
			if match := namedType.FindStringSubmatch(rest); match != nil && !strings.HasSuffix(match[1], "DataSource") {
				file.registers[match[2]] = symbol{pkg, match[1] + ".Arguments"}
			}
		case (strings.HasPrefix(line, "func ") || strings.HasPrefix(line, "var ")) && (strings.Contains(line, ".Schema") || strings.Contains(line, ".Resource {")):
			line, _, _ = strings.Cut(strings.TrimSpace(line), " //")
			if match := declarationLine.FindStringSubmatch(line); match != nil {
				body, _, _ := strings.Cut(rest, "\n}\n")
				declared := symbol{pkg, strings.TrimPrefix(match[1]+"."+match[2]+match[3], ".")}
				file.declarations = append(file.declarations, &declaration{symbol: declared, file: file, text: body + "\n}\n"})
				for _, resourceType := range annotated {
					file.registers[resourceType] = declared
				}
				annotated = nil
			}
		case strings.Contains(line, `"`+provider+"_") && strings.Contains(line, "()"):
			if match := listedType.FindStringSubmatch(line); match != nil {
				file.registers[match[1]] = symbol{cmp.Or(match[2], pkg), match[3]}
			}
		}
	}
	return file
}

// syntax is nil for text that was cut short, as at a raw string with a brace in its first column.
func (d *declaration) syntax() ast.Decl {
	if d.text != "" {
		if file, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+d.text, parser.SkipObjectResolution); err == nil {
			d.parsed = file.Decls[0]
		}
		d.text = ""
	}
	return d.parsed
}
