package sandbox

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/source"
)

// keptMiB is more than the soft limit that a child starts with.
const keptMiB = 1000

// keepMuch reports the soft limit in MiB, once it has followed what is live.
func keepMuch(analyze.Request, source.Tree, source.Tree) analyze.Report {
	runtime.GC()
	kept := make([]byte, keptMiB<<20)
	for i := 0; i < 1000 && debug.SetMemoryLimit(-1) < keptMiB<<20; i++ {
		runtime.GC()
	}
	limit := debug.SetMemoryLimit(-1)
	runtime.KeepAlive(kept)
	return analyze.Report{ExistingCount: int(limit >> 20)}
}

func TestTheSoftLimitStaysBetweenWhatIsLiveAndTheCap(t *testing.T) {
	report, err := Check(t.Context(), analyze.Request{Scope: analyze.Scope{Workspace: "keep"}}, memorySource{}, nil, nil)
	if limit := int64(report.ExistingCount); err != nil || limit <= keptMiB || limit<<20 >= standardLimits.MemoryBytes {
		t.Errorf("with %d MiB live the soft limit is %d MiB, %v", keptMiB, limit, err)
	}
}
