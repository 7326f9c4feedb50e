"""Real repositories, and a model server that answers only when it is told to."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import SHOP, make_repository

import intel_query


@pytest.fixture(autouse=True)
def _own_settings(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in list(os.environ):
        if (
            name.startswith(("INTEL_QUERY_", "NEO4J_", "GIT_", "XDG_"))
            and name != "INTEL_QUERY_BIN"
        ):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def shop(tmp_path: Path) -> Path:
    return make_repository(tmp_path / "café shop", SHOP)


@pytest.fixture
def client(shop: Path) -> Iterator[intel_query.Client]:
    with intel_query.Client(root=shop) as opened:
        yield opened


class SlowModel(ThreadingHTTPServer):
    """Holds up `ask`, so that a test knows that a call is under way."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), SlowHandler)
        self.requests = 0
        self.was_asked = threading.Event()
        self.may_answer = threading.Event()

    def handle_error(self, request: object, client_address: object) -> None:
        """Most tests end the process that waits for the reply."""


class SlowHandler(BaseHTTPRequestHandler):
    server: SlowModel

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests += 1
        self.server.was_asked.set()
        self.server.may_answer.wait()
        body = json.dumps({"choices": [{"message": {"content": "It is a fifth [1]."}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def model(monkeypatch: pytest.MonkeyPatch) -> Iterator[SlowModel]:
    with SlowModel() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("INTEL_QUERY_ASK_ENDPOINT", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("INTEL_QUERY_ASK_MODEL", "slow")
        yield server
        server.may_answer.set()
        server.shutdown()
