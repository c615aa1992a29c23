package terraform_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
)

func TestACallIntoAPackageThatAnotherCallInstalls(t *testing.T) {
	files := tree{"main.tf": plainProvider + `
module "orders" {
  source = "./.terraform/modules/library/queue"
  tags   = { Team = "shop" }
}
module "library" {
  source  = "acme/library/aws"
  version = "1.0.0"
}`}
	modules := analyzetest.Modules{"acme/library/aws@1.0.0": {"main.tf": "", "queue/main.tf": deployed}}
	expectSurvey(t, open(files, terraform.Options{Modules: modules}), ". module.orders.aws_sqs_queue.q: Team=shop")
}

func TestTagsThatSourceSettles(t *testing.T) {
	const around = plainProvider + `
locals { parts = split("/", path.cwd) }
data "aws_iam_role" "ci" { name = "builder" }
data "aws_route53_zone" "site" { name = "example.com." }
resource "aws_vpc" "bare" {}
`
	for tags, want := range map[string]string{
		`{ A = join("/", slice(local.parts, index(local.parts, "stacks") + 1, length(local.parts))) }`:         "A=east/app",
		`{ A = local.parts[length(local.parts) - 1], B = local.parts[2], C = join("-", local.parts) }`:         "A=app B=? C=?",
		`{ A = regex("stacks/([a-z]+)", path.cwd)[0], B = can(regex("west", path.cwd)) }`:                      "A=east B=false",
		`{ A = replace(path.cwd, "/.*stacks./", ""), B = replace(path.cwd, "/", "-") }`:                        "A=east/app B=?",
		`{ A = data.aws_iam_role.ci.name, B = data.aws_iam_role.ci.arn, C = data.aws_route53_zone.site.name }`: "A=builder B=? C=?",
		`merge(aws_vpc.bare.tags, map("A", "old", "B", element(list("style"), 0)))`:                            "A=old B=style",
	} {
		expectSurvey(t, open(tree{"stacks/east/app/main.tf": around + queue(tags)}, terraform.Options{}),
			"stacks/east/app aws_vpc.bare:", "stacks/east/app aws_sqs_queue.q: "+want)
	}
}

func TestOptionalFolderOfDataFiles(t *testing.T) {
	expectSurvey(t, open(tree{"teams/a.yaml": "", "main.tf": plainProvider + queue(`{
  Some = length(fileset(pathexpand("teams"), "*.yaml"))
  None = length(try(fileset(pathexpand(null), "*.yaml"), fileset(null, "*.yaml"), []))
  Home = pathexpand("~/teams")
}`)}, terraform.Options{}), ". aws_sqs_queue.q: Home=? None=0 Some=1")
}

func TestALongTemplateIsUnknown(t *testing.T) {
	expectSurvey(t, open(tree{
		"short.tpl": strings.Repeat("\n", 1000), "long.tpl": strings.Repeat("\n", 1001),
		"main.tf": plainProvider + queue(`{ for name in ["short", "long"] : name => length(templatefile("${name}.tpl", {})) }`),
	}, terraform.Options{}), ". aws_sqs_queue.q: long=? short=1000")
}
