"""The Python module: a call of a client that has its process."""

import os
import sys
import time
from pathlib import Path

from .bench import Bench
from .code import Editor

MODULE_FOLDER = Path(__file__).resolve().parents[2] / "python"


def measure_python(bench: Bench, symbol: str, edited: str, rounds: int) -> None:
    """A call is timed from its arguments to its parsed answer."""
    # The module of this checkout is measured, so it needs no installation.
    sys.path.insert(0, str(MODULE_FOLDER))
    import intel_query

    os.environ["INTEL_QUERY_BIN"] = str(bench.binary)
    editor = Editor(bench, edited)
    with intel_query.Client(root=bench.root) as client:

        def callers(_: int) -> float:
            start = time.perf_counter()
            answer = client.query("callers", symbol=symbol)
            seconds = time.perf_counter() - start
            if answer.stale or not answer.data["results"]:
                sys.exit(f"not a fresh answer with results: {answer}")
            return seconds

        def edit(number: int) -> float:
            editor.edit_body(number)
            return callers(number)

        callers(0)
        bench.row("A warm `Client` call, nothing changed", rounds, callers)
        bench.row("A warm `Client` call, after an edit", rounds, edit)
