#!/usr/bin/env python3
"""Kill refreshes of every class at random, among editors, readers and faults.

Exits 1 if an answer is wrong and not flagged, if a class stays stale once a fault is gone, or if
`verify` then finds a difference. The settings choose the back end as usual. It needs `faketime`.
"""

import argparse
import itertools
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from http.server import ThreadingHTTPServer
from pathlib import Path

from stresses.embedder import Embedder
from stresses.faults import FAULTS
from stresses.kills import kill_among_others
from stresses.limits import exceed_limits
from stresses.tree import Tree

KILLS_A_ROUND = 10
ENOUGH_TO_HIT_A_WRITE = 30


def stress(tree: Tree, kills: int, chance: random.Random) -> None:
    tree.ask("refresh --all")
    start = time.monotonic()
    tree.ask("refresh --all --force")
    longest = 1.5 * (time.monotonic() - start)
    tree.recover()
    # Even a short run meets every fault.
    kills_a_round = max(1, min(KILLS_A_ROUND, kills // len(FAULTS)))
    for fault in itertools.cycle(FAULTS):
        left = kills - tree.tally["kills"]
        if left <= 0:
            break
        kill_among_others(tree, chance.getrandbits(32), min(left, kills_a_round), longest)
        tree.recover()
        fault(tree, chance)
        tree.tally[fault.__name__] += 1
        tree.recover()
        # Damage to a page that no query reads would show later, and be blamed on a kill.
        tree.ask("refresh --all --force --timeout=1m")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Embedder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["INTEL_QUERY_EMBEDDING_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
    name = f"stress-{time.time_ns()}"
    os.umask(0o022)
    # A detached refresh may still be writing at the end.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # One fault has another user run the program.
        scratch = Path(folder)
        scratch.chmod(0o755)
        binary = Path(shutil.copy(options.binary, scratch))
        os.environ["INTEL_QUERY_NAME"] = f"{name}-limits"
        exceed_limits(binary, scratch / "limits")
        os.environ["INTEL_QUERY_NAME"] = name
        tree = Tree(scratch / "tree", binary)
        stress(tree, options.kills, random.Random(options.seed))
        if options.kills >= ENOUGH_TO_HIT_A_WRITE and not tree.tally["kills inside a write"]:
            sys.exit("no kill landed inside a write, so the run proves nothing about those")
        print("Equal to a rebuild after", dict(tree.tally))


if __name__ == "__main__":
    main()
