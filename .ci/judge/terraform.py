"""Plans root modules with the real Terraform and providers."""

import json
import re
import tempfile
from pathlib import Path

from . import terraform_layout as layout
from . import tools
from .differences import UNKNOWN

TERRAFORM = "1.15.5"
# conda-forge has only some releases. A root gets the one here of its major version, else that of its lock file, else the first.
PROVIDERS = {
    "aws": ["6.46.0", "5.100.0", "4.67.0"],
    "azurerm": ["4.74.0", "3.62.1"],
    "google": ["7.33.0", "6.49.2", "5.42.0", "4.84.0"],
    "cloudinit": ["2.3.7"],
    "helm": ["3.1.2"],
    "kubernetes": ["3.1.0", "2.38.0"],
    "null": ["3.2.4"],
    "random": ["3.7.2"],
    "time": ["0.13.1"],
    "tls": ["4.1.0"],
}
# Providers before 5.0 take no endpoint from the environment.
AWS_SERVICES = "autoscaling batch dynamodb ec2 ecs eks iam rds s3 sns sqs sts".split()


def executable():
    return tools.conda("terraform", "--no-deps", f"terraform=={TERRAFORM}") / "bin/terraform"


def provider_folders(root):
    found = {}
    for name in sorted(layout.providers(root) & PROVIDERS.keys()):
        wanted = layout.wanted_version(root, name) or ""
        major = wanted.partition(".")[0]
        version = next((v for v in PROVIDERS[name] if v.startswith(major + ".")), wanted if "." in wanted else PROVIDERS[name][0])
        prefix = tools.conda(f"provider-{name}", "--no-deps", f"terraform-provider-{name}=={version}")
        found[name] = next(prefix.rglob(f"terraform-provider-{name}_v*")).parent
    return found


def install(subject):
    for root in layout.roots(subject.tree):
        executable()
        provider_folders(root)


def deployments(subject, scratch, cloud):
    found = []
    for root in layout.roots(subject.tree):
        home = Path(tempfile.mkdtemp(dir=scratch))
        # As overrides, providers need no init, and their gigabytes are not hashed for every command.
        listed = "".join(f'    "hashicorp/{name}" = "{folder}"\n' for name, folder in provider_folders(root).items())
        (home / ".terraformrc").write_text(f"provider_installation {{\n  dev_overrides {{\n{listed}  }}\n}}\n")
        env = {**cloud, **subject.variables, "HOME": str(home), "CHECKPOINT_DISABLE": "1", "TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "GOGC": "400"}
        if (layout.wanted_version(root, "azurerm") or "").startswith("3"):
            # Version 3 has this setting in place of ARM_RESOURCE_PROVIDER_REGISTRATIONS, and version 4 refuses the two together.
            env["ARM_SKIP_PROVIDER_REGISTRATION"] = "true"
        files = layout.variable_files(root)
        needs_file = files and not any(root.glob("*.auto.tfvars")) and not (root / "terraform.tfvars").exists() and lacks_defaults(root)
        found += [Root(root.relative_to(subject.tree), file, env) for file in [None] * (not needs_file) + files]
    return found


def lacks_defaults(root):
    return any("default" not in body for body in re.findall(r"^variable[^\n{]*\{([^\n]*\}[ \t]*$|.*?^\})", layout.text_of(root), re.M | re.S))


class Root:
    """A root module with one variable file, or none."""

    method = "planned"

    def __init__(self, path, variable_file, env):
        self.path, self.env = path, env
        self.flags = [f"-var-file={variable_file}"] if variable_file else []

    def __str__(self):
        return " ".join([str(self.path), *self.flags])

    def source(self, tree):
        """All that the root may read: every file but the code of modules that it does not reach."""
        others = layout.folders(tree) - set(layout.modules(tree / self.path))
        return {path.relative_to(tree): path.read_bytes() for path in tree.rglob("*") if self.reads(path, others)}

    @staticmethod
    def reads(path, others):
        return path.is_file() and not (path.parent in others and path.suffix == ".tf") and not {".git", ".terraform", "node_modules"} & set(path.parts)

    def run(self, tree, *arguments):
        return tools.run([executable(), arguments[0], "-no-color", *arguments[1:]], tree / self.path, self.env)

    def prepare(self, tree):
        """Gives a copy local state, and points its AWS providers at moto. Their region and tag settings stay."""
        root = tree / self.path
        (root / ".terraform.lock.hcl").unlink(missing_ok=True)
        settings = {
            "access_key": "test",
            "secret_key": "test",
            "profile": None,
            "allowed_account_ids": None,
            "skip_metadata_api_check": True,
            "s3_use_path_style": True,
            "max_retries": 3,
            "endpoints": dict.fromkeys(AWS_SERVICES, self.env["AWS_ENDPOINT_URL"]),
        }
        for folder in layout.modules(root):
            if not folder.is_relative_to(tree.resolve()):
                raise tools.Refused(f"{folder.name} is a module outside the folder")
            if remote := [source for _, source in layout.blocks(folder, "module", "source") if source and source[0] != "."]:
                raise tools.Refused(f"{remote[0]} is a remote module")
            aliases = {alias for label, alias in layout.blocks(folder, "provider", "alias") if label == "aws"}
            if folder == root.resolve() and "aws" in layout.providers(root):
                aliases.add(None)
            if aliases:
                configured = [{**settings, "alias": alias} if alias else settings for alias in aliases]
                (folder / "zz_judge_override.tf.json").write_text(json.dumps({"provider": {"aws": configured}}))
            if releases := re.findall(r'^resource\s+"helm_release"\s+"([\w-]+)"', layout.text_of(folder), re.M):
                # Helm downloads a chart to plan it.
                local = {"repository": None, "version": None, "chart": str(Path(__file__).parent / "chart")}
                (folder / "zz_charts_override.tf.json").write_text(json.dumps({"resource": {"helm_release": dict.fromkeys(releases, local)}}))
        for path in root.glob("*.tf"):
            path.write_bytes(re.sub(rb'(?ms)^([ \t]+)(backend\s+"?\w+"?|cloud)\s*\{([^\n]*\}|.*?^\1\})', b"", path.read_bytes()))
        if any(layout.blocks(root, "module", "source")):
            self.run(tree, "get")

    def validate(self, tree):
        self.prepare(tree)
        self.run(tree, "validate")

    def plan(self, tree, *flags):
        """A plan validates too."""
        self.run(tree, "plan", "-out=judged.tfplan", *self.flags, *flags)
        return json.loads(self.run(tree, "show", "-json", "judged.tfplan"))

    def view(self, tree):
        self.prepare(tree)
        plan = self.plan(tree)
        view = {resource["address"]: resource["values"] for resource in read_already(plan.get("prior_state", {}).get("values", {}).get("root_module", {}))}
        view |= {resource["address"]: outcome(resource["change"]) for resource in plan.get("resource_changes", [])}
        view |= {f"output.{name}": outcome(change) for name, change in plan.get("output_changes", {}).items()}
        for name, provider in plan["configuration"].get("provider_config", {}).items():
            view[f"provider.{name}"] = constants({k: v for k, v in provider.get("expressions", {}).items() if k not in ("default_tags", "default_labels")})
        return view


def read_already(module):
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from read_already(child)


def constants(expressions):
    if isinstance(expressions, list):
        return [constants(block) for block in expressions]
    if "constant_value" in expressions or "references" in expressions:
        return expressions.get("constant_value")
    return {name: constants(inner) for name, inner in expressions.items()}


def outcome(change):
    return with_unknowns(change.get("after"), change.get("after_unknown"))


def with_unknowns(value, unknown):
    if unknown is True:
        return UNKNOWN
    if isinstance(unknown, dict):
        return {name: with_unknowns((value or {}).get(name), unknown.get(name)) for name in {**(value or {}), **unknown}}
    if isinstance(unknown, list):
        return [with_unknowns(item, flag) for item, flag in zip(value, unknown)]
    return value
