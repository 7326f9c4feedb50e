"""The same work done by codegraph, whose queries don't check the files unless it syncs first."""

import os
import shutil
import tempfile
from pathlib import Path

from .bench import Bench
from .code import Editor

QUIET = [
    "DO_NOT_TRACK=1",
    "CODEGRAPH_TELEMETRY=0",
    "CODEGRAPH_NO_UPDATE_CHECK=1",
    "CODEGRAPH_NO_DOWNLOAD=1",
    "CODEGRAPH_NO_DAEMON=1",
]


def measure_codegraph(bench: Bench, program: Path, symbol: str, edited: str, ours: float) -> None:
    editor = Editor(bench, edited)
    state = bench.root / ".codegraph"
    with tempfile.TemporaryDirectory() as home:

        def run(*arguments: str) -> float:
            path = os.path.abspath(program)
            return bench.timed("env", f"HOME={home}", *QUIET, path, *arguments).seconds

        def checked(_: int) -> float:
            return run("sync") + run("callers", symbol)

        def edit(number: int) -> float:
            editor.edit_body(number)
            return checked(number)

        def first_answer(_: int) -> float:
            return run("init", ".") + run("callers", symbol)

        theirs = bench.row("codegraph: first answer", 1, first_answer)
        print(f"| codegraph's first answer against ours | | | {theirs / ours:.1f} |")
        bench.row("codegraph: sync and query, nothing changed", 3, checked)
        bench.row("codegraph: edit one function, sync and query", 3, edit)
    shutil.rmtree(state)
