"""Seeded OpenSpec changes for openspec_judge.py: a sound draft, and at most one twist on it."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

CHANGE = "the-change"
NAMES = ["Login", "Export data", "Rate limit", "Audit log", "Use `--json`", "Größe", "C# client", "A: b (c)"]
PURPOSE = "Lets people sign in, take their data with them, and see who has changed what."
RETIRE = "schema: spec-driven\nretire_capabilities: true\n"


def requirement(name: str, *scenarios: str, text: str = "The system SHALL do it.") -> str:
    blocks = "".join(f"#### Scenario: {each}\n- **WHEN** asked\n- **THEN** done\n\n" for each in scenarios)
    return f"### Requirement: {name}\n{text}\n\n{blocks}"


def added(*names: str) -> str:
    return "## ADDED Requirements\n\n" + "".join(requirement(name, "Fresh") for name in names)


def modified(name: str, *scenarios: str) -> str:
    return "## MODIFIED Requirements\n\n" + requirement(name, *scenarios, text="The system MUST do more.")


def removed(*names: str) -> str:
    return "## REMOVED Requirements\n\n" + "".join(
        f"### Requirement: {name}\n**Reason**: unused\n\n" for name in names
    )


def renamed(old: str, new: str) -> str:
    return f"## RENAMED Requirements\n\n- FROM: `### Requirement: {old}`\n- TO: `### Requirement: {new}`\n\n"


def main_spec(*names: str) -> str:
    body = "".join(requirement(name, "One", "Two") for name in names)
    return f"# Spec\n\n## Purpose\n{PURPOSE}\n\n## Requirements\n\n{body}"


@dataclass
class Draft:
    """Twists may use the requirements Alpha and Beta, which the sound part leaves alone."""

    main: str | None
    delta: str
    capability: str
    beside: dict[str, str] = field(default_factory=dict)


Twist = Callable[[Draft], None]


def append(text: str) -> Twist:
    def twist(draft: Draft) -> None:
        draft.delta += text

    return twist


def prepend(text: str) -> Twist:
    def twist(draft: Draft) -> None:
        draft.delta = text + draft.delta

    return twist


def edit_main(old: str, new: str, count: int = 1, delta: str = "") -> Twist:
    def twist(draft: Draft) -> None:
        draft.main = (draft.main or "").replace(old, new, count)
        draft.delta += delta

    return twist


def edit_delta(old: str, new: str) -> Twist:
    def twist(draft: Draft) -> None:
        draft.delta = draft.delta.replace(old, new)

    return twist


def replace(main: str | None, delta: str, settings: str | None = None) -> Twist:
    def twist(draft: Draft) -> None:
        draft.main, draft.delta = main, delta
        if settings is not None:
            draft.beside[".openspec.yaml"] = settings

    return twist


def beside(path: str, text: str) -> Twist:
    def twist(draft: Draft) -> None:
        draft.beside[path] = text

    return twist


NEW = added("New")
ONLY = main_spec("Alpha")
ALPHA = requirement("Alpha", "One", "Two")
HEADING = "### Requirement: New"
TEXT = "The system SHALL do it."
STEPS = "- **WHEN** asked\n- **THEN** done\n"

SOUND: dict[str, Twist] = {
    "plain": append(""),
    "title": prepend("# Delta\n\nSome words.\n\n"),
    "front matter": prepend("---\ntitle: Delta\n---\n\n"),
    "delta BOM": prepend("\ufeff"),
    "delta CRLF": edit_delta("\n", "\r\n"),
    "no blank lines": edit_delta("\n\n", "\n"),
    "lower-case sections": edit_delta(" Requirements", " requirements"),
    "main BOM": edit_main("# Spec", "\ufeff# Spec"),
    "main CRLF": edit_main("\n", "\r\n", -1),
    "main short Purpose": edit_main(PURPOSE, "Short."),
    "main long Purpose": edit_main(PURPOSE, PURPOSE * 20),
    "main TBD Purpose": edit_main(PURPOSE, "TBD"),
    "main example": edit_main(TEXT, f"{TEXT}\n\n```md\n{NEW}```"),
    "main notes": edit_main("## Requirements", "## Notes\nWords.\n\n## Requirements"),
    "new capability": replace(None, NEW),
    "new capability, Purpose": replace(None, f"## Purpose\n{PURPOSE}\n\n{NEW}"),
    "new capability, short Purpose": replace(None, f"## Purpose\nShort.\n\n{NEW}"),
    "second capability": beside("specs/other/spec.md", NEW),
    "retire": replace(ONLY, removed("Alpha"), RETIRE),
    "replace the last": replace(ONLY, removed("Alpha") + NEW),
    "repeated section": append(NEW + added("Newer")),
    "add the same again": append("## ADDED Requirements\n\n" + ALPHA),
    "rename and modify": append(renamed("Alpha", "New") + modified("New", "One", "Two")),
    "rename, reuse the name": append(renamed("Alpha", "New") + added("Alpha")),
    "rename the case": append(renamed("Alpha", "ALPHA")),
    "bare rename": append(renamed("Alpha", "New").replace("- ", "").replace("`", "")),
    "reorder scenarios": append(modified("Alpha", "Two", "One")),
    "remove by bullet": append("## REMOVED Requirements\n- `### Requirement: Alpha`\n"),
    "closed heading": append(added("New ###")),
    "closed scenario": append(modified("Alpha", "One ####", "Two")),
    "fenced example": append(f"{NEW}```md\n{removed('Alpha')}```\n"),
    "nested example": append(f"{NEW}````md\n```sh\nls\n```\n{removed('Alpha')}````\n"),
    "tilde example": append(f"{NEW}~~~\n{removed('Alpha')}~~~\n"),
    "comment": append(f"{NEW}<!-- a note -->\n"),
    "long text": append(NEW.replace(TEXT, TEXT * 40)),
    "no SHALL": append(NEW.replace("SHALL", "will")),
    "unlabelled scenario": append(NEW.replace("Scenario: ", "")),
}

# Not every one is refused: some are only odd, and test that both tools read them alike.
SUSPECT: dict[str, Twist] = {
    "add taken": append(added("Alpha")),
    "add other case": append(added("alpha")),
    "add other spacing": append(added("New one", "New  one")),
    "add twice": append(added("New", "New")),
    "add twice, other case": append(added("New", "NEW")),
    "add twice, two sections": append(NEW + NEW),
    "add and modify": append(NEW + modified("New", "Fresh")),
    "add and remove": append(removed("Alpha") + added("Alpha")),
    "add and remove, other case": append(removed("Alpha") + added("ALPHA")),
    "add the same, respaced": append("## ADDED Requirements\n" + ALPHA.replace("\n\n", "\n")),
    "add the same and modify": append("## ADDED Requirements\n" + ALPHA + modified("Alpha", "One", "Two")),
    "modify absent": append(modified("Absent", "One")),
    "modify other case": append(modified("alpha", "One", "Two")),
    "modify twice": append(modified("Alpha", "One", "Two") * 2),
    "modify and remove": append(modified("Alpha", "One", "Two") + removed("Alpha")),
    "modify old name": append(renamed("Alpha", "New") + modified("Alpha", "One", "Two")),
    "drop scenario": append(modified("Alpha", "One")),
    "drop scenario after rename": append(renamed("Alpha", "New") + modified("New", "One")),
    "drop repeated scenario": edit_main(
        ALPHA, requirement("Alpha", "One", "One"), delta=modified("Alpha", "One")
    ),
    "scenario other case": append(modified("Alpha", "one", "Two")),
    "scenario twice": append(modified("Alpha", "One", "Two", "Two")),
    "remove absent": append(removed("Absent")),
    "remove other case": append(removed("alpha")),
    "remove twice": append(removed("Alpha", "Alpha")),
    "remove bare name": append("## REMOVED Requirements\n- Alpha\n"),
    "remove by plus": append("## REMOVED Requirements\n+ `### Requirement: Alpha`\n"),
    "remove by number": append("## REMOVED Requirements\n1. `### Requirement: Alpha`\n"),
    "remove with remark": append("## REMOVED Requirements\n- `### Requirement: Alpha` (unused)\n"),
    "remove by nested bullet": append(removed("Alpha") + "- See\n  - `### Requirement: Beta`\n"),
    "rename by nested bullet": append(renamed("Alpha", "New").replace("- TO", "  - TO")),
    "rename in one paragraph": append(renamed("Alpha", "New").replace("- TO", "  TO")),
    "rename indented": append(renamed("Alpha", "New").replace("- ", "    - ")),
    "rename in quote": append(renamed("Alpha", "New").replace("- ", "> - ")),
    "rename absent": append(renamed("Absent", "New")),
    "rename done": append(renamed("Absent", "Alpha")),
    "rename to taken": append(renamed("Alpha", "Beta")),
    "rename to other case": append(renamed("Alpha", "beta")),
    "rename to itself": append(renamed("Alpha", "Alpha")),
    "rename to removed": append(renamed("Alpha", "Beta") + removed("Beta")),
    "rename to added": append(renamed("Alpha", "New") + NEW),
    "rename chain": append(renamed("Alpha", "New") + renamed("New", "Newer")),
    "rename into vacated": append(renamed("Beta", "New") + renamed("Alpha", "Beta")),
    "rename into vacated, modify": append(
        renamed("Beta", "New") + renamed("Alpha", "Beta") + modified("Beta", "One", "Two")
    ),
    "rename twice": append(renamed("Alpha", "New") + renamed("Alpha", "Newer")),
    "rename and remove old": append(renamed("Alpha", "New") + removed("Alpha")),
    "rename and remove new": append(renamed("Alpha", "New") + removed("New")),
    "rename without TO": append("## RENAMED Requirements\n- FROM: `### Requirement: Alpha`\n"),
    "rename bare names": append("## RENAMED Requirements\n- FROM: Alpha\n- TO: New\n"),
    "rename lower case": append(renamed("Alpha", "New").replace("FROM", "From").replace("TO", "To")),
    "rename bold": append(renamed("Alpha", "New").replace("FROM", "**FROM**").replace("TO", "**TO**")),
    "remove the last": replace(ONLY, removed("Alpha")),
    "retire false": replace(ONLY, removed("Alpha"), RETIRE.replace("true", "false")),
    "retire quoted": replace(ONLY, removed("Alpha"), RETIRE.replace("true", '"true"')),
    "retire no schema": replace(ONLY, removed("Alpha"), "retire_capabilities: true\n"),
    "retire unknown schema": replace(ONLY, removed("Alpha"), RETIRE.replace("spec-driven", "absent")),
    "retire with notes": replace(ONLY + "## Notes\nWords.\n", removed("Alpha"), RETIRE),
    "retire with preface": replace(ONLY.replace(ALPHA, "Words.\n\n" + ALPHA), removed("Alpha"), RETIRE),
    "retire with comment": replace(ONLY + "<!-- a note -->\n", removed("Alpha"), RETIRE),
    "retire with table": replace(ONLY + "| a |\n|---|\n| b |\n", removed("Alpha"), RETIRE),
    "retire bad date": replace(ONLY, removed("Alpha"), RETIRE + "created: yesterday\n"),
    "retire broken settings": replace(ONLY, removed("Alpha"), RETIRE + "goal: [\n"),
    "retire absent": replace(None, removed("Alpha"), RETIRE),
    "skip specs": beside(".openspec.yaml", "schema: spec-driven\nskip_specs: true\n"),
    "broken settings": beside(".openspec.yaml", "schema: [\n"),
    "new capability, modify": replace(None, NEW + modified("Alpha", "One")),
    "new capability, remove": replace(None, NEW + removed("Alpha")),
    "new capability, rename": replace(None, NEW + renamed("Alpha", "Beta")),
    "new capability, empty Purpose": replace(None, f"## Purpose\n\n{NEW}"),
    "whole spec as delta": replace(None, ONLY),
    "empty delta": replace(ONLY, ""),
    "empty section only": replace(ONLY, added()),
    "empty section": append("## REMOVED Requirements\n\n"),
    "None in section": append("## REMOVED Requirements\nNone.\n"),
    "delta without capability": beside("specs/spec.md", NEW),
    "delta misnamed": beside("specs/other.md", NEW),
    "bold heading": append(NEW.replace(HEADING, "**Requirement: New**")),
    "bold in heading": append(NEW.replace(HEADING, "### **Requirement: New**")),
    "bold name": append(added("**New**")),
    "indented heading": append(NEW.replace(HEADING, "  " + HEADING)),
    "shallow heading": append(NEW.replace(HEADING, HEADING[1:])),
    "deep heading": append(NEW.replace(HEADING, "#" + HEADING)),
    "tight heading": append(NEW.replace(HEADING, "###Requirement:New")),
    "lower-case heading": append(NEW.replace("Requirement:", "requirement:")),
    "unlabelled heading": append(NEW.replace("Requirement: ", "")),
    "nameless heading": append(added("")),
    "stray heading": append(NEW + "### Notes\nWords.\n"),
    "heading before scenario": append(NEW.replace("#### ", "### Notes\nWords.\n\n#### ")),
    "title between": append(NEW + "# Part two\n\n" + requirement("Newer", "Fresh")),
    "outside a section": prepend(requirement("New", "Fresh")),
    "bold section": append(removed("Alpha").replace("REMOVED Requirements", "**REMOVED Requirements**")),
    "closed section": append(removed("Alpha").replace("Requirements", "Requirements ##")),
    "indented section": append(" " + removed("Alpha")),
    "deep section": append("#" + removed("Alpha")),
    "underlined section": append(removed("Alpha")[3:].replace("Requirements", "Requirements\n---")),
    "respaced section": append(removed("Alpha").replace("REMOVED ", "REMOVED  ")),
    "only a comment as text": append(NEW.replace(TEXT, "<!-- to come -->")),
    "only code as scenario": append(NEW.replace(STEPS, f"```\n{STEPS}```\n")),
    "stray heading with scenario": append(NEW + f"### Notes\nWords.\n\n#### Scenario: More\n{STEPS}"),
    "scenario only under stray heading": append(
        modified("Alpha", "One") + f"### Notes\nWords.\n\n#### Scenario: Two\n{STEPS}"
    ),
    "indented fence": append(f"{NEW}Words.\n\n    ```\n\n{removed('Alpha')}"),
    "no text": append(NEW.replace(TEXT, "")),
    "only a field as text": append(NEW.replace(TEXT, "**ID**: 7")),
    "only code as text": append(NEW.replace(TEXT, f"```\n{TEXT}\n```")),
    "no scenario": append("## ADDED Requirements\n" + requirement("New")),
    "empty scenario": append(NEW.replace(STEPS, "")),
    "empty second scenario": append(NEW + "#### Scenario: Empty\n"),
    "bold scenario": append(NEW.replace("#### Scenario: Fresh", "**Scenario: Fresh**")),
    "deep scenario": append(NEW.replace("#### ", "##### ")),
    "indented scenario": append(NEW + f" #### Scenario: More\n{STEPS}"),
    "section in comment": append(f"<!--\n{removed('Alpha')}-->\n"),
    "scenario in comment": append(f"{NEW}<!--\n#### Scenario: Hidden\n{STEPS}-->\n"),
    "fence in comment": append(f"{NEW}<!--\n```\n-->\n\n{removed('Alpha')}"),
    "mis-nested example": append(f"{NEW}```md\n```sh\nls\n```\n{removed('Alpha')}```\n"),
    "unclosed example": append(f"{NEW}```md\n{removed('Alpha')}"),
    "unclosed example in list": append(f"{NEW}- Run\n  ```sh\n  ls\n\n{removed('Alpha')}"),
    "main no Purpose": edit_main("## Purpose", "## Overview"),
    "main empty Purpose": edit_main(PURPOSE, ""),
    "main no Requirements": edit_main("## Requirements", ""),
    "main delta heading": edit_main("## Requirements", "## ADDED Requirements"),
    "main two Requirements": edit_main("### Requirement: Beta", "## Requirements\n### Requirement: Beta"),
    "main requirement outside": edit_main("### Requirement: Beta", "## Notes\n### Requirement: Beta"),
    "main stray heading": edit_main(ALPHA, ALPHA + "### Notes\nWords.\n\n"),
    "main repeated name": edit_main("Beta", "Alpha"),
    "main names differ by case": edit_main("Beta", "ALPHA"),
    "main no scenario": edit_main(ALPHA, requirement("Alpha")),
    "main no scenario, mended": edit_main(ALPHA, requirement("Alpha"), delta=modified("Alpha", "One")),
    "main no text": edit_main(TEXT, ""),
    "main requirement in comment": edit_main(ALPHA, f"<!--\n{ALPHA}-->\n\n"),
    "main unclosed example": edit_main(TEXT, TEXT + "\n```"),
    "main heading before requirements": edit_main(ALPHA, "### Group\n\n" + ALPHA),
    "main empty scenario": edit_main(ALPHA, requirement("Alpha") + "#### Scenario: Empty\n\n"),
    "main closed section": edit_main("## Requirements", "## Requirements ##"),
    "main closed Purpose": edit_main("## Purpose", "## Purpose ##"),
    "main deep Purpose": edit_main("## Purpose", "### Purpose"),
    "main title between": edit_main(ALPHA, ALPHA + "# Part two\n\n"),
    "main Purpose in comment": edit_main(PURPOSE, "<!-- to come -->"),
    "main empty": replace("", NEW),
    "main without requirements": replace(main_spec(), NEW),
}


def sound_draft(rng: random.Random) -> Draft:
    names = rng.sample(NAMES, 5)
    # A code span cannot hold a name that has one.
    plain = [name for name in names[:3] if "`" not in name]
    sections = [
        added(*names[3 : rng.randint(4, 5)]),
        modified(next(name for name in names if name != plain[0]), "One", "Two", "Three"),
        rng.choice([removed(plain[0]), renamed(plain[0], "Another name")]),
    ]
    delta = "".join(rng.sample(sections, rng.randint(1, 3)))
    capability = rng.choice(["auth", "auth", "platform/auth", "a/b/c"])
    return Draft(main_spec("Alpha", "Beta", *names[:3]), delta, capability)


def deal(rng: random.Random, twists: dict[str, Twist]) -> Iterator[tuple[str, Twist]]:
    """Every twist comes up once before any comes up again."""
    while True:
        yield from rng.sample(list(twists.items()), len(twists))


def generate(count: int, seed: int) -> Iterator[tuple[str, dict[str, str]]]:
    """Yields a label and the files of a project whose one change is CHANGE."""
    rng = random.Random(seed)
    decks = [deal(rng, SOUND), deal(rng, SUSPECT)]
    for number in range(count):
        label, twist = next(decks[number % 2])
        draft = sound_draft(rng)
        twist(draft)
        change = {
            "proposal.md": f"## Why\n{PURPOSE}\n\n## What Changes\n- The requirements.\n",
            "tasks.md": "## 1. Work\n- [x] 1.1 Do it\n",
            f"specs/{draft.capability}/spec.md": draft.delta,
            **draft.beside,
        }
        files = {f"openspec/changes/{CHANGE}/{path}": text for path, text in change.items()}
        if draft.main is not None:
            files[f"openspec/specs/{draft.capability}/spec.md"] = draft.main
        yield f"{number} {label}", files
