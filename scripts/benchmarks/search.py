"""Search: the time of each mode, of the vector scan, and of embedding."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from .bench import Bench

QUESTIONS = [
    "where do we retry failed requests",
    "how are passwords hashed",
    "escape html in a template variable",
    "close idle database connections",
    "reverse a url by name",
]
PIECE_BYTES = 1000
FIRST_ROUNDS = 3
SCANNED_FILES = 5000
FUNCTIONS_PER_FILE = 20
DIMENSIONS = 384
PEER = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
texts, start = json.load(sys.stdin), time.perf_counter()
model.encode(texts)
print(time.perf_counter() - start)
"""


@contextmanager
def random_vectors() -> Iterator[list[str]]:
    """Have a loopback server embed, at random, and collect the texts that it is sent."""
    texts: list[str] = []
    rows = [json.dumps(random.choices(range(-99, 100), k=DIMENSIONS)) for _ in range(5000)]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            batch = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            texts.extend(batch)
            data = ",".join(f'{{"embedding":{random.choice(rows)}}}' for _ in batch)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f'{{"data":[{data}]}}'.encode())

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ["INTEL_QUERY_EMBEDDING_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        try:
            yield texts
        finally:
            del os.environ["INTEL_QUERY_EMBEDDING_ENDPOINT"]
            server.shutdown()


def report_of(bench: Bench, number: int, size: int) -> str:
    """A bug report of `size` bytes: a question, and then prose and code from the repository."""
    listed = bench.timed("git", "ls-files", "-z", "*.txt", "*.md", "*.rst", "*.py").printed
    paths = listed.decode().split("\0")[:-1]
    chooser = random.Random(number)
    text = QUESTIONS[number % len(QUESTIONS)] + "\n"
    while len(text.encode()) < size:
        text += (bench.root / chooser.choice(paths)).read_text(errors="replace")[:PIECE_BYTES]
    return text.encode()[:size].decode(errors="ignore")


def measure_search(bench: Bench, rounds: int) -> None:
    """The rows without vectors."""

    def first_search(_: int) -> float:
        # The kept vectors stay, as they take minutes to compute.
        for name in ["code", "plan", "lexical"]:
            for file in bench.root.glob(f".intel/{name}.db*"):
                file.unlink()
        return bench.ask("--timeout", "1h", "search", "--mode", "lexical", "warm").seconds

    bench.row("First search, with no graph", FIRST_ROUNDS, first_search)
    for command in [["search", "--mode", "lexical"], ["explore"]]:
        for label, size in [("a question", 0), ("a report of 4 kB", 4096), ("64 kB", 65536)]:

            def ask(number: int, command: list[str] = command, size: int = size) -> float:
                question = QUESTIONS[number % len(QUESTIONS)]
                text = report_of(bench, number, size) if size else question
                return bench.ask(*command, "--", text).seconds

            bench.row(f"`{command[0]}`, {label}", rounds, ask)


def measure_vectors(bench: Bench, rounds: int) -> None:
    bench.timed(bench.binary, "refresh", "--class", "embedding")
    bench.timed(bench.binary, "--timeout", "1h", "search", "warm")

    def search(number: int) -> float:
        return bench.ask("search", QUESTIONS[number % len(QUESTIONS)]).seconds

    bench.row("Hybrid search", rounds, search)

    with tempfile.TemporaryDirectory() as root, random_vectors():
        for file in range(SCANNED_FILES):
            functions = (f"def f{file}_{number}(): pass\n" for number in range(FUNCTIONS_PER_FILE))
            Path(root, f"m{file}.py").write_text("".join(functions))
        bench.ask("--root", root, "refresh", "--class", "embedding")

        def scan(number: int) -> float:
            command = [str(bench.binary), "--root", root, "similar", f"f{number}_0"]
            logged = os.environ | {"INTEL_QUERY_LOG": "debug"}
            log = subprocess.run(command, env=logged, check=True, capture_output=True, text=True)
            found = re.search(r"scanned the vectors micros=(\d+)", log.stderr)
            if not found:
                sys.exit(f"no scan: {log.stdout}")
            return int(found[1]) / 1e6

        entries = SCANNED_FILES * FUNCTIONS_PER_FILE
        bench.row(f"Read and scan {entries:,} vectors", rounds, scan)


def measure_embedding(bench: Bench, peer_python: Path) -> None:
    """Our time is a whole refresh. The peer's leaves out its start and the model's load."""
    with tempfile.TemporaryDirectory() as state:
        refresh = ["--state-dir", state, "refresh", "--class", "embedding"]
        with random_vectors() as texts:
            bench.ask(*refresh)
        ours = bench.ask(*refresh).seconds
    peer = subprocess.check_output([peer_python, "-c", PEER], input=json.dumps(texts), text=True)
    print(
        f"{len(texts)} texts: {len(texts) / ours:.0f} a second here, "
        f"{len(texts) / float(peer):.0f} with sentence-transformers"
    )
