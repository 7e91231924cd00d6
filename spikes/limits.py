"""Does every command end within 5 seconds and 512 MB on hostile input, and does its cost grow linearly?

`python3 spikes/limits.py PLANGATE [FAMILY…]`. It needs GNU time and prlimit.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hostile import FAMILIES, Case

SIZE = 16_000_000
CAPPED = f"/usr/bin/time -qf %e,%M prlimit --data={512 << 20} timeout 5".split()
# A run that takes longer is made again at a quarter of the size. A shorter one is too noisy to compare.
SLOW_SECONDS = 1.0


@dataclass
class Run:
    name: str
    status: int
    seconds: float
    mebibytes: float
    growth: float = 0.0

    def is_within_limits(self) -> bool:
        return self.status in (0, 1, 3)

    def __str__(self) -> str:
        growth = f", {self.growth:.1f} times a quarter of it" if self.growth else ""
        return f"status {self.status}, {self.seconds} s, {self.mebibytes:.0f} MiB{growth}: {self.name}"


def standard_input(command: str, file: Path, text: str) -> bytes:
    """What an agent or an editor would send about the file. The other commands are given its path."""
    if command == "hook":
        call = {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": text}}
        phase = "PreToolUse" if file.parent.name == "root" else "PostToolUse"
        return json.dumps({"hook_event_name": phase, "cwd": ".", **call}, ensure_ascii=False).encode(
            errors="replace"
        )
    document = {"uri": file.as_uri(), "languageId": "markdown", "version": 1}
    messages = [
        {"id": 1, "method": "initialize"},
        {"method": "textDocument/didOpen", "params": {"textDocument": document | {"text": text}}},
        {"id": 2, "method": "textDocument/documentSymbol", "params": {"textDocument": document}},
    ]
    bodies = (json.dumps(message, ensure_ascii=False).encode(errors="replace") for message in messages)
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def measure(binary: Path, command: str, case: Case, files: dict[str, str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        root, cost = Path(folder, "root"), Path(folder, "cost")
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode(errors="surrogateescape"))
        (name, text), reads_stdin = next(iter(files.items())), command in ("hook", "server")
        line = [CAPPED[0], "-o", str(cost), *CAPPED[1:], str(binary), *command.split()]
        done = subprocess.run(
            line if reads_stdin else [*line, name],
            input=standard_input(command, root / name, text) if reads_stdin else b"",
            cwd=root,
            env=os.environ | {"XDG_STATE_HOME": f"{folder}/state", "XDG_CACHE_HOME": f"{folder}/cache"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=False,
        )
        seconds, kilobytes = map(float, cost.read_text().split(","))
    return Run(f"{command} on {case.name}", done.returncode, seconds, kilobytes / 1024)


def main(binary: Path, families: list[str]) -> bool:
    runs = []
    for case in (case for family in families for case in FAMILIES[family]()):
        files = case.files(SIZE)
        for command in case.commands:
            runs.append(run := measure(binary, command, case, files))
            if run.is_within_limits() and run.seconds > SLOW_SECONDS:
                run.growth = run.seconds / max(
                    measure(binary, command, case, case.files(SIZE // 4)).seconds, 0.01
                )
            if not run.is_within_limits() or run.seconds > 3 or run.growth > 6:
                print(run, flush=True)
    print(f"{sum(run.is_within_limits() for run in runs)} of {len(runs)} runs within the limits")
    print("slowest:", max(runs, key=lambda run: run.seconds))
    print("largest:", max(runs, key=lambda run: run.mebibytes))
    print("steepest:", max(runs, key=lambda run: run.growth))
    return all(run.is_within_limits() for run in runs)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(FAMILIES)))
