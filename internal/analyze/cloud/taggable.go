package cloud

import (
	_ "embed" // for the table
	"fmt"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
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

// AzureAPIResource stands for any Azure type, so only tags in its own arguments show that it takes them. They are
// used in place of the provider's defaults, never merged with them. Source: Azure/azapi 2.12, azapi_resource.go.
const AzureAPIResource = "azapi_resource"

// pulumiTable has the Pulumi types with no Terraform name, by token. Package pulumi/names generates it.
//
//go:embed taggable_pulumi.tsv
var pulumiTable string

// leftBeta has the first release of the google provider with labels on a type where only google-beta had them. Source:
// the provider's releases 5.2.0 and 5.38.0.
var leftBeta = map[string]model.Version{"google_compute_address": {5, 2}, "google_compute_global_address": {5, 38}}

// Tagging is how a Terraform resource type takes its own tags or labels.
type Tagging struct {
	// Path is the argument, through any nested blocks, such as ["tags"] or ["settings", "user_labels"].
	Path []string
	// Pairs is set when the argument is a list of objects with a key and a value, and not a map.
	Pairs bool
	// Defaults is set when the provider's default tags or labels reach the resource.
	Defaults bool
	// Since is the earliest provider version that is known to have the argument. It is zero unless an older one is
	// known to have the type without it.
	Since model.Version
}

// TaggingOf reports how a resource type is tagged, or false when it has no map of tags or labels.
func TaggingOf(resourceType string) (Tagging, bool) {
	tagging, ok := taggings()[resourceType]
	return tagging, ok
}

var taggings = sync.OnceValue(func() map[string]Tagging {
	byType := make(map[string]Tagging, strings.Count(taggableTable, "\n"))
	byType[AzureAPIResource] = Tagging{Path: []string{"tags"}}
	for row := range strings.Lines(betaTable + taggableTable + awsccTable + pulumiTable) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		cells := strings.Fields(row)
		path, pairs := strings.CutSuffix(cells[1], "[]")
		tagging := Tagging{Path: strings.Split(path, "."), Pairs: pairs, Defaults: cells[2] == "yes", Since: leftBeta[cells[0]]}
		if since := &tagging.Since; cells[3] != "-" {
			if _, err := fmt.Sscanf(cells[3], "%d.%d.%d", &since[0], &since[1], &since[2]); err != nil {
				panic("taggable.tsv: " + row)
			}
		}
		byType[cells[0]] = tagging
	}
	return byType
})
