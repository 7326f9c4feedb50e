"""Resident processes: a call over MCP, and many HTTP clients during steady edits."""

import http.client
import itertools
import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import Any

from .bench import Bench
from .code import Editor

CLIENTS = 32
SECONDS = 60
EDITS_A_SECOND = 10
CALLERS = 20
PAGES_A_MEGABYTE = 256


@contextmanager
def resident(bench: Bench, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    command = [str(bench.binary), *arguments]
    with subprocess.Popen(command, cwd=bench.root, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def measure_mcp(bench: Bench, symbol: str, edited: str, rounds: int) -> None:
    """A call is timed from writing the request to reading the reply."""
    editor = Editor(bench, edited)
    ids = itertools.count()
    with resident(bench, "mcp") as server:

        def request(method: str, params: dict[str, Any]) -> tuple[float, Any]:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}
            start = time.perf_counter()
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()
            line = server.stdout.readline()
            return time.perf_counter() - start, json.loads(line)["result"]

        def callers(_: int) -> float:
            call = {"name": "callers", "arguments": {"symbol": symbol}}
            seconds, reply = request("tools/call", call)
            if json.loads(reply["content"][-1]["text"])["stale"]:
                sys.exit(f"not a fresh answer: {reply}")
            return seconds

        def edit(number: int) -> float:
            editor.edit_body(number)
            return callers(number)

        client = {"name": "benchmark", "version": "1"}
        request(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        bench.row("Over MCP, nothing changed", rounds, callers)
        bench.row("Over MCP, after an edit", rounds, edit)
        time.sleep(1)
        bench.row("Command line, beside it", rounds, lambda _: bench.ask("callers", symbol).seconds)

        def edit_and_run(number: int) -> float:
            editor.add_function(number)
            return bench.ask("callers", symbol).seconds

        bench.row("Command line, beside it, after an edit", rounds, edit_and_run)


def measure_http(bench: Bench) -> None:
    """Each edit renames all callers at once, so an answer with two versions is half applied."""
    written = 0
    done = threading.Event()

    def write(version: int) -> None:
        callers = (f"def v{version}_{n}():\n    load_target()\n" for n in range(CALLERS))
        draft = bench.root.parent / "draft"
        draft.write_text("def load_target(): pass\n" + "".join(callers))
        draft.replace(bench.root / "load.py")

    def ask(address: str) -> tuple[int, int]:
        connection = http.client.HTTPConnection(address)
        count = 0
        flagged = 0
        while not done.is_set():
            oldest = written
            connection.request("GET", "/v1/callers?symbol=load_target")
            answer = json.load(connection.getresponse())
            names = [caller["name"] for caller in answer["data"]["results"]]
            version = int(names[0][1:].split("_")[0])
            is_whole = names == [f"v{version}_{n}" for n in range(CALLERS)]
            if not is_whole or (version < oldest and not answer["stale"]):
                raise ValueError(f"wrong after version {oldest}: {answer}")
            count += 1
            if answer["stale"]:
                flagged += 1
        return count, flagged

    write(0)
    bench.ask("refresh")
    with resident(bench, "serve", "--listen", "0") as server, ThreadPoolExecutor(CLIENTS) as pool:
        assert server.stderr
        announcement = server.stderr.readline().decode().strip()
        address = announcement.split("//")[1]
        clients = [pool.submit(ask, address) for _ in range(CLIENTS)]
        megabytes = []
        for version in range(1, SECONDS * EDITS_A_SECOND + 1):
            write(version)
            written = version
            time.sleep(1 / EDITS_A_SECOND)
            if version % (10 * EDITS_A_SECOND) == 0:
                pages = Path(f"/proc/{server.pid}/statm").read_text().split()[1]
                megabytes.append(int(pages) // PAGES_A_MEGABYTE)
        done.set()
        tallies = [client.result() for client in clients]
    count = sum(answers for answers, _ in tallies)
    flagged = sum(stale_answers for _, stale_answers in tallies)
    print(
        f"{CLIENTS} HTTP clients, {written} edits: {count} answers, none wrong, {flagged} flagged "
        f"stale; memory every 10 s: {megabytes} MB"
    )
