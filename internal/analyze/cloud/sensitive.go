package cloud

import (
	_ "embed" // for the table
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

//go:generate go run ./gentaggable secrets sensitive.tsv

//go:embed sensitive.tsv
var sensitiveTable string

// MarkAttribute marks the value of a top-level attribute if the provider's schema calls that sensitive. The type of a
// data source starts with "data.", and args are the arguments of the block.
func MarkAttribute(value model.Value, blockType, attribute string, args model.Value) model.Value {
	if !slices.Contains(sensitiveAttributes()[blockType], attribute) {
		return value
	}
	if value.Sensitive = true; !isPlainParameter(strings.TrimPrefix(blockType, "data."), args) {
		value.Marks |= model.Secret
	}
	return value
}

// HasSensitiveData reports whether a data source has any such attribute.
func HasSensitiveData(dataSource string) bool {
	return sensitiveAttributes()["data."+dataSource] != nil
}

var sensitiveAttributes = sync.OnceValue(func() map[string][]string {
	byType := map[string][]string{}
	for row := range strings.Lines(sensitiveTable) {
		if cells := strings.Fields(row); cells[0] != "#" {
			byType[cells[0]] = cells[1:]
		}
	}
	return byType
})

// isPlainParameter reports whether an SSM parameter holds no secret. The schema marks the value of every one,
// even of those that AWS publishes to all. Source: the Systems Manager user guide, on public parameters and types.
func isPlainParameter(resourceType string, args model.Value) bool {
	if resourceType != "aws_ssm_parameter" {
		return false
	}
	name, kind := args.Field("name").Outline(), args.Field("type").Text
	return strings.HasPrefix(name, "/aws/service/") || strings.HasPrefix(kind, "String") || kind == "" && namesPlainFact.MatchString(name)
}

// namesPlainFact matches a parameter's name by its last word. A data source does not show the parameter's type.
var namesPlainFact = regexp.MustCompile(`(?i)[/_.-](version|id|arn|ami|name|region|env|environment|stage|owner|team|project)$`)

// CloudInitSources are the data sources that render their parts as user data. Source: the schemas.
var CloudInitSources = []string{"cloudinit_config", "template_cloudinit_config"}
