"""Times a check of N OpenSpec changes on a spec of N requirements. It needs GNU time."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 7


def requirement(number: int, days: int) -> str:
    return f"### Requirement: R{number}\nIt SHALL take {days} days.\n\n#### Scenario: S\n- **WHEN** a\n- **THEN** b\n\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def measure(binary: Path, size: int, is_one_requirement: bool) -> tuple[float, float]:
    """The least milliseconds of several runs, and the peak of memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "openspec")
        old = "".join(requirement(number, 0) for number in range(size))
        write(project / "specs/loans/spec.md", f"## Purpose\nLends books.\n\n## Requirements\n\n{old}")
        for number in range(size):
            new = requirement(0 if is_one_requirement else number, number + 1)
            write(project / f"changes/c{number}/specs/loans/spec.md", f"## MODIFIED Requirements\n\n{new}")
        command = ["/usr/bin/time", "-f", "%M", str(binary), "check", "--format", "auto", "."]
        times, peak = [], 0
        for _ in range(RUNS):
            start = time.perf_counter()
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            times.append(time.perf_counter() - start)
            peak = max(peak, int(done.stderr.split()[-1]))
        return 1000 * min(times), peak / 1000


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    for label, is_one_requirement in [
        ("each to its own requirement", False),
        ("all to one requirement", True),
    ]:
        (small, _), (large, peak) = (measure(binary, size, is_one_requirement) for size in (100, 1000))
        print(
            f"{label}: 100 in {small:.0f} ms, 1,000 in {large:.0f} ms ({large / small:.1f} times), {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()
