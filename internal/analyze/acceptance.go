package analyze

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/policy/ignore"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
)

// UnacceptedComment is an ignore comment that a pull request adds or widens, and that an approver has yet to accept.
type UnacceptedComment struct {
	ignore.Comment
	// ID is how the faults that it would silence name it.
	ID string
}

func (c *checker) needsAcceptance() bool {
	return c.Change != nil && c.Change.IsPullRequest && len(c.policy.Approvers) > 0
}

// unaccepted gives each of a file's comments with the rules that neither the merge base nor an approver has granted it.
func (index commentIndex) unaccepted(file string) []ignore.Comment {
	if left, exists := index.awaiting[file]; exists || len(index.in(file)) == 0 {
		return left
	}
	files, spare := index.siblingFiles(file), ignore.Grants{}
	former := make([]string, len(files))
	for i, sibling := range files {
		former[i] = cmp.Or(index.Change.Renamed[sibling], sibling)
	}
	// A comment that stays in its file comes first, so that a copy of it is what needs an approver.
	for i, was := range index.baseline.base.Read(former) {
		own := ignore.GrantsOf(ignore.Read(was, index.today, rules.IDs))
		// A change to a file that no root reads is not examined, so nobody was asked about its comments.
		if len(own) > 0 && !index.baseline.wasRead(was.Path) && index.baseline.isRead(files[i]) {
			clear(own)
		}
		index.awaiting[files[i]] = own.Subtract(index.in(files[i]))
		spare.Add(own)
	}
	for _, sibling := range files {
		index.awaiting[sibling] = index.withoutAccepted(sibling, spare.Subtract(index.awaiting[sibling]))
	}
	return index.awaiting[file]
}

// siblingFiles lists a file with the changed ones that its code may have moved among. A Terraform block is the same in any
// file of its folder. One that was renamed goes by its new name.
func (c *checker) siblingFiles(file string) []string {
	extension := path.Ext(file)
	if extension != ".tf" && extension != ".tofu" || !slices.Contains(c.Change.Paths, file) {
		return []string{file}
	}
	oldNames := slices.Collect(maps.Values(c.Change.Renamed))
	return slices.DeleteFunc(slices.Clone(c.Change.Paths), func(changed string) bool {
		isSibling := path.Ext(changed) == extension && path.Dir(changed) == path.Dir(file)
		isOldName := changed != file && slices.Contains(oldNames, changed)
		return !isSibling || isOldName
	})
}

// withoutAccepted takes from what is left of a file's comments the rules that an approver has accepted.
func (index commentIndex) withoutAccepted(file string, left []ignore.Comment) []ignore.Comment {
	for _, accepted := range index.Change.Accepted {
		if accepted.Path != file {
			continue
		}
		for i, beyond := range ignore.GrantsOf(ignore.Read(accepted.Unmarked(), index.today, rules.IDs)).Subtract(index.in(file)) {
			left[i].Rules = slices.DeleteFunc(left[i].Rules, func(rule string) bool { return !slices.Contains(beyond.Rules, rule) })
		}
	}
	return left
}

// awaitedFiles lists the files, changed or not, with a comment that would silence a fault once it was accepted.
func (index commentIndex) awaitedFiles() (files []string) {
	if !index.needsAcceptance() {
		return nil
	}
	for _, on := range index.targets {
		for _, fault := range index.summaries[on].faults {
			for _, at := range fault.IgnorableAt() {
				if slices.ContainsFunc(index.unaccepted(at.File), func(comment ignore.Comment) bool { return index.covers(comment, fault, at) }) {
					files = append(files, at.File)
				}
			}
		}
	}
	return files
}

// awaited identifies the comment that would silence a reported fault once it was accepted, if there is one.
func (index commentIndex) awaited(fault lint.Fault) string {
	if !index.needsAcceptance() || fault.Locked {
		return ""
	}
	for _, at := range fault.IgnorableAt() {
		if i := slices.IndexFunc(index.in(at.File), func(comment ignore.Comment) bool { return index.covers(comment, fault, at) }); i >= 0 {
			return index.in(at.File)[i].Digest()
		}
	}
	return ""
}
