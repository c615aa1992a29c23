package analyze_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
)

const secretSources = `
variable "unset" {}
variable "token" { sensitive = true }
variable "known" {
	sensitive = true
	default = "hunter2"
}
variable "bundle" {
	sensitive = true
	default = { token = "hunter2" }
}
resource "random_password" "it" {}
resource "random_string" "it" {}
resource "tls_private_key" "it" {}
resource "aws_iam_access_key" "it" {}
resource "aws_db_instance" "it" { password = var.token }
resource "google_service_account_key" "it" {}
data "aws_secretsmanager_secret_version" "it" {}
data "azurerm_key_vault_secret" "it" {}
data "aws_ssm_parameter" "own" { name = "/app/token" }
data "aws_ssm_parameter" "release" { name = "/${var.unset}/api_version" }
data "aws_ssm_parameter" "public" { name = "/aws/service/eks/${var.unset}" }
module "m" { source = "./m" }
`

var secretModule = analyzetest.Tree{"m/main.tf": `
resource "aws_db_instance" "it" {}
output "declared" {
	value = aws_db_instance.it.address
	sensitive = true
}
output "whole" {
	value = aws_db_instance.it
	sensitive = true
}
output "mixed" {
	value = { id = aws_db_instance.it.id, password = aws_db_instance.it.password }
	sensitive = true
}`}

func TestSecretsInTags(t *testing.T) {
	source := secretSources + nested("aws_vpc", "tags", `merge(var.unset, { Password = "plain", k = @@ })`)
	table := []twins{{
		name: "sensitive, but not a secret", source: source, others: secretModule,
		good: []string{
			"nonsensitive(var.token)", `nonsensitive(var.bundle).token`, "sha256(var.token)", "substr(md5(var.known), 0, 6)", "length(var.known)",
			`var.token == "" ? "off" : "on"`, `var.known != ""`, `{ hunter2 = "a" }[var.known]`, `var.unset ? var.token : "a"`,
			`coalesce(var.unset, var.token)`, `keys(var.bundle)[0]`, `replace("a", var.token, "b")`, `lookup({ a = "b" }, var.token, "c")`,
			"random_string.it.result", "tls_private_key.it.public_key_openssh", "aws_iam_access_key.it.id", "data.azurerm_key_vault_secret.it.version",
			"data.aws_ssm_parameter.release.value",
			"data.aws_ssm_parameter.public.value", "data.aws_ssm_parameter.own.insecure_value", "module.m.whole.id", "module.m.mixed.id",
		},
	}}
	for _, secret := range []string{
		"var.token", "var.known", "var.bundle.token", `"Bearer ${var.token}"`, "base64encode(var.known)", "substr(var.token, 0, 8)",
		`format("%s:%s", var.unset, var.token)`, `join(":", ["a", var.token])`, `jsonencode({ a = var.token })`, `sensitive("hunter2")`,
		`true ? var.token : "a"`, `try(var.token, "a")`, "tostring(var.token)", `split(":", var.token)[0]`, `coalesce(var.known, "a")`,
		"random_password.it.result", "tls_private_key.it.private_key_pem", "aws_iam_access_key.it.secret", "aws_db_instance.it.password",
		"google_service_account_key.it.private_key", `jsondecode(data.aws_secretsmanager_secret_version.it.secret_string)["password"]`,
		"data.azurerm_key_vault_secret.it.value", "data.aws_ssm_parameter.own.value",
		"module.m.declared", "module.m.whole.password", "module.m.mixed.password",
	} {
		table = append(table, twins{name: secret, source: source, others: secretModule, bad: secret, want: "error secret-in-tag k", at: "k ="})
	}
	elsewhere := func(name, source string) twins {
		return twins{name: name, source: secretSources + source, others: secretModule, bad: "var.known", good: []string{`"a"`}, want: "error secret-in-tag k", says: "var.known"}
	}
	runTwins(t, append(table,
		elsewhere("a default", awsDefaults("~> 6.0", "{ k = @@ }")),
		elsewhere("a node label", nested("aws_eks_node_group", "labels", "{ k = @@ }")),
		elsewhere("a nested map", nested("aws_launch_template", "tag_specifications.tags", "{ k = @@ }\nresource_type = \"instance\"")),
		elsewhere("a tag block", nested("aws_autoscaling_group", "tag.key", "\"k\"\nvalue = @@")),
		elsewhere("a single tag", nested("aws_ec2_tag", "key", "\"k\"\nvalue = @@")),
		twins{
			name: "Azure's own link", source: nested("azurerm_linux_web_app", "tags", `{ "hidden-link: /app-insights-conn-string" = @@ }`) + secretSources,
			others: secretModule, good: []string{"var.token"},
		},
		twins{
			name: "a plan's mark", source: awsDefaults("~> 6.0", "{}") + "data \"vault_generic_secret\" \"it\" {}\n" + nested("aws_vpc", "tags", "{ k = data.vault_generic_secret.it.data.token }"),
			others: analyzetest.Tree{"plan.json": `{"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {},
				"configuration": {"root_module": {"resources": [{"address": "aws_vpc.it"}, {"address": "data.vault_generic_secret.it"}]}},
				"resource_changes": [{"address": "aws_vpc.it", "mode": "managed", "type": "aws_vpc", "name": "it", "change": {"actions": ["create"],
					"after": {"tags": {"k": "hunter2"}, "tags_all": {"k": "hunter2"}}, "after_sensitive": {"tags": @@}}}]}`},
			bad: `{"k": true}`, good: []string{"{}", "true"}, want: "error secret-in-tag k",
		},
	))
}
