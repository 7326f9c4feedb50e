#!/usr/bin/env python3
"""Kill refreshes of every class at random, among editors, readers and faults of the disk.

Each file carries a version that only rises, so an answer that claims to be fresh can be checked:
it must show every file at least as new as it was when the question was asked. Exits 1 if one
doesn't, or if `verify` finds a difference at the end. The settings choose the back end as usual.
"""

import argparse
import hashlib
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

FILES = 20
KILLS_A_ROUND = 10
MARK = re.compile(r"mark_(\d+)_(\d+)")
STORES = ["code", "plan", "lexical", "embedding", "cpg"]
# Each lists a mark of every file.
QUESTIONS = [
    "callers tax",
    "symbol-plans tax",
    "search tax --mode lexical --kind function",
    "search tax --mode vector --kind function",
    "flows --from source --to tax",
]


class Embedder(BaseHTTPRequestHandler):
    """Stands in for a model's server: what is stressed is how vectors are kept."""

    def do_POST(self) -> None:
        try:
            texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
            vectors = [list(hashlib.sha256(text.encode()).digest()) for text in texts]
            data = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
            body = json.dumps({"data": data}).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except (OSError, ValueError):
            pass  # The client was killed.

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Tree:
    def __init__(self, root: Path, binary: Path) -> None:
        self.root, self.binary = root, binary
        self.versions = [0] * FILES
        self.tally: Counter[str] = Counter()
        (root / "plans/p").mkdir(parents=True)
        (root / "lib.py").write_text("def tax(n): pass\n")
        subprocess.run(["git", "init", "-q", root], check=True)
        for number in range(FILES):
            self.edit(number, 0)

    def edit(self, number: int, clock_error: float) -> None:
        mark = f"mark_{number}_{self.versions[number] + 1}"
        texts = {
            f"f{number}.py": f"from lib import tax\ndef {mark}(): tax(source('{mark}'))\n",
            f"plans/p/section-{number:02}-a.md": f"---\ntitle: {mark}\n---\n- [ ] `lib.tax`\n",
        }
        for path, text in texts.items():
            draft = self.root.parent / "draft"
            draft.write_text(text)
            os.utime(draft, (time.time(), time.time() + clock_error))
            draft.rename(self.root / path)
        self.versions[number] += 1

    def ask(self, question: str) -> Any:
        command = [str(self.binary), "--json", "--limit=1000", *question.split()]
        done = subprocess.run(command, cwd=self.root, capture_output=True, timeout=120, check=False)
        if done.returncode:
            sys.exit(f"`{question}` gave no answer: {done.stdout!r} {done.stderr!r}")
        return json.loads(done.stdout)

    def check(self, question: str) -> None:
        least = list(self.versions)
        answer = self.ask(question)
        seen = {int(n): int(version) for n, version in MARK.findall(json.dumps(answer["data"]))}
        behind = [number for number in range(FILES) if seen.get(number, 0) < least[number]]
        if behind and not answer["stale"]:
            sys.exit(f"`{question}` is behind on files {behind} of {least}, unflagged: {answer}")
        self.tally["flagged" if answer["stale"] else "fresh"] += 1

    def start_refresh(self, is_forced: bool) -> "subprocess.Popen[bytes]":
        command = [str(self.binary), "refresh", "--all", *["--force"] * is_forced]
        quiet = subprocess.DEVNULL
        # Python ignores SIGXFSZ. Left so, a write past a size limit fails as on a full disk.
        return subprocess.Popen(
            command, cwd=self.root, stdout=quiet, stderr=quiet, restore_signals=False
        )


def kill_among_others(tree: Tree, seed: int, kills: int, longest: float) -> None:
    is_over = threading.Event()

    def edit(chance: random.Random) -> None:
        while not is_over.wait(chance.uniform(0, longest)):
            tree.edit(chance.randrange(FILES), chance.choice([0, 0, -86400, 86400]))

    def read(chance: random.Random) -> None:
        while not is_over.is_set():
            tree.check(chance.choice(QUESTIONS))

    with ThreadPoolExecutor() as pool:
        jobs = enumerate([edit, read, read])
        others = [pool.submit(job, random.Random(f"{seed} {at}")) for at, job in jobs]
        chance, goal = random.Random(seed), tree.tally["kills"] + kills
        patience = longest
        try:
            while tree.tally["kills"] < goal and not any(job.done() for job in others):
                refresh = tree.start_refresh(chance.random() < 0.5)
                time.sleep(chance.uniform(0, patience))
                refresh.kill()
                was_running = refresh.wait() == -signal.SIGKILL
                tree.tally["kills"] += was_running
                # Follows the real length of a refresh, which falls as a server warms up.
                patience = min(longest, patience * (1.1 if was_running else 0.6))
        finally:
            is_over.set()
        for job in others:
            job.result()


def harm_the_disk(tree: Tree, chance: random.Random) -> None:
    store = tree.root / ".intel" / f"{chance.choice(STORES)}.db"
    size, fault = store.stat().st_size, chance.choice(["full disk", "truncated", "garbled"])
    tree.edit(chance.randrange(FILES), 0)
    if fault == "full disk":
        refresh, room = tree.start_refresh(True), chance.randrange(size + 1)
        resource.prlimit(refresh.pid, resource.RLIMIT_FSIZE, (room, room))
        refresh.wait()
    elif fault == "truncated":
        os.truncate(store, chance.randrange(size + 1))
    else:
        with store.open("r+b") as file:
            file.seek(chance.randrange(size + 1))
            file.write(chance.randbytes(8192))
    tree.tally[fault] += 1
    for question in QUESTIONS[:3]:
        tree.check(question)
    # No query builds a costly class, so one that was lost has to be asked for.
    tree.ask("refresh --all")
    for question in QUESTIONS[3:]:
        tree.check(question)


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
    os.environ["INTEL_QUERY_NAME"] = f"stress-{time.time_ns()}"
    # A detached refresh may still be writing at the end.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tree = Tree(Path(scratch) / "tree", options.binary.resolve())
        tree.ask("refresh --all")
        start = time.monotonic()
        tree.ask("refresh --all --force")
        longest, chance = 1.5 * (time.monotonic() - start), random.Random(options.seed)
        tree.check(QUESTIONS[2])
        while (left := options.kills - tree.tally["kills"]) > 0:
            kill_among_others(tree, chance.getrandbits(32), min(left, KILLS_A_ROUND), longest)
            harm_the_disk(tree, chance)
        verdict = tree.ask("verify")["data"]
        if not verdict["equal"]:
            sys.exit(json.dumps(verdict, indent=1))
        print("Equal to a rebuild after", dict(tree.tally))


if __name__ == "__main__":
    main()
