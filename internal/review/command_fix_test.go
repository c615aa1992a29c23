package review

import (
	"reflect"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

func TestAStoppedSearchIsBlamedOnlyWhereThereWasSomethingToFix(t *testing.T) {
	stopped := checked{searchStopped: model.Say("with the search for fixes the analysis went over its time limit")}
	for want, chosen := range map[string][]model.Finding{
		"Nothing was fixed, because with the search for fixes the analysis went over its time limit.": {{}},
		"There is nothing to fix.": nil,
	} {
		if got := whyNothingChanged(chosen, stopped, markdown.Links{}).answer; !reflect.DeepEqual(got, markdown.Say(want)) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}
