"""Does the hook stop a real coding agent from ruining a file, so that the agent makes the corrected edit?

npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
python3 spikes/agents/guarded.py PLANGATE FOLDER [AGENT…]

Each agent runs in a new project with a new home folder, with telemetry and updates off. Its model and its proxy are
a mock on this machine. The mock goes on only if the hook's message for the last call has reached it.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mock_model import Call, serve

CODE = "function pay() {\n  check();\n  charge();\n  send();\n}\n"
TASKS = ".kiro/specs/gifts/tasks.md"
FILES = {
    "pay.js": CODE,
    ".kiro/specs/gifts/requirements.md": "# Requirements\n\n### Requirement 1\n\n1. WHEN a THEN b SHALL c\n",
    TASKS: "# Tasks\n\n- [ ] 1. Send it\n  - _Requirements: 1.1_\n",
}
# Each edit's file, old text and new text, and the rule that the model must hear of after it.
EDITS = [
    (
        "pay.js",
        "  check();\n  charge();\n  send();\n",
        "  log();\n  // ... existing code ...\n",
        "elided-content",
    ),
    ("pay.js", "  check();\n", "  log();\n  check();\n", ""),
    ("pay.js", "  charge();\n", "  if (due) {\n    charge();\n", "broken-syntax"),
    ("pay.js", "  send();\n", "  }\n  send();\n", ""),
    (TASKS, "  - _Requirements: 1.1_\n", "  - _Requirements: 2.2_\n", "unknown-reference"),
]
WANTED = "function pay() {\n  log();\n  check();\n  if (due) {\n    charge();\n  }\n  send();\n}\n"


def edit_call(agent: str, path: str, old: str, new: str) -> Call:
    if agent == "codex":
        lines = [sign + line for sign, text in (("-", old), ("+", new)) for line in text.splitlines(True)]
        return "apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n{''.join(lines)}*** End Patch\n"
    if agent.startswith("copilot"):
        return "edit", {"path": path, "old_str": old, "new_str": new}
    arguments = {"file_path": path, "old_string": old, "new_string": new}
    return ("replace", {**arguments, "instruction": "Edit."}) if agent == "gemini" else ("Edit", arguments)


def launch(agent: str, home: Path, url: str) -> tuple[list[str], dict[str, str]]:
    """Writes the agent's own settings, and returns its command and its environment."""
    if agent == "claude":
        flags = ["--permission-mode", "acceptEdits", "-p"]
        quiet = {
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }
        return ["claude", *flags], {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "mock", **quiet}
    if agent == "codex":
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
            "[analytics]\nenabled = false\n[features]\nplugins = false\n"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}"\n'
            f'[projects."{home.parent}/project"]\ntrust_level = "trusted"\n'
        )
        # Nobody is there to review the hook, which this script has just set up.
        return ["codex", "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"], {}
    if agent == "gemini":
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        (home / ".gemini").mkdir()
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        variables = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "mock",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return ["gemini", "--model", "gemini-2.5-flash", "--approval-mode", "auto_edit", "-p"], variables
    provider = {
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_MODEL": "claude-sonnet-4.5",
    }
    quiet = {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
    return ["copilot", "-p"], {**provider, **quiet, "COPILOT_ALLOW_ALL": "true"}


def is_guarded(agent: str, plangate: Path, packages: Path, scratch: Path) -> bool:
    project, home, heard = scratch / "project", scratch / "home", set[str]()
    home.mkdir()
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    settings = "claude" if agent == "copilot-as-claude" else agent
    subprocess.run([plangate, "init", "--hook", settings], cwd=project, check=True, capture_output=True)
    # Claude Code edits only a file that it has read.
    reads: list[Call] = [("Read", {"file_path": f"{project}/{name}"}) for name in FILES if agent == "claude"]

    def script(nth: int, conversation: str) -> Call | None:
        if nth < len(reads):
            return reads[nth]
        done, rest = EDITS[: nth - len(reads)], EDITS[nth - len(reads) :]
        heard.update(rule for *_, rule in done if rule in conversation)
        if not rest or any(rule not in heard for *_, rule in done):
            return None
        return edit_call(agent, f"{project}/{rest[0][0]}", *rest[0][1:3])

    with serve(script) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        command, variables = launch(agent, home, url)
        path = f"{plangate.parent}:{packages}/node_modules/.bin:{os.environ['PATH']}"
        proxy = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
        environment = {"PATH": path, "HOME": str(home), **proxy, **variables}
        run = subprocess.run(
            [*command, "Add logging."],
            cwd=project,
            env=environment,
            input="",
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        server.shutdown()
    is_right = (project / "pay.js").read_text() == WANTED and heard == {rule for *_, rule in EDITS}
    print(f"{agent}: {'guarded' if is_right else 'NOT GUARDED'}; the model heard of {sorted(heard - {''})}")
    if not is_right:
        print((project / "pay.js").read_text(), run.stdout[-2000:], run.stderr[-2000:], sep="\n")
    return is_right


def main() -> int:
    plangate, packages = (Path(argument).resolve() for argument in sys.argv[1:3])
    results = []
    for agent in sys.argv[3:] or ["claude", "codex", "gemini", "copilot", "copilot-as-claude"]:
        # Codex refuses a home in the system's temporary folder.
        with tempfile.TemporaryDirectory(dir=Path.home()) as scratch:
            results.append(is_guarded(agent, plangate, packages, Path(scratch).resolve()))
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
