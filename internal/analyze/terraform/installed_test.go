package terraform_test

import (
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
