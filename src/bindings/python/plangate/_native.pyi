from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from subprocess import CompletedProcess
from typing import Any, Final, Literal, Protocol, TypeAlias, TypedDict, final, type_check_only

from typing_extensions import Self, Unpack

_Folder: TypeAlias = str | PathLike[str]
_Path: TypeAlias = _Folder | None
_Answer: TypeAlias = str | list[Any] | dict[str, Any] | _Dumpable
_Reply: TypeAlias = tuple[_Answer | bytes | None, str | None]
_Model: TypeAlias = Callable[[str], _Reply | Iterable[_Reply]]
_Exit: TypeAlias = tuple[int, str | bytes] | CompletedProcess[str] | CompletedProcess[bytes]
_Root: TypeAlias = _Folder | dict[str, str] | dict[str, bytes] | dict[str, str | bytes]
_Safety: TypeAlias = Literal["safe", "unsafe"]

@type_check_only
class _Dumpable(Protocol):
    def model_dump(self, *, mode: Literal["json"]) -> Any: ...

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
    position: Final[EditPosition | None]

@final
class EditPosition(_Record):
    anchors: Final[list[str]]
    line: Final[int | None]
    at_end: Final[bool]

@final
class Diagnostic(_Record):
    code: Final[str]
    severity: Final[Literal["error", "warning"]]
    message: Final[str]
    help: Final[str | None]
    detail: Final[str | None]
    path: Final[str | None]
    span: Final[Span]
    related: Final[list[Related]]
    fix: Final[Fix | None]
    call: Final[Call | None]

@final
class Call(_Record):
    index: Final[int]
    id: Final[str | None]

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
    title: Final[str | None]
    days: Final[list[Day]]
    notes: Final[list[LessonNote]]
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
    remark: Final[str | None]
    implicit: Final[bool]

@final
class LessonNote(_Record):
    type: Final[Literal["front-matter", "comment", "aside", "skipped"]]
    content: Final[str]
    lineNumber: Final[int]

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
    kind: Final[Literal["create", "modify", "delete"]]
    before: Final[bytes | None]
    after: Final[bytes | None]
    executable: Final[bool]
    moved_from: Final[str | None]
    secret: Final[bool]

@final
class Command(_Record):
    action: Final[int]
    text: Final[str]
    cwd: Final[str]
    env: Final[dict[str, str]]
    timeout: Final[int | None]
    background: Final[bool]
    allow_failure: Final[bool]
    fields: Final[dict[str, Any]]

@final
class Preview(_Record):
    report: Final[Report]
    changes: Final[list[Change]]
    removed_folders: Final[list[str]]
    commands: Final[list[Command]]
    diff: Final[bytes]
    interim_diff: Final[bytes]
    digest: Final[str]

@final
class Applied(_Record):
    report: Final[Report]
    changes: Final[list[Change]]
    removed_folders: Final[list[str]]
    commands: Final[list[Command]]
    next: Final[int | None]
    recovered: Final[bool]
    undoable: Final[bool]
    feedback: Final[str]

@final
class Undone(_Record):
    restored: Final[list[str]]
    removed: Final[list[str]]
    recovered: Final[bool]

@final
class CommandRun(_Record):
    command: Final[Command]
    status: Final[int]
    output: Final[str]

@final
class FileRead(_Record):
    path: Final[str]
    text: Final[str | None]
    note: Final[str | None]

@final
class Outcome(_Record):
    status: Final[Literal["done", "handed-over", "repeated", "out-of-tries", "out-of-turns"]]
    message: Final[str | None]
    changes: Final[list[Change]]
    commands: Final[list[CommandRun]]
    reads: Final[list[FileRead]]
    other_actions: Final[list[Action]]
    report: Final[Report | None]
    undo_steps: Final[int]
    turns: Final[int]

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
class _SettingsButFormat(TypedDict, total=False):
    schema_text: str | None
    config: _Path
    require_end: bool
    deny_hazards: bool

@type_check_only
class _Settings(_SettingsButFormat, total=False):
    format: str | None

@type_check_only
class _AllSettings(_Settings, total=False):
    schema: _Path

@type_check_only
class _Common(TypedDict, total=False):
    unsafe_fixes: bool
    extend_safe_fixes: Sequence[str]
    allow: Sequence[str]
    allow_hazards: bool
    deny_warnings: bool
    seen: Mapping[str, str] | None

@type_check_only
class _OptionsButFix(_Common, total=False):
    stop_reason: str | None
    resume_from: int | None
    path: _Path

@type_check_only
class _Options(_OptionsButFix, total=False):
    fix: bool

@type_check_only
class _PreviewOptions(_Options, total=False):
    show_secrets: bool

@type_check_only
class _ApplyOptions(_Options, total=False):
    skip_commands: bool
    expect: str | None
    no_undo: bool

@type_check_only
class _DriveOptions(_Common, total=False):
    fix: bool
    tries: int
    turns: int
    no_undo: bool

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
    def prompt(self, root: _Root | None = None) -> str: ...
    def check(self, text: _Answer, root: _Root | None = None, **options: Unpack[_Options]) -> Report: ...
    def parse(
        self, text: _Answer, root: _Root | None = None, **options: Unpack[_Options]
    ) -> Plan | Document: ...
    def fix(self, text: _Answer, root: _Root | None = None, **options: Unpack[_OptionsButFix]) -> Fixed: ...
    def preview(self, text: _Answer, root: _Root, **options: Unpack[_PreviewOptions]) -> Preview: ...
    def apply(self, text: _Answer, root: _Folder, **options: Unpack[_ApplyOptions]) -> Applied: ...
    @staticmethod
    def undo(root: _Folder) -> Undone: ...
    def drive(
        self,
        task: str,
        root: _Folder,
        model: _Model,
        run: Callable[[Command], _Exit],
        *,
        ask: Callable[[Diagnostic], bool] | None = None,
        **options: Unpack[_DriveOptions],
    ) -> Outcome: ...
    def stream(self, root: _Root | None = None, **options: Unpack[_Options]) -> Stream: ...
    def print(self, plan: Plan | dict[str, Any]) -> str: ...
    def tidy(
        self,
        text: str,
        *,
        enable: Sequence[str] = ...,
        disable: Sequence[str] = ...,
        unsafe_fixes: bool = False,
    ) -> Tidied: ...
    @staticmethod
    def parse_lesson(text: str) -> Lesson: ...

def run(args: Sequence[str]) -> int: ...
