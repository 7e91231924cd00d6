"""Does a kill at any moment of `apply` leave a workspace that the next run makes wholly old or wholly new?

python3 spikes/kills.py PLANGATE
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

KILLS = 200
FILES = 150
HEADER = "# Change\n## Action Plan\n"
Tree = dict[Path, bytes | None]


def action(nth: int) -> str:
    return [
        f"### `APPEND`\n- File Path: old/{nth}\n```\nmore\n```\n",
        f"### `MOVE`\n- From: old/{nth}\n- To: new/{nth}/moved\n",
        f"### `DELETE`\n- File Path: old/{nth}\n",
    ][nth % 3]


def reset(root: Path) -> None:
    shutil.rmtree(root, ignore_errors=True)
    (root / "old").mkdir(parents=True)
    for nth in range(FILES):
        (root / "old" / str(nth)).write_text(f"file {nth}\n")


def tree(root: Path) -> Tree:
    return {path: path.read_bytes() if path.is_file() else None for path in root.rglob("*")}


def main(binary: str, scratch: Path) -> bool:
    root, plan, idle = scratch / "root", scratch / "plan.md", scratch / "idle.md"
    plan.write_text(HEADER + "".join(map(action, range(FILES))))
    idle.write_text(HEADER + "### `READ`\n- Resource: old\n")
    command = [binary, "apply", "--format", "coding", "--stop-reason", "stop", "--root", str(root)]
    reset(root)
    old, start = tree(root), time.perf_counter()
    subprocess.run([*command, str(plan)], check=True, stdout=subprocess.DEVNULL)
    duration, new = time.perf_counter() - start, tree(root)

    def state() -> str:
        files = {path: data for path, data in tree(root).items() if ".plangate-apply" not in path.parts}
        return "old" if files == old else "new" if files == new else "mixed"

    rng, outcomes = random.Random(1), Counter[tuple[str, str]]()
    for _ in range(KILLS):
        reset(root)
        with subprocess.Popen([*command, str(plan)], stdout=subprocess.DEVNULL) as process:
            time.sleep(rng.uniform(0, 1.1 * duration))
            process.kill()
        killed = state()
        subprocess.run([*command, str(idle)], check=True, stdout=subprocess.DEVNULL)
        outcomes[killed, state() if tree(root) in (old, new) else "mixed"] += 1
    for (killed, recovered), times in sorted(outcomes.items()):
        print(f"{times:4} {killed} after the kill, {recovered} after the next run")
    return any(recovered == "mixed" for _, recovered in outcomes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = str(Path(folder) / "state")
        sys.exit(main(sys.argv[1], Path(folder)))
