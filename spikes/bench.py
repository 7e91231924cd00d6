"""How fast is plangate beside its peers?

`python3 spikes/bench.py [PROJECT…]` builds this checkout, installs it and the peers in a throw-away
environment, and prints every ratio from one run. The peers are only timed. Each project has an `openspec` folder.
"""

import os
import random
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

Command = list[str | Path]

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/plangate"
TEDDY, RUMDL = "teddy-cli==0.2.1", "rumdl==0.3.5"
OPENSPEC = "@fission-ai/openspec@1.13.2"
LANGUAGES = {".md": "markdown", ".py": "python", ".rs": "rust", ".toml": "toml"}
HEADER = (
    "# Update the package\n- **Status:** Green 🟢\n- **Plan Type:** Implementation\n- **Agent:** Developer\n\n"
    "## Rationale\n```text\nThe files are out of date.\n```\n\n## Action Plan\n"
)
TIMER = """
import pathlib, sys, timeit
{setup}
plans = [path.read_text() for path in pathlib.Path(sys.argv[1]).iterdir()]
def run():
    for plan in plans:
        parse(plan)
print(min(timeit.repeat(run, number=1, repeat=10)) / len(plans))
"""
NODE_TIMER = """
const fs = require("node:fs"), { parse } = require("plangate"), folder = process.argv[1];
const plans = fs.readdirSync(folder).map((name) => fs.readFileSync(`${folder}/${name}`, "utf8"));
const run = () => {
  const start = performance.now();
  for (const plan of plans) parse(plan);
  return performance.now() - start;
};
console.log(Math.min(...Array.from({ length: 10 }, run)) / 1000 / plans.length);
"""
TEDDY_PARSER = """
from teddy_executor.core.services.markdown_plan_parser import MarkdownPlanParser
parse = MarkdownPlanParser().parse
"""


def payloads() -> list[tuple[str, str]]:
    """Real files, from the downloaded crates and Python's library, with their languages."""
    crates = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
    paths = sorted([*crates.rglob("*"), *Path(sysconfig.get_paths()["stdlib"]).rglob("*.py")])
    small = [p for p in paths if p.suffix in LANGUAGES and p.is_file() and 80 < p.stat().st_size < 12_000]
    files = [(LANGUAGES[path.suffix], path.read_bytes().decode(errors="replace")) for path in small]
    return [file for file in files if file[1].endswith("\n") and not re.search("[\0-\b\v-\x1f]", file[1])]


def block(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}{fence}\n"


def action(rng: random.Random, files: list[tuple[str, str]]) -> str:
    (language, text), path = rng.choice(files), f"pkg/file_{rng.randrange(10**6)}.txt"
    target = f"[{path}](/{path})\n- **Description:** One step.\n"
    find = "Old.\n" + "".join(text.splitlines(keepends=True)[:10])
    pair = f"\n#### `FIND:`\n{block(language, find)}#### `REPLACE:`\n{block(language, 'New. ' + find)}"
    run = "- **Description:** Test.\n- **Expected Outcome:** It passes.\n" + block("shell", "make test\n")
    create = f"\n### `CREATE`\n- **File Path:** {target}{block(language, text)}"
    edit = f"\n### `EDIT`\n- **File Path:** {target}{pair}"
    return rng.choice(
        [create, create, edit, f"\n### `EXECUTE`\n{run}", f"\n### `READ`\n- **Resource:** {target}"]
    )


def valid_plan(rng: random.Random, files: list[tuple[str, str]]) -> str:
    """Random actions may draw a hazard, such as one command twice. Such a plan is drawn again."""
    while True:
        plan = HEADER + "".join(action(rng, files) for _ in range(rng.randint(2, 7)))
        done = subprocess.run([BINARY, "check", "-"], input=plan.encode(), capture_output=True, check=False)
        if done.returncode == 0:
            return plan
        if done.returncode > 1:
            raise SystemExit(done.stderr.decode())


def seconds(command: Command, cwd: Path) -> float:
    start = time.perf_counter()
    status = subprocess.run(
        command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False
    ).returncode
    if status > 1:
        raise SystemExit(f"{command} failed with status {status}")
    return time.perf_counter() - start


def race(rounds: int, ours: Command, theirs: Command, cwd: Path = ROOT) -> tuple[float, float]:
    """The least time of each command. They take turns, so that a change in the machine's load affects both."""
    times = [[min(seconds(it, cwd) for _ in range(3)) for it in (ours, theirs)] for _ in range(rounds)]
    return min(pair[0] for pair in times), min(pair[1] for pair in times)


def compare(name: str, ours: float, theirs: float) -> None:
    print(f"{name}: {ours * 1e3:.3f} ms against {theirs * 1e3:.3f} ms: {theirs / ours:.1f} times as fast")


def peak_memory(path: Path) -> int:
    """Measured from a small process, as a child starts with its parent's peak."""
    output = subprocess.run(
        ["/usr/bin/time", "-f", "%M", BINARY, "parse", "--allow-hazards", path],
        capture_output=True,
        check=True,
    )
    return int(output.stderr.split()[-1]) * 1024


def against_openspec(scratch: Path, projects: list[Path]) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, OPENSPEC], check=True)
    os.environ.update(OPENSPEC_TELEMETRY="0", OPENSPEC_NO_UPDATE_CHECK="1")
    openspec = scratch / "node_modules/.bin/openspec"
    jobs = [("one change", ROOT / "docs/examples/shop", "add-gift-cards", "openspec/changes/add-gift-cards")]
    jobs += [(f"all of {project.name}", project, "--all", "openspec") for project in projects]
    for name, project, what, path in jobs:
        ours: Command = [BINARY, "check", "--format", "auto", path]
        theirs: Command = [openspec, "validate", what, "--no-interactive"]
        compare(f"against OpenSpec on {name}", *race(10, ours, theirs, project))


def main(scratch: Path) -> None:
    rng, files, plans, tools = random.Random(1), payloads(), scratch / "plans", scratch / "venv/bin"
    plans.mkdir()
    subprocess.run(["cargo", "build", "-q", "--release"], cwd=ROOT, check=True)
    for number in range(2000):
        (plans / f"{number}.md").write_text(valid_plan(rng, files))
    by_size = sorted(plans.iterdir(), key=lambda path: (path.stat().st_size, path))
    print(
        f"2,000 plans of {sum(path.stat().st_size for path in by_size) / 2e6:.1f} KB on average", flush=True
    )
    subprocess.run([sys.executable, "-m", "venv", tools.parent], check=True)
    subprocess.run([tools / "pip", "install", "-q", ROOT, TEDDY, RUMDL], check=True)
    subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=ROOT, check=True)
    subprocess.run(["cargo", "bench", "-q", "--bench", "speed", "--", plans], cwd=ROOT, check=True)

    def per_plan(setup: str) -> float:
        return float(
            subprocess.check_output([tools / "python", "-c", TIMER.format(setup=setup), plans], cwd=scratch)
        )

    teddy = per_plan(TEDDY_PARSER)
    compare("Python against teddy-cli", per_plan("from plangate import parse"), teddy)
    compare(
        "Node.js against teddy-cli",
        float(subprocess.check_output(["node", "-e", NODE_TIMER, plans], cwd=ROOT)),
        teddy,
    )
    against_openspec(scratch, [Path(project) for project in sys.argv[1:]])
    for name, path, rounds in [("the folder", plans, 10), ("one plan", by_size[1000], 100)]:
        rumdl: Command = [tools / "rumdl", "check", "--no-cache", path]
        compare(f"against rumdl on {name}", *race(rounds, [BINARY, "check", path], rumdl))
    real = "".join(action(rng, files) for _ in range(6000))
    tiny = "### `READ`\n- **Resource:** src/module/file.py\n- **Description:** Read.\n\n" * 140_000
    for name, actions in [("real files", real), ("tiny actions", tiny)]:
        large = scratch / "large.md"
        large.write_text(HEADER + actions)
        size, peak = large.stat().st_size, peak_memory(large)
        print(f"{size / 1e6:.1f} MB of {name} peaks at {peak / 1e6:.0f} MB: {peak / size:.1f} times its size")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
