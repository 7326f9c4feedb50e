"""The code class: a first answer, an unchanged tree, and edits."""

import os
import subprocess
import sys
import time

from .bench import Bench, Cost


class Editor:
    """Changes the file of one Python or C symbol, each time from its first state."""

    def __init__(self, bench: Bench, symbol: str) -> None:
        found = bench.ask("show", symbol).answer["data"]["results"][0]
        self.path = bench.root / found["path"]
        self.lines = self.path.read_text().splitlines(keepends=True)
        self.last = found["end_line"] - 1
        self.is_python = self.path.suffix == ".py"

    def insert(self, position: int, text: str) -> None:
        self.path.write_text("".join([*self.lines[:position], text, *self.lines[position:]]))

    def edit_body(self, number: int) -> None:
        line = self.lines[self.last]
        call = f"print({number})" if self.is_python else f'printf("{number}");'
        indentation = line.removesuffix(line.lstrip())
        self.insert(self.last, f"{indentation}{call}\n")

    def add_function(self, number: int) -> None:
        if self.is_python:
            function = f"def added_{number}():\n    print()"
        else:
            function = f'void added_{number}() {{ puts(""); }}'
        self.insert(len(self.lines), f"\n\n{function}\n")


def measure_first_answer(bench: Bench, symbol: str, rounds: int, on_server: bool) -> float:
    costs: list[Cost] = []

    def first_answer(_: int) -> float:
        if on_server:
            os.environ["INTEL_QUERY_NAME"] = f"benchmark-{time.time_ns()}"
        costs.append(bench.first_answer(symbol, bench.root))
        return costs[-1].seconds

    seconds = bench.row("First answer, with no index", rounds, first_answer)
    peak = max(cost.peak_megabytes for cost in costs)
    stored = max(cost.stored_megabytes for cost in costs)
    print(f"| Its peak memory; size on disk | {peak} MB; {stored} MB | | |")
    return seconds


def measure_bare_parse(bench: Bench, rounds: int, first_answer: float) -> None:
    program = bench.binary.parent / "examples/bare_parse"
    if not program.exists():
        sys.exit(f"{program} is missing; run `cargo build --release --workspace --bins --examples`")
    paths = bench.timed("git", "ls-files", "-z").printed

    def parse(_: int) -> float:
        start = time.perf_counter()
        subprocess.run(program, input=paths, cwd=bench.root, check=True, capture_output=True)
        return time.perf_counter() - start

    seconds = bench.row("A bare tree-sitter parse", rounds, parse)
    print(f"| First answer against that parse | | | {first_answer / seconds:.1f} |")


def measure_code(bench: Bench, symbol: str, edited: str, rounds: int) -> None:
    def callers(expected_action: str) -> float:
        seconds, answer = bench.ask("callers", symbol)
        if answer["freshness"]["code"]["action"] != expected_action:
            sys.exit(f"expected the action {expected_action}: {answer['freshness']}")
        return seconds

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


def measure_hub(bench: Bench, symbol: str, hub: str, looked_up: str, rounds: int) -> None:
    editor = Editor(bench, hub)

    def add(number: int) -> float:
        name = looked_up if number % 2 == 0 else f"added_{number}"
        editor.insert(editor.last + 1, f"\n    def {name}(self):\n        pass\n")
        return bench.ask("callers", symbol, "--timeout=1m").seconds

    def add_unused(number: int) -> float:
        editor.insert(editor.last + 1, f"\n    def added_{number}(self):\n        pass\n")
        return bench.ask("callers", symbol, "--timeout=1m").seconds

    bench.row("Add a method to a hub class, then query", rounds, add_unused)
    bench.row(f"The same, with a name that its users look up (`{looked_up}`)", rounds, add)


def measure_interface(bench: Bench, interface: str, rounds: int) -> None:
    """Each round takes a Go interface's implementations away, or gives them back."""
    editor = Editor(bench, interface)

    def change(number: int) -> float:
        editor.insert(editor.last, "\tAdded()\n" if number % 2 == 0 else "")
        return bench.ask("show", interface).seconds

    bench.row(f"Add a method to `{interface}` or take it out, then query", rounds, change)
