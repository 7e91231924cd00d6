import ast
import errno
import hashlib
import json
import pickle
import re
import runpy
import shutil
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


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


def command(*args, text=None):
    return subprocess.run([COMMAND, *args], input=text, capture_output=True, encoding="utf-8", check=False)


def blocks(page, language):
    found = re.findall(
        rf"^(`+){language}\n(.*?)^\1$", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    return [code for _, code in found]


def run_program(folder, code, **given):
    (folder / "program.py").write_text(code, "utf-8")
    return runpy.run_path(str(folder / "program.py"), given)


def guide_program(folder):
    return run_program(folder, blocks("docs/guides/agent-loop.md", "python")[0])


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


def plan(*actions):
    return f"# T\n## Action Plan\n{''.join(actions)}"


def edit(path, find, replace):
    return f"### `EDIT`\n- File Path: {path}\n#### `FIND:`\n```\n{find}\n```\n#### `REPLACE:`\n```\n{replace}\n```\n"


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_the_readme_loop_changes_a_real_package(tmp_path):
    root = tmp_path / "project"
    shutil.copytree(
        Path(json.__file__).parent, root / "ownjson", ignore=shutil.ignore_patterns("__pycache__")
    )
    before, prompts = files(root), []
    stamp = '### `EXECUTE`\n- cwd: ownjson\n- env:\n  - BUILD: "7"\n```sh\necho "build = $BUILD" > build.py\n```\n'
    header = "class JSONDecodeError(ValueError):"
    documented = edit("ownjson/decoder.py", header, f"# Raised for text that is not JSON.\n{header}")
    answers = [
        plan(edit("ownjson/decoder.py", "class JSONDecodeError(Exception):", "x")),
        plan("### `READ`\n- Resource: ownjson/decoder.py\n- Lines: 1-40\n"),
        plan(documented, stamp, edit("ownjson/build.py", "build = 1", "BUILD = 1")),
        plan(edit("ownjson/build.py", "build = 7", "BUILD = 7")),
    ]

    def model(prompt):
        prompts.append(prompt.rpartition("# What came of it")[2])
        return answers[len(prompts) - 1], "end_turn"

    outcome = plangate.drive("Stamp it.", root, model, guide_program(tmp_path)["run"], format="coding")
    assert (outcome.status, outcome.message) == ("done", None)
    assert "find-not-found" in prompts[1] and header in prompts[2]
    assert "not to be repeated: actions 1 to 2" in prompts[3]
    assert (root / "ownjson/decoder.py").read_text().count("# Raised for") == 1
    assert (root / "ownjson/build.py").read_text() == "BUILD = 7\n" and not (root / "build.py").exists()
    for _ in range(outcome.undo_steps):
        plangate.undo(root)
    assert files(root) == before | {Path("ownjson/build.py"): b"build = 7\n"}


def test_a_streaming_model_is_stopped_and_the_user_is_asked(tmp_path):
    sent = []
    answers = iter([f"Sure.\n\n{plan(edit('a', 'x', 'y'))}", plan("### `DELETE`\n- File Path: .mcp.json\n")])

    def model(_):
        for line in next(answers).splitlines(keepends=True):
            sent.append(line)
            yield line, None
        yield None, "stop"

    (tmp_path / ".mcp.json").write_text("{}")
    outcome = plangate.drive(
        "Go.", tmp_path, model, print, ask=lambda it: it.path == ".mcp.json", format="coding"
    )
    assert (outcome.status, outcome.turns, files(tmp_path)) == ("done", 2, {})
    assert "#### `FIND:`\n" not in sent
    with pytest.raises(TypeError, match="stop_reason"):
        plangate.drive("Go.", tmp_path, lambda _: "an answer alone", print)


def test_a_command_that_times_out_has_failed(tmp_path):
    def run(command):
        raise subprocess.TimeoutExpired(command.text, command.timeout)

    answer = plan("### `EXECUTE`\n- Timeout: 1\n```sh\nsleep 9\n```\n")
    outcome = plangate.drive("Go.", tmp_path, lambda _: (answer, "stop"), run, format="coding", turns=1)
    assert (outcome.status, outcome.commands[0].status) == ("out-of-turns", -1)


def test_the_end_of_an_answer():
    unended = GOOD.replace("<!-- end of plan -->", "")
    assert plangate.check(unended, stop_reason="END_TURN", config=None).valid
    assert not plangate.fix(unended, require_end=True).report.valid
    assert plangate.parse(GOOD, require_end=True).title == "Add a greeting"
    assert "<!-- end of plan -->" in plangate.prompt()
    assert '"compaction"' in plangate.check(GOOD, stop_reason="compaction").diagnostics[0].message


def test_functions_and_methods_are_the_same():
    methods = {name for name in dir(plangate.Validator) if name[0] != "_"}
    assert methods == {name for name in dir(plangate) if name[0].islower()}


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"stop_raeson": "stop"}, TypeError),
        ({"skip_commands": True}, TypeError),
        ({"allow": "leaked-token"}, TypeError),
        ({"resume_from": 1.5}, TypeError),
        ({"resume_from": 9}, ValueError),
        ({"allow": ["unsafe-path"]}, ValueError),
        ({"allow_hazards": True, "deny_hazards": True}, ValueError),
        ({"seen": {"a": "0" * 64}}, ValueError),
    ],
)
def test_no_keyword_is_ignored(keywords, error):
    with pytest.raises(error):
        plangate.check(GOOD, **keywords)


def test_the_roots_policy_is_followed(tmp_path):
    (tmp_path / "plangate.toml").write_text("[policy]\nmax-actions = 1")
    assert "too-many-actions" in plangate.check(GOOD, tmp_path).feedback()
    assert "at most 1 action" in plangate.prompt(root=tmp_path)
    (tmp_path / "plangate.toml").write_text("[polcy]")
    with pytest.raises(ValueError, match="polcy"):
        plangate.check(GOOD, tmp_path)


def test_guards_and_errors_of_an_apply(tmp_path):
    gate, secret = plangate.Validator(format="coding"), tmp_path / ".env"
    answer = plan(
        "### `CREATE`\n- File Path: .env\n- Overwrite: true\n```\nA=2\n```\n\n<!-- end of plan -->\n"
    )
    secret.write_text("A=madeup7\n")
    preview = gate.preview(answer, tmp_path)
    assert "madeup7" not in repr(preview) and preview.changes[0].secret
    with pytest.raises(plangate.InvalidPlanError, match="stale-file"):
        gate.apply(answer, tmp_path, seen={".env": hashlib.sha256(b"A=1\n").hexdigest()})
    secret.chmod(0o400)
    with pytest.raises(PermissionError) as raised:
        gate.apply(answer, tmp_path)
    assert raised.value.errno == errno.EACCES
    secret.chmod(0o600)
    gate.apply(answer, tmp_path, expect=preview.digest)
    secret.write_text("mine\n")
    with pytest.raises(plangate.UndoError) as raised:
        gate.undo(tmp_path)
    assert pickle.loads(pickle.dumps(raised.value)).changed == [".env"]


def test_the_json_of_preview_and_apply_fits_its_schema(tmp_path):
    (tmp_path / "a.py").write_text("x\n")
    for name in ["preview", "apply"]:
        printed = command(
            name, "-", "--format=coding", "--root", tmp_path, "--output-format=json", text=CHANGE
        )
        validate(json.loads(printed.stdout), f"{name}.json")


def test_tidy_takes_a_schema(tmp_path):
    schema = tmp_path / "schema.toml"
    schema.write_text("extends = 'builtin'\n[[action]]\nname = 'put'")
    text = "### `put`\n```md\nNOTE: a\nTODO: b\n```\n"
    assert plangate.tidy(text, schema=schema).text == text != plangate.tidy(text).text


def test_hazards_and_unchecked_actions(tmp_path):
    elided = GOOD.replace("pytest -q", "pytest -q<|im_end|>")
    assert plangate.check(elided, allow=["leaked-token"]).valid and not plangate.check(elided).valid
    assert plangate.check(GOOD, root=tmp_path).unchecked == [2]


def test_documents(monkeypatch):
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
    monkeypatch.chdir(shop)
    assert plangate.check(text, format="kiro", path=path).diagnostics[0].code == "file-not-found"


CHANGE = (
    "# Rename\n## Action Plan\n### `MOVE`\n- From: a.py\n- To: b.py\n### `EXECUTE`\n```sh\necho 2 > made\n```\n"
    "### `APPEND`\n- File Path: made\n```\n3\n```\n\n<!-- end of plan -->\n"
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


@pytest.mark.parametrize("page", ["docs/reference/python.md", "tests/released/programs.md"])
def test_the_manuals_example(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_program(tmp_path, blocks(page, "python")[-1], plangate=plangate, answer=BAD)
    assert capsys.readouterr().out == "CREATE docs/run.md\n"


def test_the_guides_program_prints_what_the_guide_shows(tmp_path, capsys):
    guide_program(tmp_path)
    assert capsys.readouterr().out == blocks("docs/guides/agent-loop.md", "text")[0]


def test_the_released_loop_works(tmp_path):
    carry_out = run_program(tmp_path, blocks("tests/released/programs.md", "python")[0])["carry_out"]
    (tmp_path / "a").write_text("x\n")
    make = "### `EXECUTE`\n```sh\nmake\n```\n"
    answers, commands = iter([plan(edit("a", "y", "z")), plan(make + edit("a", "x", "z"))]), []
    carry_out(lambda prompt: (next(answers), "stop"), commands.append, "Go.", tmp_path)
    assert (commands, (tmp_path / "a").read_text()) == (["make\n"], "z\n")


def test_unsafe_fixes_need_fix():
    for check in [plangate.check, plangate.Validator().check]:
        with pytest.raises(ValueError, match="only if fix"):
            check(GOOD, extend_safe_fixes=["stray-content"])
        assert check("Sure.\n\n" + GOOD, fix=True, extend_safe_fixes=["stray-content"]).valid


@pytest.mark.parametrize(
    ("format", "block"),
    [
        ("search-replace", "<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n"),
        ("whole-file", "x = 2\n"),
    ],
)
def test_a_chat_answer_is_applied(tmp_path, format, block):
    (tmp_path / "a.py").write_text("x = 1\n")
    answer = f"a.py\n```python\n{block}```\n"
    assert plangate.parse(answer, format=format).actions[0].target == "a.py"
    assert not plangate.check(answer[:-8], format=format)
    outcome = plangate.drive("Go.", tmp_path, lambda prompt: (answer, "stop"), None, format=format)
    assert (outcome.status, (tmp_path / "a.py").read_text()) == ("done", "x = 2\n")


class SdkCall:
    def model_dump(self, *, mode):
        arguments = {"file_path": "a.py", "old_string": "1", "new_string": "2", "replace_all": None}
        return {"type": "tool_use", "id": "t1", "name": "Edit", "input": arguments}


def test_tool_calls_are_taken_as_objects(tmp_path):
    (tmp_path / "a.py").write_text("x = 3\n")
    text = {"type": "text", "text": "Here."}
    fault = plangate.check([text, SdkCall()], tmp_path, format="tool-calls").diagnostics[0]
    assert (fault.code, fault.call.index, fault.call.id) == ("find-not-found", 1, "t1")
    (tmp_path / "a.py").write_text("x = 1\n")
    outcome = plangate.drive("Go.", tmp_path, lambda _: ([SdkCall()], "tool_use"), None, format="tool-calls")
    assert (outcome.status, (tmp_path / "a.py").read_text()) == ("done", "x = 2\n")
    for answer, format in [([text], "coding"), (None, "tool-calls"), (b"[]", "tool-calls")]:
        with pytest.raises(TypeError):
            plangate.check(answer, format=format)


@pytest.mark.parametrize(
    ("format", "patch"),
    [
        (
            "apply-patch",
            "*** Begin Patch\n*** Update File: a.py\n-x = 1\n+x = 2\n*** End of File\n*** End Patch",
        ),
        ("unified-diff", "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n"),
    ],
)
def test_a_patch_is_applied(tmp_path, format, patch):
    (tmp_path / "a.py").write_text("x = 1\n")
    plan = plangate.apply(patch, tmp_path, format=format, stop_reason="stop").report.plan
    assert (tmp_path / "a.py").read_text() == "x = 2\n"
    again = plangate.parse(plangate.print(plan, format=format), format=format)
    position = again.actions[0].edits[0].position
    assert position.at_end or position.line == 1
