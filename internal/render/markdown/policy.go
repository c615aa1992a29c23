package markdown

import "github.com/tagtrace/tagtrace/internal/analyze/model"

const ignoresBytes = 1_500

// Policy is the part of a summary that is about the policy and its exceptions.
type Policy struct {
	// Failing is set when the check fails, and FailsIncomplete when it does so for what was not checked.
	Failing, FailsIncomplete bool
	// Edited is set when the pull request changes the policy, and Mistake is why the new one is not valid.
	Edited  bool
	Mistake string
	// Ignores are the ignore comments that the pull request adds, and VoidIgnores those in its files that do nothing.
	Ignores, VoidIgnores []model.Text
	// Unaccepted are the ignore comments that wait for one of the Approvers.
	Unaccepted []model.Text
	Approvers  []string
	Unverified model.Text
}

// NeedsReader reports whether there is something that a reviewer should not have to look for.
func (p Policy) NeedsReader() bool {
	return p.Mistake != "" || len(p.Ignores)+len(p.VoidIgnores)+len(p.Unaccepted) > 0
}

// awaitingApproval says who must do what.
func (p Policy) awaitingApproval(offers Offers) string {
	if len(p.Unaccepted) == 0 {
		return ""
	}
	var commands model.Text
	if offers.Commands {
		commands = model.Say(", comment %s, or dismiss the finding", model.Quote("/tagtrace accept"))
	}
	return paragraphs(
		offers.Links.section("Ignore comments that need an approver", p.Unaccepted, ignoresBytes),
		inline(model.Say("For these to count, %s must approve this pull request%s.", model.QuoteAll(p.Approvers, "or"), commands)),
	)
}

func (p Policy) body(links Links) string {
	var edit model.Text
	switch {
	case p.Mistake != "":
		edit = model.Say("The policy as this pull request leaves it is not valid: %s", model.Quote(p.Mistake))
	case p.Edited:
		edit = model.Say("The change to the policy is valid, and takes effect once it is merged.")
	}
	if p.FailsIncomplete {
		edit = model.Sentences(edit, model.Say("The check fails, because the policy cannot be enforced on what was not checked."))
	}
	return paragraphs(
		inline(edit),
		links.section("Ignore comments added", p.Ignores, ignoresBytes),
		links.section("Ignore comments with no effect", p.VoidIgnores, ignoresBytes),
		links.inline(p.Unverified),
	)
}
