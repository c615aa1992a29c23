package cloud

import (
	_ "embed" // for the table
	"strconv"
	"strings"
	"sync"
)

//go:generate go run ./genlimits $BOTOCORE limits_aws.tsv

//go:embed limits_aws.tsv
var modelsTable string

// modeledLimits has, by type, what a service's API model asks beyond the limits of all AWS.
var modeledLimits = sync.OnceValue(func() map[string]*Limit {
	byType := map[string]*Limit{}
	for row := range strings.Lines(modelsTable) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		cells := strings.Split(row, "\t")
		limit := &Limit{By: cells[0], Keys: modeledConstraints(cells[2]), Values: modeledConstraints(cells[3])}
		limit.MaxCount, _ = strconv.Atoi(cells[1])
		for resourceType := range strings.FieldsSeq(cells[4]) {
			byType[resourceType] = limit
		}
	}
	return byType
})

func modeledConstraints(cell string) []Constraint {
	var constraints []Constraint
	for word := range strings.FieldsSeq(cell) {
		switch length, err := strconv.Atoi(word); {
		case err == nil:
			constraints = append(constraints, maxCharacters(length))
		case word == "plain":
			constraints = append(constraints, plainCharacters)
		case word == "filled":
			constraints = append(constraints, notEmpty)
		}
	}
	return constraints
}
