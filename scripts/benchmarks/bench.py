"""Runs and times whole processes."""

import json
import statistics
import subprocess
import sys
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
            f"| {label} | {our_time * 1000:.1f} ms | {git_time * 1000:.0f} ms "
            f"| {our_time / git_time:.2f} |",
            flush=True,
        )
