package typescript

import (
	"path"
	"regexp"
	"slices"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammars "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
)

var (
	plainGrammar  = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(sitter.NewLanguage(grammars.LanguageTypescript())) })
	markupGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(sitter.NewLanguage(grammars.LanguageTSX())) })
)

// typeSyntax matches valid TypeScript that the grammar lacks. Without its groups, each means the same at run time.
var typeSyntax = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^[ \t]*(export\s+type\s*\*[^'"]*['"][^'"]*['"])`),
	regexp.MustCompile(`(?m)^[ \t]*export\s[^;'"]*from\s*['"][^'"]*['"]([ \t]*(?:with|assert)\s*\{[^}]*\})`),
	regexp.MustCompile(`\b(typeof\s+import\()\s*['"][^'"]*['"]\s*(\))`),
	regexp.MustCompile(`\b(import\(\s*['"][^'"]*['"]\s*\)\.)[A-Z]`),
	regexp.MustCompile("\\w(<\\{[^`()]*?\\}(?:\\[\\])?>)`"),
}

func parse(file, text string) (*syntax.Node, *ir.File) {
	grammar := plainGrammar
	if extension := path.Ext(file); extension == ".tsx" || extension == ".jsx" {
		grammar = markupGrammar
	}
	root, broken := grammar().Parse(file, text)
	if broken != nil {
		if plainer := withoutTypeSyntax(text); plainer != text {
			return grammar().Parse(file, plainer)
		}
	}
	return root, broken
}

// withoutTypeSyntax blanks it out, so that all else keeps its place.
func withoutTypeSyntax(text string) string {
	plainer := []byte(text)
	for _, pattern := range typeSyntax {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for group := range slices.Chunk(match[2:], 2) {
				for i := group[0]; i < group[1]; i++ {
					if plainer[i] != '\n' {
						plainer[i] = ' '
					}
				}
			}
		}
	}
	return string(plainer)
}
