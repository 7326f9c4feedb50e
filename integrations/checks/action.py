"""The GitHub Action's one step. `action.yml` hands it the inputs as `INPUT_*` variables."""

from __future__ import annotations

import dataclasses
import json
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import workflow
from event import FULL_HISTORY, complete_history, find_base
from findings import Findings, examine, shell_line, what_happened
from programs import CannotCheck, complaint, git, installed_binary, run
from summary import to_markdown
from text import clipped, printable, to_text

# GitHub shows no more of one level for a step.
MOST_ANNOTATIONS = 10
# A job's outputs may have 1 MB as UTF-16, and Linux passes no variable of over 128 KiB to a step.
LONGEST_OUTPUT = 100_000


def switch(name: str) -> bool:
    value = os.environ["INPUT_" + name.upper().replace("-", "_")]
    if value.lower() not in ("true", "false"):
        message = f"the input `{name}` must be true or false, not `{value}`"
        workflow.annotate("error", message, title="intel-query")
        sys.exit(2)
    return value.lower() == "true"


def build_binary() -> str:
    """Builds the Action's own checkout, once for each job."""
    source = os.environ["GITHUB_ACTION_PATH"]
    prefix = Path(os.environ["RUNNER_TEMP"], "intel-query-build")
    binary = prefix / "bin/intel-query"
    if binary.exists():
        return str(binary)
    if shutil.which("cargo") is None:
        raise CannotCheck(
            "there is no intel-query, and no cargo to build it; set the input `binary`"
        )
    workflow.log("Building intel-query, which takes minutes. The input `binary` avoids that.")
    # In the checked repository, its own toolchain file and cargo settings would apply.
    done = run("cargo", "install", "--locked", "--path", ".", "--root", str(prefix), cwd=source)
    if done.returncode != 0:
        workflow.log(done.stderr.decode(errors="replace"))
        raise CannotCheck(f"intel-query could not be built: {complaint(done)}")
    return str(binary)


def examine_event(may_fetch: bool) -> Findings:
    binary = installed_binary(os.environ["INPUT_BINARY"])
    folder = os.environ["INPUT_PATH"] or "."
    if not os.path.isdir(folder):
        raise CannotCheck(f"{folder} is no folder; set the input `path` to that of the checkout")
    os.chdir(folder)
    os.chdir(git("rev-parse", "--show-toplevel"))
    head = git("rev-parse", "HEAD")

    notes = []
    if may_fetch:
        try:
            complete_history(head)
        except CannotCheck as error:
            # The clone may still be deep enough for all but drift.
            notes.append(f"the history could not be fetched, so {FULL_HISTORY}: {error}")
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    name = os.environ["GITHUB_EVENT_NAME"]
    try:
        base = find_base(name, event, given=os.environ["INPUT_BASE"], may_fetch=may_fetch)
    except CannotCheck as error:
        return Findings(notes=[*notes, str(error)])

    findings = examine(binary or build_binary(), base, head)
    findings.notes[:0] = notes
    return findings


def annotate(findings: Findings, level_of_broken: str) -> None:
    def mark(level: str, title: str, path: str, line: int, message: str) -> None:
        text = clipped(printable(message))
        workflow.annotate(level, text, title=title, file=path, line=str(line))

    if findings.impact is None or findings.tests is None or findings.drift is None:
        level = level_of_broken if findings.impact is None else "warning"
        message = "\n".join(clipped(printable(note)) for note in findings.notes[:MOST_ANNOTATIONS])
        workflow.annotate(level, message, title="intel-query could not check everything")
    if findings.impact is not None:
        for use in findings.impact["broken"][:MOST_ANNOTATIONS]:
            mark(level_of_broken, "Broken use", use["path"], use["line"], use["why"])
    for one in (findings.drift or [])[:MOST_ANNOTATIONS]:
        message = f"{one['mention']}: {what_happened(one)}"
        mark("notice", "Drift", one["referrer"], one["line"], message)


def script_for_tests(findings: Findings) -> str:
    """A script that runs every command, and fails if one does or if the tests aren't known."""
    if findings.tests is None:
        return "echo 'intel-query could not choose the tests; run all of them' >&2\nexit 1\n"
    lines = [f"cd {shlex.quote(os.getcwd())} || exit", "status=0"]
    lines += [f"{shell_line(command)} || status=1" for command in findings.tests["commands"]]
    return "\n".join([*lines, 'exit "$status"\n'])


def outputs_of(findings: Findings, folder: Path) -> dict[str, str]:
    """What is not known stays unset, so that it can't be taken for nothing found."""
    report = folder / "report.json"
    report.write_text(json.dumps(dataclasses.asdict(findings)))
    summary = folder / "summary.md"
    summary.write_text(to_markdown(findings), encoding="utf-8")
    script = folder / "tests.sh"
    script.write_bytes(os.fsencode(script_for_tests(findings)))
    outputs = {"report": str(report), "summary": str(summary), "test-script": str(script)}
    if findings.impact is not None:
        outputs["broken-count"] = str(findings.impact["broken_count"])
    if findings.drift is not None:
        outputs["drift-count"] = str(len(findings.drift))
    if findings.tests is not None:
        outputs["test-count"] = str(findings.tests["total"])
        paths = json.dumps([file["path"] for file in findings.tests["results"]])
        if len(paths) <= LONGEST_OUTPUT:
            outputs["tests"] = paths
    return outputs


def main() -> int:
    fails_on_broken = switch("fail-on-broken")
    may_fetch = switch("fetch")
    folder = Path(tempfile.mkdtemp(prefix="intel-query-", dir=os.environ["RUNNER_TEMP"]))
    # The checkout stays clean for the steps that follow.
    state = os.environ.get("INTEL_QUERY_STATE_DIR") or folder / "state"
    os.environ["INTEL_QUERY_STATE_DIR"] = os.path.abspath(state)
    try:
        findings = examine_event(may_fetch)
    except CannotCheck as error:
        findings = Findings(notes=[str(error)])

    workflow.log(to_text(findings))
    annotate(findings, "error" if fails_on_broken else "warning")
    workflow.append("GITHUB_STEP_SUMMARY", to_markdown(findings))
    workflow.set_outputs(outputs_of(findings, folder))
    if fails_on_broken and not findings.is_free_of_broken_uses():
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
