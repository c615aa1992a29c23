package pipeline

import (
	"cmp"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// AtlantisFiles are where Atlantis looks for a repository's settings.
var AtlantisFiles = []string{"atlantis.yaml", "atlantis.yml"}

// AtlantisProject is an entry of atlantis.yaml.
type AtlantisProject struct {
	Run
	// Name is the project's, or else that of its workspace if it states one.
	Name string
	// ShowsWorkflow is false when the steps are kept on the server.
	ShowsWorkflow bool
}

// ReadAtlantis lists the projects. Failure is set when the file is there but cannot be used.
func ReadAtlantis(files *Files) (projects []AtlantisProject, failure *model.Skip) {
	r := newReader(files)
	for _, r.entry = range AtlantisFiles {
		var shape struct {
			Projects []struct{ Name, Dir, Workspace, Workflow string }
		}
		var whole yaml.Node
		err := yaml.Unmarshal(files.texts[r.entry].Data, &whole)
		if err == nil && len(whole.Content) > 0 {
			err = whole.Decode(&shape)
		}
		if err != nil {
			return nil, &model.Skip{At: model.Range{File: r.entry}, Reason: model.Say("was not used to find environments: %s", model.Quote(err.Error()))}
		}
		if len(whole.Content) == 0 {
			continue
		}
		document := node{r, r.entry, whole.Content[0]}
		for _, project := range document.get("projects").items() {
			r.fileSteps = 0
			projects = append(projects, r.atlantisProject(project, document.get("workflows", cmp.Or(project.get("workflow").String(), "default"))))
		}
	}
	if len(r.Problems) > 0 && r.steps >= maxSteps-maxFileSteps {
		failure = &r.Problems[0]
	}
	return projects, failure
}

func (r *reader) atlantisProject(project, workflow node) AtlantisProject {
	name, dir := project.get("name").String(), path.Clean(project.get("dir").String())
	workspace := cmp.Or(project.get("workspace").String(), "default")
	found := AtlantisProject{Name: cmp.Or(name, project.get("workspace").String()), ShowsWorkflow: workflow.exists()}
	s := r.newShell(true)
	s.dir, s.file, r.Runs, r.seenRuns = path.Join(top, dir), project.file, nil, map[string]bool{}
	s.vars = map[string]string{"WORKSPACE": workspace, "PROJECT_NAME": name, "DIR": s.dir, "REPO_REL_DIR": dir}
	for variable := range s.vars {
		s.exported[variable] = true
	}
	for _, step := range workflow.get("plan", "steps").items() {
		switch kind, args := step.call(); kind {
		case "env":
			value := Unknown
			if args.get("value").exists() {
				value = args.get("value").String()
			}
			s.exportFrom(step, args.get("name").String(), value)
		case "run":
			// A version may follow the program's name.
			command := args.get("command").or(args)
			text := strings.NewReplacer("${ATLANTIS_TERRAFORM_VERSION}", "", "$ATLANTIS_TERRAFORM_VERSION", "").Replace(command.String())
			s.process().run(text, command.file, command.line())
		case "plan":
			command := "terraform plan"
			for _, arg := range args.get("extra_args").items() {
				command += " " + arg.String()
			}
			s.process().run(command, step.file, step.line())
		}
	}
	if found.Env = s.vars; len(r.Runs) > 0 {
		found.Run = r.Runs[len(r.Runs)-1]
	}
	found.At, found.Dir, found.Workspace = lineAt(project.file, project.line()), dir, workspace
	return found
}
