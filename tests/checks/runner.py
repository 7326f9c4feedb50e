"""Stands in for a runner: it checks out as `actions/checkout` does, and runs `action.yml`."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from repository import PROJECT, Repository

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


@dataclass
class Step:
    """What the Action left."""

    status: int
    log: str
    summary: str
    outputs: dict[str, str]

    def counts(self) -> list[str]:
        return [self.outputs[f"{name}-count"] for name in ("broken", "test", "drift")]

    def commands(self) -> list[str]:
        """The lines of the log that a runner would obey."""
        obeyed = []
        resuming = None
        for line in re.split("[\r\n]", self.log):
            if resuming:
                if line == resuming:
                    resuming = None
            elif line.startswith("::stop-commands::"):
                resuming = f"::{line.split('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        assert resuming is None
        return obeyed


def check_out(origin: Repository, commit: str, depth: int = 1) -> Repository:
    """With a `depth` of 0, the clone has all history and all branches."""
    clone = Repository.empty(Path(tempfile.mkdtemp(dir=origin.root.parent), "work space"))
    clone.git("remote", "add", "origin", origin.root.as_uri())
    extent = [f"--depth={depth}"] if depth else ["+refs/heads/*:refs/remotes/origin/*"]
    clone.git("fetch", "--no-tags", "origin", *extent, f"+{commit}:refs/remotes/pull/1/merge")
    clone.git("checkout", "--force", "refs/remotes/pull/1/merge")
    return clone


def evaluate(text: str, context: str, values: dict[str, str]) -> str:
    """Fills in an expression such as `${{ inputs.base }}`."""
    match = re.fullmatch(r"\$\{\{ " + re.escape(context) + r"\.([\w-]+) \}\}", text)
    assert match, text
    return values.get(match[1], "")


def run_action(
    workspace: Path,
    name: str,
    event: dict[str, Any],
    inputs: dict[str, str] | None = None,
    action_path: Path = PROJECT,
) -> Step:
    defaults = {key: definition["default"] for key, definition in ACTION["inputs"].items()}
    given = {**defaults, **(inputs or {})}
    assert given.keys() == defaults.keys()
    [step] = ACTION["runs"]["steps"]
    assert "${{" not in step["run"]

    temporary = workspace.parent / "temp"
    temporary.mkdir(exist_ok=True)
    payload = {"repository": {"default_branch": "main"}, **event}
    (temporary / "event.json").write_text(json.dumps(payload))
    (temporary / "output").write_text("")
    (temporary / "summary").write_text("")
    environment = {
        **os.environ,
        **{key: evaluate(value, "inputs", given) for key, value in step["env"].items()},
        "GITHUB_ACTION_PATH": str(action_path),
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(temporary / "event.json"),
        "GITHUB_OUTPUT": str(temporary / "output"),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        "RUNNER_TEMP": str(temporary),
    }
    command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, check=False)
    # A runner reads commands on standard error too, in no fixed order with the other stream.
    assert done.stderr.decode() == ""

    lines = (temporary / "output").read_text().splitlines()
    written = dict(line.split("=", 1) for line in lines)
    assert written.keys() <= ACTION["outputs"].keys()
    outputs = {
        key: evaluate(definition["value"], f"steps.{step['id']}.outputs", written)
        for key, definition in ACTION["outputs"].items()
    }
    summary = (temporary / "summary").read_text(encoding="utf-8")
    return Step(done.returncode, done.stdout.decode(), summary, outputs)
