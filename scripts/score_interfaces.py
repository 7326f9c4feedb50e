#!/usr/bin/env python3
"""Compare the implementations of a Go module's interfaces with those that go/types finds.

Only the files that Go builds on this platform count, and no tests. The figures are printed as one
line of JSON, and each difference on stderr. It exits with 1 if there is any.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from score_calls import export

CHECKER = Path(__file__).resolve().parent / "interfaces/implementations.go"
# The types that implement each interface. Both are given as `path:line`.
Implementations = dict[str, set[str]]


def lines_of(module: Path, *command: str | Path) -> list[str]:
    done = subprocess.run(command, cwd=module, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout.replace(f"{module}/", "").splitlines()


def by_type_checker(module: Path) -> Implementations:
    packages = lines_of(
        module, "go", "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "./..."
    )
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "implementations"
        subprocess.run(["go", "build", "-o", program, CHECKER], cwd=scratch, check=True)
        rows = [line.split("\t") for line in lines_of(module, program, *packages)]
    return {interface: set(types) for interface, *types in rows}


def by_graph(binary: Path, module: Path) -> Implementations:
    listing = '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}'
    built = set(lines_of(module, "go", "list", "-f", listing, "./..."))
    records = [json.loads(line) for line in export(binary, module)]
    places = {
        record["id"]: f"{record['path']}:{record['line']}"
        for record in records
        if record["type"] == "symbol" and record["path"] in built
    }
    found: Implementations = {}
    for record in records:
        if record["type"] != "edge" or record["kind"] != "implements":
            continue
        if record["from"] in places and record["to"] in places:
            found.setdefault(places[record["to"]], set()).add(places[record["from"]])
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
