package required

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// unreadSubjects makes a resource of no type, with unknown tags, for each call that could not be read.
func unreadSubjects(traced *flow.Result, asked policy.Policy) []subject {
	var unread []subject
	for _, call := range traced.Unread {
		standIn := lint.StandIn(call)
		unread = append(unread, subject{Resource: standIn, writer: standIn, requirements: lint.RequirementsOf(traced, asked, standIn, "")})
	}
	return unread
}

// UnverifiedKeys finds required keys that can be neither confirmed nor ruled out, where the policy makes that a fault.
var UnverifiedKeys = &lint.Check{
	Name: "unverified-keys", Rules: []*lint.Rule{missingRule}, Run: findUnverifiedKeys, PolicyKey: policyKey,
}

func findUnverifiedKeys(pass *lint.Pass) {
	if !slices.ContainsFunc(pass.Policy.RequiredKeys(), pass.Policy.FailsUnverified) {
		return
	}
	isReusable := pass.Tags.Reusable
	for _, subject := range slices.Concat(subjectsOf(pass), unreadSubjects(pass.Tags, pass.Policy)) {
		for i, requirement := range subject.requirements {
			status, tag := subject.status(requirement)
			if status != unverified || requirement.Required == model.No || !pass.Policy.FailsUnverified(requirement.Name) {
				continue
			}
			fault := subject.newFault(model.RequiredTagMissing, &subject.requirements[i])
			// A key that is in doubt at the base and surely missing at the head is a new fault.
			fault.Part, fault.Tag = model.PartUnverified+subject.launchedKind, tag
			fault.OfUnreadCall = subject.Type == ""
			fault = fault.Apart(model.CategoryUnverified)
			fault.Describe = func(group lint.Group) lint.Wording {
				return describeUnverified(group, subject, requirement, tag, isReusable)
			}
			pass.Report(fault)
		}
	}
}

func describeUnverified(group lint.Group, lead subject, requirement policy.Requirement, tag model.Entry, isReusable bool) lint.Wording {
	key := model.Quote(requirement.Key)
	line := model.Lines(model.WriteEntry(requirement.Key, model.Blank))
	why, advice := model.Say("Not all of its tags can be read from source."), model.Say("Add %s here, or provide a plan.", line)
	switch {
	case lead.Type == "":
		why, advice = model.Say("What it creates could not be read."), model.Say("Make its source available, or provide a plan.")
	case isReusable:
		why = model.Say("Nothing here calls this module and it has no provider or backend, so its inputs and default tags are unknown.")
		advice = model.Say("Add %s here, or list the folder under %s in the policy if it is deployed only from elsewhere.", line, model.Quote("skip"))
	case tag.Key != "" && !tag.Value.IsScalar():
		why, advice = model.Say("The value of %s is not known before the apply.", key), model.Say("Write the value out, as %s, or provide a plan.", line)
	case lead.leavesToOthers(requirement.Key):
		why, advice = model.Say("Changes to %s are ignored.", key), model.Say("If something else adds it, list it under %s in the policy.", model.Quote("supplied"))
	case tag.Key != "", !lead.tags.IsOpen():
		why = model.Say("What is asked of %s depends on the environment or path, which is not known.", key)
		advice = model.Say("Name this root's environment under %s in the policy.", model.Quote("environments"))
	}
	if lead.launchedKind != "" {
		why = model.Sentences(model.Say("This is about the "+cloud.Plural(lead.launchedKind)+" that it launches."), why)
	}
	return lint.Wording{
		Headline: model.Say("%s cannot be verified on %s", group.QuotedKeys(), group.Counted("resource")),
		Detail:   model.Sentences(model.Say("The policy (%s) requires %s, and fails what cannot be verified.", model.Position(requirement.At), group.Plural("it", "them")), why),
		Advice:   advice,
	}
}
