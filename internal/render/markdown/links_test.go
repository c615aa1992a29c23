package markdown_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

func linking(head string) markdown.Offers {
	return markdown.Offers{Links: markdown.Links{
		Repository: "https://git.example/acme/infra", Head: head, MergeBase: "base", Tip: "tip",
		InHead:   func(path string) bool { return strings.HasSuffix(path, ".tf") && !strings.HasPrefix(path, "module:") },
		Policies: []string{".github/tagtrace.yml", "acme/.github:.github/tagtrace.yml"},
	}}
}

func TestPlacesLinkToTheCommitThatTheyWereReadFrom(t *testing.T) {
	at := func(file string) model.Range { return model.Range{File: file, Line: 2} }
	for want, place := range map[string]model.Text{
		"[`a/main.tf:2`](https://git.example/acme/infra/blob/head/a/main.tf#L2)":                  model.Position(at("a/main.tf")),
		"[`a/main.tf:2`](https://git.example/acme/infra/blob/base/a/main.tf#L2)":                  model.PositionBefore(at("a/main.tf")),
		"(https://git.example/acme/infra/blob/tip/.github/tagtrace.yml#L2)":                       model.Position(at(".github/tagtrace.yml")),
		"(https://git.example/acme/.github/blob/HEAD/.github/tagtrace.yml#L2)":                    model.Position(at("acme/.github:.github/tagtrace.yml")),
		"[`a) @b+#<.tf:2`](https://git.example/acme/infra/blob/head/a%29%20%40b%2B%23%3C.tf#L2).": model.Position(at("a) @b+#<.tf")),
		"See `eks/main.tf:2`.": model.Position(at("module:eks/main.tf")),
		"See `plan.json`.":     model.Position(model.Range{File: "plan.json"}),
		"See `main.tf:2`.":     model.Quote("main.tf:2"),
	} {
		if got := markdown.Comment(model.Finding{Detail: model.Say("See %s.", place)}, nil, linking("head")); !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

func TestAPushAloneChangesNothingThatACommentSays(t *testing.T) {
	first, second := strings.Repeat("a", 40), strings.Repeat("b", 40)
	posted, moved := markdown.Comment(sample(), nil, linking(first)), sample()
	if next := markdown.Comment(sample(), nil, linking(second)); next == posted || !markdown.SaysTheSame(posted, next) {
		t.Errorf("want only the commits to differ:\n%s\n%s", posted, next)
	}
	moved.Trail[0].At.Line++
	if markdown.SaysTheSame(posted, markdown.Comment(moved, nil, linking(second))) {
		t.Error("a place that moved says the same")
	}
	suggesting := func(commit string) string {
		return markdown.Comment(sample(), new("# (https://x.example/blob/"+commit+"/a#L1)\n"), offers)
	}
	if markdown.SaysTheSame(suggesting(first), suggesting(second)) {
		t.Error("another suggestion says the same")
	}
}

func TestManyResourcesAreCountedInBoldAndListedInAFold(t *testing.T) {
	finding := sample()
	finding.Resources = []string{"a", "b", "c", "</details>"}
	finding.Headline = model.Say("It fails on %s: %s and 3 more", model.Count(4, "resource"), model.Quote("a"))
	got := markdown.Comment(finding, nil, offers)
	for _, want := range []string{"**It fails on 4 resources**: `a` and 3 more.\n", "<summary>4 resources</summary>\n\n- `a`\n- `b`\n- `c`\n- `</details>`\n\n</details>"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestEveryListAndClosedThreadLinksItsPlaces(t *testing.T) {
	at := model.Range{File: "odd.tf", Line: 7}
	place, with := []model.Text{model.Position(at)}, linking("head")
	finding := model.Finding{At: at, Headline: model.Say("It fails on %s", place[0]), Fix: &model.Fix{Title: model.Say("Mend it")}}
	ignored := markdown.Fate{Counts: map[model.Outcome]int{model.Ignored: 1}, Why: map[model.Outcome]model.Text{model.Ignored: place[0]}}
	for name, body := range map[string]string{
		"waived thread":    markdown.FateComment(markdown.ThreadMarker{}, "", ignored, "head", with.Links),
		"dismissed thread": markdown.DismissedComment(finding, markdown.Dismissal{}, with.Links),
		"fixed":            markdown.Committed("next", []model.Finding{finding}, nil, with.Links).To("c1.0"),
		"accepted":         markdown.Acceptance("lee", "head", place, with.Links).To("c1.0"),
		"explained":        markdown.Explanation([]analyze.ExplainedResource{{At: at}}, "head", with.Links).To("c1.0"),
		"dismissed":        markdown.Summary{Offers: with, Dismissed: []markdown.Dismissed{{Finding: finding}}}.Body(),
		"older":            markdown.Summary{Offers: with, ExistingFindings: []model.Finding{finding}}.Body(),
		"not checked":      markdown.Summary{Offers: with, Problems: place, Skipped: place}.Body(),
		"policy":           markdown.Summary{Offers: with, Policy: markdown.Policy{Ignores: place, VoidIgnores: place, Unaccepted: place, Unverified: place[0]}}.Body(),
	} {
		if places := strings.Count(body, "`odd.tf:7`"); places == 0 || strings.Count(body, "/blob/head/odd.tf#L7)") != places {
			t.Errorf("%s: want each place to be a link in:\n%s", name, body)
		}
	}
}

func TestNoLinkPushesALineOutOfAList(t *testing.T) {
	var skipped []model.Text
	for line := range 150 {
		skipped = append(skipped, model.Position(model.Range{File: "main.tf", Line: line + 1}))
	}
	got := markdown.Summary{Offers: linking("head"), Skipped: skipped}.Body()
	if !strings.Contains(got, "main.tf#L1)") || !strings.Contains(got, "- `main.tf:150`") {
		t.Errorf("want the first line linked, and the last still there:\n%s", got)
	}
}

func TestPlacesToWriteAreListedInAFold(t *testing.T) {
	finding, at := sample(), model.Range{File: "a/main.tf", Line: 2}
	finding.Destinations = []model.Destination{{At: at, Name: model.Say("%s (%s)", model.Quote("local.tags"), model.Position(at)), Keys: []string{"Owner"}, Resources: 3}}
	const want = "<summary>1 place to write</summary>\n\n- `Owner` in `local.tags` ([`a/main.tf:2`](https://git.example/acme/infra/blob/head/a/main.tf#L2)), for 3 resources\n"
	if got := markdown.Comment(finding, nil, linking("head")); !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}
