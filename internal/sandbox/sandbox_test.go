package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/source"
)

// The child is this test binary. A request whose workspace names a stunt gets that instead of the real analysis.
func TestMain(m *testing.M) {
	runIfChild(func(j job, head, base source.Tree, modules source.Modules) result {
		if stunt := stunts[j.Request.Workspace]; stunt != nil {
			return result{Report: stunt(j.Request, head, base)}
		}
		if j.Request.Workspace == readModuleStunt {
			return result{Report: readModule(j.Request, modules)}
		}
		if stunt, searching := strings.CutPrefix(j.Request.Workspace, inSearch); searching {
			head = fatalSearch{head.(remoteTree), stunt}
		}
		return analyzeJob(j, head, base, modules)
	})
	os.Exit(m.Run())
}

var stunts = map[string]func(request analyze.Request, head, base source.Tree) analyze.Report{
	"echo": func(request analyze.Request, head, base source.Tree) analyze.Report {
		var fromHead, fromBase []source.File
		var both sync.WaitGroup
		both.Go(func() { fromHead = head.Read(head.List(request.Dir)) })
		both.Go(func() { fromBase = base.Read(request.Change.Paths) })
		both.Wait()
		for i, plan := range request.Plans {
			_, _ = plan.Reader().Read(make([]byte, 1)) // A reader that gives up must not spoil the next.
			request.Plans[i].Data, _ = io.ReadAll(plan.Reader())
		}
		return analyze.Report{Rewritten: slices.Concat(request.Plans, fromHead, fromBase)}
	},
	"escape": func(_ analyze.Request, head, _ source.Tree) analyze.Report {
		paths := []string{"../a.tf", "a.tf", "/a.tf", "x/../../a.tf", ""}
		return analyze.Report{Coverage: analyze.Coverage{Roots: head.List("..")}, Rewritten: head.Read(paths)}
	},
	"environment": func(analyze.Request, source.Tree, source.Tree) analyze.Report {
		return analyze.Report{Coverage: analyze.Coverage{Roots: os.Environ()}, ExistingCount: os.Getpid()}
	},
	"resilient": func(request analyze.Request, _, _ source.Tree) (report analyze.Report) {
		if request.Resilient {
			report.ExistingCount = 1
		}
		return report
	},
	"hang": func(_ analyze.Request, head, _ source.Tree) analyze.Report {
		head.List(".")
		select {}
	},
	"panic": func(analyze.Request, source.Tree, source.Tree) analyze.Report { panic("hunter2") },
	"recurse": func(analyze.Request, source.Tree, source.Tree) analyze.Report {
		return analyze.Report{ExistingCount: depth(0)}
	},
	"keep": keepMuch,
	"gulp": func(analyze.Request, source.Tree, source.Tree) analyze.Report {
		gulp := make([]byte, 4<<30)
		runtime.KeepAlive(gulp)
		return analyze.Report{ExistingCount: len(gulp)}
	},
	"hoard": func(analyze.Request, source.Tree, source.Tree) analyze.Report {
		hoard := make([][]byte, 64) // Finite, in case the cap does not hold.
		for i := range hoard {
			hoard[i] = make([]byte, 64<<20)
		}
		runtime.KeepAlive(hoard)
		return analyze.Report{ExistingCount: len(hoard)}
	},
}

func depth(n int) int {
	if n < 0 {
		return 0
	}
	return depth(n+1) + 1
}

// memorySource calls before, if it is set, with each path that it is asked about.
type memorySource struct {
	files  map[string]string
	before func(path string) error
}

func (s memorySource) List(_ context.Context, dir string) ([]string, error) {
	if s.before != nil {
		if err := s.before(dir); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(s.files)), nil
}

func (s memorySource) Read(_ context.Context, paths []string) ([]source.File, error) {
	var files []source.File
	for _, path := range paths {
		if s.before != nil {
			if err := s.before(path); err != nil {
				return nil, err
			}
		}
		if data, exists := s.files[path]; exists {
			files = append(files, source.File{Path: path, Data: []byte(data)})
		} else {
			files = append(files, source.File{Path: path, Problem: "does not exist"})
		}
	}
	return files, nil
}

func TestFilesCrossThePipesIntact(t *testing.T) {
	large := strings.Repeat("\x00é\r\n\xff", 500_000)
	request := analyze.Request{Scope: analyze.Scope{
		Workspace: "echo",
		Dir:       ".",
		Plans:     []source.File{{Path: "plan.json", Data: []byte(large)}},
		Change:    &analyze.Change{Paths: []string{"gone.tf", "a.tf"}},
	}}
	head := memorySource{files: map[string]string{"a.tf": "head", "b/empty.tf": "", "large.tf": large}}
	report, err := Check(t.Context(), request, head, memorySource{files: map[string]string{"a.tf": "base"}}, nil)
	want := []source.File{
		request.Plans[0],
		{Path: "a.tf", Data: []byte("head")}, {Path: "b/empty.tf"}, {Path: "large.tf", Data: []byte(large)},
		{Path: "gone.tf", Problem: "does not exist"}, {Path: "a.tf", Data: []byte("base")},
	}
	if err != nil || !reflect.DeepEqual(report.Rewritten, want) {
		t.Errorf("got %.40v, %v", report.Rewritten, err)
	}
}

func TestAnEmptyChangeIsStillAChange(t *testing.T) {
	request := analyze.Request{Scope: analyze.Scope{Workspace: "echo", Dir: ".", Change: &analyze.Change{}}}
	if _, err := Check(t.Context(), request, memorySource{}, memorySource{}, nil); err != nil {
		t.Error(err)
	}
}

func TestPathsOutsideTheTreeNeverReachTheSource(t *testing.T) {
	var asked []string
	source := memorySource{
		files:  map[string]string{"a.tf": "inside"},
		before: func(path string) error { asked = append(asked, path); return nil },
	}
	report, err := Check(t.Context(), analyze.Request{Scope: analyze.Scope{Workspace: "escape"}}, source, nil, nil)
	if err != nil || !slices.Equal(asked, []string{"a.tf"}) || len(report.Roots) != 0 || len(report.Rewritten) != 5 {
		t.Fatalf("asked for %q and got %+v, %v", asked, report, err)
	}
	for _, file := range report.Rewritten {
		if inside := file.Path == "a.tf"; inside != (file.Problem == "") || inside != (string(file.Data) == "inside") {
			t.Errorf("got %+v", file)
		}
	}
}

func TestChildInheritsNoEnvironment(t *testing.T) {
	t.Setenv("TAGTRACE_WEBHOOK_SECRET", "made-up")
	report, err := Check(t.Context(), analyze.Request{Scope: analyze.Scope{Workspace: "environment"}}, memorySource{}, nil, nil)
	if err != nil || len(report.Roots) != 0 || report.ExistingCount == os.Getpid() {
		t.Errorf("process %d had the environment %q, %v", report.ExistingCount, report.Roots, err)
	}
}

func TestLimits(t *testing.T) {
	brief := standardLimits
	brief.Time = 100 * time.Millisecond
	for _, test := range []struct {
		stunt  string
		limits limits
		want   string
	}{
		{"hang", brief, "time limit of 0.1 seconds"},
		{"recurse", standardLimits, "stack limit of 128 MiB"},
		{"hoard", standardLimits, "memory limit of 2048 MiB"},
		{"gulp", standardLimits, "memory limit of 2048 MiB"},
		{"panic", standardLimits, "the analysis crashed"},
	} {
		t.Run(test.stunt, func(t *testing.T) {
			if strings.Contains(test.want, "memory") && runtime.GOOS != "linux" {
				t.Skip("memory is capped only on Linux")
			}
			var logged bytes.Buffer
			ctx := zerolog.New(&logged).WithContext(t.Context())
			_, err := run(ctx, job{Request: analyze.Request{Scope: analyze.Scope{Workspace: test.stunt}}, Limits: test.limits}, memorySource{}, nil, nil)
			refused, ok := errors.AsType[*RefusedError](err)
			if !ok || !strings.Contains(refused.Reason, test.want) || strings.Contains(refused.Reason, "goroutine") {
				t.Errorf("got %v, want a refusal with %q\n%s", err, test.want, &logged)
			}
			if strings.Contains(fmt.Sprint(err, &logged), "hunter2") {
				t.Errorf("the panic's message got out: %v\n%s", err, &logged)
			}
		})
	}
}

func TestPassingFailuresAreNotRefusals(t *testing.T) {
	request := analyze.Request{Scope: analyze.Scope{Workspace: "hang"}}
	outage := errors.New("502 Bad Gateway")
	if _, err := Check(t.Context(), request, memorySource{before: func(string) error { return outage }}, nil, nil); !errors.Is(err, outage) {
		t.Errorf("a source's error came back as %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Check(ctx, request, memorySource{before: func(string) error { cancel(); return nil }}, nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling came back as %v", err)
	}
}

func TestTheChildIsResilientInTestsToo(t *testing.T) {
	if report, err := Check(t.Context(), analyze.Request{Scope: analyze.Scope{Workspace: "resilient"}}, memorySource{}, nil, nil); err != nil || report.ExistingCount != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestRealAnalysis(t *testing.T) {
	src := memorySource{files: map[string]string{
		"main.tf": "provider \"aws\" {}\nresource \"aws_vpc\" \"main\" {\n  tags = { Team = \"search\" }\n}\n",
	}}
	explanation, err := Explain(t.Context(), analyze.ExplainRequest{Scope: analyze.Scope{Dir: "."}}, src, nil)
	if err != nil || len(explanation.Resources) != 1 || explanation.Resources[0].Address != "aws_vpc.main" {
		t.Errorf("got %+v, %v", explanation, err)
	}

	request := analyze.Request{Scope: analyze.Scope{Dir: ".", Policies: []policy.Source{{File: source.File{Path: "policy.yml", Data: []byte("requierd: []")}}}}}
	_, err = Check(t.Context(), request, src, nil, nil)
	if refused, ok := errors.AsType[*RefusedError](err); !ok || !strings.Contains(refused.Reason, "policy.yml:1") {
		t.Errorf("a bad policy came back as %v", err)
	}
}

func TestTheParsersInCWorkInTheChild(t *testing.T) {
	source := memorySource{files: map[string]string{
		"ts/Pulumi.yaml": "name: ts\nruntime: nodejs\n",
		"ts/index.ts":    "import * as aws from \"@pulumi/aws\";\nnew aws.sqs.Queue(\"jobs\", { tags: { Team: \"search\" } });\n",
		"py/Pulumi.yaml": "name: py\nruntime: python\n",
		"py/__main__.py": "import pulumi_aws as aws\naws.sqs.Queue(\"jobs\", tags={\"Team\": \"search\"})\n",
	}}
	if explanation, err := Explain(t.Context(), analyze.ExplainRequest{Scope: analyze.Scope{Dir: "."}}, source, nil); err != nil || len(explanation.Resources) != 2 {
		t.Errorf("got %+v, %v", explanation, err)
	}
}
