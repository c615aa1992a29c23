package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/memo"
)

// Provider is one provider configuration. Block and module are nil for one that no source declares.
type Provider struct {
	model    *model.Provider
	block    *hclsyntax.Block
	module   *Module
	settings model.Value
}

// Provider finds the configuration that a name such as "aws.east" stands for in the module.
func (m *Module) Provider(name, providerType string) *Provider {
	provider := m.providers.Get(name+" "+providerType, func() *Provider {
		// An empty block in a called module only declares what its caller passes. In a root it is a configuration.
		isSeenRoot := m.parent == nil && m.evaluation.setup.SeesProviders
		if block, exists := m.config.Provider(name); exists || block != nil && isSeenRoot {
			// OpenTofu can repeat a provider, so only what all of its instances share is known.
			settings := m.evaluation.body(block.Body, m.StandIn().Scope, model.Step{Block: "provider." + name, Owner: m.inside("provider." + name)})
			provider := m.evaluation.newProvider(name, providerType, settings)
			provider.block, provider.module, provider.model.At = block, m, expr.Range(block.Range())
			provider.model.Block = "provider." + name
			return provider
		}
		isDefault := name != "" && !strings.Contains(name, ".")
		if m.parent != nil {
			if passed, listed := m.passedProvider(name); listed {
				return m.parent.Provider(passed, providerType)
			}
			if isDefault {
				return m.parent.Provider(name, providerType)
			}
		}
		if _, declared := m.config.Blocks["provider."+name]; isSeenRoot && (isDefault || declared) {
			return m.evaluation.newProvider(name, providerType, model.NullValue)
		}
		return m.evaluation.newProvider(name, providerType, model.Value{})
	})
	if provider == nil {
		// The provider's settings depend on something that it makes.
		return m.evaluation.newProvider(name, providerType, model.Value{})
	}
	return provider
}

// passedProvider is the caller's name for a provider in the call's providers map, or empty if that is unreadable.
func (m *Module) passedProvider(name string) (passed string, listed bool) {
	attribute, exists := m.callBlock.Body.Attributes["providers"]
	if !exists {
		return "", false
	}
	mapping, isMap := attribute.Expr.(*hclsyntax.ObjectConsExpr)
	if !isMap {
		return "", true
	}
	for _, item := range mapping.Items {
		if key, _ := config.Keyword(item.KeyExpr); key == name {
			return config.ProviderName(item.ValueExpr), true
		}
	}
	return "", false
}

func (e *Evaluation) newProvider(name, providerType string, settings model.Value) *Provider {
	installed := providerType
	if local, _, _ := strings.Cut(name, "."); local == providerType+"-beta" {
		// google-beta serves the types of google, and has a version of its own.
		installed = local
	}
	provider := model.NewProvider(e.providerPackage(installed))
	provider.Settings, provider.IsLegacy = settings, e.IsLegacy()
	if argument, exists := cloud.DefaultTagsArgument(providerType); exists {
		provider.DefaultTags = settings.At(argument...)
	}
	if settings.Kind != model.Unknown {
		provider.IgnoredKeys, provider.IgnoredPrefixes = cloud.IgnoredTags(settings)
	}
	return &Provider{model: provider, settings: settings}
}

// providerPackage takes the version from the root's lock file, or else from every constraint that applies.
func (e *Evaluation) providerPackage(providerType string) model.Package {
	return memo.Map[model.Package](e.packages).Get(providerType, func() model.Package {
		var requirements []config.Requirement
		for _, module := range e.closure {
			requirements = append(requirements, module.Requirements...)
		}
		wanted := packageMeeting(providerType, append(requirements, e.legacyRequirements(providerType)...))
		if lock := e.lockFile(); lock != nil && lock.Body != nil {
			// Terraform will not run with a lock that the constraints have left behind, so it is about to change.
			locked := packageMeeting(providerType, config.Locked(lock.Body))
			if locked.Written != "" && (wanted.Versions.Empty() || locked.Versions.Within(wanted.Versions) != model.No) {
				return locked
			}
		}
		return wanted
	})
}

// packageMeeting narrows a provider's versions by those of the requirements that are for it.
func packageMeeting(providerType string, requirements []config.Requirement) model.Package {
	found := model.Package{Name: "hashicorp/" + providerType}
	var written []string
	for _, requirement := range requirements {
		if requirement.Provider != providerType {
			continue
		}
		found.IsThirdParty = found.IsThirdParty || requirement.IsThirdParty
		if narrowed := found.Versions.Intersect(config.Admitted(requirement.Constraint)); narrowed != found.Versions {
			found.Versions, found.Sources = narrowed, append(found.Sources, requirement.At)
			written = append(written, requirement.Constraint)
		}
	}
	found.Written = strings.Join(written, ", ")
	return found
}

// ProvidersInReach lists the configurations of a provider that a module which cannot be read inherits, or is passed.
func (m *Module) ProvidersInReach(defaultName, cloudName string) []*model.Provider {
	names := []string{defaultName}
	if attribute := m.callBlock.Body.Attributes["providers"]; attribute != nil {
		if _, isReplaced := m.passedProvider(defaultName); isReplaced {
			names = nil
		}
		for _, reference := range attribute.Expr.Variables() {
			names = append(names, strings.Join(config.StepsOf(reference)[:min(len(reference), 2)], "."))
		}
	}
	providers := make([]*model.Provider, len(names))
	for i, name := range names {
		providers[i] = m.parent.Provider(name, cloudName).model
	}
	return providers
}
