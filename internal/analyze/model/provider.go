package model

import "strings"

// Package is a provider, module or library, with the versions that may be in use.
type Package struct {
	Name     string
	Versions Versions
	// Written is the version or constraint as its source spells it, and Sources are the places that set it.
	Written string
	Sources []Range
	// Upgrade gives the command that installs a version. It is nil where there is none.
	Upgrade func(to Version) string
	// Bridged is set for a Pulumi package whose Versions are those of the Terraform provider that it is built on.
	Bridged bool
	// FirstBuiltOn, which only a bridged package has, finds its first release with a version of that provider or a later one.
	FirstBuiltOn func(provider Version) (Version, bool)
	// IsThirdParty is set for a Terraform provider that is not HashiCorp's, such as a fork with its own releases.
	IsThirdParty bool
	// SDK has the versions of a Pulumi package itself, for a provider. It is nil for Terraform.
	SDK *Versions
}

// Provider is one configuration of a cloud provider.
type Provider struct {
	Package
	// At is where it is configured, if anywhere. Block names that declaration, if it can be given default tags.
	At    Range
	Block string
	// IsImplicit is set when nothing declares it, so that At and Block are only where its default tags would go.
	IsImplicit bool
	// IsLegacy is set in code for Terraform 0.11, which would have to be rewritten to use a current version.
	IsLegacy bool
	// Settings holds its arguments, as Resource.Args does.
	Settings Value
	// DefaultTags is Null when there are none.
	DefaultTags Value
	// Displaced is the configuration that the environment's settings make, when this one is used instead and reads
	// none of them.
	Displaced *Provider
	// Unapplied describes each change that its version accepts and does not make. The faults have no resource or tags.
	Unapplied map[UpdateKind]ReaderFault
	// IgnoredKeys and IgnoredPrefixes are lists of the tags that the provider leaves alone, or Null.
	IgnoredKeys, IgnoredPrefixes Value
}

// NewProvider is a configuration with no default tags, which ignores no key.
func NewProvider(of Package) *Provider {
	return &Provider{Package: of, DefaultTags: NullValue, IgnoredKeys: NullValue, IgnoredPrefixes: NullValue}
}

// StableName is the same for a provider and its beta.
func (p *Provider) StableName() string { return strings.TrimSuffix(p.Name, "-beta") }

// WithDefaults sets the default tags, and returns the provider.
func (p *Provider) WithDefaults(tags Value) *Provider {
	p.DefaultTags = tags
	return p
}
