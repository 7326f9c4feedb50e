"""What a change touches, and which tests it can affect."""

from .bench import Bench
from .code import Editor


def measure_impact(bench: Bench, hub_method: str, edited: str, rounds: int) -> None:
    def row(label: str, *arguments: str) -> None:
        # The first call heals what the edit before it left behind.
        bench.timed(bench.binary, "--json", *arguments)
        bench.row(label, rounds, lambda _: bench.timed(bench.binary, "--json", *arguments).seconds)

    bench.timed("git", "checkout", "--quiet", ".")
    row(f"`impact {hub_method}`", "impact", hub_method)
    Editor(bench, edited).edit_body(0)
    row(f"`impact --diff`, after an edit of `{edited}`", "impact", "--diff")
    row("`affected-tests --diff`, after the same", "affected-tests", "--diff")
