package pulumi_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// leastExact is how many resources of each program must have every tag known. The others may be unknown, never wrong.
var leastExact = map[string]int{
	"component-classes": 10, "config-objects": 4, "loops": 16, "providers": 18, "shared-map-changed": 6,
	"spread-and-merge": 20, "tag-helpers": 7, "transformations": 5, "transforms": 4, "late-edges": 9,

	"batch-fleet": 8, "layered-settings": 11, "legacy-commonjs": 9, "naming-rules": 0, "policy-hooks": 12,
	"regional-accounts": 12, "release-pipeline": 8, "service-catalog": 7, "subnet-planner": 3, "tenant-onboarding": 2,

	"async-bootstrap": 5, "cost-ledger": 7, "data-lake": 7, "platform-mixins": 8, "rare-paths": 9, "rare-timing": 9,
}

// sentResource has nil for a value that the mocks could not know.
type sentResource struct{ Tags map[string]*string }

func TestAgreesWithTheRealSDK(t *testing.T) {
	for name, least := range leastExact {
		t.Run(name, func(t *testing.T) {
			tree := analyzetest.Load(t, "../../../testdata/pulumi-oracle/"+name)
			var stacks map[string]map[string]sentResource
			if err := json.Unmarshal([]byte(tree["expected.json"]), &stacks); err != nil {
				t.Fatal(err)
			}
			exact := 0
			for stack, sent := range stacks {
				explanation, err := analyze.Explain(analyze.ExplainRequest{Environment: stack}, tree, nil)
				if err != nil || len(explanation.Resources) == 0 {
					t.Fatalf("%s has no resources: %v", stack, err)
				}
				for _, resource := range explanation.Resources {
					if isExact(t, resource, sent) {
						exact++
					}
				}
			}
			if exact < least {
				t.Errorf("%d resources are exact, want %d", exact, least)
			}
		})
	}
}

// isExact fails on any claim that is not so. A resource whose name is unknown is held against all that it may stand for.
func isExact(t *testing.T, resource analyze.ExplainedResource, sent map[string]sentResource) bool {
	t.Helper()
	if want, isSent := sent[resource.Address]; isSent {
		return hasTags(t, resource, want)
	}
	start, _, standsIn := strings.Cut(resource.Address, model.StandInKey)
	if !standsIn {
		t.Errorf("%s is never created", resource.Address)
		return false
	}
	for _, address := range slices.Sorted(maps.Keys(sent)) {
		if strings.HasPrefix(address, start) && !strings.HasSuffix(start, "::") {
			hasTags(t, resource, sent[address])
		}
	}
	return false
}

func hasTags(t *testing.T, resource analyze.ExplainedResource, want sentResource) (isExact bool) {
	t.Helper()
	isExact = resource.Complete
	for _, tag := range resource.Tags {
		switch value, has := want.Tags[tag.Key]; {
		case !has:
			t.Errorf("%s has no %s", resource.Address, tag.Key)
		case value == nil:
		case !tag.Known:
			isExact = false
		case tag.Value != *value:
			t.Errorf("%s has %s=%q, not %q", resource.Address, tag.Key, *value, tag.Value)
		}
	}
	if resource.Complete && len(resource.Tags) < len(want.Tags) {
		t.Errorf("%s is said to have %d tags, and has %v", resource.Address, len(resource.Tags), slices.Sorted(maps.Keys(want.Tags)))
	}
	return isExact
}
