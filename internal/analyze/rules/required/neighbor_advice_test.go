package required_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

func TestAResourceIsGivenItsNeighborsExpression(t *testing.T) {
	for expression, want := range map[string]string{
		"merge(local.own, var.tags)": `Write "tags = merge(local.own, var.tags)" at`,
		"local.all":                  `Write "tags = local.all" at`,
		"local.named":                `Write "tags = var.tags" at`,
	} {
		module := bareVault + tagsVariable + "locals {\n  own = { Stage = \"a\" }\n  all = merge(local.own, var.tags)\n  named = merge(var.tags, { Name = \"a\" })\n}\n" +
			"resource \"azurerm_public_ip\" \"it\" {\n  tags = " + expression + "\n}\n"
		found := missingIn(t, analyzetest.Tree{policy.Path: "required:\n  - key: Owner\n  - key: Stage\n", "vault/main.tf": module})
		asked := "pass `Owner = \"...\"` in \"var.tags\"."
		if expression == "local.named" {
			asked = "`Stage = \"...\"` in it."
		}
		if len(found) != 1 || !strings.Contains(found[0].Advice.String(), want) || !strings.Contains(found[0].Advice.String(), asked) {
			t.Errorf("%s: got\n%s", expression, twins.Print(found))
		}
	}
}

func TestAdviceForSomeOfTheResourcesNamesThem(t *testing.T) {
	vaults := snippet.Numbered("resource \"azurerm_key_vault\" \"v#\" {}\n", 2)
	const tagged = "resource \"azurerm_resource_group\" \"it\" {\n  tags = { Owner = \"a\" }\n}\n"
	printed := twins.Print(missingIn(t, analyzetest.Tree{"a/main.tf": tagsVariable + vaults + tagged, "b/main.tf": vaults + tagged}))
	if !strings.Contains(printed, `Write "tags = var.tags"`) || !strings.Contains(printed, "(b/main.tf:2)") {
		t.Errorf("got\n%s", printed)
	}
}
