package review

import (
	"context"
	"errors"
	"time"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

const (
	// maxStarts is how often one Review starts over for a moved head before it lets other jobs have a turn.
	maxStarts      = 3
	abandonTimeout = 5 * time.Second
	// staleAfter is how old a reading of the conversation may be when writing starts.
	staleAfter = 10 * time.Second
)

var errMoved = errors.New("the pull request changed during its review")

// ErrModuleOutage follows a review that was concluded without a module, whose host may answer a later one.
var ErrModuleOutage = errors.New("a module's host is down or rate-limited")

// job is the review of one head of a pull request.
type job struct {
	client  *github.Repository
	pull    github.PullRequest
	repo    Repository
	modules Modules
	// queuedOn is the parent of a merge group's commit, and empty for a pull request.
	queuedOn string
	// once is set when the review is made without the app.
	once *Once
}

// Review makes a pull request's threads, summary and check say what is true of its head. Doing so twice posts nothing
// twice. An error means that it should be tried again.
func (r *Reviewer) Review(ctx context.Context, repo Repository, number int) (err error) {
	j := r.job(repo)
	for range maxStarts {
		if j.pull, err = j.client.PullRequest(ctx, number); err == nil && j.pull.Open {
			err = j.run(ctx)
		}
		if !errors.Is(err, errMoved) {
			return worthRetrying(ctx, err)
		}
		zerolog.Ctx(ctx).Info().Str("commit", j.pull.HeadSHA).Msg("the pull request changed; starting over")
	}
	return errMoved
}

// run shows a check as running only if there is something to wait for.
func (j job) run(ctx context.Context) error {
	found := &analysis{}
	if err := j.triage(ctx, found); err != nil {
		return err
	}
	if !found.needsAnalysis() {
		return j.conclude(ctx, found, 0)
	}
	check, err := j.client.StartCheck(ctx, j.pull)
	if err != nil {
		return err
	}
	err = j.conclude(ctx, found, check)
	if err != nil && !errors.Is(err, ErrModuleOutage) {
		j.abandon(ctx, check, err)
	}
	return err
}

// conclude takes a review from its triage to its check run, which is written last. Running is 0 if none was started.
func (j job) conclude(ctx context.Context, found *analysis, running int64) error {
	if err := j.analyzeChange(ctx, found); err != nil {
		return err
	}
	// A merge queue acts on the first conclusion.
	found.willRetry = found.report.MetOutage() && j.queuedOn == ""
	conversation, err := j.loadConversation(ctx, found)
	if err != nil {
		return err
	}
	result, err := j.answer(ctx, found, conversation)
	if err != nil {
		return err
	}
	if err := j.client.Conclude(ctx, j.pull, conversation, running, result); err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Str("commit", j.pull.HeadSHA).Str("conclusion", string(result.Conclusion)).
		Str("result", result.Title).Msg("reviewed")
	if found.willRetry {
		return ErrModuleOutage
	}
	return nil
}

// publish reads the conversation and answers it.
func (j job) publish(ctx context.Context, found *analysis) (github.CheckResult, error) {
	conversation, err := j.loadConversation(ctx, found)
	if err != nil {
		return github.CheckResult{}, err
	}
	return j.answer(ctx, found, conversation)
}

// answer writes the threads and the summary, and returns what the check run should say. A draft and a merge
// group get the check run alone.
func (j job) answer(ctx context.Context, found *analysis, conversation github.Conversation) (_ github.CheckResult, err error) {
	if j.queuedOn == "" && j.once == nil {
		found.placer.offers, err = j.offers(ctx)
	}
	if err != nil {
		return github.CheckResult{}, err
	}
	found.placer.offers.Links = j.links(found)
	if j.pull.Draft || j.queuedOn != "" {
		return checkResult(found.summary(j.pull.HeadSHA, found.withoutThreads())), nil
	}
	threads, err := j.reconcileThreads(ctx, found, conversation)
	if err != nil {
		return github.CheckResult{}, err
	}
	summary := found.summary(j.pull.HeadSHA, threads)
	return checkResult(summary), j.reconcileSummary(ctx, conversation, summary, found.deservesComment(summary))
}

// loadConversation reads the conversation, and does any analysis that it calls for. If that was slow it reads again, since the
// head may have moved meanwhile.
func (j job) loadConversation(ctx context.Context, found *analysis) (github.Conversation, error) {
	conversation, err := j.readConversation(ctx)
	read := time.Now()
	if err == nil {
		err = j.loadDecisions(ctx, found, conversation)
	}
	if err == nil && !j.pull.Draft && j.queuedOn == "" {
		_, err = j.matchThreads(ctx, found, conversation.OwnThreads)
	}
	if err == nil && time.Since(read) > staleAfter {
		return j.readConversation(ctx)
	}
	return conversation, err
}

// readConversation gives errMoved if the pull request is no longer the one that was analyzed. It is read after the
// analysis, whose patches were those of whatever the head was when they were listed.
func (j job) readConversation(ctx context.Context) (github.Conversation, error) {
	if j.pull.Number == 0 {
		return github.Conversation{}, nil
	}
	conversation, err := j.client.Conversation(ctx, j.pull.Number)
	if err == nil && j.queuedOn == "" && !conversation.IsOf(j.pull) {
		return conversation, errMoved
	}
	return conversation, err
}

// offers is what a footer may tell people to try.
func (j job) offers(ctx context.Context) (markdown.Offers, error) {
	obstacle, err := j.obstacleToCommit(ctx)
	return markdown.Offers{Commands: true, Commit: obstacle == nil}, err
}

// abandon is the one write made after ctx is cancelled: the check run is this job's alone, and nothing else would end
// it. It is cancelled rather than neutral, so that an outage does not satisfy a required check.
func (j job) abandon(ctx context.Context, check int64, cause error) {
	result := github.CheckResult{
		Conclusion: github.Canceled,
		Title:      "The review was interrupted",
		Summary:    "It will be tried again. If no new result appears, comment `/tagtrace recheck` on the pull request.",
	}
	if errors.Is(cause, errMoved) {
		result.Title, result.Summary = "The pull request changed", "Its newest commit has a review of its own."
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
	defer cancel()
	if err := j.client.FinishCheck(ctx, check, result); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Int64("check_run", check).Msg("check run left unfinished")
	}
}

// links says where the places of an analysis are.
func (j job) links(found *analysis) markdown.Links {
	return j.linksAt(found.commits, found.policyFiles)
}

// linksAt gives no links for an analysis that stopped at a limit, which has no commits.
func (j job) linksAt(read commits, policyFiles []string) markdown.Links {
	if read.head == nil {
		return markdown.Links{}
	}
	return markdown.Links{
		Repository: j.pull.RepositoryURL, Head: j.pull.HeadSHA, MergeBase: read.MergeBase, Tip: read.Tip,
		InHead: read.head.Has, Policies: policyFiles,
	}
}
