"""How fast is a check from Python, syntax included, beside aider's edit code followed by `compile`?

`python spikes/beside_aider.py FOLDER…` needs `plangate` and `aider-chat` in one throw-away environment. Each folder
has an `answer.md` in the format search-replace, and the files that it is meant for in `root`. aider is only timed.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plangate
from aider.coders.editblock_coder import (  # type: ignore[import-not-found]
    DEFAULT_FENCE,
    do_replace,
    find_original_update_blocks,
)

ROUNDS = 5


def with_aider(answer: str, root: Path) -> int:
    """Makes the edits in memory and compiles each changed Python file. Returns the number of those files."""
    texts: dict[str, str] = {}
    for name, *pair in find_original_update_blocks(answer):
        if name is not None:
            path = root / name
            old = texts[name] if name in texts else path.read_text("utf-8")
            if (new := do_replace(path, old, *pair, DEFAULT_FENCE)) is None:
                raise ValueError(f"a block does not match in {name}")
            texts[name] = new
    return len([compile(text, name, "exec") for name, text in texts.items() if name.endswith(".py")])


def least_seconds(run: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        run()
        return time.perf_counter() - start

    return min(once() for _ in range(ROUNDS))


def main(folders: list[Path]) -> None:
    warnings.simplefilter("ignore")
    validator, ours, theirs = plangate.Validator(format="search-replace"), [], []
    for folder in folders:
        answer, root = (folder / "answer.md").read_text("utf-8"), folder / "root"
        try:
            if with_aider(answer, root) == 0:
                continue
        except (OSError, SyntaxError, ValueError):
            continue
        theirs.append(least_seconds(partial(with_aider, answer, root)))
        ours.append(least_seconds(partial(validator.check, answer, root)))
    print(f"{len(ours)} of {len(folders)} answers change Python files, and apply in aider")
    print(
        f"mean: plangate {1000 * statistics.mean(ours):.2f} ms, aider {1000 * statistics.mean(theirs):.2f} ms"
    )
    median = statistics.median(slow / fast for slow, fast in zip(theirs, ours, strict=True))
    print(f"{sum(theirs) / sum(ours):.1f} times as fast in all, and {median:.1f} times on the median answer")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
