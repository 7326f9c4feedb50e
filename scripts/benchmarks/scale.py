"""What a first answer costs in memory and disk, in a new worktree, and for ten times the files."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from .bench import Bench

COPIES = 10


def first_answer(binary: Path, root: Path, symbol: str, label: str) -> float:
    shutil.rmtree(root / ".intel", ignore_errors=True)
    start = time.perf_counter()
    query = subprocess.Popen([binary, "callers", symbol], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(query.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{label}: the query failed")
    size = sum(file.stat().st_size for file in (root / ".intel").iterdir())
    print(f"| {label} | {seconds:.1f} s | {usage.ru_maxrss >> 10} MB | {size >> 20} MB on disk |")
    return seconds


def measure_scale(bench: Bench, symbol: str) -> None:
    cold = first_answer(bench.binary, bench.root, symbol, "First answer")
    many = bench.root.with_name("many")
    for number in range(COPIES):
        bench.timed("git", "worktree", "add", "-q", "--detach", many / str(number))
    linked = first_answer(bench.binary, many / "0", symbol, "First answer in a new worktree")
    for link in many.glob("*/.git"):
        link.unlink()
    subprocess.run(["git", "init", "-q", many], check=True)
    large = first_answer(bench.binary, many, symbol, f"First answer in {COPIES} copies")
    print(f"| Against the first | worktree {linked / cold:.2f} | copies {large / cold:.1f} | |")
