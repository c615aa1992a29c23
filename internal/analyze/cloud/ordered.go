package cloud

import (
	_ "embed" // for the table
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

//go:generate go run ./gentaggable ordered ordered_awscc.tsv

//go:embed ordered_awscc.tsv
var orderedTable string

// ComparesTagOrder are the versions of hashicorp/awscc that keep a list of tags in the order in which AWS returns it.
// Source: hashicorp/terraform-provider-awscc#3059, first released in 1.85.0.
var ComparesTagOrder = model.Versions{Until: model.Version{1, 85}}

// HasOrderedTags reports whether a type's tags are such a list.
func HasOrderedTags(resourceType string) bool {
	return strings.HasPrefix(resourceType, "awscc_") && strings.Contains(orderedTable, "\n"+resourceType+"\n")
}
