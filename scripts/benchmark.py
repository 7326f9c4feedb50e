#!/usr/bin/env python3
"""Time intel-query beside `git status --porcelain`, and print the ratios.

The repository is copied first. Every measurement is a whole process, and each is taken in turn
with one of `git status`, so that both see the same load.
"""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.code import (
    measure_bare_parse,
    measure_code,
    measure_first_answer,
    measure_hub,
    measure_interface,
)
from benchmarks.flow import measure_flow
from benchmarks.growth import measure_growth
from benchmarks.impact import measure_impact
from benchmarks.names import measure_names
from benchmarks.overview import measure_overview
from benchmarks.pages import measure_pages
from benchmarks.peer import measure_codegraph
from benchmarks.python import measure_python
from benchmarks.scale import measure_scale
from benchmarks.search import measure_embedding, measure_search, measure_vectors
from benchmarks.serving import measure_http, measure_mcp

STORES = ["code", "plan", "lexical", "embedding", "cpg"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a git checkout; the defaults suit Django")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--symbol", default="get_object_or_404", help="whose callers to ask for")
    parser.add_argument("--edit", default="django.urls.base.reverse", help="a Python or C function")
    parser.add_argument("--hub", default="django.db.models.base.Model", help="a Python class")
    parser.add_argument("--member", default="objects", help="a name that its users look up in it")
    parser.add_argument("--method", default="Model.save", help="whose impact to ask for")
    parser.add_argument("--interface", default="SecretInterface", help="one of a Go repository")
    parser.add_argument("--codegraph", type=Path, help="its program, to time it as well")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--first-rounds", type=int, default=5, help="for work from nothing")
    parser.add_argument(
        "--neo4j",
        action="store_true",
        help="use the server at NEO4J_URI; each first answer leaves a graph on it",
    )
    parser.add_argument(
        "--suite",
        choices=[
            "code",
            "hub",
            "interface",
            "impact",
            "overview",
            "pages",
            "search",
            "vectors",
            "embedding",
            "cpg",
            "mcp",
            "http",
            "python",
            "scale",
            "growth",
            "names",
        ],
        action="append",
    )
    parser.add_argument(
        "--peer-python", type=Path, default="python3", help="one with sentence-transformers"
    )
    options = parser.parse_args()
    suites = options.suite or ["code", "hub"]

    os.environ["INTEL_QUERY_BACKEND"] = "neo4j" if options.neo4j else "sqlite"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / options.repository.resolve().name
        # Of the state only the kept vectors come along, as they take minutes to compute.
        derived = shutil.ignore_patterns("*.sock", *(f"{name}.db*" for name in STORES))
        shutil.copytree(options.repository, root, symlinks=True, ignore=derived)
        bench = Bench(options.binary.resolve(), root)
        # git reads files again for as long as they are as new as its index.
        time.sleep(1)
        bench.timed("git", "status")
        print("| Work | Median | `git status` | Ratio |\n| --- | --- | --- | --- |")
        if "search" in suites:
            measure_search(bench, options.rounds)
        if "vectors" in suites:
            measure_vectors(bench, options.rounds)
        if "code" in suites:
            first = measure_first_answer(bench, options.symbol, options.first_rounds, options.neo4j)
            measure_bare_parse(bench, options.first_rounds, first)
            measure_code(bench, options.symbol, options.edit, options.rounds)
            if options.codegraph:
                measure_codegraph(bench, options.codegraph, options.symbol, options.edit, first)
        if "hub" in suites:
            measure_hub(bench, options.symbol, options.hub, options.member, options.rounds)
        if "interface" in suites:
            measure_interface(bench, options.interface, options.rounds)
        if "names" in suites:
            measure_names(bench, options.symbol, options.rounds)
        if "overview" in suites:
            measure_overview(bench, options.rounds)
        if "pages" in suites:
            symbols = [options.symbol, options.method, options.edit, options.hub]
            measure_pages(bench, symbols, options.rounds)
        if "impact" in suites:
            measure_impact(bench, options.method, options.edit, options.rounds)
        if "cpg" in suites:
            measure_flow(bench, options.edit, options.rounds)
        if "mcp" in suites:
            measure_mcp(bench, options.symbol, options.edit, options.rounds)
        if "http" in suites:
            measure_http(bench)
        if "python" in suites:
            measure_python(bench, options.symbol, options.edit, options.rounds)
        if "embedding" in suites:
            measure_embedding(bench, options.peer_python)
        if "scale" in suites:
            measure_scale(bench, options.symbol)
        if "growth" in suites:
            measure_growth(bench.binary)


if __name__ == "__main__":
    main()
