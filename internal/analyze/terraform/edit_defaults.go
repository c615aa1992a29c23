package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// defaultsSite is where a provider block takes its default tags.
type defaultsSite struct {
	*providerInstance
	path []string
}

// defaultsSiteOf fails for a provider that takes no defaults, or whose block is not in the repository.
func (e editor) defaultsSiteOf(resource *model.Resource) (defaultsSite, bool) {
	instance := e.resources[resource.Address]
	if instance == nil {
		return defaultsSite{}, false
	}
	path, takesDefaults := cloud.DefaultTagsArgument(providerType(resource.Type))
	site := defaultsSite{instance.provider(), path}
	return site, takesDefaults && site.block != nil && e.syntaxOf(site.block.TypeRange.Filename) != nil
}

// find follows the path as far as it is written. Rest is what is missing, and tags is nil unless nothing is.
func (s defaultsSite) find() (within *hclsyntax.Block, rest []string, tags hclsyntax.Expression) {
	within, rest = s.block, s.path
	for ; len(rest) > 1; rest = rest[1:] {
		i := slices.IndexFunc(within.Body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == rest[0] })
		if i < 0 {
			return within, rest, nil
		}
		within = within.Body.Blocks[i]
	}
	if attribute := within.Body.Attributes[rest[0]]; attribute != nil {
		return within, nil, attribute.Expr
	}
	return within, rest, nil
}

// write gives default tags to a provider that has none.
func (s defaultsSite) write(draft *rewrite.Draft, tags string) bool {
	within, rest, _ := s.find()
	isDynamic := func(block *hclsyntax.Block) bool { return config.BlockType(block) == rest[0] }
	if len(rest) == 0 || slices.ContainsFunc(within.Body.Blocks, isDynamic) {
		return false
	}
	last := len(rest) - 1
	draft.Append(within, inBlocks(rest[:last], rest[last]+" = "+tags))
	return true
}

// addDefaults prefers the local that the defaults come from, since whatever else shares it needs the tags too.
func (e editor) addDefaults(remedy model.AddTag) []attempt {
	site, editable := e.defaultsSiteOf(remedy.Resource)
	if !editable || len(remedy.Defaults) == 0 {
		return nil
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(remedy.Defaults)) {
		entries = append(entries, keyText(key)+" = "+quoted(remedy.Defaults[key]))
	}
	title := func(to model.Text) model.Text { return model.Say("add %s to %s", model.QuoteAll(entries, "and"), to) }
	defaults := model.Say("the provider's defaults")
	_, _, tags := site.find()
	if tags == nil {
		return []attempt{func(draft *rewrite.Draft) model.Text {
			if !site.write(draft, braced(entries...)) {
				return nil
			}
			return title(defaults)
		}}
	}
	var attempts []attempt
	offer := func(tags hclsyntax.Expression, name model.Text) {
		if object := lastObjectOf(tags); object != nil {
			attempts = append(attempts, func(draft *rewrite.Draft) model.Text {
				draft.AddEntry(object, strings.Join(entries, separatorIn(object)))
				return title(name)
			})
		}
	}
	if local := site.module.throughLocal(tags); local != tags {
		name, _ := config.Keyword(tags)
		offer(local, model.Quote(name))
	}
	offer(tags, defaults)
	return append(attempts, func(draft *rewrite.Draft) model.Text {
		mergeUnder(draft, tags, "{ "+strings.Join(entries, ", ")+" }")
		return title(defaults)
	})
}

// accountSettings choose whose account a provider works in. Another account's tags may not be true of this one.
var accountSettings = []string{"profile", "assume_role", "assume_role_with_web_identity", "allowed_account_ids", "access_key", "project"}

func (e editor) copyDefaults(remedy model.CopyDefaults) []attempt {
	site, editable := e.defaultsSiteOf(remedy.Resource)
	i := slices.IndexFunc(e.deployment.Resources, func(other *model.Resource) bool { return other.Provider == remedy.From })
	if !editable || i < 0 {
		return nil
	}
	donor, readable := e.defaultsSiteOf(e.deployment.Resources[i])
	if !readable || donor.module != site.module {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Text {
		_, _, tags := donor.find()
		if tags == nil || accountOf(draft, site.block) != accountOf(draft, donor.block) || !site.write(draft, draft.Text(tags.Range())) {
			return nil
		}
		return model.Say("give %s the default tags of %s", model.Quote(site.Block), model.Quote(donor.Block))
	}}
}

func accountOf(draft *rewrite.Draft, provider *hclsyntax.Block) string {
	var written []string
	for _, name := range accountSettings {
		if attribute := provider.Body.Attributes[name]; attribute != nil {
			written = append(written, name, draft.Text(attribute.Expr.Range()))
		}
		for _, block := range provider.Body.Blocks {
			if config.BlockType(block) == name {
				written = append(written, draft.Text(block.Range()))
			}
		}
	}
	return strings.Join(written, "\n")
}

// defaultsOf refers to the defaults of a resource's provider: by the name that the provider is given where that is in
// reach, or else by AWS's data source. The other providers have none, so their defaults are moved into a local.
func (e editor) defaultsOf(resource *model.Resource) tagSource {
	return func(draft *rewrite.Draft, to destination) string {
		site, editable := e.defaultsSiteOf(resource)
		if site.providerInstance == nil {
			return ""
		}
		isAWS := site.Name == cloud.AWSProvider
		// The names in a provider that Terragrunt generates are not the module's own.
		if editable && site.module == to.module && !strings.HasSuffix(site.block.TypeRange.Filename, ".hcl") {
			if _, _, tags := site.find(); tags != nil && (isReference(tags) || !isAWS) {
				return to.module.named(draft, tags, site.block, site.path[0])
			}
		}
		if !isAWS || site.Versions.Within(cloud.HasDefaultTagsData) == model.No {
			return ""
		}
		return defaultTagsData(draft, to, site.providerInstance) + ".tags"
	}
}

// defaultTagsData names the data source that shows a provider's defaults in a module, and adds it if need be.
func defaultTagsData(draft *rewrite.Draft, to destination, provider *providerInstance) string {
	const dataType = "data.aws_default_tags."
	for _, key := range slices.Sorted(maps.Keys(to.module.config.Blocks)) {
		if !strings.HasPrefix(key, dataType) {
			continue
		}
		if instances := to.module.resource(key).instances; len(instances) == 1 && instances[0].each.suffix == "" && instances[0].provider() == provider {
			return key
		}
	}
	name := freeName("current", func(name string) bool { return to.module.config.Blocks[dataType+name] != nil })
	body := "{}"
	if attribute := to.block.Body.Attributes["provider"]; attribute != nil {
		body = braced(draft.Text(attribute.SrcRange))
	}
	draft.Before(to.block.Range(), fmt.Sprintf("data \"aws_default_tags\" %q %s", name, body))
	return dataType + name
}
