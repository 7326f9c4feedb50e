#!/usr/bin/env python3
"""Time intel-query beside `git status --porcelain`, and print the ratios.

The repository is copied first. Every measurement is a whole process, and each is taken in turn
with one of `git status`, so that both see the same load.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Answer = dict[str, Any]


class Bench:
    def __init__(self, binary: Path, root: Path) -> None:
        self.binary = binary
        self.root = root

    def timed(self, *command: str | Path) -> tuple[float, bytes]:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.root, check=True, stdout=subprocess.PIPE)
        return time.perf_counter() - start, done.stdout

    def ask(self, *arguments: str) -> tuple[float, Answer]:
        seconds, printed = self.timed(self.binary, "--json", *arguments)
        answer: Answer = json.loads(printed)
        if answer["stale"] or answer["warnings"]:
            sys.exit(f"not a plain fresh answer, so its time says nothing: {printed!r}")
        return seconds, answer

    def row(self, label: str, rounds: int, measure: Callable[[int], float]) -> None:
        ours, git = [], []
        for number in range(rounds):
            git.append(self.timed("git", "status", "--porcelain")[0])
            ours.append(measure(number))
        our_time, git_time = statistics.median(ours), statistics.median(git)
        print(
            f"| {label} | {our_time * 1000:.0f} ms | {git_time * 1000:.0f} ms "
            f"| {our_time / git_time:.2f} |",
            flush=True,
        )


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a git checkout; the defaults suit Django")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--symbol", default="get_object_or_404", help="whose callers to ask for")
    parser.add_argument("--edit", default="django.urls.base.reverse", help="a Python function")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument(
        "--neo4j",
        action="store_true",
        help="use the server at NEO4J_URI; it keeps three copies of the graph afterwards",
    )
    options = parser.parse_args()

    os.environ["INTEL_QUERY_BACKEND"] = "neo4j" if options.neo4j else "sqlite"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / options.repository.resolve().name
        shutil.copytree(options.repository, root, symlinks=True)
        bench = Bench(options.binary.resolve(), root)
        # git reads files again for as long as they are as new as its index.
        time.sleep(1)
        bench.timed("git", "status")
        print("| Work | Median | `git status` | Ratio |\n| --- | --- | --- | --- |")
        measure_code(bench, options.symbol, options.edit, options.rounds, options.neo4j)


if __name__ == "__main__":
    main()
