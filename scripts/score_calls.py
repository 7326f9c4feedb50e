#!/usr/bin/env python3
"""Score a repository's call edges against a table of calls that a compiler resolved.

The table is UTF-8 text, gzipped if its name ends in .gz. It has no header. Each row is one call,
in six columns with tabs between them:

  path          the file that holds the call, relative to the repository's root
  line          the line of the called name, counted from 1
  name          the called name alone: `send` for `self.socket.send(x)`
  kind          `function` for a function or method of the repository,
                `other` for anything else of the repository, such as a class or a variable,
                `outside` for a dependency or the standard library
  target path   the file that defines what is called, or `-` if it is outside
  target lines  a line of that definition, or several with commas if it has several;
                `*` if the file defines the name only once; `-` if it is outside

To make a table, list the call expressions of each file, and ask a tool that knows the types where
each called name is defined. A language server answers that with `textDocument/definition`. An index
from `rust-analyzer scip`, scip-python or scip-typescript gives the name and its definition the same
symbol. Go has `types.Info.Uses`, and javac has `Trees.getElement`. LSP and SCIP count lines from 0,
so add 1. Leave out the calls that the tool can't resolve. A call through a trait or interface
belongs to the declared method.

Precision is the share of right edges among those that the table can judge. It can judge an edge to
a function or method if it has a call of that name within the caller's lines. The edge is right if
such a call resolves into the lines of its target. Recall is the share of the `function` rows that
a right edge accounts for. The figures are printed as one line of JSON.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

CALL_KINDS = ["function", "other", "outside"]
JUDGED_SYMBOL_KINDS = ["function", "method"]


@dataclass(frozen=True, order=True)
class Node:
    """A symbol of the graph, or a file, which is the caller of its top-level code."""

    path: str
    first_line: int
    last_line: int
    name: str
    kind: str

    def holds(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line


@dataclass(frozen=True, order=True)
class Edge:
    caller: Node
    callee: Node


@dataclass(frozen=True, order=True)
class Call:
    """A row of the table. Without `target_lines`, any line of the target's file will do."""

    path: str
    line: int
    name: str
    kind: str
    target_path: str
    target_lines: tuple[int, ...]

    def resolves_to(self, callee: Node) -> bool:
        if self.target_path != callee.path:
            return False
        return not self.target_lines or any(callee.holds(line) for line in self.target_lines)


@dataclass
class Score:
    right: int = 0
    unjudged: int = 0
    # Each wrong edge stands with the first call that it should have agreed with.
    wrong: list[tuple[Call, Edge]] = field(default_factory=list)
    found: set[Call] = field(default_factory=set)
    missed: set[Call] = field(default_factory=set)


def parse_call(row: str) -> Call:
    columns = row.split("\t")
    if len(columns) != 6:
        raise ValueError(f"a row needs 6 columns, and this one has {len(columns)}")
    path, line, name, kind, target_path, target_lines = columns
    if kind not in CALL_KINDS:
        raise ValueError(f"the kind `{kind}` is none of {', '.join(CALL_KINDS)}")
    lines: tuple[int, ...] = ()
    if target_lines not in ("*", "-"):
        lines = tuple(int(number) for number in target_lines.split(","))
    return Call(path, int(line), name, kind, target_path, lines)


def read_table(table: Path) -> set[Call]:
    try:
        content = table.read_bytes()
        if table.suffix == ".gz":
            content = gzip.decompress(content)
        rows = content.decode().splitlines()
    except (OSError, EOFError, UnicodeDecodeError) as error:
        sys.exit(f"{table} can't be read: {error}")

    calls = set()
    for number, row in enumerate(rows, 1):
        try:
            calls.add(parse_call(row))
        except ValueError as error:
            sys.exit(f"{table}:{number}: {error}; --help gives the format")
    return calls


def export(binary: Path, repository: Path) -> list[bytes]:
    """Builds the graph from nothing in a scratch folder, so the repository is not written to."""
    with tempfile.TemporaryDirectory() as state:
        command = [str(binary), "--root", str(repository), "--state-dir", state, "export"]
        try:
            done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        except OSError as error:
            sys.exit(f"{error}; run `cargo build --release`, or pass --binary")
    if done.returncode != 0:
        sys.exit(f"the export failed: {done.stdout.decode(errors='replace')}")
    return done.stdout.splitlines()


def call_edges(exported: list[bytes]) -> list[Edge]:
    """One edge for each pair of caller and callee, however often the one calls the other."""
    nodes: dict[str, Node] = {}
    id_pairs: set[tuple[str, str]] = set()
    for record in map(json.loads, exported):
        if record["type"] == "file":
            nodes[record["id"]] = Node(record["path"], 1, sys.maxsize, name="", kind="file")
        elif record["type"] == "symbol":
            nodes[record["id"]] = Node(
                record["path"], record["line"], record["end_line"], record["name"], record["kind"]
            )
        elif record["type"] == "edge" and record["kind"] == "calls":
            id_pairs.add((record["from"], record["to"]))
    return sorted(Edge(nodes[caller], nodes[callee]) for caller, callee in id_pairs)


def judge(edges: list[Edge], calls: set[Call]) -> Score:
    calls_by_file_and_name = defaultdict(list)
    for call in sorted(calls):
        calls_by_file_and_name[call.path, call.name].append(call)

    score = Score()
    confirmed: set[Call] = set()
    for edge in edges:
        namesakes = calls_by_file_and_name[edge.caller.path, edge.callee.name]
        in_caller = [call for call in namesakes if edge.caller.holds(call.line)]
        if edge.callee.kind not in JUDGED_SYMBOL_KINDS or not in_caller:
            score.unjudged += 1
            continue
        agreeing = [call for call in in_caller if call.resolves_to(edge.callee)]
        if agreeing:
            score.right += 1
            confirmed.update(agreeing)
        else:
            score.wrong.append((in_caller[0], edge))

    expected = {call for call in calls if call.kind == "function"}
    score.found = expected & confirmed
    score.missed = expected - confirmed
    return score


def share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def print_mistakes(score: Score, limit: int) -> None:
    for call, edge in score.wrong[:limit]:
        target = f"{edge.callee.path}:{edge.callee.first_line}"
        print(f"wrong: {call.path}:{call.line} does not call the {call.name} at {target}")
    for call in sorted(score.missed)[:limit]:
        print(f"missed: {call.path}:{call.line} calls the {call.name} in {call.target_path}")


def print_figures(score: Score) -> None:
    judged = score.right + len(score.wrong)
    expected = len(score.found) + len(score.missed)
    figures = {
        "calls": expected,
        "precision": share(score.right, judged),
        "recall": share(len(score.found), expected),
        "right_edges": score.right,
        "wrong_edges": len(score.wrong),
        "unjudged_edges": score.unjudged,
        "missed_calls": len(score.missed),
    }
    print(json.dumps(figures))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path, help="the source that the table was made from")
    parser.add_argument("table", type=Path)
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list N wrong edges and N missed calls"
    )
    options = parser.parse_args()

    calls = read_table(options.table)
    edges = call_edges(export(options.binary, options.repository))
    score = judge(edges, calls)
    print_mistakes(score, options.show)
    print_figures(score)


if __name__ == "__main__":
    main()
