"""The code class: a first answer, an unchanged tree, and edits."""

import os
import shutil
import sys
import time

from .bench import Bench


class Editor:
    """Changes the file of one Python symbol, each time from its first state."""

    def __init__(self, bench: Bench, symbol: str) -> None:
        found = bench.ask("show", symbol)[1]["data"]["results"][0]
        self.path = bench.root / found["path"]
        self.lines = self.path.read_text().splitlines(keepends=True)
        self.last = found["end_line"] - 1

    def insert(self, position: int, text: str) -> None:
        self.path.write_text("".join([*self.lines[:position], text, *self.lines[position:]]))

    def edit_body(self, number: int) -> None:
        line = self.lines[self.last]
        self.insert(self.last, f"{line.removesuffix(line.lstrip())}print({number})\n")

    def add_function(self, number: int) -> None:
        self.insert(len(self.lines), f"\n\ndef added_{number}():\n    print()\n")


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

    editor = Editor(bench, edited)

    def edit(number: int) -> float:
        editor.edit_body(number)
        return callers("refreshed")

    def add(number: int) -> float:
        editor.add_function(number)
        return callers("refreshed")

    bench.row("Edit one function, then query", rounds, edit)
    bench.row("Add one function, then query", rounds, add)


def measure_hub(bench: Bench, symbol: str, hub: str, rounds: int) -> None:
    editor = Editor(bench, hub)

    def add(number: int) -> float:
        name = "objects" if number % 2 == 0 else f"added_{number}"
        editor.insert(editor.last + 1, f"\n    def {name}(self):\n        pass\n")
        return bench.ask("callers", symbol, "--timeout=1m")[0]

    def add_unused(number: int) -> float:
        editor.insert(editor.last + 1, f"\n    def added_{number}(self):\n        pass\n")
        return bench.ask("callers", symbol, "--timeout=1m")[0]

    bench.row("Add a method to a hub class, then query", rounds, add_unused)
    bench.row("The same, with a name that its users look up", rounds, add)
