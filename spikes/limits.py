"""Does every command end within 5 seconds and 512 MB on hostile input?

`cargo build --release && python3 spikes/limits.py`. It needs GNU time and prlimit.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

BINARY = Path(__file__).resolve().parent.parent / "target/release/plangate"
SIZE = 8_000_000
HEADER = "# T\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Action Plan\n\n"
CREATE = "### `CREATE`\n- **File Path:** a\n"
UNITS = [
    *[">", "[", "*_", "[a](", "- ", "` ", "a", "\n", "a\n\n", "- a\n", "> a\n", "# a\n", "---\n", "[a]: b\n"],
    *["```\n", "```a\n", "```markdown\n", "~~~~\n", "<think>\n", "NOTE: a\n", "- **K:** v\n", "Say:\n"],
    *[
        "### `READ`\n",
        "### `READ`\n- **Resource:** a\n",
        "### `PROMPT`\nx\n",
        "#### `FIND:`\n```\n```\n```\n",
    ],
    *[CREATE + "```\n", CREATE + "```md\n```sh\nx\n```\n```\n"],
]
COMMANDS = [
    "check --root . --output-format sarif",
    "parse --fix --unsafe-fixes",
    "fix --diff --unsafe-fixes",
    "preview --root .",
    "tidy --diff",
    "lesson --output-format json",
]


def inputs() -> Iterator[tuple[str, bytes]]:
    for unit in UNITS:
        yield repr(unit), (unit * (SIZE // len(unit))).encode()
        yield f"a header, then {unit!r}", (HEADER + unit * (SIZE // len(unit))).encode()
    yield "64 MiB", b"a\n" * (32 << 20)
    yield "binary", random.Random(1).randbytes(SIZE)


def main(scratch: Path) -> bool:
    runs = []
    for name, content in inputs():
        (scratch / "input.md").write_bytes(content)
        for command in COMMANDS:
            capped = f"/usr/bin/time -qo cost -f %e,%M prlimit --data={512 << 20} timeout 5".split()
            line = [*capped, str(BINARY), *command.split(), "input.md"]
            run = subprocess.run(
                line, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False
            )
            seconds, kilobytes = map(float, (scratch / "cost").read_text().split(","))
            runs.append((seconds, kilobytes / 1024, run.returncode in (0, 1), f"{command} on {name}"))
            if not runs[-1][2]:
                print(f"status {run.returncode}: {runs[-1][3]}", flush=True)
    slowest, largest = max(runs), max(runs, key=lambda run: run[1])
    print(f"{sum(run[2] for run in runs)} of {len(runs)} runs within the limits")
    print(f"slowest: {slowest[0]} s, {slowest[3]}\nlargest: {largest[1]:.0f} MiB, {largest[3]}")
    return all(run[2] for run in runs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
