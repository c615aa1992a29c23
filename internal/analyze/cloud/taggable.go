package cloud

import (
	_ "embed" // for the table
	"maps"
	"strings"
	"sync"
)

//go:generate go run ./gentaggable clouds taggable.tsv

//go:embed taggable.tsv
var taggableTable string

//go:generate go run ./gentaggable beta taggable_beta.tsv

// betaTable adds the types that only google-beta has.
//
//go:embed taggable_beta.tsv
var betaTable string

//go:generate go run ./gentaggable awscc taggable_awscc.tsv

//go:embed taggable_awscc.tsv
var awsccTable string

// pulumiTable has the types that only Pulumi's SDKs are known to tag, by token if they have no Terraform name.
// Package pulumi/names generates it.
//
//go:embed taggable_pulumi.tsv
var pulumiTable string

// Tagging is how a Terraform resource type takes its own tags or labels.
type Tagging struct {
	// Path is the argument, through any nested blocks, such as ["tags"] or ["settings", "user_labels"].
	Path []string
	// Pairs is set when the argument is a list of objects with a key and a value, and not a map.
	Pairs bool
	// Blocks is set when Path is a repeated block with a key, a value and propagate_at_launch.
	Blocks bool
	// Instead is the argument that holds the tags when Path is not set, if there is another.
	Instead []string
	// OnlyIfSet is true of a type that stands for many, so that only tags in its arguments show that it takes any.
	OnlyIfSet bool
	// Defaults is set when the provider's default tags or labels reach the resource.
	Defaults bool
	// DisplacesDefaults is set when the resource's own tags are used in place of those, and never merged with them.
	DisplacesDefaults bool
}

// IsMap reports whether the tags are one map, in which a further step of a path names a key.
func (t Tagging) IsMap() bool { return t.Path != nil && !t.Pairs && !t.Blocks }

// TaggingOf reports how a resource type is tagged, or false when it takes no tags or labels of its own.
func TaggingOf(resourceType string) (Tagging, bool) {
	tagging, ok := taggings()[resourceType]
	return tagging, ok
}

// unusualTaggings cannot be generated from a schema.
var unusualTaggings = map[string]Tagging{
	// It takes no default tags. Source: the provider's page for the resource.
	ScalingGroup: {Path: []string{"tag"}, Blocks: true},
	// Source: Azure/azapi 2.12, azapi_resource.go.
	"azapi_resource": {Path: []string{"tags"}, Instead: []string{"body", "tags"}, OnlyIfSet: true, DisplacesDefaults: true},
}

var taggings = sync.OnceValue(func() map[string]Tagging {
	byType := make(map[string]Tagging, strings.Count(taggableTable, "\n"))
	maps.Copy(byType, unusualTaggings)
	for row := range strings.Lines(betaTable + taggableTable + awsccTable + pulumiTable) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		cells := strings.Fields(row)
		path, pairs := strings.CutSuffix(cells[1], "[]")
		byType[cells[0]] = Tagging{Path: strings.Split(path, "."), Pairs: pairs, Defaults: cells[2] == "yes"}
	}
	return byType
})
