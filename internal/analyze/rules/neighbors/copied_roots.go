package neighbors

import (
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// CopiedRoots finds a root or an environment whose tag names one of its siblings, and not itself.
var CopiedRoots = lint.Survey[rootTags, rootCopy]{Summarize: summarizeRoot, MayBring: rootTags.differsFrom, Compare: compareRoots, Report: reportRootCopies}.
	As(&lint.Check{Name: "copied-roots", Rules: []*lint.Rule{copiedRule}, IsConvention: true})

// rootTags is what a deployment writes.
type rootTags struct {
	root, environment string
	tags              []writtenTag
}

func summarizeRoot(pass *lint.Pass) rootTags {
	summary := rootTags{root: pass.Tags.Root, environment: pass.Tags.Environment}
	if !pass.Tags.IsLibrary() {
		summary.tags = writtenTags(pass)
	}
	return summary
}

// differsFrom is true of any new or moved deployment that has tags, since a copy writes nothing that the original did not.
func (r rootTags) differsFrom(before []rootTags) bool {
	if len(before) != 1 || before[0].root != r.root || before[0].environment != r.environment {
		return len(r.tags) > 0
	}
	return writesAnew(r.tags, before[0].tags)
}

// steps are the folders of the root, and then its environment unless those say the same.
func (r rootTags) steps() []string {
	steps := strings.Split(r.root, "/")
	if r.environment != "" && !wordsOfName(r.root).hasAll(wordsOfName(r.environment)) {
		steps = append(steps, r.environment)
	}
	return steps
}

// place is a deployment among those whose steps differ from its own in just one.
type place struct {
	// pattern has the other steps.
	pattern, step string
}

func (r rootTags) places() (places []place) {
	steps := r.steps()
	for i, step := range steps {
		places = append(places, place{strings.Join(slices.Concat(steps[:i], []string{"*"}, steps[i+1:]), "/"), step})
	}
	return places
}

// rootHabit is what sibling deployments do with one key.
type rootHabit struct {
	// users has the step of each that writes the key, and whether some value follows that step.
	users     map[string]bool
	followers int
	// originals gives the deployment that each value follows.
	originals map[string]original
	// prefixes counts the followers whose value is their step after some text.
	prefixes map[string]int
}

type original struct {
	step, label string
	at          model.Range
}

// rootCopy is a tag that names another deployment.
type rootCopy struct {
	tag writtenTag
	// named are the words that it should not have. Meant is empty unless the siblings settle the right value.
	named  words
	meant  string
	detail model.Text
}

type rootHabits struct {
	bySiblings map[[2]string]*rootHabit
	folders    folderHabits
}

func compareRoots(all []rootTags) func(rootTags) []rootCopy {
	type member struct {
		*rootTags
		step string
	}
	sets := map[string][]member{}
	for i := range all {
		for _, at := range all[i].places() {
			if len(all[i].tags) > 0 {
				sets[at.pattern] = append(sets[at.pattern], member{&all[i], at.step})
			}
		}
	}
	habits, split := rootHabits{map[[2]string]*rootHabit{}, folderHabitsOf(all)}, lint.Memo[string, words]{}
	for pattern, set := range sets {
		names := make([]words, len(set))
		for i, one := range set {
			names[i] = wordsOfName(one.step)
		}
		shared := sharedBy(names)
		for i, one := range set {
			own := names[i].without(shared)
			for _, tag := range one.tags {
				if len(set) > 1 {
					follows := split.Get(tag.text, func() words { return convention.NameWords(tag.text) }).hasAny(own)
					habits.of(pattern, tag.key).add(original{one.step, one.label(one.step), tag.valueAt}, tag.text, follows)
				}
			}
		}
	}
	return habits.judge
}

// label names a deployment beside those that differ from it in a step.
func (r rootTags) label(step string) string {
	if step == r.environment {
		return step
	}
	return r.root
}

func (h rootHabits) of(pattern, key string) *rootHabit {
	id := [2]string{pattern, key}
	if h.bySiblings[id] == nil {
		h.bySiblings[id] = &rootHabit{users: map[string]bool{}, originals: map[string]original{}, prefixes: map[string]int{}}
	}
	return h.bySiblings[id]
}

func (h *rootHabit) add(by original, text string, follows bool) {
	if follows && !h.users[by.step] {
		h.followers++
		if prefix, endsInStep := strings.CutSuffix(text, by.step); endsInStep {
			h.prefixes[prefix]++
		}
	}
	h.users[by.step] = h.users[by.step] || follows
	if _, exists := h.originals[text]; follows && !exists {
		h.originals[text] = by
	}
}

func (h rootHabits) judge(own rootTags) (copies []rootCopy) {
	places := own.places()
	for _, tag := range own.tags {
		found, isCopy := h.folders.judge(own, tag)
		for i := 0; i < len(places) && !isCopy; i++ {
			if habit := h.bySiblings[[2]string{places[i].pattern, tag.key}]; habit != nil {
				found, isCopy = habit.judge(own, places[i], tag)
			}
		}
		if isCopy {
			copies = append(copies, found)
		}
	}
	return copies
}

func (h *rootHabit) judge(own rootTags, at place, tag writtenTag) (rootCopy, bool) {
	from, exists := h.originals[tag.text]
	if !exists || from.step == at.step || convention.PointsElsewhere(tag.key) {
		return rootCopy{}, false
	}
	name, theirs, value := wordsOfName(at.step), wordsOfName(from.step), words(convention.NameWords(tag.text))
	named := theirs.without(name)
	if !value.names(theirs, name) || wordsOfName(at.pattern).hasAny(named) || len(name) == 0 {
		return rootCopy{}, false
	}
	followers, others := h.followers, len(h.users)
	followsElsewhere, isUser := h.users[at.step]
	if isUser {
		others--
	}
	if followsElsewhere {
		followers--
	}
	// One environment is never another. What is no environment, such as a shared network, may well belong to one.
	if named.stage() != "" {
		if name.stage() == "" || name.stage() == named.stage() || followers < others {
			return rootCopy{}, false
		}
	} else if followers < leastFollowers || followers < others || followsElsewhere && !convention.NamesResource(tag.key) {
		return rootCopy{}, false
	}
	found := rootCopy{tag: tag, named: named, detail: model.Say(
		"That value names %s, which has it too%s, so %s looks like a copy that kept it.", model.Quote(from.label), lint.PlaceNote(from.at), model.Quote(own.label(at.step)))}
	if followers > 1 {
		found.detail = model.Sentences(found.detail, model.Say("In %s like it, %s follows the name of each.", model.Count(followers, "other"), model.Quote(tag.key)))
	}
	if prefix, endsInStep := strings.CutSuffix(tag.text, from.step); endsInStep && followers > 1 && h.prefixes[prefix] == h.followers {
		found.meant = prefix + at.step
	}
	return found, true
}

// folderHabits counts, for a key and the start of its value, the roots that go on with their own folder, and those that do not.
type folderHabits map[string][]folderHabit

type folderHabit struct {
	prefix            string
	followers, others int
}

func folderHabitsOf(all []rootTags) folderHabits {
	habits := folderHabits{}
	for _, one := range all {
		for _, tag := range one.tags {
			prefix, follows := strings.CutSuffix(strings.TrimSuffix(tag.text, "/"), one.root)
			isPath := strings.HasSuffix(prefix, "/") || prefix == "" && strings.Contains(one.root, "/")
			if follows && isPath && len(habits[tag.key]) < maxStrays && !slices.ContainsFunc(habits[tag.key], func(h folderHabit) bool { return h.prefix == prefix }) {
				habits[tag.key] = append(habits[tag.key], folderHabit{prefix: prefix})
			}
		}
	}
	counted := map[[3]string]bool{}
	for _, one := range all {
		for _, tag := range one.tags {
			for i, habit := range habits[tag.key] {
				if folder, id := habit.folderIn(tag.text), [3]string{one.root, tag.key, habit.prefix}; folder != "" && !counted[id] {
					if counted[id] = true; folder == one.root {
						habits[tag.key][i].followers++
					} else {
						habits[tag.key][i].others++
					}
				}
			}
		}
	}
	return habits
}

// folderIn is the folder that a value names in the habit's way, or empty.
func (h folderHabit) folderIn(text string) string {
	folder, starts := strings.CutPrefix(text, h.prefix)
	if !starts || strings.Contains(text, model.UnknownText) || h.prefix == "" && (!strings.Contains(folder, "/") || strings.Contains(folder, ":")) {
		return ""
	}
	return strings.TrimSuffix(folder, "/")
}

// isFollowedIn reports whether a root names its own folder somewhere, so that it names another on purpose.
func (h folderHabit) isFollowedIn(own rootTags, key string) bool {
	return slices.ContainsFunc(own.tags, func(tag writtenTag) bool { return tag.key == key && h.folderIn(tag.text) == own.root })
}

// judge passes a folder above or below the root, and a line that is not in the root's own folder.
func (h folderHabits) judge(own rootTags, tag writtenTag) (rootCopy, bool) {
	for _, habit := range h[tag.key] {
		folder := habit.folderIn(tag.text)
		isRelated := strings.HasPrefix(own.root+"/", folder+"/") || strings.HasPrefix(folder, own.root+"/")
		isOwnLine := strings.HasPrefix(path.Dir(tag.valueAt.File)+"/", own.root+"/")
		if folder != "" && !isRelated && isOwnLine && habit.followers >= leastFollowers && habit.followers > habit.others && !habit.isFollowedIn(own, tag.key) {
			return rootCopy{tag: tag, named: wordsOfName(folder).without(wordsOfName(own.root)), meant: habit.prefix + own.root, detail: model.Say(
				"That value names the folder %s, but this root is in %s. In %s, %s names the root's own folder.",
				model.Quote(folder), model.Quote(own.root), model.Count(habit.followers, "other root"), model.Quote(tag.key))}, true
		}
	}
	return rootCopy{}, false
}

func reportRootCopies(pass *lint.Pass, copies []rootCopy) {
	byTag := map[writtenTag][]rootCopy{}
	for _, one := range copies {
		byTag[one.tag] = append(byTag[one.tag], one)
	}
	eachUse(pass, byTag, func(in writtenMap, tag model.Entry, found rootCopy) {
		piece := pieceWith(tag.Value, found.named)
		// A resource that is named for the other is there on its behalf, and a line for both is no copy.
		if wordsOfName(in.Address).hasAll(found.named) && found.meant == "" || !isWrittenFor(pass.Tags, wayOf(piece, tag)) {
			return
		}
		fault := oddTag(pass, copiedRule, in, tag, found.describe)
		fault.Anchor = anchorOfPiece(piece, tag, in.Resource).In(model.CategoryCopied)
		if fault.Topic = fault.Anchor.At.File + " " + strings.Join(found.named, " "); found.meant != "" {
			fault.Remedy = settingTo(found.meant, in, tag)
		}
		// A line in the root's own folder can go wrong by being moved.
		if at := fault.Anchor.At; !strings.HasPrefix(at.File, pass.Tags.Root+"/") && isOldLine(pass, at) {
			fault.Age = lint.Existing
		}
		pass.Report(fault)
	})
}

// isWrittenFor reports whether a value was written for a deployment alone: in its environment's file, or in a root that has no
// environments. A variable's default is there to be replaced, and a module's own text is the same for every caller.
func isWrittenFor(traced *flow.Result, way *model.Trail) bool {
	file := way.Start().File
	if traced.Environment != "" && wordsOfName(file).hasAll(wordsOfName(traced.Environment)) {
		return true
	}
	dir := path.Dir(file)
	return traced.Environment == "" && (dir == traced.Root || strings.HasPrefix(traced.Root, dir+"/"))
}

func (c rootCopy) describe(group lint.Group) lint.Wording {
	advice := model.Say("Write its own name there.")
	if c.meant != "" {
		advice = model.Say("Make it %s.", quoteValue(c.meant))
	}
	own := group.Filter(func(f lint.Fault) bool { return f.Key == c.tag.key && f.Tag.Value.KnownText() == c.tag.text })
	detail := model.Sentences(c.detail, alsoKept(group))
	if len(group.Keys()) == 1 && len(own) < len(group) {
		detail = model.Sentences(detail, model.Say("Other values of it here have the same name in them."))
	}
	return lint.Wording{
		Headline: model.Say("%s will be %s on %s", model.Quote(c.tag.key), quoteValue(c.tag.text), holders(own)), Detail: detail, Advice: advice,
	}
}
