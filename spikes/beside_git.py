"""Does `git diff` of a real commit, applied by plangate, give the same tree as `git apply`?

python3 spikes/beside_git.py PLANGATE GIT_FOLDER [COMMITS]

It takes the latest commits that are no merges and change only regular text files in UTF-8. For each one, it lays out
the old files that the commit changes, twice.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

Tree = dict[str, tuple[bytes, bool] | None]


def tree(root: Path) -> Tree:
    def entry(path: Path) -> tuple[bytes, bool] | None:
        return None if path.is_dir() else (path.read_bytes(), bool(path.stat().st_mode & 0o100))

    return {str(path.relative_to(root)): entry(path) for path in root.rglob("*")}


def is_text(diff: bytes) -> bool:
    headers = [line for line in diff.split(b"\n") if not line.startswith((b" ", b"+", b"-", b"@"))]
    is_special = any(
        line.startswith(b"Binary") or line.endswith((b" 120000", b" 160000")) for line in headers
    )
    return bool(diff) and not is_special and diff.decode(errors="ignore").encode() == diff


def main() -> int:
    plangate, repository = os.path.abspath(sys.argv[1]), os.path.abspath(sys.argv[2])
    wanted, counts = int(sys.argv[3]) if sys.argv[3:] else 200, Counter[str]()

    def git(*args: str) -> bytes:
        return subprocess.run(["git", "--git-dir", repository, *args], capture_output=True, check=True).stdout

    for commit in git("rev-list", "--no-merges", "--min-parents=1", "HEAD").decode().split():
        if counts["same"] + counts["OTHER"] == wanted:
            break
        diff = git("diff", f"{commit}^", commit)
        if not is_text(diff):
            counts["passed over"] += 1
            continue
        with tempfile.TemporaryDirectory() as scratch:
            by_git, by_plangate = Path(scratch, "git"), Path(scratch, "plangate")
            by_git.mkdir()
            by_plangate.mkdir()
            raw = (
                git("diff", "--raw", "-z", "--no-renames", "--no-abbrev", f"{commit}^", commit)
                .decode()
                .split("\0")
            )
            for (mode, _, blob, *_), name in zip(
                (line[1:].split() for line in raw[:-1:2]), raw[1::2], strict=True
            ):
                for path in [by_git / name, by_plangate / name] if mode != "000000" else []:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(git("cat-file", "blob", blob))
                    path.chmod(int(mode[3:], 8))
            subprocess.run(["git", "apply"], input=diff, cwd=by_git, capture_output=True, check=True)
            flags = ["--stop-reason=stop", "--allow-hazards", "--no-undo", "--output-format=json"]
            command = [plangate, "apply", "--format=unified-diff", "--root=.", *flags, "-"]
            run = subprocess.run(command, input=diff, cwd=by_plangate, capture_output=True, check=False)
            report = json.loads(run.stdout)
            codes = sorted({found["code"] for found in report.get("report", report)["diagnostics"]})
            is_same = run.returncode == 0 and tree(by_git) == tree(by_plangate)
            counts.update(["same" if is_same else "OTHER", *codes])
            if codes or not is_same:
                print(commit[:10], "same" if is_same else "OTHER", *codes)
    print(dict(counts))
    return counts["same"] != wanted


if __name__ == "__main__":
    sys.exit(main())
