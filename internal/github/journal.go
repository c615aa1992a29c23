package github

import (
	"context"
	"slices"
	"strings"
)

// CheckJournal records where a job is about to start a check run, so that the next attempt can end one that was left
// running, even on a commit that has since been pushed away. It is for one goroutine.
type CheckJournal struct {
	// entries read "commit:external id".
	entries []string
	// unfinished counts the check runs that may be running.
	unfinished int
	save       func(context.Context, string) error
}

type journalKey struct{}

// WithCheckJournal returns a context under which StartCheck first saves the journal. Saved is what an earlier attempt
// passed to save.
func WithCheckJournal(ctx context.Context, saved string, save func(context.Context, string) error) (context.Context, *CheckJournal) {
	entries := strings.Fields(saved)
	journal := &CheckJournal{entries: entries, unfinished: len(entries), save: save}
	return context.WithValue(ctx, journalKey{}, journal), journal
}

func noteCheckStart(ctx context.Context, commit, externalID string) error {
	journal, kept := ctx.Value(journalKey{}).(*CheckJournal)
	if !kept {
		return nil
	}
	journal.unfinished++
	if entry := commit + ":" + externalID; !slices.Contains(journal.entries, entry) {
		journal.entries = append(journal.entries, entry)
	}
	return failed("record the check run", journal.save(ctx, strings.Join(journal.entries, " ")))
}

func noteCheckEnd(ctx context.Context) {
	if journal, kept := ctx.Value(journalKey{}).(*CheckJournal); kept {
		journal.unfinished--
	}
}

// EndLeftChecks gives the result to each of the journal's check runs that is still running. When all are known to have
// ended, it makes no request.
func (r *Repository) EndLeftChecks(ctx context.Context, journal *CheckJournal, result CheckResult) error {
	if journal.unfinished <= 0 {
		return nil
	}
	for _, entry := range journal.entries {
		commit, externalID, _ := strings.Cut(entry, ":")
		running, err := r.ownChecks(ctx, commit, new("in_progress"))
		if err != nil {
			return err
		}
		for _, run := range running {
			if run.GetExternalID() != externalID { // Another pull request has the same head.
				continue
			}
			if err := r.FinishCheck(ctx, run.GetID(), result); err != nil {
				return err
			}
		}
	}
	journal.entries, journal.unfinished = nil, 0
	return nil
}
