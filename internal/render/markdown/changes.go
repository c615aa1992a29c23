package markdown

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	maxChangeRows = 12
	changesBytes  = 3_000
)

// TagChange is a row of the table of what a pull request does to tags.
type TagChange struct {
	Name, Effect, Reach model.Text
}

func changeTable(changes []TagChange) string {
	if len(changes) == 0 {
		return ""
	}
	rows, room := []string{"| Tag | Change | On |", "| --- | --- | --- |"}, changesBytes
	var rest model.Text
	for i, change := range changes {
		row := Links{}.tableRow([]model.Text{change.Name, change.Effect, change.Reach})
		if room -= len(row); room < 0 || i == maxChangeRows {
			rest = model.Say("And %s, which %s lists.", model.Count(len(changes)-i, "more change"), model.Quote("bot check --base"))
			break
		}
		rows = append(rows, row)
	}
	return paragraphs("#### What this does to tags", strings.Join(rows, "\n"), inline(rest))
}
