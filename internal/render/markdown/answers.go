package markdown

import (
	"strings"
	"time"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const helpTable = `| Command | Who | Does |
| --- | --- | --- |
| '/tagtrace recheck' | author, writers | Analyses again, with the newest plans and policy. |
| '/tagtrace recheck all' | author, writers | Also lists the findings that were there before, until the next push. |
| '/tagtrace explain RESOURCE' | author, writers | Shows each tag, where it came from, and which launched things get it. |
| '/tagtrace fix [RULE]' | writers | Commits the safe fixes. Where it cannot commit, it replies with the patch. |
| '/tagtrace fix ID' | writers | Commits that finding's fix, even one that replaces a resource or rolls nodes. In its thread, leave out the id. |
| '/tagtrace dismiss [ID] REASON' | writers | Resolves a finding and stops it failing the check. Outside its thread, give its id. |
| '/tagtrace accept' | approvers | Accepts the ignore comments that the pull request adds or widens, as they now stand. |
| '/tagtrace help' | anyone, once | Shows this table. |

Put a command at the start of a line, in a new comment or a thread reply.`

// Say is an answer of one paragraph.
func Say(wording string, parts ...model.Text) Answer {
	return Answer{text: inline(model.Say(wording, parts...))}
}

// Help lists the commands.
func Help() Answer { return Answer{record: "help", text: strings.ReplaceAll(helpTable, "'", "`")} }

// Refusal answers a command from someone who may not give it.
func Refusal(login string) Answer {
	return Answer{
		record: "refusal " + hexOf(login),
		text:   "That was not run for " + code(login) + ". Commands need write access, though a pull request's author may also use `recheck` and `explain`.",
	}
}

// TooManyCommands says that commands are being dropped. It is a different answer in each hour.
func TooManyCommands(now time.Time) Answer {
	return Answer{
		record: "flood " + now.UTC().Format("2006010215"),
		text:   "This pull request has had too many commands in the last hour, so some are being ignored. Pushes are still reviewed.",
	}
}

// ListingAll records that the reviews of a commit list the findings that were there before.
func ListingAll(commit string) Answer {
	return Answer{record: "all " + commit, text: "Until the next push, the summary also lists the findings that the base branch already had."}
}

const undoing = "edit or delete this comment to undo it"

// Acceptance records that an approver accepts the ignore comments of a commit, which are at some places.
func Acceptance(login, commit string, places []model.Text, links Links) Answer {
	return Answer{record: "acceptance " + commit + " by " + hexOf(login), text: paragraphs(
		code(login)+" accepted the ignore comments as they stand in "+shortCommit(commit)+".",
		links.section("Accepted", places, ignoresBytes),
		small([]string{undoing}),
	)}
}

func (d Dismissal) sentence() string { return "Dismissed by " + code(d.By) + ": " + code(d.Reason) }
