package drift

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/invalid"
)

// SingleTagConflicts finds single-tag resources on something whose own resource takes the tag off again.
var SingleTagConflicts = &lint.Check{Name: "single-tag-conflicts", Rules: []*lint.Rule{PerpetualDiffRule}, Run: findSingleTagConflicts}

func findSingleTagConflicts(pass *lint.Pass) {
	writers := singleTagWriters{}
	for _, in := range pass.Tags.Maps() {
		if !cloud.IsSingleTag(in.Type) {
			continue
		}
		pass.Report(writers.rivals(in)...)
		// Another provider may be another account, which has its own tags on a shared subnet or gateway.
		owner := pass.Tags.OwnerOf(in.Resource)
		if owner == nil || owner.Provider != in.Provider || !flow.Taggable(owner) {
			continue
		}
		for _, tag := range in.Entries {
			if !undoes(owner, tag) {
				continue
			}
			fault := lint.TagFault(model.PerpetualDiff, model.Warning, in, tag, func(group lint.Group) lint.Wording { return describeConflict(group, owner) })
			causes := fault.Causes
			fault.Causes = func() []model.Range { return append(causes(), lint.Surroundings(owner)...) }
			switch {
			case flow.EffectiveTags(owner).Has(tag.Key) == model.Yes:
				// The two disagree on the value, and a person must choose.
			case owner.Type == cloud.ScalingGroup:
				fault.Remedy = model.IgnoreInProvider{Resource: owner, Key: tag.Key}
			default:
				fault.Remedy = model.IgnoreChanges{Paths: []model.ChangePath{changePath(owner, []string{"tags"}, tag.Key)}}
			}
			pass.Report(fault)
		}
	}
}

// singleTagWriters holds the first resource to set each key on each thing.
type singleTagWriters map[singleTag]flow.TagMap

type singleTag struct {
	provider *model.Provider
	// The thing is named by a reference, or else by its text or symbol.
	ref                     model.Ref
	resourceType, name, key string
}

// rivals are the faults of a single-tag resource that gives another value than an earlier one does.
func (w singleTagWriters) rivals(in flow.TagMap) []lint.Fault {
	target, id := in.Arg(cloud.TargetOf(in.Type).Argument), singleTag{provider: in.Provider, resourceType: in.Type}
	switch {
	case in.MayNotExist || len(in.Entries) != 1:
		return nil
	case target.IsScalar():
		id.name = target.Text
	case target.Symbol != "":
		id.name = target.Symbol
	case target.Ref != nil && target.Ref.Attribute == "id" && !strings.Contains(target.Ref.Resource, model.StandInKey):
		id.ref = *target.Ref
	default:
		return nil
	}
	tag := in.Entries[0]
	id.key = tag.Key
	first, isSet := w[id]
	if !isSet {
		w[id] = in
	}
	if !isSet || !lint.Disagrees(first.Tags, tag) || len(in.Ignored.Paths)+len(first.Ignored.Paths) > 0 {
		return nil
	}
	return []lint.Fault{contested(in.Resource, first.Resource, tag,
		model.Say("%s (%s) gives the same key another value on the same cloud resource.", model.Quote(first.Address), model.Position(first.Header)),
		model.Say("Delete one of the two, or give them the same value.")).Apart(model.CategoryRepeated)}
}

// undoes reports whether a resource surely removes or overwrites a tag that something else puts on it.
func undoes(owner *model.Resource, tag model.Entry) bool {
	tags, argument := flow.EffectiveTags(owner), "tags"
	if owner.Type == cloud.ScalingGroup {
		if argument = "tag"; tags.Len() > 0 && owner.Provider.Versions.Within(cloud.ReadsOnlyDeclaredGroupTags) != model.No && tags.Has(tag.Key) != model.Yes {
			return false
		}
	}
	if _, ignored := owner.Ignored.Covers(argument, tag.Key); ignored != model.No || flow.Ignored(owner.Provider, tag.Key) != model.No {
		return false
	}
	return lint.Disagrees(tags, tag)
}

func describeConflict(group lint.Group, owner *model.Resource) lint.Wording {
	lines := model.Lines(group.EntriesForResources()...)
	return lint.Wording{
		Headline: model.Say("%s will be added and removed on alternate runs, by %s", group.QuotedKeys(), group.Resources("resource")),
		Detail: model.Say("%s (%s) manages all the tags of the same cloud resource, and undoes any tag that is set elsewhere.",
			model.Quote(owner.Block), model.Position(owner.Header)),
		Advice: model.Say("Set %s in the tags of %s and delete %s, or have %s ignore %s.",
			lines, model.Quote(owner.Block), group.Counted("tag resource"), model.Quote(owner.Block), group.QuotedKeys()),
		Alternative: model.Say("You could also set %s in the tags of %s and delete %s, which may take two applies.",
			lines, model.Quote(owner.Block), group.Counted("tag resource")),
	}
}

// VolumeTagConflicts finds volume_tags that another writer of the same volumes undoes.
var VolumeTagConflicts = &lint.Check{Name: "volume-tag-conflicts", Rules: []*lint.Rule{PerpetualDiffRule}, Run: findVolumeTagConflicts}

func findVolumeTagConflicts(pass *lint.Pass) {
	for _, attachment := range pass.Tags.OfType("aws_volume_attachment") {
		instance := pass.Tags.Named(attachment.Arg("instance_id"), cloud.EC2Instance, "id")
		volume := pass.Tags.Named(attachment.Arg("volume_id"), "aws_ebs_volume", "id")
		if instance == nil || volume == nil {
			continue
		}
		volumeTags := instance.Args.Field("volume_tags")
		if volumeTags.Len() == 0 || flow.OwnTags(volume).Len() == 0 {
			continue
		}
		defaults := flow.DefaultTags(instance.Provider)
		contested := slices.Concat(
			slices.DeleteFunc(volumeTags.Entries(), func(tag model.Entry) bool { return tag.Value.Kind == model.Null || !undoes(volume, tag) }),
			slices.DeleteFunc(flow.OwnTags(volume).Entries(), func(tag model.Entry) bool {
				return !lint.Disagrees(model.Merge(defaults, volumeTags), tag) || flow.Ignored(instance.Provider, tag.Key) != model.No
			}),
		)
		for _, tag := range contested {
			if _, ignored := instance.Ignored.Covers("volume_tags", tag.Key); ignored != model.No {
				continue
			}
			fault := lint.ArgumentFault(model.PerpetualDiff, model.Warning, instance, "volume_tags", volumeTags, func(group lint.Group) lint.Wording {
				return describeVolumeConflict(group, volume)
			})
			fault.AddCauses(attachment.At, volume.At)
			fault.Key, fault.Tag = tag.Key, tag
			// Source: an apply of 6.46.0 on moto.
			fault.Caveat = model.Say("Apply twice: the first apply takes these keys off the attached volumes, and the second puts back their own.")
			pass.Report(invalid.WithDeviceTagsRemedy(pass.Tags, fault))
		}
	}
}

func describeVolumeConflict(group lint.Group, volume *model.Resource) lint.Wording {
	return lint.Wording{
		Headline: model.Say("%s will change back and forth on the volumes of %s", group.QuotedKeys(), group.Resources("instance")),
		Detail: model.Say("%s is read from and written to every attached volume, and %s (%s) sets other tags on one of them.",
			invalid.VolumeTagsArgument, model.Quote(volume.Block), model.Position(volume.Header)),
		Advice: model.Say("Move the map from %s to the %s of the instance's %s.", invalid.VolumeTagsArgument, model.Term("tags"), model.Term("root_block_device")),
	}
}
