#!/usr/bin/env python3
"""Time a query over many repositories beside the same query in each of them alone.

The repositories are used where they are, under the names of their folders, and their state folders
are written. Every measurement is a whole process, and the two sides are taken in turn.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds_of(binary: Path, folder: Path, arguments: list[str]) -> float:
    start = time.perf_counter()
    command = [str(binary), "--json", *arguments]
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if json.loads(done.stdout)["stale"]:
        sys.exit(f"not a fresh answer, so its time says nothing: {done.stdout!r}")
    return seconds


def measure(binary: Path, roots: list[Path], question: list[str], rounds: int) -> None:
    of_all = [*question, "--repo", ",".join(root.name for root in roots)]
    for root in roots:
        seconds_of(binary, root, question)
        for kept in [*root.glob(".intel/ties-*"), *root.glob(".intel/shapes-*")]:
            kept.unlink()
    first = seconds_of(binary, roots[0], of_all)
    together = []
    alone = []
    for _ in range(rounds):
        together.append(seconds_of(binary, roots[0], of_all))
        alone.append(sum(seconds_of(binary, root, question) for root in roots))
    ours = statistics.median(together)
    singles = statistics.median(alone)
    print(
        f"| `{' '.join(question)}` | {ours * 1000:.0f} ms | {singles * 1000:.0f} ms "
        f"| {ours / singles:.2f} | {first / singles:.2f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--symbol", default="werkzeug.utils.send_from_directory")
    parser.add_argument("--start", default="test_static_file", help="where `path` starts")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    binary = options.binary.resolve()
    roots = [root.resolve() for root in options.repositories]

    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        for root in roots:
            seconds_of(binary, root, ["repos", "add", root.name, str(root)])
        print("| Query | Together | Each alone | Ratio | With no edges kept |")
        print("| --- | --- | --- | --- | --- |")
        for command in ["callers", "references", "impact", "affected-tests"]:
            measure(binary, roots, [command, options.symbol], options.rounds)
        measure(binary, roots, ["path", options.start, options.symbol], options.rounds)


if __name__ == "__main__":
    main()
