package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/source"
)

// deliver commits the fixes if it can, and otherwise answers with their patch.
func (c commandRun) deliver(ctx context.Context, found *analysis, report analyze.Report, left []model.Finding) (outcome, error) {
	head := found.commits.head
	originals, err := head.Read(ctx, pathsOf(report.Rewritten))
	if err != nil {
		return outcome{}, err
	}
	var files []source.File
	var edited []markdown.EditedFile
	for i, original := range originals {
		// A symlink stays one: it is the file that it leads to that changes.
		original.Path = cmp.Or(original.Target, original.Path)
		file := source.File{Path: original.Path, Data: report.Rewritten[i].Data}
		switch twin := slices.IndexFunc(files, func(other source.File) bool { return other.Path == file.Path }); {
		case twin < 0:
			files, edited = append(files, file), append(edited, markdown.EditedFile{File: original, Edits: source.LineEdits(file, original.Data)})
		case !bytes.Equal(files[twin].Data, file.Data):
			return replyWith("Nothing was changed, because %s is read through symlinks that need different fixes.", model.Quote(file.Path)), nil
		}
	}
	obstacle, err := c.obstacleToCommit(ctx)
	if err != nil {
		return outcome{}, err
	}
	if i := slices.IndexFunc(files, func(file source.File) bool { return !head.IsPlainFile(file.Path) }); i >= 0 && obstacle == nil {
		obstacle = model.Say("%s is executable, which a commit by an app would not keep", model.Quote(files[i].Path))
	}
	if obstacle == nil {
		commit, err := c.commit(ctx, head, c.commitMessage(report.Fixed), files)
		if !errors.Is(err, github.ErrCommitRefused) {
			return outcome{answer: markdown.Committed(commit, report.Fixed, left, c.links(found))}, err
		}
		obstacle = model.Say("the branch did not take it (%s)", model.Quote(err.Error()))
	}
	return outcome{answer: markdown.Patch(obstacle, report.Fixed, left, edited, c.links(found))}, nil
}

func pathsOf(files []source.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// obstacleToCommit is nil when the app may write to the pull request's branch.
func (j job) obstacleToCommit(ctx context.Context) (model.Text, error) {
	if j.pull.FromFork {
		return model.Say("the app cannot write to a fork"), nil
	}
	if allowed, err := j.client.CanWriteContents(ctx); !allowed {
		return model.Say("the app does not have write access to contents"), err
	}
	return nil, nil
}

// commit looks at the head when GitHub's answer is lost, while it can still say what the commit fixed. If the commit
// is not there, the command is tried again later, and earlierCommit finds one that came late.
func (j job) commit(ctx context.Context, parent *github.Tree, message github.CommitMessage, files []source.File) (string, error) {
	commit, err := j.client.Commit(ctx, j.pull, message, files)
	if !errors.Is(err, github.ErrUncertain) {
		return commit, err
	}
	if now, lookErr := j.client.PullRequest(ctx, j.pull.Number); lookErr == nil && j.holdsJust(ctx, now.HeadSHA, parent, files) {
		return now.HeadSHA, nil
	}
	return "", err
}

// holdsJust reports whether a commit is seen to differ from parent by these files and by nothing else.
func (j job) holdsJust(ctx context.Context, commit string, parent *github.Tree, files []source.File) bool {
	tree, err := j.client.Tree(ctx, commit)
	if err != nil || !slices.Equal(tree.Differences(parent), slices.Sorted(slices.Values(pathsOf(files)))) {
		return false
	}
	held, err := tree.Read(ctx, pathsOf(files))
	return err == nil && slices.EqualFunc(held, files, func(a, b source.File) bool { return bytes.Equal(a.Data, b.Data) })
}

// earlierCommit is the commit that an earlier attempt at this command made, or empty.
func (c commandRun) earlierCommit(ctx context.Context) (string, error) {
	if c.pull.FromFork {
		return "", nil
	}
	return c.client.CommitWithLine(ctx, c.pull, c.trailer())
}

func (c commandRun) trailer() string { return "Tagtrace-Command: " + c.command }

// commitMessage holds nothing from the pull request, since GitHub acts on mentions and references in it.
func (c commandRun) commitMessage(fixed []model.Finding) github.CommitMessage {
	rules := make([]string, len(fixed))
	for i, finding := range fixed {
		rules[i] = finding.Rule
	}
	slices.Sort(rules)
	return github.CommitMessage{
		Headline: "Fix " + model.Count(len(fixed), "tag fault").String(),
		Body:     fmt.Sprintf("Rules: %s\nAsked for by %s.\n\n%s", strings.Join(slices.Compact(rules), ", "), c.comment.Author, c.trailer()),
	}
}
