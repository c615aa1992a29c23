package pipeline

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Assignment is a value that is given a name.
type Assignment struct{ Name, Value string }

// noteLine keeps the first line that makes an assignment, since later ones mostly hand it on.
func (j *job) noteLine(name, value string, at model.Range) {
	if j.lines == nil {
		j.lines = map[Assignment]model.Range{}
	}
	if _, isNoted := j.lines[Assignment{name, value}]; !isNoted {
		j.lines[Assignment{name, value}] = at
	}
}

func (j *job) linesOf(run Run) map[Assignment]model.Range {
	lines := map[Assignment]model.Range{}
	for _, given := range []map[string]string{run.Vars, run.Env} {
		for name, value := range given {
			if at, isNoted := j.lines[Assignment{name, value}]; isNoted {
				lines[Assignment{name, value}] = at
			}
		}
	}
	return lines
}

func (s *shell) lineOf(code syntax.Node) model.Range {
	return lineAt(s.file, s.line+int(code.Pos().Line())-1)
}

// exportFrom exports a value that is written in YAML.
func (s *shell) exportFrom(written node, name, value string) {
	s.noteLine(name, value, lineAt(written.file, written.line()))
	s.export(name, value)
}

// arguments expands the words of a command, and notes the line of each -var.
func (s *shell) arguments(words []*syntax.Word) (args []string) {
	for _, word := range words {
		for _, arg := range s.fields([]*syntax.Word{word}) {
			given, isVar := strings.CutPrefix(arg, "-var=")
			if name, value, isSet := strings.Cut(given, "="); isSet && (isVar || len(args) > 0 && args[len(args)-1] == "-var") {
				s.noteLine(name, value, s.lineOf(word))
			}
			args = append(args, arg)
		}
	}
	return args
}
