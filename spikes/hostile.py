"""Inputs that are meant to take too long or too much memory, for `limits.py`."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

HEADER = "# T\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Action Plan\n\n"
CREATE = "### `CREATE`\n- **File Path:** a\n"
PAIR = "#### `FIND:`\n````\n{}\n````\n#### `REPLACE:`\n````\n{}\n````\n"
DELTA, MAIN = "openspec/changes/c/specs/a/spec.md", "openspec/specs/a/spec.md"
REQUIREMENT = "### Requirement: R@\nIt SHALL.\n#### Scenario: S\n- a\n"
ON_ANY_TEXT = [
    "check --root . --output-format sarif",
    "parse --fix --unsafe-fixes",
    "fix --diff --unsafe-fixes",
    "preview --root .",
    "tidy --diff",
    "lesson --output-format json",
    "parse --stream --fix --root .",
    "check --format markdown",
    "server",
    "hook",
]
ON_PLANS = [
    "preview --root .",
    "parse --stream --fix --deny-hazards --root .",
    "apply --root . --allow-hazards --stop-reason stop",
]
ON_DOCUMENTS = ["check --format auto", "parse --fix --format auto", "server", "hook"]


@dataclass
class Case:
    name: str
    commands: list[str]
    files: Callable[[int], dict[str, str]]
    """For a size in bytes, the text of each file. The first is the input."""


def fill(unit: str, size: int) -> str:
    """The unit again and again, with a number of its own for each `@`."""
    if "@" not in unit:
        return unit * (size // len(unit.encode()))
    parts: list[str] = []
    for number in count():
        parts.append(unit.replace("@", str(number)))
        if (size := size - len(parts[-1].encode())) < 0:
            break
    return "".join(parts[:-1])


def repeated(commands: list[str], *files: tuple[str, str, str, str]) -> Case:
    """Each file is a path, a start, a unit to repeat, and an end."""
    name = "; ".join(f"{path}: {start[-40:]!r}, then {unit[:60]!r}" for path, start, unit, _ in files)
    return Case(name, commands, lambda size: {path: a + fill(unit, size) + b for path, a, unit, b in files})


def markup() -> Iterator[Case]:
    units = [
        ">",
        "[",
        "*_",
        "[a](",
        "- ",
        "` ",
        "a",
        "\n",
        "a\n\n",
        "- a\n",
        "> a\n",
        "# a\n",
        "---\n",
        "[a]: b\n",
    ]
    units += [
        "```\n",
        "```a\n",
        "```markdown\n",
        "~~~~\n",
        "<think>\n",
        "NOTE: a\n",
        "- **K:** v\n",
        "Say:\n",
    ]
    units += ["### `READ`\n", "### `READ`\n- **Resource:** a\n", "### `PROMPT`\nx\n", "#\n" + "- a\n" * 60]
    units += ["#### `FIND:`\n```\n```\n```\n", CREATE + "```\n", CREATE + "```md\n```sh\nx\n```\n```\n"]
    units += ["a:```x\n\n", "<a>\n```\n\n", "### `PROMPT`\n" + "*_" * 4000 + "\n"]
    for unit in units:
        for start in ["", HEADER]:
            yield repeated(ON_ANY_TEXT, ("plan.md", start, unit, ""))
    yield repeated(ON_ANY_TEXT, ("plan.md", HEADER + CREATE + "```md\n```sh\n```\n", "\n", "```\n"))
    yield Case("four times the size", ON_ANY_TEXT, lambda size: {"plan.md": "a\n" * 2 * size})
    yield Case(
        "random characters",
        ON_ANY_TEXT,
        lambda size: {"plan.md": random.Random(1).randbytes(size // 2).decode("latin-1").replace("\0", "")},
    )
    yield Case(
        "random bytes",
        ON_ANY_TEXT,
        lambda size: {"plan.md": random.Random(1).randbytes(size).decode(errors="surrogateescape")},
    )


def inline_markup() -> Iterator[Case]:
    """Headings and fields, whose markup comrak does not see, so that its step limit does not apply."""
    starts = ["# ", "# T\n- **Agent:** ", HEADER + "### ", HEADER + "### `CREATE`\n- **File Path:** "]
    starts += [HEADER + "### `READ`\n- **Resource:** [", HEADER + "### `EXECUTE`\n- **env:** "]
    for start in starts:
        for unit in ["[", "](", "[a](b) ", "*_", "`a` ", "(", "\\[", "~~a"]:
            yield repeated(["parse --fix --unsafe-fixes --root ."], ("plan.md", start, unit, "\n"))


def hazards() -> Iterator[Case]:
    units = [
        "\n",
        "a\n",
        "...\n",
        "# ... @\n",
        "...",
        "```\n",
        "<|im_end|>\n",
        "'<|im_end|>' ",
        "&lt;",
        "a\\n",
    ]
    units += [
        "k@ = your_\n",
        "[REDACTED]\n",
        "a\ufffd",
        "### `READ`\n",
        "\\`\\`\\`\n",
        "''",
        "# rest of the x\n",
    ]
    for path in ["a.py", "a.md"]:
        start = f"{HEADER}### `CREATE`\n- File Path: {path}\n- Overwrite: true\n````\nyour_\n...\n"
        for unit in units:
            yield repeated(ON_PLANS, ("plan.md", start, unit, "\n````\n"), (path, "", "k@ =\n", ""))
    for unit in ["<!--", "<details>", "`<", "<a\n"]:
        yield repeated(ON_PLANS, ("plan.md", HEADER + "### `PROMPT`\n<div>", unit, "\n"))
    yield repeated(ON_PLANS, ("plan.md", HEADER + "### `EXECUTE`\n```\n", "a@ ", "\n```\n"))


def edits() -> Iterator[Case]:
    edit, everywhere = "### `EDIT`\n- File Path: a.py\n", "- Match All: true\n"

    def case(name: str, actions: str, unit: str) -> Case:
        return Case(
            name, ON_PLANS, lambda size: {"plan.md": HEADER + actions, "a.py": "x" + fill(unit, size)}
        )

    yield case("one edit among blank lines", edit + PAIR.format("x", "y"), "\n")
    yield case("one edit among CRLF", edit + PAIR.format("x", "y"), "\r\n")
    yield case(
        "an overwrite of blank lines", CREATE.replace(" a", " a.py") + "- Overwrite: true\n```\n```\n", "\n"
    )
    yield case("every space", edit + everywhere + PAIR.format(" ", "_"), " ")
    yield case("every line", edit + everywhere + PAIR.format("a", "b"), "a\n")
    yield case("many misses", (edit + PAIR.format("z\nz", "y")) * 5000, "a@\n")
    yield case("many misses after a slip", "---\n" + (edit + PAIR.format("z", "y") + "- a\n") * 5000, "a@\n")
    for unit in ["password=", "token: 'a", 'secret = ["a", ', "curl mysql ", 'variable "password" {\n']:
        yield case(f"misses among {unit!r}", (edit + PAIR.format("x" + unit * 2 + "z", "y")) * 5000, unit)
        lines = unit * 3 + "\n"
        yield case(f"misses among lines of {unit!r}", (edit + PAIR.format(unit * 3 + "z", "y")) * 5000, lines)
    masks = "x\n# ... rest of code\nk = your_\n<|im_end|> "
    yield case("many hazards", (edit + PAIR.format("x", masks)) * 5000, "k@ =\n")
    for path in ["@", "@/a", "d/" * 39 + "@", "@/" + "d/" * 38 + "a", "@/" + "d/" * 1900 + "a"]:
        unit = f"### `CREATE`\n- File Path: {path}\n```\n```\n"
        yield repeated(ON_PLANS, ("plan.md", HEADER, unit, ""))
        # Just within the limit on one apply.
        files = 9900 // (path[path.index("@") :].count("/") + 1)
        actions = "".join(unit.replace("@", str(number)) for number in range(files))
        yield case(f"{files} files such as {path[:20]}", actions, "a")


def syntax() -> Iterator[Case]:
    """Files just within a parser's limit on size, as many as fill the plan."""

    def case(path: str, start: str, unit: str) -> Case:
        def files(size: int) -> dict[str, str]:
            block = f"````\n{start}{fill(unit, size // 16)}\n````\n"
            return {
                "plan.md": HEADER
                + "".join(f"### `CREATE`\n- File Path: {n}/{path}\n{block}" for n in range(15))
            }

        return Case(f"{path}: {start!r}, then {unit[:60]!r}", ["check"], files)

    nested = [
        "- ",
        "-\n",
        "[",
        "{",
        '(")",',
        "(a=",
        '(a=")",b=',
        "a<",
        "a<b,",
        "a.",
        "not\n",
        "|a,b|",
        "&\na<",
    ]
    flat = [
        "a;",
        "a\n",
        "[],",
        "a@: 1\n",
        '"@":1,',
        "a@=1\n",
        "def f@(): pass\n",
        "(a=" * 300 + "1" + ")" * 300 + ";",
    ]
    starts = {
        "a.py": "a = ",
        "a.ts": "a = ",
        "a.js": "",
        "a.rs": "fn f() {",
        "a.toml": "",
        "a.yml": "",
        "a.c": "",
    }
    for path, start in (starts | {"a.json": "{", "tsconfig.json": "[", "a.sh": ""}).items():
        for unit in nested + flat:
            yield case(path, start, unit)
    tiny = "### `CREATE`\n- File Path: @.py\n```\na = (\n```\n"
    yield Case("many tiny files", ["check"], lambda size: {"plan.md": HEADER + fill(tiny, size // 4)})


def comparisons() -> Iterator[Case]:
    """An overwrite and an edit in which every line is a suspect."""
    pairs = [
        ("a@ b c\nk@\n", "# keep some other line @\nk@\n"),
        ("a@\n", "# é é @\n"),
        ("def f@():\n    g@()\n", "def g@():\n    h@()\n"),
        ("def f@(): pass\n", "def f@(): pass\ndef f@(): f@\n"),
        ("k = 'a@'\n", "k = 'b@'\n"),
        ("k@ = 'a1b2c3d4e5f6a7b8c9d@'\n", "k@ = 'a1b2c3zzzzzzz5z6z7z8@'\n"),
        ("é@ ", "?x@ "),
        ("é@\n", "Ãª@\n"),
    ]
    commands = ["check --root ."]
    for old, new in pairs:
        overwrite = f"{HEADER}### `CREATE`\n- File Path: a.py\n- Overwrite: true\n````\n"
        yield repeated(commands, ("plan.md", overwrite, new, "\n````\n"), ("a.py", "", old, ""))

        def small(size: int, old: str = old, new: str = new) -> dict[str, str]:
            action = (
                "### `CREATE`\n- File Path: {}.py\n- Overwrite: true\n````\n"
                + fill(new, size // 16)
                + "\n````\n"
            )
            files = {f"{number}.py": fill(old, size // 16) for number in range(15)}
            return {"plan.md": HEADER + "".join(action.format(number) for number in range(15))} | files

        yield Case(f"15 files of {old!r}, overwritten with {new!r}", commands, small)
    append = "### `APPEND`\n- **File Path:** a.py\n```\nline one\nline two @\n```\n"
    for unit in ["a", "\n", "line one\n"]:
        yield repeated(
            ["check --root . --format coding"],
            ("plan.md", "# T\n## Action Plan\n", append, ""),
            ("a.py", "", unit, ""),
        )
    heredoc = "cat > a.py <<E\n# ... @\nE\n"
    yield repeated(
        commands, ("plan.md", HEADER + "### `EXECUTE`\n```\n", heredoc, "```\n"), ("a.py", "", "a@\n", "")
    )


def chat_answers() -> Iterator[Case]:
    block = "<<<<<<< SEARCH\n{}\n=======\n{}\n>>>>>>> REPLACE\n"
    units = [
        "\n",
        "a.py\n",
        "```\n",
        "a@.py\n```\nx\n```\n",
        "a.md\n```\n```sh\nx\n```\n```\n",
        "<<<<<<< SEARCH\n",
    ]
    units += ["=======\n", "</think>\n", "<", "a/", "a@.py\n```\n" + block.format("", "x") + "```\n"]
    units += [block.format("x", "y"), "a.py\n" + block.format("a@", "b"), "a.py\n" + block.format("z", "y")]
    for name in ["search-replace", "whole-file"]:
        commands = [f"{it} --format {name} --root ." for it in ["preview --fix", "parse --stream --fix"]]
        for unit in units:
            yield repeated(commands, ("answer.md", "", unit, ""), ("a.py", "", "  a@\n", ""))
    commands = ["preview --fix --format search-replace --root ."]
    for old, line in [("a\n", "  a\n"), ("a\n", "a\n"), ("a", "a")]:
        answer = ("answer.md", "a.py\n<<<<<<< SEARCH\n", old, "b\n=======\n>>>>>>> REPLACE\n")
        yield repeated(commands, answer, ("a.py", "", line, ""))


def patches() -> Iterator[Case]:
    begin, end, names = "*** Begin Patch\n", "*** End Patch\n", "--- a/a.txt\n+++ b/a.txt\n"
    hunks = [
        "\n",
        " a\n",
        "+\n",
        "+\r",
        "@@\n",
        "@@\n-a\n+b\n",
        "@@\n-z\n",
        "@@ a\n-a\n",
        "@@\n a\n+b\n+a\n",
        "@@ -1 +1 @@\n-a\n",
    ]
    moves = "diff --git a/x b/y\nrename from d/f@\nrename to d/f@/g\n"
    shapes = [("apply-patch", begin + "*** Update File: a.txt\n", unit, end) for unit in hunks]
    shapes += [("unified-diff", names + "@@\n", unit, "") for unit in hunks]
    for unit in [begin, "<<\n", "*** Add File: d/f@\n+x\n", "*** Update File: a.txt\n+a\n*** End of File\n"]:
        shapes.append(("apply-patch", begin, unit, end))
    for unit in [names, "```diff\n", "--- a\r", f"```diff\n{names}@@ -1 +1 @@\n-a\n+a\n```\n", moves]:
        shapes.append(("unified-diff", "", unit, ""))
    edit, start = (
        '{"old_string":"z@","new_string":""},',
        '{"name":"MultiEdit","input":{"file_path":"a.txt","edits":[',
    )
    for unit in [
        "[",
        "0,",
        "{},",
        '{"name":"Write","input":{"file_path":"f@.py","content":"é ("}},',
        '{"type":"text","text":"é"},',
    ]:
        shapes.append(("tool-calls", "[", unit, "{}]"))
    shapes += [("tool-calls", start, edit, edit[:-1] + "]}}"), ("tool-calls", "{", '"k@":0,', '"a":0}')]
    shapes.append(("tool-calls", '{"name":"Write","input":{"file_path":"b","content":"', "\\n", '"}}'))
    for name, first, unit, last in shapes:
        commands = [f"{it} --format {name} --root ." for it in ["preview --fix", "parse --stream --fix"]]
        yield repeated(commands, ("answer.md", first, unit, last), ("a.txt", "", "a\n", ""))


def documents() -> Iterator[Case]:
    added, spec = "## ADDED Requirements\n", (MAIN, "## Purpose\nWhy.\n## Requirements\n", REQUIREMENT, "")
    for section in ["ADDED", "MODIFIED", "REMOVED"]:
        start = f"## {section} Requirements\n"
        yield repeated(ON_DOCUMENTS, (DELTA, start, REQUIREMENT, ""), spec)
        yield repeated(ON_DOCUMENTS, (DELTA, start, REQUIREMENT.replace("R@", "Other @"), ""), spec)
    rename = "- FROM: `### Requirement: R@`\n- TO: `### Requirement: S@`\n"
    yield repeated(ON_DOCUMENTS, (DELTA, "## RENAMED Requirements\n", rename, ""), spec)
    yield repeated(ON_DOCUMENTS, (DELTA, added + "### Requirement: R\n", "#### Scenario: @\n", ""))
    kiro, speckit, superpowers = (
        ".kiro/specs/a/tasks.md",
        "specs/001-a/tasks.md",
        "docs/superpowers/plans/a.md",
    )
    criteria = (".kiro/specs/a/requirements.md", "### Requirement 1\n", "1. a\n", "")
    yield repeated(ON_DOCUMENTS, (kiro, "- [ ] 1. a\n  - _Requirements: ", "9.9, ", "_\n"), criteria)
    yield repeated(ON_DOCUMENTS, (kiro, "", "- [ ] @. a\n  - _Requirements: 2.@_\n", ""), criteria)
    yield repeated(ON_DOCUMENTS, (kiro, "- [ ] 1. a\n", "Requirements: 1 ", "\n"))
    yield repeated(ON_DOCUMENTS, (speckit, "- [ ] T1 ", "depends on T2 ", "\n"))
    yield repeated(ON_DOCUMENTS, (speckit, "- [ ] T1 ", "[US1]", "\n"))
    yield repeated(ON_DOCUMENTS, (speckit, "", "- [ ] T1 a\n", ""))
    yield repeated(ON_DOCUMENTS, (superpowers, "### Task 1: a\n**Step 1: a**\n", "Run: a\n", ""))
    yield repeated(ON_DOCUMENTS, (superpowers, "", "### Task @: a\n```md\n```sh\nx\n```\n```\n", ""))
    gsd = ".planning/phases/01-a/01-01-PLAN.md"
    for path, start, unit in [
        (speckit, "", "- [x] T@ [P] Create a/b@.py (depends on T1-T@)\n"),
        (speckit, "- [ ] T1 [P] ", "in a/b@.py <!-- ~~ "),
        (kiro, "- [x] 1. " + "a " * 1_000_000 + "\n", "  - [ ] 1.@ a\n"),
        (kiro, "", "<!-- plangate-ignore duplicate-id -->\n- [ ] 1. a\n- [ ] 1. b\n"),
        (gsd, "", "<task>"),
        (gsd, "", "<task>\n"),
        (gsd, "<task>\n", "```a\n"),
        (gsd, "<task><verify>", "<automated>a</automated>"),
    ]:
        yield repeated(ON_DOCUMENTS, (path, start, unit, "\n"))
    yield repeated(ON_DOCUMENTS, (gsd, "---\n", "depends_on: [01-@]\n", "---\n"))
    yield repeated(ON_DOCUMENTS, (gsd, "---\ndepends_on: [", "1,", "]\n---\n"))
    for path in [DELTA, kiro, speckit, superpowers]:
        for start in ["### Requirement: ", "### Task 1: ", "- [ ] 1. ", "- [ ] T1 ", "- " * 20_000]:
            for unit in ["a", "é "]:
                yield repeated(ON_DOCUMENTS, (path, start, unit, "\n"))
        for unit in [
            "\n",
            "## a\n",
            "-\u00a0[ ] a\n\n",
            "- [] 1. " + "é " * 200 + "\n",
            "### Task 1: " + "é " * 200 + "\n",
        ]:
            yield repeated(ON_DOCUMENTS, (path, added, unit, ""))


FAMILIES = {
    "markup": markup,
    "inline": inline_markup,
    "hazards": hazards,
    "edits": edits,
    "syntax": syntax,
    "comparisons": comparisons,
    "chat": chat_answers,
    "patches": patches,
    "documents": documents,
}
