package terminal

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// People's scripts read these shapes, so they may gain fields and nothing else.
type (
	reportJSON struct {
		Findings     []findingJSON `json:"findings"`
		Fixed        []findingJSON `json:"fixed,omitempty"`
		ChangedFiles []string      `json:"changed_files,omitempty"`
		Changes      []changeJSON  `json:"changes,omitempty"`
		Skipped      []skipJSON    `json:"skipped"`
		enforcementJSON
	}
	findingJSON struct {
		Rule      string   `json:"rule"`
		Severity  string   `json:"severity"`
		File      string   `json:"file"`
		Line      int      `json:"line"`
		EndLine   int      `json:"end_line"`
		Keys      []string `json:"keys"`
		Resources []string `json:"resources"`
		Message   string   `json:"message"`
		Fix       *fixJSON `json:"fix,omitempty"`
		Locked    bool     `json:"locked,omitempty"`

		ClearedBy *referenceJSON    `json:"cleared_by,omitempty"`
		Affected  []affectedJSON    `json:"affected"`
		Places    []destinationJSON `json:"places,omitempty"`
	}
	referenceJSON struct {
		Rule string `json:"rule"`
		placeJSON
	}
	fixJSON struct {
		Title string `json:"title"`
		// Applicability is "safe" or "unsafe".
		Applicability string     `json:"applicability"`
		Caveats       string     `json:"caveats,omitempty"`
		Edits         []editJSON `json:"edits"`
	}
	editJSON struct {
		File    string `json:"file"`
		Line    int    `json:"line"`
		EndLine int    `json:"end_line"`
		Text    string `json:"text"`
	}
	skipJSON struct {
		placeJSON
		Reason string `json:"reason"`
	}
	placeJSON struct {
		File string `json:"file"`
		Line int    `json:"line,omitempty"`
	}

	explanationJSON struct {
		Resources []resourceJSON `json:"resources"`
		Skipped   []skipJSON     `json:"skipped"`
		// Environments are those that the pipeline shows, each with the line that runs it.
		Environments []environmentJSON `json:"environments,omitempty"`
	}
	environmentJSON struct {
		Root string `json:"root"`
		Name string `json:"name"`
		placeJSON
	}
	resourceJSON struct {
		Root string `json:"root"`
		// Environment names the stack or variable set, if the root has named ones.
		Environment string `json:"environment,omitempty"`
		Address     string `json:"address"`
		Type        string `json:"type"`
		placeJSON
		tagsJSON
		Launches []launchJSON `json:"launches"`
	}
	launchJSON struct {
		Thing string `json:"thing"`
		tagsJSON
	}
	tagsJSON struct {
		Tags          map[string]*string    `json:"tags"`
		Complete      bool                  `json:"complete"`
		Origins       map[string]originJSON `json:"origins"`
		WhyIncomplete []reasonJSON          `json:"why_incomplete,omitempty"`
	}
	originJSON struct {
		placeJSON
		Sensitive  bool        `json:"sensitive"`
		Trail      []stepJSON  `json:"trail"`
		Overrides  []placeJSON `json:"overrides"`
		WhyUnknown *reasonJSON `json:"why_unknown,omitempty"`
	}
	reasonJSON struct {
		Kind string `json:"kind"`
		placeJSON
		Message string `json:"message"`
	}
	stepJSON struct {
		Name string `json:"name"`
		placeJSON
	}
)

// ReportJSON prints a report for scripts.
func ReportJSON(w io.Writer, report analyze.Report, files Files) error {
	c := converter{files}
	return writeJSON(w, reportJSON{
		Findings: each(report.Findings, c.finding), Fixed: each(report.Fixed, c.finding), Skipped: each(report.Skipped, c.skip),
		ChangedFiles:    each(report.Rewritten, func(file source.File) string { return files.Shown(file.Path) }),
		Changes:         each(report.Changes, changeAsJSON),
		enforcementJSON: c.enforcement(report.Enforcement),
	})
}

// ExplanationJSON prints an explanation for scripts.
func ExplanationJSON(w io.Writer, explanation analyze.Explanation, files Files) error {
	c := converter{files}
	return writeJSON(w, explanationJSON{
		Resources: each(explanation.Resources, c.resource), Skipped: each(explanation.Skipped, c.skip),
		Environments: each(explanation.Environments, func(source model.EnvironmentSource) environmentJSON {
			return environmentJSON{files.Shown(source.Root), source.Name, c.place(source.At)}
		}),
	})
}

func writeJSON[Document any](w io.Writer, document Document) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// The encoder lets DEL, the C1 controls and direction marks through. They can only be inside strings.
	_, err := io.WriteString(w, replaceControls(encoded.String(), func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, r)
	}))
	return err
}

// each never returns nil, which would print as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

type converter struct{ files Files }

func (c converter) finding(f model.Finding) findingJSON {
	out := findingJSON{
		Rule: f.Rule, Severity: f.Severity.String(), Locked: f.Locked,
		File: c.files.Shown(f.At.File), Line: f.At.Line, EndLine: f.At.EndLine,
		Keys: append([]string{}, f.Keys...), Resources: append([]string{}, f.Resources...), Affected: c.affected(f),
		Message: Say(message(f), c.files), Places: each(f.Destinations, c.destination),
	}
	if f.IsRepeat() {
		out.ClearedBy = &referenceJSON{f.ClearedBy.Rule, c.place(f.ClearedBy.At)}
	}
	if f.Fix != nil {
		out.Fix = &fixJSON{Title: Say(f.Fix.Title, c.files), Applicability: applicability(f.Fix), Caveats: Say(caveats(f.Fix), c.files), Edits: []editJSON{}}
		if !f.Sensitive {
			out.Fix.Edits = each(f.Fix.Edits, c.edit)
		}
	}
	return out
}

func applicability(fix *model.Fix) string {
	if fix.IsUnsafe() {
		return "unsafe"
	}
	return "safe"
}

func (c converter) edit(e source.Edit) editJSON {
	return editJSON{File: c.files.Shown(e.File), Line: e.Line, EndLine: e.EndLine, Text: e.Text}
}

func (c converter) place(at model.Range) placeJSON {
	return placeJSON{File: c.files.Shown(at.File), Line: at.Line}
}

func (c converter) skip(s model.Skip) skipJSON {
	return skipJSON{placeJSON: c.place(s.At), Reason: Say(s.Reason, c.files)}
}

func (c converter) resource(r analyze.ExplainedResource) resourceJSON {
	return resourceJSON{
		Root: c.files.Shown(r.Root), Environment: r.Environment, Address: r.Address, Type: r.Type,
		placeJSON: c.place(r.At), tagsJSON: c.tags(r.ExplainedTags),
		Launches: each(r.Launches, func(l analyze.ExplainedLaunch) launchJSON {
			return launchJSON{Thing: l.LaunchedKind, tagsJSON: c.tags(l.ExplainedTags)}
		}),
	}
}

func (c converter) reason(reason analyze.Reason) reasonJSON {
	return reasonJSON{Kind: reason.Kind, placeJSON: c.place(reason.At), Message: Say(reason.Message, c.files)}
}

func (c converter) tags(tags analyze.ExplainedTags) tagsJSON {
	out := tagsJSON{Tags: map[string]*string{}, Complete: tags.Complete, Origins: map[string]originJSON{}, WhyIncomplete: each(tags.WhyOpen, c.reason)}
	for _, tag := range tags.Tags {
		out.Tags[tag.Key] = nil
		if tag.Known && !tag.Sensitive {
			out.Tags[tag.Key] = &tag.Value
		}
		origin := originJSON{
			placeJSON: c.place(tag.At), Sensitive: tag.Sensitive, Trail: []stepJSON{}, Overrides: each(tag.Overrides, c.place),
		}
		for _, step := range tag.Trail {
			if name := stepName(step); name != "" {
				origin.Trail = append(origin.Trail, stepJSON{Name: name, placeJSON: c.place(step.At)})
			}
		}
		if tag.Why != nil {
			why := c.reason(*tag.Why)
			origin.WhyUnknown = &why
		}
		out.Origins[tag.Key] = origin
	}
	return out
}
