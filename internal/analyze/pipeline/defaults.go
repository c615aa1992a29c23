package pipeline

import (
	"slices"
	"strings"
)

// noteDefault keeps a text that stands in for a variable, if whoever starts the job may have set that.
func (j *job) noteDefault(text string) {
	if text = strings.Trim(text, " \t\"'"); text != "" && !j.showsEnvironment {
		j.defaults[text] = true
	}
}

// doubtDefaults makes unknown each value of a run that may come from a default. One that also picks the folder, the workspace
// or a variable file holds, since another value would make it another environment.
func (j *job) doubtDefaults(run Run) {
	picked := append([]string{run.Dir, run.Workspace}, run.VarFiles...)
	for text := range j.defaults {
		picks := func(name string) bool { return hasPart(name, text) }
		if j.spend(1+len(run.Vars)+len(run.Env)) && slices.ContainsFunc(picked, picks) {
			continue
		}
		for _, given := range []map[string]string{run.Vars, run.Env} {
			for name, value := range given {
				if strings.Contains(value, text) || strings.Contains(text, name+"=") {
					given[name] = Unknown
				}
			}
		}
		if j.isSpent() {
			return
		}
	}
}

var markParts = strings.NewReplacer("/", " ", ".", " ", "-", " ", "_", " ")

// hasPart reports whether a text is one or more whole words of a name.
func hasPart(name, text string) bool {
	return strings.Contains(" "+markParts.Replace(name)+" ", " "+markParts.Replace(text)+" ")
}
