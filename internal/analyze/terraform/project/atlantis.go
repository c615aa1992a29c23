package project

import (
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pipeline"
)

// atlantisConfig is what atlantis.yaml says of how roots are planned.
type atlantisConfig struct {
	projects map[string][]pipeline.AtlantisProject
	// failure is set when the file is there but cannot be used.
	failure *model.Skip
}

func readAtlantis(files *pipeline.Files) atlantisConfig {
	projects, failure := pipeline.ReadAtlantis(files)
	settings := atlantisConfig{projects: map[string][]pipeline.AtlantisProject{}, failure: failure}
	for _, project := range projects {
		settings.projects[project.Dir] = append(settings.projects[project.Dir], project)
	}
	return settings
}

// fromAtlantis lists the projects in a root. One whose workflow is kept on the server takes its variable files from
// the inferred environment that has its name.
func (f *environmentFinder) fromAtlantis(root string, inferred []Environment) []Environment {
	var environments []Environment
	for _, project := range f.atlantis.projects[root] {
		found := f.environmentOf(root, project.Run, nil)
		found.Name, found.Declared = project.Name, project.ShowsWorkflow
		if file := path.Join(root, "env", project.Workspace+".tfvars"); f.project.pipelineFiles.Has(file) {
			found.VarFiles = slices.Insert(found.VarFiles, 0, file)
		}
		if !project.ShowsWorkflow && len(found.VarFiles) == 0 && len(inferred) > 0 {
			i := slices.IndexFunc(inferred, func(e Environment) bool {
				return e.Name == project.Workspace || slices.Contains(convention.Words(project.Name), e.Name)
			})
			if i < 0 {
				return nil
			}
			found.VarFiles = inferred[i].VarFiles
		}
		environments = append(environments, found)
	}
	return environments
}
