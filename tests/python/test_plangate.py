import ast
import json
import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import jsonschema
import plangate
import pytest
import tomllib

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs/examples"
GOOD, BAD, LESSON = (
    (EXAMPLES / name).read_text("utf-8") for name in ["plan.md", "misnested.md", "lesson.md"]
)
COMMAND = Path(sys.executable).with_name("plangate")


def command(*args, text=None):
    return subprocess.run([COMMAND, *args], input=text, capture_output=True, encoding="utf-8", check=False)


def assert_mirrors(value, document):
    if isinstance(document, dict) and not isinstance(value, dict):
        for key in document.keys() - {"version", "feedback"}:
            assert_mirrors(getattr(value, key), document[key])
    elif isinstance(document, list):
        for item, expected in zip(value, document, strict=True):
            assert_mirrors(item, expected)
    else:
        assert value == document


def validate(document, name):
    jsonschema.validate(document, json.loads((ROOT / "docs/schemas" / name).read_text("utf-8")))


@pytest.mark.parametrize(("text", "fix"), [(GOOD, False), (BAD, False), (BAD, True)])
def test_reports_mirror_the_json_and_its_schema(text, fix):
    document = json.loads(command("parse", "-", *["--fix"] * fix, text=text).stdout)
    report = plangate.check(text, fix=fix)
    assert_mirrors(report, document)
    assert document["feedback"] == (report.feedback() if report.diagnostics else None)
    assert json.loads(report.to_json()) == document
    assert bool(report) == report.valid
    validate(document, "report.json")
    validate(json.loads(command("check", "-", "--output-format=json", text=text).stdout), "check.json")


def test_parse_returns_the_plan_or_raises():
    assert plangate.parse(GOOD).actions[2].fields["timeout"] == 120
    assert plangate.parse(GOOD) == plangate.parse(GOOD)
    with pytest.raises(plangate.InvalidPlanError, match="AST diff") as raised:
        plangate.parse(BAD)
    assert "4 backticks" in raised.value.report.feedback()


def test_fix():
    assert "````markdown" in plangate.fix(BAD).text
    assert not plangate.fix("Sure!\n\n" + GOOD).report.valid
    assert plangate.fix("Sure!\n\n" + GOOD, unsafe_fixes=True).text == GOOD


def test_root_and_schema(tmp_path):
    runbook = (EXAMPLES / "runbook.md").read_text("utf-8")
    report = plangate.check(runbook, root=tmp_path, schema=EXAMPLES / "runbook.toml")
    assert [found.code for found in report.diagnostics] == ["file-not-found"]
    with pytest.raises(FileNotFoundError):
        plangate.check(GOOD, root=tmp_path / "absent")
    (tmp_path / "wrong.toml").write_text("extend = 'builtin'")
    with pytest.raises(ValueError, match=r"wrong.toml:1:1.*`extends`"):
        plangate.check(GOOD, schema=tmp_path / "wrong.toml")


@pytest.mark.parametrize("name", ["extended.toml", "runbook.toml"])
def test_example_schemas_fit_their_json_schema(name):
    validate(tomllib.loads((EXAMPLES / name).read_text("utf-8")), "schema.json")


def test_tidy():
    assert plangate.tidy("NOTE: a\nTODO: b\n").text == "- NOTE: a\n- TODO: b\n"
    with pytest.raises(ValueError, match="warning-lines"):
        plangate.tidy("", disable=["warning-line"])


def test_lessons_mirror_the_json():
    document = json.loads(command("lesson", "-", "--output-format=json", text=LESSON).stdout)
    assert_mirrors(plangate.parse_lesson(LESSON), document)


def test_the_command_sets_its_status():
    assert [command("check", EXAMPLES / name).returncode for name in ["plan.md", "misnested.md", "no"]] == [
        0,
        1,
        2,
    ]


def test_the_stubs_name_every_attribute():
    stubs = ast.parse(Path(plangate.__file__).with_name("_native.pyi").read_text("utf-8"))
    classes = {node.name: node for node in stubs.body if isinstance(node, ast.ClassDef)}
    for stub in (node for name, node in classes.items() if name[0] != "_"):
        body = stub.body + [node for base in stub.bases for node in classes[base.id].body]
        declared = {node.target.id if isinstance(node, ast.AnnAssign) else node.name for node in body}
        assert declared - {"__bool__", "__new__"} == {
            name for name in dir(getattr(plangate, stub.name)) if name[0] != "_"
        }


def test_the_readme_loop(tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "loop.py").write_text(code)
    scope, prompts = runpy.run_path(tmp_path / "loop.py"), []

    def model(prompt):
        prompts.append(prompt)
        return CHANGE, "stop" if "cut-off" in prompt else "length"

    def run(command):
        subprocess.run(command, shell=True, cwd=tmp_path, check=True)

    (tmp_path / "a.py").write_text("x\n")
    scope["carry_out"](model, run, "Rename it.", tmp_path)
    assert [(tmp_path / name).read_text() for name in ["b.py", "made"]] == ["x\n", "2\n3\n"]
    assert len(prompts) == 2


def test_the_end_of_an_answer():
    assert plangate.check(GOOD, stop_reason="END_TURN", config=None).valid
    assert [found.code for found in plangate.check(GOOD, stop_reason="length").diagnostics] == ["cut-off"]
    assert not plangate.fix(GOOD, require_end=True).report.valid
    assert plangate.parse(f"{GOOD}\n<!-- end of plan -->\n", require_end=True).title == "Add a greeting"
    assert "<!-- end of plan -->" in plangate.prompt(require_end=True)
    with pytest.raises(ValueError, match="no known stop reason"):
        plangate.check(GOOD, stop_reason="tired")
    with pytest.raises(TypeError, match="stop_raeson"):
        plangate.check(GOOD, stop_raeson="stop")


def test_tidy_takes_a_schema(tmp_path):
    schema = tmp_path / "schema.toml"
    schema.write_text("extends = 'builtin'\n[[action]]\nname = 'put'")
    text = "### `put`\n```md\nNOTE: a\nTODO: b\n```\n"
    assert plangate.tidy(text, schema=schema).text == text != plangate.tidy(text).text


def test_hazards_and_unchecked_actions(tmp_path):
    elided = GOOD.replace("pytest -q", "pytest -q<|im_end|>")
    assert plangate.check(elided).valid and not plangate.check(elided, deny_hazards=True).valid
    assert plangate.check(GOOD, root=tmp_path).unchecked == [2]


def test_documents():
    shop, path = EXAMPLES / "shop", ".kiro/specs/gift-cards/tasks.md"
    text = (shop / path).read_text("utf-8")
    report = plangate.check(text, shop, format="auto", path=path)
    assert (report.format, report.plan, report.diagnostics) == ("kiro", None, [])
    task = report.document.nodes[0].children[0].children[0]
    assert (task.kind, task.id, task.checked, task.fields) == ("task", "1.1", True, {"requirements": "1.1"})
    assert plangate.parse(text, shop, format="kiro", path=path).kind == "tasks"
    with pytest.raises(plangate.InvalidPlanError, match="unknown-reference"):
        plangate.parse(text.replace("1.2_", "1.3_"), shop, format="kiro", path=path)
    with pytest.raises(ValueError, match="kiro"):
        plangate.check(text, format="kior")
    assert "Requirement 1" in plangate.prompt(format="kiro")


CHANGE = (
    "# Rename\n## Action Plan\n### `MOVE`\n- From: a.py\n- To: b.py\n### `EXECUTE`\n```sh\necho 2 > made\n```\n"
    "### `APPEND`\n- File Path: made\n```\n3\n```\n"
)


def test_a_validator_previews_applies_and_prints(tmp_path):
    validator = plangate.Validator(schema_text="extends = 'coding'")
    preview = validator.preview(CHANGE, {"a.py": "x\n", "made": b""})
    assert [(change.path, change.after) for change in preview.changes][:2] == [
        ("a.py", None),
        ("b.py", b"x\n"),
    ]
    assert (
        preview.diff.startswith(b"diff --git")
        and pickle.loads(pickle.dumps(preview)).changes == preview.changes
    )
    with pytest.raises(plangate.InvalidPlanError, match="file-not-found"):
        validator.apply(CHANGE, tmp_path)
    (tmp_path / "a.py").write_text("x\n")
    applied = validator.apply(CHANGE, tmp_path)
    assert (applied.next, applied.commands[0].text) == (3, "echo 2 > made\n")
    plan = applied.report.plan
    assert (plan.actions[0].effect, plan.actions[0].target) == ("move", "a.py")
    assert validator.check(validator.print(plan)).plan.actions[0].fields == plan.actions[0].fields
    built = {"title": "T", "actions": [{"kind": "DELETE", "fields": {"file_path": "a"}}]}
    assert "### `DELETE`" in validator.print(built)


def test_a_stream():
    stream = plangate.Validator(format="coding").stream({})
    events = [event for byte in CHANGE.encode() for event in stream.push(bytes([byte]))]
    assert [event.event for event in events] == ["action", "doomed"]
    assert events[1].diagnostic.code == "file-not-found" and not stream.finish("stop")[1].valid
    with pytest.raises(ValueError, match="finished"):
        stream.push("more")


def test_results_and_errors_can_be_pickled():
    with pytest.raises(plangate.InvalidPlanError) as raised:
        plangate.parse(BAD)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (str(error), error.report.feedback()) == (str(raised.value), raised.value.report.feedback())
    span = plangate.parse(GOOD).actions[0].span
    assert span.to_dict() == {"start": span.start, "end": span.end} and span.start != span.end
    assert repr(span).startswith("Span(start=Position(line=")
    assert pickle.loads(pickle.dumps(plangate.parse(GOOD))) == plangate.parse(GOOD)


def test_the_manuals_example(tmp_path, monkeypatch, capsys):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "example.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("example.py", {"plangate": plangate, "answer": BAD})
    assert capsys.readouterr().out == "CREATE docs/run.md\n"


def test_unsafe_fixes_need_fix():
    for check in [plangate.check, plangate.Validator().check]:
        with pytest.raises(ValueError, match="only if fix"):
            check(GOOD, extend_safe_fixes=["stray-content"])
        assert check("Sure.\n\n" + GOOD, fix=True, extend_safe_fixes=["stray-content"]).valid
