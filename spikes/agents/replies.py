"""Does each reply of the hook fit the types or the schema that its agent publishes?

npm install --prefix FOLDER @anthropic-ai/claude-agent-sdk @openai/codex @google/gemini-cli-core @github/copilot-sdk typescript
pip install jsonschema
python3 spikes/agents/replies.py PLANGATE FOLDER

Cursor publishes no types for its hooks.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import-untyped]

Json = dict[str, Any]
CODE = "function pay() {\n  check();\n  charge();\n  send();\n}\n"
FILES = {
    "pay.js": CODE,
    "steps.txt": "".join(f"step {step}\n" for step in range(40)),
    ".kiro/specs/a/requirements.md": "# Requirements\n\n### Requirement 1\n\n1. WHEN a THEN b SHALL c\n",
    ".kiro/specs/a/tasks.md": "# Tasks\n\n- [ ] 1. Send it\n  - _Requirements: 2.2_\n",
    ".kiro/specs/b/tasks.md": "# Tasks\n\n- [ ] 1. Send it\n  - _Requirements: 1.1_\n",
}
# Writes that are denied, put to the user and remarked on; then written plans with an error and with a warning.
BEFORE = [("pay.js", "// ... existing code ...\n"), ("steps.txt", "step 1\n"), ("pay.js", CODE + "}\n")]
AFTER = [(name, text) for name, text in FILES.items() if name.endswith("tasks.md")]
# Each agent's module, and its types for a reply before and after a write.
TYPES = {
    "claude": ("@anthropic-ai/claude-agent-sdk", "SyncHookJSONOutput", "SyncHookJSONOutput"),
    "gemini": ("@google/gemini-cli-core", "BeforeToolOutput", "AfterToolOutput"),
    "copilot": (
        "./node_modules/@github/copilot-sdk/dist/types.js",
        "PreToolUseHookOutput",
        "PostToolUseHookOutput",
    ),
}


def event(agent: str, is_after: bool, path: str, text: str) -> Json:
    name, arguments = "PostToolUse" if is_after else "PreToolUse", {"file_path": path, "content": text}
    if agent == "codex":
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = {"command": f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"}
        return {"hook_event_name": name, "turn_id": "1", "tool_name": "apply_patch", "tool_input": patch}
    if agent == "copilot":
        result = {"toolResult": {"resultType": "success"}} if is_after else {}
        return {"toolName": "create", "toolArgs": {"path": path, "file_text": text}, **result}
    if agent == "gemini":
        name = "AfterTool" if is_after else "BeforeTool"
        return {"hook_event_name": name, "tool_name": "write_file", "tool_input": arguments}
    return {"hook_event_name": name, "tool_name": "Write", "tool_input": arguments}


def replies(plangate: Path, project: Path, agent: str) -> Iterator[tuple[bool, str]]:
    for is_after, writes in enumerate([BEFORE, AFTER]):
        for path, text in writes:
            given = json.dumps(event(agent, bool(is_after), path, text))
            run = subprocess.run(
                [plangate, "hook"], input=given, cwd=project, capture_output=True, text=True, check=True
            )
            # Gemini CLI takes only a denial before a write.
            assert run.stdout or (agent == "gemini" and not is_after), (given, run.stderr)
            if run.stdout:
                yield bool(is_after), run.stdout


def codex_schema(packages: Path, title: str) -> Any:
    """Codex carries the JSON Schemas of its hooks in its program."""
    program = next(packages.glob("node_modules/@openai/codex-*/vendor/*/bin/codex")).read_bytes()
    end = program.index(f'"title": "{title}"'.encode())
    start = [found.start() for found in re.finditer(rb'\{\n  "\$schema"', program[end - 20_000 : end])][-1]
    return json.JSONDecoder().raw_decode(program[end - 20_000 + start : end + 200].decode(errors="replace"))[
        0
    ]


def main() -> int:
    plangate, packages = (Path(argument).resolve() for argument in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in FILES.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text)
        found = {agent: list(replies(plangate, Path(scratch), agent)) for agent in [*TYPES, "codex"]}
    schemas = [codex_schema(packages, f"{phase}-tool-use.command.output") for phase in ("pre", "post")]
    for is_after, reply in found["codex"]:
        jsonschema.validate(json.loads(reply), schemas[is_after])
    lines = []
    for agent, (module, *types) in TYPES.items():
        # The compiler refuses a key that the type lacks. The last line shows that it does.
        lines += [f'({reply}) satisfies import("{module}").{types[after]};' for after, reply in found[agent]]
        lines += ["// @ts-expect-error", f'({{"unknown": 1}}) satisfies import("{module}").{types[0]};']
    (packages / "replies.mts").write_text("\n".join(lines))
    flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"]
    subprocess.run([packages / "node_modules/.bin/tsc", *flags, "replies.mts"], cwd=packages, check=True)
    for agent, fitting in found.items():
        print(f"{agent}: {len(fitting)} replies fit")
    return 0


if __name__ == "__main__":
    sys.exit(main())
