"""Runs and times whole processes."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

Answer = dict[str, Any]
FEWEST_GIT_RUNS = 20
MEGABYTE = 10**6


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: int
    stored_megabytes: int


class TimedOutput(NamedTuple):
    seconds: float
    printed: bytes


class TimedAnswer(NamedTuple):
    seconds: float
    answer: Answer


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: Answer


def run_measured(binary: Path, root: Path, arguments: list[str]) -> Run:
    """Asks one question in `root`, and measures the time and the peak memory of that process."""
    command = [str(binary), "--json", "--root", str(root), *arguments]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as query:
        assert query.stdout
        printed = query.stdout.read()
        _, _, usage = os.wait4(query.pid, 0)
    seconds = time.perf_counter() - start
    return Run(seconds, usage.ru_maxrss * 1024 / MEGABYTE, json.loads(printed))


class Bench:
    def __init__(self, binary: Path, root: Path) -> None:
        self.binary = binary
        self.root = root

    def timed(self, *command: str | Path) -> TimedOutput:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.root, check=True, stdout=subprocess.PIPE)
        return TimedOutput(time.perf_counter() - start, done.stdout)

    def ask(self, *arguments: str) -> TimedAnswer:
        seconds, printed = self.timed(self.binary, "--json", *arguments)
        answer: Answer = json.loads(printed)
        if answer["stale"] or answer["warnings"]:
            sys.exit(f"not a plain fresh answer, so its time says nothing: {printed!r}")
        return TimedAnswer(seconds, answer)

    def first_answer(self, symbol: str, root: Path) -> Cost:
        state = root / ".intel"
        shutil.rmtree(state, ignore_errors=True)
        # What earlier steps left to write is not this one's work.
        os.sync()
        seconds, megabytes, answer = run_measured(self.binary, root, ["callers", symbol])
        if answer.get("stale", True) or answer["freshness"]["code"]["action"] != "generated":
            sys.exit(f"not a first answer: {answer}")
        stored = sum(file.stat().st_size for file in state.iterdir())
        return Cost(seconds, int(megabytes), stored // MEGABYTE)

    def git_status(self, runs: int) -> list[float]:
        return [self.timed("git", "status", "--porcelain").seconds for _ in range(runs)]

    def row(self, label: str, rounds: int, measure: Callable[[int], float]) -> float:
        ours = []
        git = []
        for number in range(rounds):
            git += self.git_status(math.ceil(FEWEST_GIT_RUNS / rounds))
            ours.append(measure(number))
        our_time = statistics.median(ours)
        git_time = statistics.median(git)
        print(
            f"| {label} | {our_time * 1000:.1f} ms | {git_time * 1000:.0f} ms "
            f"| {our_time / git_time:.2f} |",
            flush=True,
        )
        return our_time
