package inspect

import (
	"maps"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/eval"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
)

// misshapenDefaults finds the default_tags of an AWS provider that are an argument, or a block with no tags level.
func misshapenDefaults(e *eval.Evaluation, tagged []model.ResourceTags) []model.ReaderFault {
	const name = "default_tags"
	var faults []model.ReaderFault
	root := e.RootModule()
	for _, file := range root.Config().Files {
		// JSON writes a block as it writes an argument.
		if file.Body == nil || strings.HasSuffix(file.Path, ".json") {
			continue
		}
		for _, block := range file.Body.Blocks {
			if block.Type != "provider" || !slices.Equal(block.Labels, []string{cloud.AWSProviderType}) {
				continue
			}
			fault := model.ReaderFault{Rule: model.InputIgnored, Severity: model.Error}
			step := model.Step{Kind: model.Setting, Name: name, Block: "provider." + cloud.AWSProviderType}
			if attribute := block.Body.Attributes[name]; attribute != nil {
				given := e.Evaluate(attribute.Expr, root.StandIn().Scope)
				if inner := given.Field("tags"); inner.Kind == model.Map {
					given = inner
				}
				step.At, fault.Tags = expr.Range(attribute.SrcRange), tagsIn(given)
			}
			for _, defaults := range config.BlocksNamed(block, name) {
				for _, key := range slices.Sorted(maps.Keys(defaults.Body.Attributes)) {
					if attribute := defaults.Body.Attributes[key]; defaults.Type == name && key != "tags" {
						step.At = config.Header(defaults)
						origin := model.NewTrail(model.Step{Kind: model.MapEntry, Name: key, At: expr.Range(attribute.SrcRange)})
						fault.Tags = append(fault.Tags, model.Entry{Key: key, Value: e.Evaluate(attribute.Expr, root.StandIn().Scope), Origin: origin})
					}
				}
			}
			first := slices.IndexFunc(tagged, func(tags model.ResourceTags) bool { return tags.Resource.Provider.Name == cloud.AWSProvider })
			if step.At.File == "" || first < 0 {
				continue
			}
			fault.Resource, fault.Input = tagged[first].Resource, model.NewTrail(step)
			fault.Why = model.Say("The provider takes defaults only in the %s of a %s block, so the plan will fail.", model.Quote("tags"), model.Quote(name))
			fault.Advice = model.Say("Write %s.", model.Quote("default_tags { tags = { ... } }"))
			faults = append(faults, fault)
		}
	}
	return faults
}
