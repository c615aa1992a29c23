package invalid

import (
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/kube"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// TypedLabels finds the labels that a Helm release's set turns into a boolean or a number.
var TypedLabels = &lint.Check{Name: "typed-labels", Rules: []*lint.Rule{labelRule}, Run: findTypedLabels}

func findTypedLabels(pass *lint.Pass) {
	for _, setting := range kube.TypedSettings(pass.Tags.Index) {
		severity := model.Warning
		switch {
		case convention.IsChartSwitch(setting.Key):
			continue
		case convention.HoldsChartLabels(setting.Holder):
			severity = model.Notice
		case !convention.SelectsNodes(setting.Holder):
			continue
		}
		tag := model.Entry{Key: setting.Key, Value: setting.Value, Origin: setting.Name.Trail}
		fault := lint.LostTag(labelRule.ID, severity, setting.Release, tag, nil, func(group lint.Group) lint.Wording {
			return lint.Wording{
				Headline: model.Say("%s will reach the chart of %s as a "+setting.Becomes, group.QuotedKeys(), group.Resources("release")),
				Detail: model.Say("%s makes a "+setting.Becomes+" of %s. Kubernetes takes only text as a label's value, and refuses it unless the chart adds quotes.",
					model.Term("set"), model.Quote(setting.Value.Text)),
				Advice: model.Say("Add %s beside %s.", lint.Setting("type", model.WriteString("string")), model.Quote(setting.Name.Text)),
			}
		}).Apart(model.Category(setting.Name.Text))
		fault.Part = setting.Name.Text
		if isWrittenOut(setting) {
			fault.Remedy = model.SetArgument{Resource: setting.Release, Path: []string{"set", strconv.Itoa(setting.Position), "type"}, Value: model.StringValue("string")}
		}
		pass.Report(fault)
	}
}

// isWrittenOut reports whether a setting has a block or an object to itself. The type of one in a loop is that of all.
func isWrittenOut(setting kube.TypedSetting) bool {
	steps := setting.Name.Trail.Steps()
	return len(steps) > 1 && steps[0].Kind == model.Literal && steps[len(steps)-1].At.Contains(steps[0].At) && len(steps) <= 3
}
