package rules

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// valueNotAllowed finds keys whose known value the policy forbids.
func valueNotAllowed(landing *flow.Landing, asked policy.Policy) []Fault {
	var faults []Fault
	for _, bearer := range bearers(landing, asked) {
		for i, demand := range bearer.demands {
			standing, tag := bearer.standing(demand)
			if standing != forbidden || placeholder.MatchString(tag.Value.Text) || tag.Value.Text == "" && isForCopying(landing.Root) {
				continue
			}
			fault, writer := bearer.breach(TagValueNotAllowed, &bearer.demands[i]), bearer.writerOf(tag)
			fault.anchor, fault.alone, fault.tag, fault.describe = model.AnchorOfTag(tag, writer), true, tag, describeValue
			fault.anchor.Block += " " + demand.Key
			fault.causes = func() []model.Range { return slices.Concat(places(tag.Value.Trail), surroundings(bearer.Resource)) }
			if meant, found := meantValue(tag.Value.Text, demand); found && !tag.Value.Sensitive {
				fault.Remedy = model.SetTagValue{Resource: writer, Tag: tag, Value: meant}
			}
			faults = append(faults, fault)
		}
	}
	return faults
}

// isForCopying reports whether a root is there to be copied, so that its empty values are blanks to fill in.
func isForCopying(root string) bool {
	return isExample(root) || slices.ContainsFunc(strings.Split(root, "/"), func(folder string) bool { return folder == "template" || folder == "demo" })
}

// meantValue is the one allowed value that differs from the written one only in case, spacing or punctuation.
func meantValue(written string, demand policy.Demand) (string, bool) {
	candidates := listedValues(demand)
	if len(candidates) == 0 {
		trimmed := strings.TrimSpace(written)
		candidates = slices.Compact([]string{strings.ToLower(trimmed), trimmed, strings.ToUpper(trimmed)})
	}
	candidates = slices.DeleteFunc(candidates, func(value string) bool {
		// Punctuation is part of a number: 1.10 is not 11.0. A * is an AWS wildcard.
		same := strings.EqualFold(value, strings.TrimSpace(written)) ||
			policy.Essence(value) == policy.Essence(written) && digitsOf(written) == "" && !strings.Contains(value, "*")
		return !same || demand.Allows(model.StringValue(value)) == model.No
	})
	if len(candidates) != 1 {
		return "", false
	}
	return candidates[0], true
}

// listedValues are the values that some entry lists and every entry allows.
func listedValues(demand policy.Demand) []string {
	var values []string
	seen := map[string]bool{}
	for _, limit := range demand.Limits() {
		for _, value := range limit.Values {
			if !seen[value] && demand.Allows(model.StringValue(value)) != model.No {
				seen[value], values = true, append(values, value)
			}
		}
	}
	return values
}

// allowedValues completes "it must be", or is nil when any value will do.
func allowedValues(demand *policy.Demand) model.Text {
	if values := listedValues(*demand); len(values) > 0 {
		return model.QuoteAll(values, "or")
	}
	var limits []model.Text
	for _, limit := range demand.Limits() {
		if len(limit.Values) > 0 {
			limits = append(limits, model.Say("one of %s", model.QuoteAll(limit.Values, "or")))
		}
		if limit.Pattern != nil {
			limits = append(limits, model.Say("a match for %s", model.Quote(limit.Pattern.String())))
		}
	}
	return model.Enumerate(limits, "and")
}

func describeValue(group Group) wording {
	tag, demand := group[0].tag, group[0].demand
	values := model.QuoteAll(group.distinct(func(f Fault) string { return f.tag.Value.Text }), "or")
	switch {
	case slices.ContainsFunc(group, func(f Fault) bool { return f.tag.Value.Sensitive }):
		values = model.Say("a sensitive value")
	case len(values) == 1 && tag.Value.Text == "":
		values = model.Say("empty")
	}
	limits := demand.Limits()
	broken := limits[slices.IndexFunc(limits, func(limit policy.Requirement) bool { return !limit.Allows(tag.Value.Text) })]
	detail := model.Say("It must be %s (%s).", allowedValues(demand), model.Place(broken.At))
	if from := tag.Value.Trail.Start(); from.Line > 0 && !tag.Origin.Start().CoversLines(from) {
		detail = model.Sentences(detail, model.Say("The value comes from %s.", model.Place(from)))
	}
	return wording{
		headline:    model.Say("%s will be %s on %s, which the policy does not allow", model.Quote(tag.Key), values, group.bearers()),
		detail:      detail,
		advice:      model.Sentences(model.Say("Give it an allowed value."), policyMessage(demand)),
		alternative: policyMessage(demand),
	}
}
