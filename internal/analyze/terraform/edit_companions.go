package terraform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

const templateReference = `launch_template {
  id      = %[1]s.id
  version = %[1]s.latest_version
}`

// addTemplate gives a node group a launch template of its own, repeated as the group is.
func addTemplate(draft *rewrite.Draft, group *resourceInstance, source tagSource) model.Text {
	for _, conflicting := range []string{"disk_size", "remote_access", "launch_template"} {
		// These would have to move into the template, and how depends on the image.
		if group.block.Body.Attributes[conflicting] != nil || len(blocksNamed(group.block, conflicting)) > 0 {
			return nil
		}
	}
	tags := source(draft, group.destination())
	if tags == "" {
		return nil
	}
	name := group.module.freeBlockName(cloud.LaunchTemplate, group.block.Labels[1])
	reference := cloud.LaunchTemplate + "." + name
	var paragraphs []string
	for repeater, index := range map[string]string{"count": "[count.index]", "for_each": "[each.key]"} {
		if attribute := group.block.Body.Attributes[repeater]; attribute != nil {
			paragraphs, reference = []string{draft.Text(attribute.SrcRange)}, cloud.LaunchTemplate+"."+name+index
		}
	}
	draft.Before(group.block.Range(), group.companion(draft, cloud.LaunchTemplate, name, paragraphs, specifications(cloud.LaunchedThings, tags, group)))
	draft.Append(group.block, fmt.Sprintf(templateReference, reference))
	return model.Say("give %s a launch template that tags its instances and volumes", model.Quote(group.key))
}

// tagSpotInstance tags the instance once the request has one, which the request must therefore wait for.
func tagSpotInstance(draft *rewrite.Draft, request *resourceInstance, source tagSource) model.Text {
	const waits, tagType = "wait_for_fulfillment", "aws_ec2_tag"
	unset := request.block.Body.Attributes[waits] == nil
	tags := source(draft, request.destination())
	if tags == "" || request.each.suffix != "" || !unset && request.args.Field(waits).Truth() != model.Yes {
		return nil
	}
	if unset {
		draft.AddArgument(request.block, waits+" = true")
	}
	settings := "resource_id = " + request.key + ".spot_instance_id\nkey         = each.key\nvalue       = each.value"
	name := request.module.freeBlockName(tagType, request.block.Labels[1])
	draft.After(request.block.Range(), request.companion(draft, tagType, name, []string{"for_each = " + tags}, settings))
	return model.Say("tag the instance of %s with %s", model.Quote(request.key), model.Quote(tagType))
}

// companion writes a resource that goes with another, by the same provider and in the same region.
func (r *resourceInstance) companion(draft *rewrite.Draft, resourceType, name string, repetition []string, settings string) string {
	paragraphs := slices.Clone(repetition)
	for _, placement := range []string{"provider", "region"} {
		if attribute := r.block.Body.Attributes[placement]; attribute != nil {
			paragraphs = append(paragraphs, draft.Text(attribute.SrcRange))
		}
	}
	return fmt.Sprintf("resource %q %q %s", resourceType, name, braced(strings.Join(append(paragraphs, settings), "\n\n")))
}

func (m *moduleInstance) freeBlockName(resourceType, wanted string) string {
	return freeName(wanted, func(name string) bool { return m.config.Blocks[resourceType+"."+name] != nil })
}
