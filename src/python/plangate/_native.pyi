from collections.abc import Sequence
from os import PathLike
from typing import Any, Final, Literal, TypeAlias, TypedDict, final, overload, type_check_only

from typing_extensions import Self, Unpack

_Path: TypeAlias = str | PathLike[str] | None
_Root: TypeAlias = str | PathLike[str] | dict[str, str] | dict[str, bytes] | dict[str, str | bytes]
_Safety: TypeAlias = Literal["safe", "unsafe"]

@type_check_only
class _Record:
    def to_dict(self) -> dict[str, Any]: ...

@final
class Position(_Record):
    line: Final[int]
    column: Final[int]
    offset: Final[int]

@final
class Span(_Record):
    start: Final[Position]
    end: Final[Position]

@final
class Plan(_Record):
    title: Final[str]
    metadata: Final[dict[str, str]]
    rationale: Final[str | None]
    sections: Final[dict[str, str]]
    memos: Final[list[Memo]]
    message: Final[str | None]
    actions: Final[list[Action]]

@final
class Document(_Record):
    kind: Final[str | None]
    nodes: Final[list[Node]]

@final
class Node(_Record):
    kind: Final[str]
    id: Final[str | None]
    title: Final[str]
    checked: Final[bool | None]
    fields: Final[dict[str, str]]
    blocks: Final[list[Block]]
    span: Final[Span]
    children: Final[list[Node]]

@final
class Memo(_Record):
    op: Final[Literal["add", "remove"]]
    text: Final[str]
    comment: Final[str | None]

@final
class Action(_Record):
    kind: Final[str]
    effect: Final[str | None]
    target: Final[str | None]
    fields: Final[dict[str, Any]]
    blocks: Final[list[Block]]
    edits: Final[list[Edit]]
    message: Final[str | None]
    span: Final[Span]

@final
class Block(_Record):
    language: Final[str | None]
    text: Final[str]
    span: Final[Span]

@final
class Edit(_Record):
    find: Final[Block]
    replace: Final[Block]

@final
class Diagnostic(_Record):
    code: Final[str]
    severity: Final[Literal["error", "warning"]]
    message: Final[str]
    help: Final[str | None]
    detail: Final[str | None]
    span: Final[Span]
    related: Final[list[Related]]
    fix: Final[Fix | None]

@final
class Related(_Record):
    message: Final[str]
    span: Final[Span]

@final
class Fix(_Record):
    safety: Final[_Safety]
    witness: Final[str | None]
    edits: Final[list[TextEdit]]

@final
class TextEdit(_Record):
    span: Final[Span]
    replacement: Final[str]

@final
class AppliedFix(_Record):
    code: Final[str]
    safety: Final[_Safety]
    witness: Final[str | None]
    message: Final[str]
    span: Final[Span]
    deleted: Final[str | None]

@final
class DiffRow(_Record):
    status: Final[Literal["ok", "unexpected", "missing"]]
    index: Final[int | None]
    line: Final[int | None]
    node: Final[str]

@final
class Fixed(_Record):
    text: Final[str]
    report: Final[Report]

@final
class Tidied(_Record):
    text: Final[str]
    diagnostics: Final[list[Diagnostic]]

@final
class Lesson(_Record):
    days: Final[list[Day]]
    totalBlocks: Final[int]
    totalDays: Final[int]
    warnings: Final[list[str]]
    stats: Final[LessonStats]

@final
class Day(_Record):
    dayNumber: Final[int]
    title: Final[str | None]
    blocks: Final[list[LessonBlock]]

@final
class LessonBlock(_Record):
    type: Final[Literal["say", "ask", "write-on-board", "activity", "section-heading"]]
    content: Final[str]
    lineNumber: Final[int]
    section: Final[str | None]
    implicit: Final[bool]

@final
class LessonStats(_Record):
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

@final
class Change(_Record):
    path: Final[str]
    before: Final[bytes | None]
    after: Final[bytes | None]
    executable: Final[bool]

@final
class Command(_Record):
    action: Final[int]
    text: Final[str]

@final
class Preview(_Record):
    report: Final[Report]
    changes: Final[list[Change]]
    commands: Final[list[str]]
    diff: Final[bytes]

@final
class Applied(_Record):
    report: Final[Report]
    changes: Final[list[Change]]
    commands: Final[list[Command]]
    next: Final[int | None]
    recovered: Final[bool]

@final
class StreamEvent(_Record):
    event: Final[Literal["action", "doomed"]]
    number: Final[int | None]
    action: Final[Action | None]
    diagnostic: Final[Diagnostic | None]

@final
class Stream:
    def push(self, chunk: str | bytes) -> list[StreamEvent]: ...
    def finish(self, stop_reason: str | None = None) -> tuple[list[StreamEvent], Report]: ...

@type_check_only
class _Options(TypedDict, total=False):
    fix: bool
    unsafe_fixes: bool
    extend_safe_fixes: Sequence[str]
    stop_reason: str | None
    resume_from: int | None
    path: str | None

@final
class Validator:
    def __new__(
        cls,
        *,
        format: str | None = None,
        schema: _Path = None,
        schema_text: str | None = None,
        config: _Path = None,
        require_end: bool = False,
        deny_hazards: bool = False,
    ) -> Self: ...
    def prompt(self) -> str: ...
    def check(self, text: str, root: _Root | None = None, **options: Unpack[_Options]) -> Report: ...
    def preview(self, text: str, root: _Root, **options: Unpack[_Options]) -> Preview: ...
    def apply(
        self,
        text: str,
        root: str | PathLike[str],
        *,
        skip_commands: bool = False,
        allow_hazards: bool = False,
        **options: Unpack[_Options],
    ) -> Applied: ...
    def stream(self, root: _Root | None = None, **options: Unpack[_Options]) -> Stream: ...
    def print(self, plan: Plan | dict[str, Any]) -> str: ...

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
    extend_safe_fixes: Sequence[str] = ...,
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
    extend_safe_fixes: Sequence[str] = ...,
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
    extend_safe_fixes: Sequence[str] = ...,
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
    extend_safe_fixes: Sequence[str] = ...,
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
