"""Input past each stated limit is refused or cut, within a cap on memory and processor time."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

MOST_MEGABYTES = 500
MOST_SECONDS = 60
DEEP = 100_000
LONG = "x" * 100_000
REFUSED = [
    ["callers", LONG],
    ["search", LONG],
    ["cypher", LONG],
    ["package", "p", LONG],
    ["callers", "tax", "--depth", "10001"],
    ["callers", "tax", "--path", "{" * 5000],
    ["search", "tax", *["--path=a"] * 1001],
]
DEEPLY_NESTED_FILES = {
    "deep.py": "x = " + "f(" * DEEP + ")" * DEEP,
    "deep.c": "void f() " + "{" * DEEP + "}" * DEEP,
    "deep.md": ">" * DEEP + " `tax`",
    "plans/deep/section-01-a.md": "---\ntitle: " + "[" * DEEP + "\n---\n",
}


def run_capped(binary: Path, root: Path, arguments: list[str]) -> tuple[int, str]:
    with subprocess.Popen([str(binary), *arguments], cwd=root, stdout=subprocess.PIPE) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        assert process.stdout
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    # Memory is measured, since a limit on address space would count stacks that are only reserved.
    megabytes = usage.ru_maxrss // 1024
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"`{arguments[0]}` took {megabytes} MB")
    return os.waitstatus_to_exitcode(status), printed


def exceed_limits(binary: Path, root: Path) -> None:
    for path, text in {"lib.py": "def tax(): tax()", **DEEPLY_NESTED_FILES}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    with (root / "huge.py").open("wb") as sparse:
        sparse.truncate(8 << 30)
    for arguments in REFUSED:
        code, printed = run_capped(binary, root, arguments)
        if code != 2 or "at most" not in printed or (root / ".intel").exists():
            sys.exit(f"`{arguments[0]}` was not refused at once: {code} {printed[:500]}")
    for arguments in [["refresh", "--all"], ["callers", "tax"], ["status"]]:
        code, printed = run_capped(binary, root, arguments)
        if code or json.loads(printed)["stale"]:
            sys.exit(f"`{arguments[0]}` failed beside oversized files: {code} {printed[:500]}")
    status = json.loads(printed)["data"]
    skipped = [file["path"] for file in status["skipped"]]
    if skipped != ["huge.py"] or status["partial_count"] != 2:
        sys.exit(f"`status` doesn't say what was left out: {status}")
