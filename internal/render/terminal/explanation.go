package terminal

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Explanation prints each resource's tags with the way they came, then those of the things it launches.
func Explanation(w io.Writer, explanation analyze.Explanation, files Files) error {
	p := &page{files: files}
	several := len(explanation.Roots) > 1 || slices.ContainsFunc(explanation.Resources, func(resource analyze.ExplainedResource) bool {
		return resource.Environment != explanation.Resources[0].Environment
	})
	for i, resource := range explanation.Resources {
		if heading := p.heading(resource); several && (i == 0 || heading != p.heading(explanation.Resources[i-1])) {
			p.gap()
			p.line("== %s", heading)
		}
		p.gap()
		p.line("%s (%s)", resource.Name, p.place(resource.At))
		p.tags("  ", resource.ExplainedTags)
		for _, launch := range resource.Launches {
			p.line("  launches %s:", launch.LaunchedKind)
			p.tags("    ", launch.ExplainedTags)
		}
	}
	if len(explanation.Environments) > 0 {
		p.gap()
		p.line("Environments in the pipeline:")
	}
	for _, source := range explanation.Environments {
		p.line("  %s: %s", p.heading(analyze.ExplainedResource{Root: source.Root, Environment: source.Name}), p.place(source.At))
	}
	p.skipped(explanation.Skipped)
	p.gap()
	if read := scope(explanation.Coverage); read != nil {
		p.line("%s in %s.", model.Count(len(explanation.Resources), "taggable resource"), read)
	} else {
		p.line("%s", tally(analyze.Report{Coverage: explanation.Coverage}))
	}
	return p.writeTo(w)
}

// heading names the deployment that a resource is in.
func (p *page) heading(resource analyze.ExplainedResource) string {
	if resource.Environment == "" {
		return p.files.Shown(resource.Root)
	}
	return p.files.Shown(resource.Root) + " (" + resource.Environment + ")"
}

func (p *page) tags(indent string, tags analyze.ExplainedTags) {
	// One long tag should not push the other origins off the screen.
	const maxPadding = 48
	width := 0
	for _, tag := range tags.Tags {
		if length := utf8.RuneCountInString(assignment(tag)); length <= maxPadding {
			width = max(width, length)
		}
	}
	// Tags mostly travel together, so each way is printed once, under those that took it.
	var ways []string
	travelers := map[string][]analyze.ExplainedTag{}
	for _, tag := range tags.Tags {
		way := strings.Join(p.trail(tag.Trail), " -> ")
		if travelers[way] == nil {
			ways = append(ways, way)
		}
		travelers[way] = append(travelers[way], tag)
	}
	for _, way := range ways {
		for _, tag := range travelers[way] {
			p.line("%s%-*s  %s", indent, width, assignment(tag), p.origin(tag))
			if tag.Why != nil {
				p.reason(indent, *tag.Why)
			}
		}
		if way != "" {
			p.line("%s  through %s", indent, way)
		}
	}
	switch {
	case !tags.Complete && len(tags.Tags) == 0:
		p.line("%s(tags unknown)", indent)
	case !tags.Complete:
		p.line("%s(there may be more)", indent)
	case len(tags.Tags) == 0:
		p.line("%s(no tags)", indent)
	}
	for _, reason := range tags.WhyOpen {
		p.reason(indent, reason)
	}
}

func (p *page) reason(indent string, reason analyze.Reason) {
	p.line("%s  why: %s: %s", indent, p.place(reason.At), p.say(reason.Message))
}

func assignment(tag analyze.ExplainedTag) string {
	value := "(unknown)"
	if tag.Sensitive {
		value = "(sensitive)"
	} else if tag.Known {
		value = `"` + tag.Value + `"`
	}
	return Inert(tag.Key + " = " + value)
}

func (p *page) origin(tag analyze.ExplainedTag) string {
	origin := p.place(tag.At)
	for _, loser := range tag.Overrides {
		origin += "; overrides " + p.place(loser)
	}
	return origin
}
