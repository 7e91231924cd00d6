from collections.abc import Sequence
from os import PathLike
from typing import Any, Final, Literal, TypeAlias, final, overload

_Path: TypeAlias = str | PathLike[str] | None
_Safety: TypeAlias = Literal["safe", "unsafe"]

@final
class Position:
    line: Final[int]
    column: Final[int]
    offset: Final[int]

@final
class Span:
    start: Final[Position]
    end: Final[Position]

@final
class Plan:
    title: Final[str]
    metadata: Final[dict[str, str]]
    rationale: Final[str | None]
    sections: Final[dict[str, str]]
    memos: Final[list[Memo]]
    message: Final[str | None]
    actions: Final[list[Action]]

@final
class Document:
    kind: Final[str | None]
    nodes: Final[list[Node]]

@final
class Node:
    kind: Final[str]
    id: Final[str | None]
    title: Final[str]
    checked: Final[bool | None]
    fields: Final[dict[str, str]]
    blocks: Final[list[Block]]
    span: Final[Span]
    children: Final[list[Node]]

@final
class Memo:
    op: Final[Literal["add", "remove"]]
    text: Final[str]
    comment: Final[str | None]

@final
class Action:
    kind: Final[str]
    fields: Final[dict[str, Any]]
    blocks: Final[list[Block]]
    edits: Final[list[Edit]]
    message: Final[str | None]
    span: Final[Span]

@final
class Block:
    language: Final[str | None]
    text: Final[str]
    span: Final[Span]

@final
class Edit:
    find: Final[Block]
    replace: Final[Block]

@final
class Diagnostic:
    code: Final[str]
    severity: Final[Literal["error", "warning"]]
    message: Final[str]
    help: Final[str | None]
    detail: Final[str | None]
    span: Final[Span]
    related: Final[list[Related]]
    fix: Final[Fix | None]

@final
class Related:
    message: Final[str]
    span: Final[Span]

@final
class Fix:
    safety: Final[_Safety]
    witness: Final[str | None]
    edits: Final[list[TextEdit]]

@final
class TextEdit:
    span: Final[Span]
    replacement: Final[str]

@final
class AppliedFix:
    code: Final[str]
    safety: Final[_Safety]
    witness: Final[str | None]
    message: Final[str]
    span: Final[Span]
    deleted: Final[str | None]

@final
class DiffRow:
    status: Final[Literal["ok", "unexpected", "missing"]]
    index: Final[int | None]
    line: Final[int | None]
    node: Final[str]

@final
class Fixed:
    text: Final[str]
    report: Final[Report]

@final
class Tidied:
    text: Final[str]
    diagnostics: Final[list[Diagnostic]]

@final
class Lesson:
    days: Final[list[Day]]
    totalBlocks: Final[int]
    totalDays: Final[int]
    warnings: Final[list[str]]
    stats: Final[LessonStats]

@final
class Day:
    dayNumber: Final[int]
    title: Final[str | None]
    blocks: Final[list[LessonBlock]]

@final
class LessonBlock:
    type: Final[Literal["say", "ask", "write-on-board", "activity", "section-heading"]]
    content: Final[str]
    lineNumber: Final[int]
    section: Final[str | None]
    implicit: Final[bool]

@final
class LessonStats:
    sayCount: Final[int]
    askCount: Final[int]
    writeOnBoardCount: Final[int]
    activityCount: Final[int]
    sectionHeadingCount: Final[int]
    implicitSayCount: Final[int]
    totalLines: Final[int]
    parsedLines: Final[int]

@final
class Report:
    valid: Final[bool]
    format: Final[str | None]
    plan: Final[Plan | None]
    document: Final[Document | None]
    diagnostics: Final[list[Diagnostic]]
    ast_diff: Final[list[DiffRow]]
    unchecked: Final[list[int]]
    fixes: Final[list[AppliedFix]]
    text: Final[str | None]
    def feedback(self, max_bytes: int = ...) -> str: ...
    def to_json(self) -> str: ...
    def __bool__(self) -> bool: ...

def check(
    text: str,
    root: _Path = None,
    schema: _Path = None,
    fix: bool = False,
    *,
    unsafe_fixes: bool = False,
    config: _Path = None,
    stop_reason: str | None = None,
    require_end: bool = False,
    deny_hazards: bool = False,
    format: str | None = None,
    path: _Path = None,
) -> Report: ...
@overload
def parse(
    text: str,
    root: _Path = None,
    schema: _Path = None,
    *,
    config: _Path = None,
    stop_reason: str | None = None,
    require_end: bool = False,
    deny_hazards: bool = False,
    format: None = None,
    path: _Path = None,
) -> Plan: ...
@overload
def parse(
    text: str,
    root: _Path = None,
    schema: _Path = None,
    *,
    config: _Path = None,
    stop_reason: str | None = None,
    require_end: bool = False,
    deny_hazards: bool = False,
    format: str,
    path: _Path = None,
) -> Plan | Document: ...
def fix(
    text: str,
    root: _Path = None,
    schema: _Path = None,
    *,
    unsafe_fixes: bool = False,
    config: _Path = None,
    stop_reason: str | None = None,
    require_end: bool = False,
    deny_hazards: bool = False,
    format: str | None = None,
    path: _Path = None,
) -> Fixed: ...
def prompt(
    schema: _Path = None, *, format: str | None = None, config: _Path = None, require_end: bool = False
) -> str: ...
def tidy(
    text: str,
    *,
    enable: Sequence[str] = ...,
    disable: Sequence[str] = ...,
    unsafe_fixes: bool = False,
    schema: _Path = None,
    config: _Path = None,
) -> Tidied: ...
def parse_lesson(text: str) -> Lesson: ...
def run(args: Sequence[str]) -> int: ...
