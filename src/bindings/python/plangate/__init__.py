"""Validates and repairs the Markdown plans that LLM agents write."""

from plangate._functions import (
    apply,
    check,
    drive,
    fix,
    parse,
    parse_lesson,
    preview,
    prompt,
    stream,
    tidy,
    undo,
)
from plangate._functions import print as print
from plangate._native import (
    Action,
    Applied,
    AppliedFix,
    Block,
    Call,
    Change,
    Command,
    CommandRun,
    Day,
    Diagnostic,
    DiffRow,
    Document,
    Edit,
    EditPosition,
    FileRead,
    Fix,
    Fixed,
    Lesson,
    LessonBlock,
    LessonNote,
    LessonStats,
    Memo,
    Node,
    Outcome,
    Plan,
    Position,
    Preview,
    Related,
    Report,
    Span,
    Stream,
    StreamEvent,
    TextEdit,
    Tidied,
    Undone,
    Validator,
)

# `print` is left out, so that a star import does not hide the built-in function.
__all__ = [
    "Action",
    "Applied",
    "AppliedFix",
    "Block",
    "Call",
    "Change",
    "Command",
    "CommandRun",
    "Day",
    "Diagnostic",
    "DiffRow",
    "Document",
    "Edit",
    "EditPosition",
    "FileRead",
    "Fix",
    "Fixed",
    "InvalidPlanError",
    "Lesson",
    "LessonBlock",
    "LessonNote",
    "LessonStats",
    "Memo",
    "Node",
    "Outcome",
    "Plan",
    "Position",
    "Preview",
    "Related",
    "Report",
    "Span",
    "Stream",
    "StreamEvent",
    "TextEdit",
    "Tidied",
    "UndoError",
    "Undone",
    "Validator",
    "apply",
    "check",
    "drive",
    "fix",
    "parse",
    "parse_lesson",
    "preview",
    "prompt",
    "stream",
    "tidy",
    "undo",
]


class InvalidPlanError(ValueError):
    """A plan was refused. Its text is the whole report, with the AST diff."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report

    def __reduce__(self) -> tuple[type, tuple[str, Report]]:
        return type(self), (str(self), self.report)


class UndoError(Exception):
    """Nothing was undone: no apply is on record, or the files in `changed` have changed since."""

    def __init__(self, message: str, changed: list[str]) -> None:
        super().__init__(message)
        self.changed = changed

    def __reduce__(self) -> tuple[type, tuple[str, list[str]]]:
        return type(self), (str(self), self.changed)
