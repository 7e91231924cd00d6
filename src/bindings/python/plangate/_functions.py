"""A function for each method of Validator. Each also takes the validator's settings as keywords."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from plangate._native import Validator

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from typing_extensions import Unpack

    from plangate import _native as native
    from plangate._native import (
        Applied,
        Command,
        Diagnostic,
        Document,
        Fixed,
        Outcome,
        Plan,
        Preview,
        Report,
        Stream,
        Tidied,
    )

    class _Check(native._Settings, native._Options, total=False): ...

    class _CheckButFix(native._Settings, native._OptionsButFix, total=False): ...

    class _ParsePlan(native._SettingsButFormat, native._Options, total=False): ...

    class _Stream(native._AllSettings, native._Options, total=False): ...

    class _Preview(native._AllSettings, native._PreviewOptions, total=False): ...

    class _Apply(native._AllSettings, native._ApplyOptions, total=False): ...

    class _Drive(native._AllSettings, native._DriveOptions, total=False): ...


_SETTINGS = frozenset(["format", "schema", "schema_text", "config", "require_end", "deny_hazards"])
_DEFAULT_VALIDATOR = Validator()


def _split(keywords: Any, schema: native._Path = None) -> tuple[Validator, dict[str, Any]]:
    """Returns the validator that the keywords ask for, and the keywords that are left for its method."""
    if schema is None and _SETTINGS.isdisjoint(keywords):
        return _DEFAULT_VALIDATOR, keywords
    settings: dict[str, Any] = {"schema": schema}
    settings |= {name: value for name, value in keywords.items() if name in _SETTINGS}
    return Validator(**settings), {name: value for name, value in keywords.items() if name not in _SETTINGS}


def check(
    text: native._Answer,
    root: native._Root | None = None,
    schema: native._Path = None,
    fix: bool = False,
    **keywords: Unpack[_CheckButFix],
) -> Report:
    """Validates a plan or a document. With `fix`, repairs it in memory first."""
    validator, options = _split(keywords, schema)
    return validator.check(text, root, fix=fix, **options)


@overload
def parse(
    text: native._Answer,
    root: native._Root | None = None,
    schema: native._Path = None,
    **keywords: Unpack[_ParsePlan],
) -> Plan: ...
@overload
def parse(
    text: native._Answer,
    root: native._Root | None = None,
    schema: native._Path = None,
    **keywords: Unpack[_Check],
) -> Plan | Document: ...
def parse(
    text: native._Answer, root: native._Root | None = None, schema: native._Path = None, **keywords: Any
) -> Plan | Document:
    """Returns the plan or the document, or raises InvalidPlanError."""
    validator, options = _split(keywords, schema)
    return validator.parse(text, root, **options)


def fix(
    text: native._Answer,
    root: native._Root | None = None,
    schema: native._Path = None,
    **keywords: Unpack[_CheckButFix],
) -> Fixed:
    """Returns the repaired text, and the report on it."""
    validator, options = _split(keywords, schema)
    return validator.fix(text, root, **options)


def preview(text: native._Answer, root: native._Root, **keywords: Unpack[_Preview]) -> Preview:
    """Returns what a plan would change, or raises InvalidPlanError."""
    validator, options = _split(keywords)
    return validator.preview(text, root, **options)


def apply(text: native._Answer, root: native._Folder, **keywords: Unpack[_Apply]) -> Applied:
    """Makes a plan's file changes up to its first command. The changes are all or nothing."""
    validator, options = _split(keywords)
    return validator.apply(text, root, **options)


def drive(
    task: str,
    root: native._Folder,
    model: native._Model,
    run: Callable[[Command], native._Exit],
    *,
    ask: Callable[[Diagnostic], bool] | None = None,
    **keywords: Unpack[_Drive],
) -> Outcome:
    """Carries out a task with a model and a command runner, and returns the outcome."""
    validator, options = _split(keywords)
    return validator.drive(task, root, model, run, ask=ask, **options)


def stream(root: native._Root | None = None, **keywords: Unpack[_Stream]) -> Stream:
    """Starts to validate an answer that arrives in chunks."""
    validator, options = _split(keywords)
    return validator.stream(root, **options)


def prompt(
    schema: native._Path = None, *, root: native._Root | None = None, **settings: Unpack[native._Settings]
) -> str:
    """Returns format instructions for a system prompt, with the policy that applies to the root."""
    return Validator(schema=schema, **settings).prompt(root)


def print(plan: Plan | dict[str, Any], **settings: Unpack[native._AllSettings]) -> str:
    """Writes a plan, or a dict with the keys of its JSON, in a format."""
    return Validator(**settings).print(plan)


def tidy(
    text: str,
    *,
    enable: Sequence[str] = (),
    disable: Sequence[str] = (),
    unsafe_fixes: bool = False,
    schema: native._Path = None,
    config: native._Path = None,
) -> Tidied:
    """Repairs model-written Markdown without touching code."""
    validator = Validator(schema=schema, config=config)
    return validator.tidy(text, enable=enable, disable=disable, unsafe_fixes=unsafe_fixes)


undo = Validator.undo
parse_lesson = Validator.parse_lesson
