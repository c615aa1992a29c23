package analyze

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Coverage says what an analysis read, and what it could not.
type Coverage struct {
	// Roots are the folders that were analyzed.
	Roots []string
	// Plans has a row for each of the request's plans.
	Plans   []PlanUse
	Skipped []model.Skip
	// Crashes has the stack of each panic that a Resilient request survived.
	Crashes []string
}

// Incomplete reports whether something was broken or reached a limit, so that finding nothing proves nothing.
func (c Coverage) Incomplete() bool {
	return slices.ContainsFunc(c.Skipped, model.Skip.Failed) || slices.ContainsFunc(c.Plans, PlanUse.hasErrored)
}

// LosesSight reports whether the change takes something out of its own check.
func (c Coverage) LosesSight() bool { return slices.ContainsFunc(c.Skipped, model.Skip.LosesSight) }

// CheckedNothing reports whether there was something to check, and no root was left of it.
func (c Coverage) CheckedNothing() bool { return len(c.Roots) == 0 && c.Incomplete() }

func (p PlanUse) hasErrored() bool { return p.Status == PlanErrored }

// MetOutage reports whether trying again later may check more.
func (c Coverage) MetOutage() bool {
	return slices.ContainsFunc(c.Skipped, func(skip model.Skip) bool { return skip.Cause == model.Outage })
}

// NotChecked says in a phrase what was not checked and why, the gravest cause first. It is nil when all was.
func (c Coverage) NotChecked() model.Text {
	const mostNamed = 2
	subjects := map[model.Cause][]string{}
	for _, skip := range c.Skipped {
		if subjects[skip.Cause] = append(subjects[skip.Cause], skip.Subjects...); skip.Subjects == nil {
			subjects[skip.Cause] = append(subjects[skip.Cause], skip.At.File)
		}
	}
	for _, plan := range c.Plans {
		if plan.hasErrored() {
			subjects[model.Broken] = append(subjects[model.Broken], plan.Name)
		}
	}
	var phrases []model.Text
	for cause := model.Crash; cause > model.Note; cause-- {
		var names []model.Text
		all := distinct(subjects[cause])
		for _, name := range all[:min(len(all), mostNamed)] {
			names = append(names, shortName(name))
		}
		if len(all) > mostNamed {
			names = append(names, model.Count(len(all)-mostNamed, "other"))
		}
		if names != nil {
			phrases = append(phrases, model.Say("%s (%s)", model.Enumerate(names, "and"), model.Say(cause.String())))
		}
	}
	return model.Enumerate(phrases, "and")
}

// shortName keeps the end of a long path, which says the most.
func shortName(name string) model.Text {
	const longest = 60
	if runes := []rune(name); len(runes) > longest {
		name = "..." + string(runes[len(runes)-longest:])
	}
	if name == "" || name == "." {
		return model.Say("the code")
	}
	return model.Quote(name)
}

// cover adds what became of one target.
func (c *Coverage) cover(on target.ID, readable bool, skipped []model.Skip) {
	if readable && on.Root != "" && !slices.Contains(c.Roots, on.Root) {
		c.Roots = append(c.Roots, on.Root)
	}
	for _, skip := range skipped {
		// The top folder has no name that would help.
		if skip.Subjects == nil && on.Root != "" && on.Root != "." {
			skip.Subjects = []string{on.Root}
		}
		c.Skipped = model.WithSkip(c.Skipped, skip)
	}
}

// distinct sorts names, and drops repeats.
func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// crowdedOut names the folders that there was no room for. Any of them may hold a root that a change affects.
func crowdedOut(files *source.Cache) []model.Skip {
	dirs := files.CrowdedOutDirs()
	if len(dirs) == 0 {
		return nil
	}
	reason := model.Say("Files in %s were not read: that "+source.CrowdedOut+".", model.QuoteAll(dirs, "and"))
	return []model.Skip{{Reason: reason, Cause: model.PastLimit, Subjects: dirs}}
}
