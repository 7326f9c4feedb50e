"""The questions about a whole repository, which need no name."""

from .bench import Bench


def measure_overview(bench: Bench, rounds: int) -> None:
    def row(command: str) -> None:
        # The first call builds or heals the graph.
        bench.timed(bench.binary, "--json", command)
        bench.row(f"`{command}`", rounds, lambda _: bench.ask(command).seconds)

    for command in ["overview", "cycles", "unused"]:
        row(command)
    text = bench.timed(bench.binary, "--human", "overview").printed
    print(f"| The text of `overview` | {len(text)} bytes | | |", flush=True)
