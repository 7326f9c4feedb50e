"""What a first answer costs in a new worktree, and for ten times the files."""

import shutil
import statistics
import subprocess
from pathlib import Path

from .bench import Bench, Cost

COPIES = 10
ROUNDS = 3


def mean(costs: list[Cost]) -> Cost:
    """A long run sums up the machine's slow moments, which a median of short ones would drop."""
    columns = zip(*costs, strict=True)
    return Cost(*map(statistics.mean, columns))


def read_into_cache(root: Path) -> None:
    subprocess.run(["grep", "-rc", "", root], stdout=subprocess.DEVNULL, check=True)


def measure_scale(bench: Bench, symbol: str) -> None:
    """Each is taken in turn with first answers in one copy, so that all see the same load."""
    many = bench.root.with_name("many")
    for number in range(COPIES):
        bench.timed("git", "worktree", "add", "-q", "--detach", many / str(number))
    single = []
    linked = []
    large = []
    for _ in range(ROUNDS):
        single.append(bench.first_answer(symbol, bench.root))
        linked.append(bench.first_answer(symbol, many / "0"))
    shutil.rmtree(many / "0/.intel")
    for link in many.glob("*/.git"):
        link.unlink()
    subprocess.run(["git", "init", "-q", many], check=True)
    for _ in range(ROUNDS):
        read_into_cache(many)
        large.append(bench.first_answer(symbol, many))
        read_into_cache(bench.root)
        single += [bench.first_answer(symbol, bench.root) for _ in range(COPIES)]

    print("\n| First answer in | Time | Peak memory | On disk |\n| --- | --- | --- | --- |")
    base = mean(single)
    for label, costs in [("One copy", single), ("A worktree", linked), (f"{COPIES} copies", large)]:
        cost = mean(costs)
        cells = zip(cost, base, ["{:.2f} s", "{:.0f} MB", "{:.0f} MB"], strict=True)
        shown = (f"{form.format(own)} ({own / one:.2f})" for own, one, form in cells)
        print("|", label, "|", " | ".join(shown), "|")
