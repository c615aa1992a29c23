package analyze_test

import (
	"flag"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

var (
	replayed      = flag.String("replay", "", "Git repositories whose last commits to replay, separated as in PATH")
	replayCommits = flag.Int("commits", 10, "how many commits of each to replay")
)

const replayPolicy = "required:\n  - key: Owner\n  - key: Name\n  - {key: Environment, values: [dev, prod]}\n"

// broughtFaults leaves out those whose instance only has another key: its block gained or lost a count, or its keys became known or unknown.
func broughtFaults(before, after map[string]bool) []string {
	gone := map[string][]string{}
	for fault := range before {
		if block := model.InstanceKey.ReplaceAllString(fault, ""); !after[fault] {
			gone[block] = append(gone[block], fault)
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(fault string) bool {
		return before[fault] || slices.ContainsFunc(gone[model.InstanceKey.ReplaceAllString(fault, "")], func(was string) bool {
			return strings.Count(was, "[*]") != strings.Count(fault, "[*]") || strings.ReplaceAll(was, "[0]", "") == strings.ReplaceAll(fault, "[0]", "")
		})
	})
}

func TestReplayTellsNewInstancesFromThoseWithAnotherKey(t *testing.T) {
	set := func(faults string) map[string]bool {
		all := map[string]bool{}
		for fault := range strings.FieldsSeq(faults) {
			all[fault] = true
		}
		return all
	}
	got := broughtFaults(set(`a["x"] b[*] c d[0] e["x"] f[0]`), set(`a[*] b[0] c[0] d e["y"] f[0] f[1] g[*]`))
	if want := []string{`e["y"]`, "f[1]", "g[*]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func git(t *testing.T, repository, input string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", args...)
	command.Dir, command.Stdin = repository, strings.NewReader(input)
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %q: %v", args, err)
	}
	return string(out)
}

// treeAt leaves out the files that a partial clone lacks.
func treeAt(t *testing.T, repository, commit string) analyzetest.Tree {
	// Each line of the input is an id, and a mode and a path that come back after the size.
	listing := git(t, repository, "", "-c", "core.quotePath=off", "ls-tree", "-r", "--format=%(objectname) %(objectmode) %(path)", commit)
	tree := analyzetest.Tree{}
	for rest := git(t, repository, listing, "cat-file", "--batch=%(objectsize) %(rest)"); rest != ""; {
		var heading string
		heading, rest, _ = strings.Cut(rest, "\n")
		if fields := strings.SplitN(heading, " ", 3); len(fields) == 3 {
			size, err := strconv.Atoi(fields[0])
			if err != nil {
				t.Fatal(err)
			}
			if tree[fields[2]], rest = rest[:size], rest[size+1:]; fields[1] == "120000" {
				tree[fields[2]] = analyzetest.LinkTo + tree[fields[2]]
			}
		}
	}
	return tree
}

// Each commit is taken as a pull request against the one before, and starts from the record that that one left.
func TestReplayOfRealCommits(t *testing.T) {
	if *replayed == "" {
		t.Skip("needs -replay")
	}
	commits, withFaults, faults := 0, 0, 0
	for _, repository := range filepath.SplitList(*replayed) {
		history := strings.Fields(git(t, repository, "", "rev-list", "--first-parent", "--reverse", "-n", strconv.Itoa(*replayCommits+1), "HEAD"))
		request := analyze.Request{Scope: analyze.Scope{Policies: twins.Policy(replayPolicy)}, WithoutFixes: true}
		base := treeAt(t, repository, history[0])
		before, _ := faultsOf(t, request, base, nil)
		var known []source.Record
		for _, commit := range history[1:] {
			head, asPull := treeAt(t, repository, commit), request
			asPull.Change = twins.Change(base, head)
			for _, record := range known {
				asPull.Change.Known = append(asPull.Change.Known, record.After(asPull.Change.Paths))
			}
			after, _ := faultsOf(t, request, head, nil)
			told, report := faultsOf(t, asPull, head, base)
			brought := broughtFaults(before, after)
			commits, withFaults, faults = commits+1, withFaults+min(1, len(brought)), faults+len(brought)
			if missed := slices.DeleteFunc(brought, func(fault string) bool { return told[fault] }); len(missed) > 0 {
				t.Errorf("%s %.8s: missed %d, such as %q; %d roots were judged", filepath.Base(repository), commit, len(missed), missed[0], len(report.Roots))
			}
			base, before, known = head, after, report.Reads
		}
	}
	t.Logf("%d commits, of which %d brought %d faults", commits, withFaults, faults)
}
