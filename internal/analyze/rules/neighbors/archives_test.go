package neighbors_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
)

func TestArchives(t *testing.T) { twins.Run(t, "testdata/*.txtar") }
