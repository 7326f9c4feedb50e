"""What it costs to look for a part of a name, and for a name that nothing has."""

from functools import partial

from .bench import Bench


def seconds_for(bench: Bench, question: list[str], _round: int) -> float:
    return bench.timed(bench.binary, "--json", *question).seconds


def measure_names(bench: Bench, symbol: str, rounds: int) -> None:
    bench.timed(bench.binary, "refresh")
    misspelled = symbol[:-2] + symbol[-1] + symbol[-2]
    for question in (["callers", symbol], ["symbols", symbol], ["callers", misspelled]):
        bench.row(f"`{' '.join(question)}`", rounds, partial(seconds_for, bench, question))
