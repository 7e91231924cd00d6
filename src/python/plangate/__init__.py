"""Validates and repairs the Markdown plans that LLM agents write."""

from plangate._native import (
    Action,
    Applied,
    AppliedFix,
    Block,
    Change,
    Command,
    Day,
    Diagnostic,
    DiffRow,
    Document,
    Edit,
    Fix,
    Fixed,
    Lesson,
    LessonBlock,
    LessonStats,
    Memo,
    Node,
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
    Validator,
    check,
    fix,
    parse,
    parse_lesson,
    prompt,
    tidy,
)

__all__ = [
    "Action",
    "Applied",
    "AppliedFix",
    "Block",
    "Change",
    "Command",
    "Day",
    "Diagnostic",
    "DiffRow",
    "Document",
    "Edit",
    "Fix",
    "Fixed",
    "InvalidPlanError",
    "Lesson",
    "LessonBlock",
    "LessonStats",
    "Memo",
    "Node",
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
    "Validator",
    "check",
    "fix",
    "parse",
    "parse_lesson",
    "prompt",
    "tidy",
]


class InvalidPlanError(ValueError):
    """A plan was refused. Its text is the whole report, with the AST diff."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report

    def __reduce__(self) -> tuple[type, tuple[str, Report]]:
        return type(self), (str(self), self.report)
