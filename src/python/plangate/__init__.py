"""Validates and repairs the Markdown plans that LLM agents write."""

from plangate._native import (
    Action,
    AppliedFix,
    Block,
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
    Related,
    Report,
    Span,
    TextEdit,
    Tidied,
    check,
    fix,
    parse,
    parse_lesson,
    prompt,
    tidy,
)

__all__ = [
    "Action",
    "AppliedFix",
    "Block",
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
    "Related",
    "Report",
    "Span",
    "TextEdit",
    "Tidied",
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
