"""Does plangate agree with OpenSpec 1.13.2 on which changes apply, and on what they do?

`python3 spikes/openspec_judge.py PLANGATE OPENSPEC --projects DIR...` archives each real or generated
change in a scratch copy, and exits with status 1 unless two claims hold:

1. If `openspec archive` refuses a change, plangate reports an error in one of its files.
2. If plangate accepts a change, the archived specs have the requirements and scenarios that follow
   from `plangate parse`.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openspec_changes import CHANGE, generate

ENVIRONMENT = {**os.environ, "OPENSPEC_TELEMETRY": "0", "OPENSPEC_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
SPECS = Path("openspec/specs")
CHANGES = Path("openspec/changes")

AGREE = "both accept, same result"
REFUSE = "both refuse"
STRICTER = "only plangate refuses"
MISSED = "only archive refuses (claim 1)"
DIFFERENT = "result differs (claim 2)"

Node = dict[str, Any]
# Requirement names with their scenario names. It is a list so that a repeated name shows.
Outline = list[tuple[str, list[str]]]


@dataclass
class Case:
    origin: str
    label: str
    change: str
    files: dict[str, bytes]


@dataclass
class Verdict:
    outcome: str
    detail: str = ""


def real_cases(project: Path) -> Iterator[Case]:
    changes = project / CHANGES
    if not (project / "openspec").is_dir():
        sys.exit(f"{project} has no openspec folder")
    shared = [path for path in (project / "openspec").rglob("*") if changes not in path.parents]
    for change in sorted(changes.glob("*")):
        if change.name != "archive" and any(change.glob("specs/**/spec.md")):
            paths = [path for path in [*shared, *change.rglob("*")] if path.is_file()]
            files = {str(path.relative_to(project)): path.read_bytes() for path in paths}
            yield Case("real", f"{project.name} {change.name}", change.name, files)


def generated_cases(count: int, seed: int) -> Iterator[Case]:
    for label, files in generate(count, seed):
        yield Case("generated", label, CHANGE, {path: text.encode() for path, text in files.items()})


def write_project(case: Case, root: Path) -> None:
    (root / SPECS).mkdir(parents=True, exist_ok=True)
    for name, content in case.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def run(root: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=root,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=False,
    )


def report(plangate: Path, root: Path, command: str, path: Path) -> Node:
    done = run(root, plangate, command, "--format", "openspec", "--output-format", "json", path)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"plangate {command} {path} ended with {done.returncode}: {done.stderr}")
    result: Node = json.loads(done.stdout)
    return result


def find(nodes: list[Node], kind: str) -> Iterator[Node]:
    for node in nodes:
        if node["kind"] == kind:
            yield node
        else:
            yield from find(node["children"], kind)


def outline(nodes: list[Node]) -> Outline:
    return [
        (node["id"], [scenario["id"] for scenario in find(node["children"], "scenario")])
        for node in find(nodes, "requirement")
    ]


def merge(main: Outline, delta: list[Node]) -> Outline:
    result = dict(main)
    for old, new in zip(find(delta, "from"), find(delta, "to"), strict=True):
        if old["id"] in result:
            result[new["id"]] = result.pop(old["id"])
    for name, _ in outline(list(find(delta, "removed"))):
        result.pop(name, None)
    for kind in ("modified", "added"):
        result.update(outline(list(find(delta, kind))))
    return list(result.items())


def read_outline(path: Path) -> Outline:
    """Reads a main spec by lines, so that plangate is not the judge of its own parse."""
    result: Outline = []
    fence = ""
    inside = False
    for line in path.read_text("utf-8-sig").split("\n") if path.exists() else []:
        if fence:
            if re.fullmatch(rf"\s*{fence}+\s*", line):
                fence = ""
        elif opening := re.match(r"\s*(`{3,}|~{3,})", line):
            fence = opening[1]
        elif heading := re.fullmatch(r"(#{2,4})(?!#)\s*(.*?)(?:\s+#+)?\s*", line):
            level, title = len(heading[1]), heading[2]
            label, _, name = title.partition(":")
            if level == 2:
                inside = title.lower() == "requirements"
            elif inside and level == 3 and label.lower() == "requirement":
                result.append((name.strip(), []))
            elif inside and level == 4 and result:
                result[-1][1].append(name.strip() if label.lower() == "scenario" else title)
    return result


def outlines(root: Path) -> dict[Path, Outline]:
    return {path.relative_to(root): read_outline(path) for path in (root / SPECS).rglob("spec.md")}


def predict(plangate: Path, root: Path, change: Path) -> dict[Path, Outline]:
    # A spec keeps its outline by lines if the change leaves it alone, or if plangate gives no tree for it,
    # as when the change mends a faulty one.
    specs = outlines(root)
    deltas = root / change / "specs"
    for path in deltas.rglob("spec.md"):
        target = SPECS / path.relative_to(deltas)
        if target in specs and (main := report(plangate, root, "parse", target)["document"]):
            specs[target] = outline(main["nodes"])
        delta = report(plangate, root, "parse", path.relative_to(root))["document"]
        specs[target] = merge(specs.get(target, []), delta["nodes"])
    return specs


def differences(expected: dict[Path, Outline], actual: dict[Path, Outline]) -> Iterator[str]:
    for path in sorted(expected.keys() | actual.keys()):
        ours, theirs = expected.get(path, []), actual.get(path, [])
        if sorted(ours) != sorted(theirs):
            only_ours = [each for each in ours if ours.count(each) > theirs.count(each)]
            only_theirs = [each for each in theirs if theirs.count(each) > ours.count(each)]
            yield f"{path}: only plangate has {only_ours}, only archive has {only_theirs}"


def judge(case: Case, plangate: Path, openspec: Path) -> Verdict:
    with tempfile.TemporaryDirectory() as scratch:
        root, change = Path(scratch), CHANGES / case.change
        write_project(case, root)
        errors = [
            f"{each['code']}: {each['message']}"
            for file in report(plangate, root, "check", change)["files"]
            for each in file["diagnostics"]
            if each["severity"] == "error"
        ]
        expected = {} if errors else predict(plangate, root, change)
        archive = run(root, openspec, "archive", case.change, "--yes")
        refused = (root / change).exists()
        # A refusal leaves the change in place and exits with 1. Anything else is no verdict.
        if archive.returncode != int(refused):
            raise RuntimeError(f"{case.label}: archive ended with {archive.returncode}: {archive.stderr}")
        if errors:
            return Verdict(REFUSE if refused else STRICTER, errors[0])
        if refused:
            return Verdict(MISSED, " ".join((archive.stdout + archive.stderr).split()))
        detail = "; ".join(differences(expected, outlines(root)))
        return Verdict(DIFFERENT if detail else AGREE, detail)


def program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares plangate with `openspec archive`.")
    parser.add_argument("plangate", type=program)
    parser.add_argument("openspec", type=program)
    parser.add_argument("--projects", type=Path, nargs="+", default=[], metavar="DIR", help="real projects")
    parser.add_argument("--count", type=int, default=300, help="how many changes to generate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to save each disagreement's files")
    args = parser.parse_args()

    cases = [case for project in args.projects for case in real_cases(project)]
    cases += generated_cases(args.count, args.seed)
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(lambda case: judge(case, args.plangate, args.openspec), cases))
    results = list(zip(cases, verdicts, strict=True))

    for outcome in (STRICTER, MISSED, DIFFERENT):
        for case, verdict in results:
            if verdict.outcome == outcome:
                print(f"{outcome}: {case.label}\n    {verdict.detail}")
                if args.keep:
                    write_project(case, args.keep / re.sub(r"\W+", "-", case.label))
    print(f"\n{'':32}{'real':>6}{'generated':>11}")
    for outcome in (AGREE, REFUSE, STRICTER, MISSED, DIFFERENT):
        origins = [case.origin for case, verdict in results if verdict.outcome == outcome]
        print(f"{outcome:32}{origins.count('real'):6}{origins.count('generated'):11}")
    return int(any(verdict.outcome in (MISSED, DIFFERENT) for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
