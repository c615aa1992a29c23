package fix_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
)

func TestAnInputGoesWhereItRealignsNoOtherLine(t *testing.T) {
	const group = `variable "tags" {}
variable "name" {}
variable "propagate_tags_at_launch" {
  default = false
}
resource "aws_launch_template" "it" {
  tag_specifications {
    resource_type = "volume"
    tags          = var.tags
  }
}
resource "aws_autoscaling_group" "it" {
  launch_template {
    id = aws_launch_template.it.id
  }
  dynamic "tag" {
    for_each = var.tags
    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = var.propagate_tags_at_launch
    }
  }
}
`
	for _, arguments := range []string{
		"  source = \"./group\"\n  name   = \"web\"\n  tags   = { Team = \"a\" }\n",
		"  tags = { Team = \"a\" }\n\n  source = \"./group\"\n  name   = \"web\"\n",
	} {
		tree := analyzetest.Tree{"group/main.tf": group, "main.tf": "provider \"aws\" {}\nmodule \"web\" {\n" + arguments + "}\n"}
		rewritten := twins.Case{}.Check(t, analyze.Request{ApplyFixes: true}, tree).Rewritten
		if len(rewritten) != 1 || !strings.Contains(string(rewritten[0].Data), "propagate_tags_at_launch = true") {
			t.Fatalf("want the input in the call, got %v", rewritten)
		}
		for line := range strings.Lines(arguments) {
			if !strings.Contains(string(rewritten[0].Data), line) {
				t.Errorf("%q has changed in\n%s", line, rewritten[0].Data)
			}
		}
	}
}
