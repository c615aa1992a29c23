package policy

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// MisnamedPath is Path with YAML's other ending. A policy there would ask nothing, and so pass for one that is met.
const MisnamedPath = ".github/tagtrace.yaml"

// Misnamed points out a file at MisnamedPath.
func Misnamed(file string) model.Skip {
	return model.Skip{At: model.Range{File: file}, Reason: model.Say("is not read; a policy must be named %s", model.Quote("tagtrace.yml"))}
}
