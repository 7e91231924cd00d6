"""Does ten times the chat answer, or ten times the file, cost about ten times the time and memory?

`python3 spikes/chat_growth.py PLANGATE`. It needs GNU time. The cost of an empty run is taken off each figure.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 9
Files = dict[str, str]


def code(lines: range, indent: str = "    ") -> str:
    return "".join(f"{indent}total_{nth} = compute(items[{nth % 97}])\n" for nth in lines)


def program(lines: range) -> str:
    return "def main():\n" + code(lines)


def block(path: str, old: str, new: str) -> str:
    return f"{path}\n```python\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n```\n\n"


def many_blocks(size: int) -> Files:
    files = {f"{nth}.py": program(range(40)) for nth in range(900 * size)}
    return files | {"answer.md": "".join(block(path, code(range(9)), code(range(50, 60))) for path in files)}


def many_files(size: int) -> Files:
    return {"answer.md": "".join(f"{nth}.py\n```\n{program(range(40))}```\n\n" for nth in range(900 * size))}


def long_file(old: str) -> Callable[[int], Files]:
    return lambda size: {
        "a.py": program(range(35_000 * size)),
        "answer.md": block("a.py", old, old.replace("compute", "count")),
    }


def long_whole_file(size: int) -> Files:
    text = program(range(35_000 * size))
    return {"a.py": text, "answer.md": f"a.py\n```\n{text}pass\n```\n"}


CASES: list[tuple[str, str, Callable[[int], Files]]] = [
    ("search-replace", "900 blocks", many_blocks),
    ("search-replace", "a match in 35,000 lines", long_file(code(range(20)))),
    ("search-replace", "a repaired indent in 35,000 lines", long_file(code(range(20), ""))),
    ("search-replace", "a miss in 35,000 lines", long_file(code(range(20)) + "absent\n")),
    ("whole-file", "900 files", many_files),
    ("whole-file", "an overwrite of 35,000 lines", long_whole_file),
]


def cost(binary: Path, name: str, files: Files) -> tuple[float, float]:
    """The least milliseconds and the least megabytes of several runs."""
    with tempfile.TemporaryDirectory() as root:
        for path, text in files.items():
            Path(root, path).write_text(text)
        command = [
            "/usr/bin/time",
            "-qf",
            "%M",
            str(binary),
            "parse",
            "--fix",
            "--root",
            ".",
            "--format",
            name,
        ]
        runs = []
        for _ in range(RUNS):
            start = time.perf_counter()
            done = subprocess.run(
                [*command, "answer.md"],
                cwd=root,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
            runs.append(((time.perf_counter() - start) * 1e3, int(done.stderr.split()[-1]) / 1e3))
    return min(ms for ms, _ in runs), min(mb for _, mb in runs)


def main(binary: Path) -> None:
    for name, case, files in CASES:
        empty, small, large = (cost(binary, name, it) for it in [{"answer.md": "Hi."}, files(1), files(10)])
        (ms, mb), (more_ms, more_mb) = ((it[0] - empty[0], it[1] - empty[1]) for it in [small, large])
        print(
            f"{name}, {case}: {ms:.1f} ms and {mb:.1f} MB; ten times that: {more_ms / ms:.1f} and {more_mb / mb:.1f} times"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
