package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/bugs"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/preview"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/settings"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/versions"
)

// applyOptions gives a node the parent, providers and hooks of its options.
func (e *Run) applyOptions(n *Node, options program.Options) {
	n.parent = e.nodeOf(options.Parent)
	n.providersOpen = n.parent == nil && options.Parent.Kind != model.Null || options.Unreadable
	n.hooks = [2][]program.Hook{program.Transformation: options.Transformations, program.Transform: options.Transforms}
	n.providers = map[string]*model.Provider{}
	for _, given := range append(options.Providers[:len(options.Providers):len(options.Providers)], options.Provider) {
		if named := e.nodeOf(given); named != nil && named.Role == ExplicitProvider && given.Ref.Attribute == "" {
			n.providers[PackageOf(named.Token)] = named.Resource.Provider
		} else if given.Kind != model.Null && !isKubernetesProvider(given) {
			n.providersOpen = true
		}
	}
}

// isKubernetesProvider recognizes the provider that an EKS cluster makes for itself, which has no say in tags.
func isKubernetesProvider(given model.Value) bool {
	return given.Ref != nil && given.Ref.Attribute == "provider"
}

// providerOf finds the configuration that a node uses for a package: its own, its nearest ancestor's, or the default.
func (e *Run) providerOf(n *Node, pkg string) *model.Provider {
	for ; n != nil; n = n.parent {
		if named := n.providers[pkg]; named != nil {
			return named
		}
		if n.providersOpen {
			return e.newProvider(pkg, func(string) model.Value { return model.Value{} })
		}
	}
	return e.defaultProvider(pkg)
}

// cloudOf names the package whose provider a packaged component gives its children.
func cloudOf(pkg string) string {
	switch {
	case slices.Contains(cloudProviders, pkg):
		return pkg
	case strings.HasPrefix(pkg, "gcp"), strings.HasPrefix(pkg, "google"):
		return "gcp"
	case strings.HasPrefix(pkg, "azure"):
		return "azure-native"
	}
	return "aws"
}

// ProviderOfChildren finds the configuration that a packaged component gives what it makes.
func (e *Run) ProviderOfChildren(component *Node) *model.Provider {
	return e.providerOf(component, cloudOf(PackageOf(component.Token)))
}

// ProviderNode finds the explicit provider that a configuration comes from, or nil.
func (e *Run) ProviderNode(provider *model.Provider) *Node { return e.explicit[provider] }

// UsesDefaultProvider reports whether the stack's settings configure a node's provider.
func (e *Run) UsesDefaultProvider(n *Node) bool {
	return n.Resource.Provider == e.defaults[PackageOf(n.Token)]
}

// ProviderOfSettings gives the default provider that the settings in a namespace configure, or nil if they are for none.
func (e *Run) ProviderOfSettings(namespace string) *model.Provider {
	if !slices.Contains(cloudProviders, namespace) && e.defaults[namespace] == nil {
		return nil
	}
	return e.defaultProvider(namespace)
}

func (e *Run) defaultProvider(pkg string) *model.Provider {
	if e.defaults[pkg] == nil {
		provider := e.newProvider(pkg, func(key string) model.Value {
			value, _ := e.lookUpSetting(pkg, key)
			return value
		})
		if steps := provider.DefaultTags.Trail.Steps(); len(steps) > 0 {
			provider.At = steps[len(steps)-1].At
		} else if place := e.PlaceOfDefaults(pkg); place != (settings.Place{}) {
			provider.At, provider.Block = cmp.Or(place.Setting, place.Config, place.Last), "config."+pkg+":"+program.DefaultsSetting[pkg]
			// Only the first line counts, or every other setting would be a cause of what the provider does.
			provider.At.EndLine, provider.IsImplicit = provider.At.Line, true
		}
		e.defaults[pkg] = provider
	}
	return e.defaults[pkg]
}

// PlaceOfDefaults is where the settings give a package's default provider its default tags, or would.
func (e *Run) PlaceOfDefaults(pkg string) settings.Place {
	if e.stack == nil || program.DefaultsSetting[pkg] == "" {
		return settings.Place{}
	}
	return e.stack.PlaceOf(pkg, program.DefaultsSetting[pkg])
}

// HasStackSettings reports whether the stack's file has a map of settings.
func (e *Run) HasStackSettings() bool { return e.stack != nil && e.stack.HasSettings() }

// configure makes the configuration that an explicit provider stands for. It reads none of the stack's settings.
func (e *Run) configure(n *Node) {
	pkg := PackageOf(n.Token)
	provider := e.newProvider(pkg, n.Args.Field)
	provider.At, provider.Block, provider.Settings = n.Resource.At, n.Resource.Block, names.Arguments(n.Args)
	provider.Displaced = e.defaultProvider(pkg)
	n.Resource.Provider, e.explicit[provider] = provider, n
}

func (e *Run) newProvider(pkg string, setting func(key string) model.Value) *model.Provider {
	provider := model.NewProvider(versions.OfProvider(pkg, e.VersionOf(pkg, model.NullValue)))
	provider.Unapplied = map[model.UpdateKind]model.ReaderFault{}
	plugin := &Node{Token: names.ProviderPrefix + pkg, Version: e.VersionOf(pkg, model.NullValue)}
	provider.SDK = &plugin.Version.Versions
	for change, bug := range bugs.UnappliedChanges {
		if plugin.hasBug(bug) == model.Yes {
			provider.Unapplied[change] = e.describeBug(bug, plugin, plugin, nil)
		}
	}
	switch pkg {
	case "aws":
		provider.DefaultTags = convention.UnlessPlaceholdersIn(preview.DecodeJSON(setting(program.DefaultsSetting[pkg])).Field("tags"))
		// An unknown ignoreTags counts as none: few stacks have one, and allowing for it would make every tag unknown.
		if ignored := preview.DecodeJSON(setting("ignoreTags")); ignored.Kind == model.Map {
			provider.IgnoredKeys, provider.IgnoredPrefixes = listed(ignored.Field("keys")), listed(ignored.Field("keyPrefixes"))
		}
	case "gcp":
		provider.DefaultTags = convention.UnlessPlaceholdersIn(preview.DecodeJSON(setting(program.DefaultsSetting[pkg])))
	}
	return provider
}

func listed(list model.Value) model.Value {
	if list.Kind != model.List {
		return model.NullValue
	}
	return list
}
