"""A case or a folder, what is expected of its fixes, and the trees that they make."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

NOT_COPIED = shutil.ignore_patterns(".git", ".terraform", "node_modules", "*.tfstate", "*.tfstate.backup")


@dataclass
class Fixed:
    """A copy of the subject with one fix made, or all of them."""

    title: str
    tree: Path
    unsafe: bool


class Subject:
    def __init__(self, folder, bot, options):
        self.name, self.bot = folder.name, bot
        self.is_case = (folder / "case.json").exists()
        case = json.loads((folder / "case.json").read_text()) if self.is_case else {}
        self.tree = folder / "bad" if self.is_case else folder
        # The twin is what a fix is compared with when the fault itself stops the plan.
        self.twin = folder / "good" if case.get("fix_compared_with_good") else None
        self.not_judged = case.get("fix_not_judged")
        self.may_change = case.get("fix_may_change", []) + options.may_change
        self.applies = case.get("fix_applies", int(options.apply))
        self.variables = {name: value for name, value in os.environ.items() if name.startswith("TF_VAR_")}
        for name, value in case.get("fix_variables", {}).items():
            self.variables[f"TF_VAR_{name}"] = value if isinstance(value, str) else json.dumps(value)
        self.flags = [f"--plan={plan}" for plan in case.get("plans", {}).get("bad", [])]
        if options.policy:
            self.flags.append(f"--policy={options.policy.resolve()}")

    def copy(self, scratch, tree=None):
        return shutil.copytree(tree or self.tree, Path(tempfile.mkdtemp(dir=scratch)) / self.name, ignore=NOT_COPIED)

    def check(self, tree, *flags):
        done = subprocess.run([self.bot, "check", "--offline", "--format=json", *self.flags, *flags], cwd=tree, capture_output=True, text=True)
        if done.returncode > 1:
            sys.exit(f"{self.name}: {done.stderr}")
        return json.loads(done.stdout)

    @functools.cache
    def fixes(self):
        with tempfile.TemporaryDirectory() as scratch:
            return [finding["fix"] for finding in self.check(self.copy(scratch))["findings"] if "fix" in finding]

    def fixed(self, scratch):
        """Lists the different trees that the fixes make. The last has them all."""
        trees = []
        for fix in self.fixes():
            # The edits of a fix near a secret are not printed, so it is judged only with the others.
            if fix["edits"]:
                trees.append(Fixed(fix["title"], edited(self.copy(scratch), fix["edits"]), is_unsafe(fix)))
        together = self.copy(scratch)
        knows_unsafe = "applicability" in self.fixes()[0]
        made = self.check(together, "--fix", *["--unsafe-fixes"] * knows_unsafe).get("fixed", [])
        alike = [fixed for fixed in trees if contents(fixed.tree) == contents(together)]
        whole = Fixed(alike[0].title if alike else "all together", together, any(is_unsafe(finding["fix"]) for finding in made))
        return [fixed for fixed in trees if fixed not in alike] + [whole]


def is_unsafe(fix):
    return fix.get("applicability") == "unsafe"


def edited(tree, edits):
    for edit in sorted(edits, key=lambda edit: -edit["line"]):
        lines = (tree / edit["file"]).read_bytes().splitlines(keepends=True)
        lines[edit["line"] - 1 : edit["end_line"]] = [edit["text"].encode()]
        (tree / edit["file"]).write_bytes(b"".join(lines))
    return tree


def contents(tree):
    return {path.relative_to(tree): path.read_bytes() for path in tree.rglob("*") if path.is_file()}
