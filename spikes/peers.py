"""Which mistakes do other tools stop?

python3 spikes/peers.py PLANGATE [FOLDER]

Each case is a correct input with one mistake put into it. A tool stops the mistake if it accepts the correct input and
rejects the other. The peers are installed in FOLDER, or in a throw-away one, and are only run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import OPENSPEC, ROOT, RUMDL, TEDDY, TEDDY_PARSER

EXAMPLES = ROOT / "docs/examples"
AIDER = "aider-chat==0.86.2"
AIDER_EDITS = """
import pathlib, sys
from aider.coders.editblock_coder import DEFAULT_FENCE, do_replace, find_original_update_blocks
for name, old, new in find_original_update_blocks(open(sys.argv[1]).read()):
    assert do_replace(name, pathlib.Path(name).read_text(), old, new, DEFAULT_FENCE)
"""
DELTA = "openspec/changes/add-gift-cards/specs/cart/spec.md"
TASKS = ".kiro/specs/gift-cards/tasks.md"
NEW_CODE, PLACEHOLDER = "return sum(self.prices)", "# ... existing code ..."


@dataclass
class Case:
    peer: str
    mistake: str
    file: str
    # A regular expression, and what takes its place.
    old: str
    new: str


CASES = [
    Case("teddy-cli", "a block inside a block with the same fence", "plan.md", "````", "```"),
    Case("teddy-cli", "a plan that is cut off in a command", "plan.md", r"(?s) -q\n.*", ""),
    Case("teddy-cli", "a placeholder in place of code", "plan.md", 'name = "Ada"', PLACEHOLDER),
    Case("teddy-cli", "an unknown action", "plan.md", "`EXECUTE`", "`RUN`"),
    Case("aider", "a SEARCH that matches nowhere", "corrected.md", "return 0", "return 1"),
    Case("aider", "a SEARCH that matches twice", "corrected.md", r" *def total.*\n", ""),
    Case("aider", "a placeholder in place of code", "corrected.md", re.escape(NEW_CODE), PLACEHOLDER),
    Case("aider", "an edit that breaks the syntax", "corrected.md", r"prices\)", "prices"),
    Case("git apply", "a removed line that the file lacks", "change.diff", "return 0\n\\+", "return 1\n+"),
    Case("git apply", "a placeholder in place of code", "change.diff", re.escape(NEW_CODE), PLACEHOLDER),
    Case("git apply", "an edit that breaks the syntax", "change.diff", r"prices\)", "prices"),
    Case("openspec", "a requirement without a scenario", DELTA, r"#### .*\n(- .*\n)*", ""),
    Case("openspec", "a change to a requirement that does not exist", DELTA, "Checkout", "Payment"),
    Case("openspec", "a change that drops a scenario", DELTA, r"#### Scenario: A card.*\n(- .*\n)*", ""),
    Case("rumdl", "a block inside a block with the same fence", "page.md", "````", "```"),
    Case("rumdl", "a task that cites a missing requirement", TASKS, r"1\.2_", "9.9_"),
]


def install(folder: Path) -> dict[str, tuple[list[str], list[str]]]:
    """Returns each peer's command, and the arguments of `plangate check` for the same input."""
    for name, packages in [("teddy", [TEDDY, RUMDL]), ("aider", [AIDER])]:
        if not (folder / name).exists():
            subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
            subprocess.run([folder / name / "bin/pip", "install", "-q", *packages], check=True)
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, OPENSPEC], check=True)
    os.environ.update(OPENSPEC_TELEMETRY="0", OPENSPEC_NO_UPDATE_CHECK="1")
    parse = f"{TEDDY_PARSER}import sys; parse(open(sys.argv[1]).read())"
    validate = ["validate", "add-gift-cards", "--strict", "--no-interactive"]
    return {
        "teddy-cli": ([f"{folder}/teddy/bin/python", "-c", parse, "FILE"], ["--format=teddy"]),
        "aider": (
            [f"{folder}/aider/bin/python", "-c", AIDER_EDITS, "FILE"],
            ["--format=search-replace", "--root=."],
        ),
        "git apply": (["git", "apply", "--check", "FILE"], ["--format=unified-diff", "--root=."]),
        "openspec": ([f"{folder}/node_modules/.bin/openspec", *validate], ["--format=auto"]),
        "rumdl": ([f"{folder}/teddy/bin/rumdl", "check", "--no-cache", "FILE"], ["--format=auto"]),
    }


def lay_out(project: Path) -> None:
    for folder in ["shop", "cart"]:
        shutil.copytree(EXAMPLES / folder, project, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "plan.md", project)
    (project / "page.md").write_text("# Page\n\n````markdown\nRun:\n\n```sh\nmake\n```\n\nDone.\n````\n")
    # git needs the line numbers and the context that a model often leaves out.
    diff = (project / "change.diff").read_text().replace("@@ ... @@", "@@ -5,3 +5,3 @@")
    (project / "change.diff").write_text(diff + " \n")


def verdict(case: Case, command: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder))
        file, command = Path(folder, case.file), [case.file if it == "FILE" else it for it in command]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        wrong, changes = re.subn(case.old, case.new, file.read_text())
        assert changes, case
        file.write_text(wrong)
        status = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
    return "Rejects" if status else "Accepts"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands = install(Path((sys.argv[2:] or [scratch])[0]).resolve())
        for case in CASES:
            theirs, options = commands[case.peer]
            ours = [str(Path(sys.argv[1]).resolve()), "check", *options, "FILE"]
            print(f"| {case.peer} | {case.mistake} | {verdict(case, theirs)} | {verdict(case, ours)} |")
