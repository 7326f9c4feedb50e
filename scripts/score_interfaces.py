#!/usr/bin/env python3
"""Compare the implementations of a Go module's interfaces with those that go/types finds.

Only the files that Go builds on this platform count, and no tests. The figures are printed as one
line of JSON, and each difference on stderr. It exits with 1 if there is any.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from score_calls import export

CHECKER = Path(__file__).resolve().parent / "interfaces/implementations.go"
# The types that implement each interface. Both are given as `path:line`.
Implementations = dict[str, set[str]]
Edges = dict[str, set[str]]
Record = dict[str, Any]


def lines_of(module: Path, *command: str | Path, given: str = "") -> list[str]:
    done = subprocess.run(
        command, cwd=module, check=True, input=given, stdout=subprocess.PIPE, text=True
    )
    return done.stdout.replace(f"{module}/", "").splitlines()


def by_type_checker(module: Path) -> Implementations:
    # The type checker can't read files that call C.
    os.environ["CGO_ENABLED"] = "0"
    listing = ["go", "list", "-deps", "-json", "./..."]
    packages = subprocess.check_output(listing, cwd=module, text=True)
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "implementations"
        subprocess.run(["go", "build", "-o", program, CHECKER], cwd=scratch, check=True)
        rows = [line.split("\t") for line in lines_of(module, program, given=packages)]
    return {interface: set(types) for interface, *types in rows}


def place_of(symbol: Record) -> str:
    return f"{symbol['path']}:{symbol['line']}"


def edges_of(records: list[Record], kind: str) -> Edges:
    edges: Edges = {}
    for record in records:
        if record["type"] == "edge" and record["kind"] == kind:
            edges.setdefault(record["from"], set()).add(record["to"])
    return edges


def reachable(start: str, edges: Edges) -> set[str]:
    reached: set[str] = set()
    pending = [start]
    while pending:
        new = edges.get(pending.pop(), set()) - reached
        reached |= new
        pending.extend(new)
    return reached


def by_graph(binary: Path, module: Path) -> Implementations:
    listing = '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}'
    built = set(lines_of(module, "go", "list", "-f", listing, "./..."))
    records = [json.loads(line) for line in export(binary, module)]
    symbols = {
        record["id"]: record
        for record in records
        if record["type"] == "symbol" and record["path"] in built
    }
    implemented = edges_of(records, "implements")
    embedded = edges_of(records, "extends")
    found: Implementations = {}
    for name, symbol in symbols.items():
        if symbol["kind"] == "interface":
            continue
        # An embedded interface has an `extends` edge in place of `implements`.
        for base in implemented.get(name, set()) | reachable(name, embedded):
            if base in symbols:
                found.setdefault(place_of(symbols[base]), set()).add(place_of(symbol))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, help="a folder with a go.mod")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    options = parser.parse_args()
    module = options.module.resolve()
    expected = by_type_checker(module)
    found = by_graph(options.binary.resolve(), module)
    exact = 0
    for interface, types in expected.items():
        ours = found.get(interface, set())
        for missing in sorted(types - ours):
            print(f"{interface} lacks {missing}", file=sys.stderr)
        for extra in sorted(ours - types):
            print(f"{interface} should not have {extra}", file=sys.stderr)
        exact += ours == types
    pairs = sum(map(len, expected.values()))
    print(json.dumps({"interfaces": len(expected), "implementations": pairs, "exact": exact}))
    if exact < len(expected):
        sys.exit(1)


if __name__ == "__main__":
    main()
