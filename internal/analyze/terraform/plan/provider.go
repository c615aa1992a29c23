package plan

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Provider is what a plan tells of one provider configuration.
type Provider struct {
	Name, Constraint string
	// DefaultTags is Unknown unless the plan's configuration spells them out or has no such AWS block.
	DefaultTags model.Value
}

type providerSet struct {
	configs map[string]providerConfig
	made    map[string]*Provider
}

func (s providerSet) get(key, resourceType string) *Provider {
	name, _, _ := strings.Cut(resourceType, "_")
	if provider, exists := s.made[name+" "+key]; exists {
		return provider
	}
	provider := &Provider{Name: name}
	var constraints []string
	for _, config := range s.configs {
		if config.Name == name && config.Constraint != "" {
			constraints = append(constraints, config.Constraint)
		}
	}
	provider.Constraint = strings.Join(slices.Compact(slices.Sorted(slices.Values(constraints))), ", ")
	config, listed := s.configs[key]
	if !listed {
		// Old formats give an inherited provider a key of the module's own, such as "logs:aws".
		config, listed = s.configs[key[strings.LastIndex(key, ":")+1:]]
	}
	if listed && name != "google" && config.Expressions.DefaultTags == "" {
		provider.DefaultTags = model.NullValue
	}
	for _, block := range decode(config.Expressions.DefaultTags).Items() {
		if constant, has := block.Field("tags").Get("constant_value"); has == model.Yes {
			provider.DefaultTags = constant
		}
	}
	s.made[name+" "+key] = provider
	return provider
}
