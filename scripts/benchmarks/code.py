"""The code class: a first answer, an unchanged tree, and edits."""

import os
import shutil
import sys
import time

from .bench import Bench


def measure_code(bench: Bench, symbol: str, edited: str, rounds: int, on_server: bool) -> None:
    def callers(expected_action: str) -> float:
        seconds, answer = bench.ask("callers", symbol)
        if answer["freshness"]["code"]["action"] != expected_action:
            sys.exit(f"expected the action {expected_action}: {answer['freshness']}")
        return seconds

    def first_answer(_: int) -> float:
        shutil.rmtree(bench.root / ".intel", ignore_errors=True)
        if on_server:
            os.environ["INTEL_QUERY_NAME"] = f"benchmark-{time.time_ns()}"
        return callers("generated")

    bench.row("First answer, with no index", 3, first_answer)
    bench.row("Query, nothing changed", rounds, lambda _: callers("none"))

    function = bench.ask("show", edited)[1]["data"]["results"][0]
    path = bench.root / function["path"]
    lines = path.read_text().splitlines(keepends=True)
    last = function["end_line"] - 1
    indent = lines[last].removesuffix(lines[last].lstrip())

    def edit(number: int) -> float:
        path.write_text("".join([*lines[:last], f"{indent}print({number})\n", *lines[last:]]))
        return callers("refreshed")

    def add(number: int) -> float:
        path.write_text("".join([*lines, f"\n\ndef added_{number}():\n    print()\n"]))
        return callers("refreshed")

    bench.row("Edit one function, then query", rounds, edit)
    bench.row("Add one function, then query", rounds, add)
