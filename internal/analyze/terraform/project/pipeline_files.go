package project

import (
	"regexp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/pipeline"
	"github.com/tagtrace/tagtrace/internal/source"
)

// fetchPipeline reads the pipeline in one batch with the code. It spares those requests when all that is asked is which
// roots some changed files affect, and the pipeline has no say in that.
func fetchPipeline(tree source.Tree, code, changed []string) *pipeline.Files {
	fetch := func(files *pipeline.Files) []source.File {
		read := tree.Read(slices.Concat(code, files.Paths))
		files.Fill(read[len(code):])
		return read[:len(code)]
	}
	mayHoldVariables := func(file string) bool { return !convention.IsProseOrProgram(file) }
	if len(changed) > 0 && !slices.ContainsFunc(changed, mayHoldVariables) {
		if files := pipeline.ChooseAtlantis(tree.List(".")); !mayBuildPathOf(fetch(files), changed) {
			return files
		}
	}
	files := pipeline.Choose(tree.List("."))
	fetch(files)
	return files
}

var endOfBuiltPath = regexp.MustCompile(`\}([^"{}\n]*\.\w+)"`)

// mayBuildPathOf reports whether code has a text such as "docs/${var.stage}.md" that a value could make the path of one of the files.
func mayBuildPathOf(code []source.File, files []string) bool {
	ends := map[string]bool{}
	for _, file := range code {
		for _, match := range endOfBuiltPath.FindAllSubmatch(file.Data, -1) {
			ends[string(match[1])] = true
		}
	}
	for _, file := range files {
		for i := range file {
			if ends[file[i:]] {
				return true
			}
		}
	}
	return false
}
