package drift

import (
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// LabelConflicts finds kubernetes_labels whose labels another resource of the same object takes off again.
var LabelConflicts = &lint.Check{Name: "label-conflicts", Rules: []*lint.Rule{PerpetualDiffRule}, Run: findLabelConflicts}

// object identifies a Kubernetes object in one cluster.
type object struct {
	provider              *model.Provider
	kind, namespace, name string
}

// objectOf fails where the name is not settled, or the resource may not be made.
func objectOf(resource *model.Resource, kind string) (object, bool) {
	name, namespace := resource.Args.At("metadata", "name"), resource.Args.At("metadata", "namespace")
	if namespace.Kind == model.Null {
		namespace = model.StringValue("default")
	}
	return object{resource.Provider, kind, namespace.Text, name.Text}, name.IsScalar() && namespace.IsScalar() && !resource.MayNotExist
}

func findLabelConflicts(pass *lint.Pass) {
	type writer struct {
		object
		manager string
	}
	owners, indexed, writers := map[object]*model.Resource{}, map[string]bool{}, map[writer]*model.Resource{}
	for _, labeler := range pass.Tags.OfType(cloud.LabelsResource) {
		kind := labeler.Arg("kind")
		labeled, isKnown := objectOf(labeler, kind.Text)
		if !isKnown || !kind.IsScalar() {
			continue
		}
		if !indexed[kind.Text] {
			indexed[kind.Text] = true
			for _, owner := range pass.Tags.OfType(cloud.TypesOfKind(kind.Text)...) {
				if owned, isKnown := objectOf(owner, kind.Text); isKnown {
					owners[owned] = owner
				}
			}
		}
		if owner := owners[labeled]; owner != nil {
			reportOwnedLabels(pass, labeler, owner)
			continue
		}
		manager := labeler.Arg("field_manager")
		if manager.Kind == model.Null {
			manager = model.StringValue(cloud.DefaultFieldManager)
		}
		if first := writers[writer{labeled, manager.Text}]; first != nil && manager.IsScalar() {
			reportSharedManager(pass, labeler, first)
		} else if manager.IsScalar() {
			writers[writer{labeled, manager.Text}] = labeler
		}
	}
}

func reportOwnedLabels(pass *lint.Pass, labeler, owner *model.Resource) {
	path := []string{"metadata", "labels"}
	own := flow.AsTags(owner.Args.At(path...))
	mayIgnoreAny := owner.Provider.Settings.Field("ignore_labels").Len() > 0 || owner.Provider.Settings.Field("ignore_labels").IsOpen()
	for _, label := range flow.AsTags(labeler.Args.Field("labels")).Entries() {
		_, ignored := owner.Ignored.CoversKey(path, label.Key)
		isUnseen := own.Has(label.Key) == model.No && (mayIgnoreAny || cloud.IsInternalLabel(label.Key))
		if ignored != model.No || isUnseen || !lint.Disagrees(own, label) {
			continue
		}
		pass.Report(contested(labeler, owner, label,
			model.Say("%s (%s) manages all the labels of the same object, and undoes any that is set elsewhere.", model.Quote(owner.Block), model.Position(owner.Header)),
			model.Say("Move %s to the labels of %s, or have that ignore %s.", model.EntriesSlot, model.Quote(owner.Block), model.KeysSlot)))
	}
}

func reportSharedManager(pass *lint.Pass, labeler, other *model.Resource) {
	others := flow.AsTags(other.Args.Field("labels"))
	for _, label := range flow.AsTags(labeler.Args.Field("labels")).Entries() {
		if _, ignored := other.Ignored.Covers("labels"); ignored == model.No && lint.Disagrees(others, label) {
			pass.Report(contested(labeler, other, label,
				model.Say("%s (%s) labels the same object as the same field manager, so each apply takes the other's labels off.", model.Quote(other.Block), model.Position(other.Header)),
				model.Say("Move %s to %s, or give each resource its own keys and its own %s.", model.EntriesSlot, model.Quote(other.Block), model.Term("field_manager"))))
		}
	}
}

// contested is the fault of a tag that one resource writes and another undoes.
func contested(writer, other *model.Resource, tag model.Entry, why, advice model.Text) lint.Fault {
	fault := lint.LostTag(model.PerpetualDiff, model.Warning, writer, tag, nil, func(group lint.Group) lint.Wording {
		return lint.Wording{
			Headline: model.Say("%s will be set and undone on alternate runs, by %s", group.QuotedKeys(), group.Resources("resource")),
			Detail:   why, Advice: group.Fill(advice),
		}
	})
	causes := fault.Causes
	fault.Causes = func() []model.Range { return append(causes(), lint.Surroundings(other)...) }
	return fault
}
