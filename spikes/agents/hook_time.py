"""How long does a hook call take, on an edit of a file of 1,000 lines, beside two programs that do nothing?

python3 spikes/agents/hook_time.py PLANGATE

The programs take turns, and each figure is the median of its runs.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 300
# A function of five lines in each language.
FUNCTIONS = {
    "a.py": "def total_N(cart):\n    price = sum(item.price for item in cart)\n    return price + N\n\n\n",
    "a.ts": "export function total_N(cart: Item[]): number {\n  const price = sum(cart);\n  return price + N;\n}\n\n",
    "a.rs": "pub fn total_N(cart: &[Item]) -> u32 {\n    let price = sum(cart);\n    return price + N;\n}\n\n",
    "a.md": "## Total N\n\nThe sum of the cart is its price.\nWe return price + N to the buyer.\n\n",
}


def main() -> None:
    plangate = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as project:
        subprocess.run(["git", "init", "-q"], cwd=project, check=True)
        programs = {
            "true": ([str(shutil.which("true"))], ""),
            "node": ([str(shutil.which("node")), "-e", ""], ""),
        }
        programs["plangate -V"] = ([plangate, "-V"], "")
        for name, function in FUNCTIONS.items():
            Path(project, name).write_text("".join(function.replace("N", str(nth)) for nth in range(200)))
            edit = {"file_path": f"{project}/{name}", "old_string": "price + 150", "new_string": "price + 7"}
            for phase in ("Pre", "Post"):
                event = {
                    "cwd": project,
                    "hook_event_name": f"{phase}ToolUse",
                    "tool_name": "Edit",
                    "tool_input": edit,
                }
                programs[f"{phase}ToolUse, {name}"] = ([plangate, "hook"], json.dumps(event))
        times: dict[str, list[float]] = {name: [] for name in programs}
        for _ in range(RUNS):
            for name, (command, given) in programs.items():
                start = time.perf_counter()
                run = subprocess.run(
                    command, input=given.encode(), cwd=project, capture_output=True, check=True
                )
                times[name].append(time.perf_counter() - start)
                assert not (given and run.stdout) and not run.stderr, run
    medians = {name: statistics.median(runs) for name, runs in times.items()}
    for name, median in medians.items():
        print(
            f"{name:18}{median * 1000:6.2f} ms {median / medians['true']:6.1f} x true {median / medians['node']:6.2f} x node"
        )


if __name__ == "__main__":
    main()
