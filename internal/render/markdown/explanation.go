package markdown

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	maxExplained     = 10
	explanationBytes = 45_000
)

// Explanation has a table for each resource: its tags, where they came from, and which launched things get them.
func Explanation(resources []analyze.ExplainedResource, commit string, links Links) Answer {
	var blocks []string
	var rest model.Text
	room := explanationBytes
	for i, resource := range resources {
		block := tagTable(resource, links)
		if len(block) > room {
			block = tagTable(resource, Links{})
		}
		if room -= len(block); room < 0 || i == maxExplained {
			rest = model.Say("Not shown: %s. Give a longer address, or use %s.", model.Count(len(resources)-i, "resource"), model.Quote("bot explain"))
			break
		}
		blocks = append(blocks, block)
	}
	return Answer{text: paragraphs(paragraphs(blocks...), inline(rest), small([]string{"Commit " + shortCommit(commit)}))}
}

func tagTable(resource analyze.ExplainedResource, links Links) string {
	title := model.Say("%s at %s", model.Quote(resource.Name), model.Position(resource.At))
	if resource.Root != "." && resource.Root != "" {
		title = model.Say("%s, in %s", title, model.Quote(resource.Root))
	}
	if resource.Environment != "" {
		title = model.Say("%s for %s", title, model.Quote(resource.Environment))
	}
	holders := append([]analyze.ExplainedLaunch{{LaunchedKind: "resource", ExplainedTags: resource.ExplainedTags}}, resource.Launches...)
	header := []model.Text{model.Say("Tag"), model.Say("Value"), model.Say("From")}
	var tags []analyze.ExplainedTag
	var open model.Text
	var reasons []model.Text
	for _, holder := range holders {
		header = append(header, model.Say("On the "+holder.LaunchedKind))
		for _, tag := range holder.Tags {
			if !slices.ContainsFunc(tags, sameTag(tag)) {
				tags = append(tags, tag)
			}
		}
		if !holder.Complete {
			open = model.Say("There may be more tags than the source shows.")
		}
		for _, reason := range holder.WhyOpen {
			if why := reasonText(reason); !slices.ContainsFunc(reasons, func(other model.Text) bool { return slices.Equal(other, why) }) {
				reasons = append(reasons, why)
			}
		}
	}
	open = model.Sentences(open, model.Sentences(reasons...))
	if len(tags) == 0 {
		return paragraphs("#### "+links.inline(title), links.inline(model.Sentences(model.Say("No tags were found."), open)))
	}
	slices.SortStableFunc(tags, func(a, b analyze.ExplainedTag) int { return strings.Compare(a.Key, b.Key) })
	rows := []string{links.tableRow(header), strings.Repeat("| --- ", len(header)) + "|"}
	for _, tag := range tags {
		cells := []model.Text{model.Quote(tag.Key), tagValue(tag), tagOrigin(tag, resource.Address)}
		for _, holder := range holders {
			cells = append(cells, model.Say(holding(holder.ExplainedTags, tag)))
		}
		rows = append(rows, links.tableRow(cells))
	}
	return paragraphs("#### "+links.inline(title), strings.Join(rows, "\n"), links.inline(open))
}

func sameTag(tag analyze.ExplainedTag) func(analyze.ExplainedTag) bool {
	return func(other analyze.ExplainedTag) bool {
		return other.Key == tag.Key && other.Value == tag.Value && other.At == tag.At
	}
}

func holding(held analyze.ExplainedTags, tag analyze.ExplainedTag) string {
	switch {
	case slices.ContainsFunc(held.Tags, sameTag(tag)):
		return "yes"
	case slices.ContainsFunc(held.Tags, func(other analyze.ExplainedTag) bool { return other.Key == tag.Key }):
		return "from elsewhere"
	case held.Complete:
		return "no"
	}
	return "unknown"
}

func tagValue(tag analyze.ExplainedTag) model.Text {
	switch {
	case tag.Sensitive:
		return model.Say("sensitive")
	case tag.Known:
		return model.Quote(tag.Value)
	case tag.Why != nil:
		return model.Say("unknown. %s", reasonText(*tag.Why))
	}
	return model.Say("unknown")
}

func reasonText(reason analyze.Reason) model.Text {
	return model.Say("At %s: %s", model.Position(reason.At), reason.Message)
}

func tagOrigin(tag analyze.ExplainedTag, address string) model.Text {
	if tag.At.File == "" {
		return model.Say("outside the source")
	}
	origin := model.Position(tag.At)
	var blocks []string
	for _, step := range tag.Trail {
		if step.Block != "" && step.Block != model.BlockAddress(address) && !slices.Contains(blocks, step.Block) {
			blocks = append(blocks, step.Block)
		}
	}
	if len(blocks) > 0 {
		origin = model.Say("%s, through %s", origin, model.QuoteAll(blocks, "and"))
	}
	for _, loser := range tag.Overrides {
		origin = model.Say("%s; overrides %s", origin, model.Position(loser))
	}
	return origin
}
