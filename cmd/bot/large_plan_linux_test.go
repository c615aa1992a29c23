package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

const (
	largePlanBytes = 200_000_000
	memoryTarget   = 1 << 30
	perService     = 50
)

// largeRoot is the source of largePlan. Its policy makes every resource a fault, which is the most there is to keep.
var largeRoot = githubtest.Files{
	".github/tagtrace.yml": "required:\n  - key: Owner\n",
	"main.tf": `provider "aws" {
  default_tags { tags = { Team = "search" } }
}
variable "services" { type = set(string) }
module "service" {
  source   = "./service"
  for_each = var.services
}
`,
	"service/main.tf": fmt.Sprintf("resource \"aws_vpc\" \"main\" {\n  count = %d\n  tags  = { Name = \"main\" }\n}\n", perService),
}

// largePlan repeats the first resource of a real plan, in every section that has it, each time with ids of its own.
func largePlan(b *testing.B, sample string) (plan []byte, resources int) {
	data, err := os.ReadFile("../../testdata/plans/" + sample)
	if err != nil {
		b.Fatal(err)
	}
	records := gjson.GetManyBytes(data, "planned_values.root_module.resources.0", "resource_changes.0", "prior_state.values.root_module.resources.0")
	var sections [3][]string
	var names []string
	for size := 0; size < largePlanBytes; resources += perService {
		name := fmt.Sprint("service-", len(names))
		names = append(names, strconv.Quote(name))
		module := fmt.Sprintf(`module.service[\"%s\"]`, name)
		for section, record := range records {
			if !record.Exists() {
				continue
			}
			instances := make([]string, perService)
			for i := range instances {
				address := fmt.Sprintf(`"%s.aws_vpc.main[%d]","module_address":"%s","index":%d`, module, i, module, i)
				instances[i] = strings.Replace(record.Raw, `"aws_vpc.main"`, address, 1)
				instances[i] = strings.ReplaceAll(instances[i], "10.40.", fmt.Sprintf("10.%d.", i))
				instances[i] = strings.ReplaceAll(instances[i], "vpc-99b927", fmt.Sprintf("vpc-%06x", resources+i))
			}
			text := strings.Join(instances, ",")
			if section != 1 {
				text = fmt.Sprintf(`{"resources":[%s],"address":"%s"}`, text, module)
			}
			sections[section], size = append(sections[section], text), size+len(text)
		}
	}
	return fmt.Appendf(nil, `{"format_version":"1.2","terraform_version":"1.15.5","variables":{"services":{"value":[%s]}},
"planned_values":{"root_module":{"child_modules":[%s]}},"resource_changes":[%s],"prior_state":{"values":{"root_module":{"child_modules":[%s]}}},
"configuration":{"provider_config":%s,"root_module":{"module_calls":{"service":{"source":"./service","module":{"resources":[%s]}}}}}}`,
		strings.Join(names, ","), strings.Join(sections[0], ","), strings.Join(sections[1], ","), strings.Join(sections[2], ","),
		gjson.GetBytes(data, "configuration.provider_config").Raw, gjson.GetBytes(data, "configuration.root_module.resources.0").Raw), resources
}

// BenchmarkLargePlan fails when a plan of 200 MB takes 1 GiB. Run it with -benchtime 1x.
func BenchmarkLargePlan(b *testing.B) {
	for _, sample := range []string{"create.json", "tags-removed.json"} {
		plan, resources := largePlan(b, sample)
		b.Logf("%s has %d resources", sample, resources)
		b.Run(sample+"/terminal", func(b *testing.B) { checkLargePlan(b, plan, resources) })
		b.Run(sample+"/server", func(b *testing.B) { reviewLargePlan(b, plan, resources) })
	}
}

func checkLargePlan(b *testing.B, plan []byte, resources int) {
	dir := onDisk(b, largeRoot.With(githubtest.Files{"plan.json": string(plan)}))
	var out bytes.Buffer
	bot := exec.CommandContext(b.Context(), "bot", "check", "--offline", "--plan", "plan.json")
	bot.Dir, bot.Stdout, bot.Stderr = dir, &out, &out
	b.ResetTimer()
	if err := bot.Start(); err != nil {
		b.Fatal(err)
	}
	defer watchMemory(b, bot.Process, memoryTarget)()
	if _ = bot.Wait(); !strings.Contains(out.String(), fmt.Sprint(resources, " resources")) {
		b.Errorf("not every resource was judged:\n%s", &out)
	}
}

func reviewLargePlan(b *testing.B, plan []byte, resources int) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	entry, _ := archive.Create("plan.json") // A buffer takes any write.
	_, _ = entry.Write(plan)
	_ = archive.Close()

	hub := githubtest.NewServer()
	b.Cleanup(hub.Close)
	bot := serve(b.Context(), b, hub, b.TempDir())
	defer watchMemory(b, bot.Process, memoryTarget)()
	repo := hub.NewRepository("acme", "infra", largeRoot.Without("main.tf", "service/main.tf"))
	pull := repo.OpenPullRequest("ana", largeRoot)
	bot.awaitLog("reviewed")
	b.ResetTimer()
	pull.RunWorkflow("plan", githubtest.Artifact{Name: "plan", Data: packed.Bytes()})
	bot.awaitLog("reviewed")
	checks := pull.FinishedChecks()
	if summary := checks[len(checks)-1].Summary; !strings.Contains(summary, fmt.Sprint(resources, " resources")) {
		b.Errorf("not every resource was judged:\n%s", summary)
	}
}
