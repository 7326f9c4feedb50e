"""Pages from a running server. Each is timed from sending the request to reading the reply."""

import http.client
import sys
import time
from http import HTTPStatus
from urllib.parse import urlencode

from .bench import Bench
from .serving import resident


def measure_pages(bench: Bench, symbols: list[str], rounds: int) -> None:
    bench.ask("refresh")
    with resident(bench, "serve", "--listen", "0") as server:
        assert server.stderr
        announcement = server.stderr.readline().decode().strip()
        connection = http.client.HTTPConnection(announcement.split("//")[1])

        def load(address: str) -> float:
            start = time.perf_counter()
            connection.request("GET", address)
            response = connection.getresponse()
            page = response.read()
            seconds = time.perf_counter() - start
            if response.status != HTTPStatus.OK or b">Fresh<" not in page:
                sys.exit(f"{address} is no fresh page")
            return seconds

        def row(title: str, address: str) -> None:
            bench.row(title, rounds, lambda _: load(address))

        for symbol in symbols:
            row(f"The page of `{symbol}`", "/ui/symbol?" + urlencode({"id": symbol}))
        row("The map", "/ui/map")
