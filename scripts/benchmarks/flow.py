"""The cpg class: a full build beside the code class's, and a refresh after one edit."""

import shutil
import statistics

from .bench import Bench
from .code import Editor


def measure_flow(bench: Bench, edited: str, rounds: int) -> None:
    code = []
    cpg = []
    for _ in range(3):
        shutil.rmtree(bench.root / ".intel", ignore_errors=True)
        code.append(bench.ask("refresh", "--class", "code").seconds)
        cpg.append(bench.ask("refresh", "--class", "cpg").seconds)
    editor = Editor(bench, edited)

    def refresh(number: int) -> float:
        editor.edit_body(number)
        return bench.ask("refresh", "--class", "cpg").seconds

    bench.row("Edit one function, then refresh `cpg`", rounds, refresh)
    ours = statistics.median(cpg)
    base = statistics.median(code)
    print(f"| Build `cpg` | {ours:.1f} s | `code`: {base:.1f} s | {ours / base:.2f} |")
