"""How soon does the language server answer an edit, and does its memory grow?

python3 spikes/server_time.py PLANGATE

Each case is a plan of 100 KB in a repository of 1,000 plans. Edits and runs of `plangate check` on that one file take
turns, and each figure is a median. Memory is read from /proc, so this needs Linux.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PLANS, SIZE, TIMED, EDITS = 1000, 100_000, 200, 10_000
EXAMPLE = (Path(__file__).parent.parent / "docs/examples/plan.md").read_text()


def repeated(start: str, unit: str, size: int) -> str:
    return start + "".join(unit.replace("@", str(n)) for n in range(1, size // len(unit) + 2))


def action_plans(number: int, size: int) -> dict[str, str]:
    action = "### `CREATE`\n- **File Path:** f@.txt\n- **Description:** Add it.\n```\n"
    start = EXAMPLE[: EXAMPLE.index("### `")]
    return {f"plans/{number}.md": repeated(start, action + "A line of text.\n" * 20 + "```\n", size)}


def kiro_specs(number: int, size: int) -> dict[str, str]:
    task = (
        "- [ ] @. Build part @\n"
        + "  - Take the usual care with this step\n" * 8
        + "  - _Requirements: @.1_\n"
    )
    requirement = "### Requirement @\n#### Acceptance Criteria\n1. WHEN it is asked THEN it SHALL do @\n"
    tasks = repeated("# Implementation Plan\n", task, size)
    needed = "".join(requirement.replace("@", str(n + 1)) for n in range(tasks.count("[ ]")))
    folder = f".kiro/specs/s{number}"
    return {f"{folder}/tasks.md": tasks, f"{folder}/requirements.md": "## Requirements\n" + needed}


def openspec_changes(number: int, size: int) -> dict[str, str]:
    """Every change is to one capability, so the check of one change reads all the others."""
    text = "The shop SHALL do it.\n#### Scenario: Asked\n" + "- **WHEN** asked\n- **THEN** it is done\n" * 8
    delta = repeated("## ADDED Requirements\n", f"### Requirement: R{number}-@\n{text}", size)
    return {f"openspec/changes/c{number}/specs/cart/spec.md": delta}


class Server:
    def __init__(self, plangate: str, project: Path) -> None:
        env = os.environ | {"XDG_CACHE_HOME": str(project / "cache")}
        self.process = subprocess.Popen(
            [plangate, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        self.exchange(id=1, method="initialize", params={})

    def exchange(self, **message: object) -> tuple[float, Any]:
        """Sends a message, and returns the time until the next one came, and that message."""
        body, (sink, source) = json.dumps(message).encode(), (self.process.stdin, self.process.stdout)
        assert sink and source
        start = time.perf_counter()
        sink.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sink.flush()
        reply = source.read(int(source.readline().split()[1]) + 2)
        return time.perf_counter() - start, json.loads(reply)

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1000


def measure(plangate: str, make: Callable[[int, int], dict[str, str]], project: Path) -> None:
    (project / ".git").mkdir()
    (project / "plangate.toml").write_text('format = "auto"\n')
    for number in range(PLANS):
        for name, text in make(number, 500 if number else SIZE).items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
    name, text = next(iter(make(0, SIZE).items()))
    uri, server = (project / name).as_uri(), Server(plangate, project)
    item = {"uri": uri, "languageId": "markdown", "version": 0, "text": text}
    server.exchange(method="textDocument/didOpen", params={"textDocument": item})

    edits, checks, memory = [], [], {}
    for version in range(1, EDITS + 1):
        is_faulty = version % 2 == 1
        change = {"text": text + (f"```\nnever closed {version}\n" if is_faulty else "")}
        params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
        took, reply = server.exchange(method="textDocument/didChange", params=params)
        assert (reply["params"]["version"], bool(reply["params"]["diagnostics"])) == (version, is_faulty), (
            reply
        )
        memory[version] = server.megabytes()
        if version <= 2 * TIMED and not is_faulty:
            start = time.perf_counter()
            subprocess.run([plangate, "check", name], cwd=project, capture_output=True, check=True)
            checks.append(time.perf_counter() - start)
            edits.append(took)
    server.process.communicate()
    edit, check = statistics.median(edits) * 1000, statistics.median(checks) * 1000
    print(f"{make.__name__}: an edit {edit:.1f} ms, a check {check:.1f} ms, ratio {edit / check:.2f}")
    print(*(f"  after {n} edits: {memory[n]:.1f} MB" for n in (100, 1000, EDITS)), sep="\n", flush=True)


if __name__ == "__main__":
    for case in (action_plans, kiro_specs, openspec_changes):
        with tempfile.TemporaryDirectory() as folder:
            measure(str(Path(sys.argv[1]).resolve()), case, Path(folder))
