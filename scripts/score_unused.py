#!/usr/bin/env python3
"""Check that `unused` finds planted dead code, and that a project compiles without its results.

The project is copied to a scratch repository. With --plant, that many of its functions and methods
are picked at random, and each gets a copy under a new name, which nothing calls. The share of those
copies that `unused` lists is its recall.

With --compile, every result is then deleted, with its `leftovers`, and the project is checked by
`cargo check --all-targets` or `go vet ./...`. Go refuses an import that is no longer needed, so
those are taken out too. The figures are printed as one line of JSON. The exit code is 1 if the
check fails, or if there was nothing to delete.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from breakages.edits import FUNCTION_KINDS, PREAMBLE_STARTS, word
from score_broken import copy_as_repository
from score_calls import export, share

CHECKS = {"rust": ["cargo", "check", "--quiet", "--all-targets"], "go": ["go", "vet", "./..."]}
SUFFIX = "Planted"
NOT_OWN_CODE = re.compile(r"test|spec|regress|vendor|\.min\.", flags=re.IGNORECASE)
IDLE_GO_IMPORT = re.compile(r"(\S+\.go):(\d+):\d+: .* imported (?:as \w+ )?and not used")


class Files:
    """The lines of the files that are edited. Lines keep their numbers until they are saved."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.edited: dict[str, list[str]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self.edited:
            self.edited[path] = (self.root / path).read_text().split("\n")
        return self.edited[path]

    def delete(self, path: str, first: int, last: int) -> None:
        """Empties these lines, and the comments and attributes above them."""
        lines = self.lines(path)
        while first > 1 and lines[first - 2].lstrip().startswith(PREAMBLE_STARTS):
            first -= 1
        lines[first - 1 : last] = [""] * (last - first + 1)

    def save(self) -> None:
        for path, lines in self.edited.items():
            (self.root / path).write_text("\n".join(lines))


def plant(binary: Path, root: Path, count: int, seed: int) -> set[tuple[str, str]]:
    """Copies `count` functions, and returns the path and the name of each copy."""
    records = [json.loads(line) for line in export(binary, root)]
    symbols = {each["id"]: each for each in records if each["type"] == "symbol"}

    def can_be_copied(symbol: Any) -> bool:
        parent = symbols.get(symbol["parent"])
        return (
            symbol["kind"] in FUNCTION_KINDS
            and symbol["end_line"] > symbol["line"]
            and (parent is None or parent["kind"] == "class")
            and re.fullmatch(r"[A-Za-z]\w*", symbol["name"]) is not None
            and not NOT_OWN_CODE.search(symbol["id"])
            # A Rust trait's `impl` can have no other methods, and a file only one default export.
            and "[" not in symbol["id"]
            and "default" not in symbol["signature"]
        )

    originals = [symbol for symbol in symbols.values() if can_be_copied(symbol)]
    files = Files(root)
    copies: dict[tuple[str, int], list[str]] = defaultdict(list)
    planted = set()
    for number, symbol in enumerate(random.Random(seed).sample(originals, count)):
        name = f"{symbol['name']}{SUFFIX}{number}"
        lines = files.lines(symbol["path"])
        head, *body = lines[symbol["line"] - 1 : symbol["end_line"]]
        if symbol["path"].endswith(".c") and head.startswith(symbol["name"]):
            # Its type stands on the line before.
            head = f"{lines[symbol['line'] - 2]} {head}"
        head = re.sub(word(symbol["name"]) + r"(?!\))", name, head, count=1)
        copies[symbol["path"], symbol["end_line"]] += [head, *body]
        planted.add((symbol["path"], name))
    for (path, line), copy in copies.items():
        files.lines(path)[line - 1] += "\n\n" + "\n".join(copy)
    files.save()
    return planted


def ask_unused(binary: Path, root: Path, is_public: bool) -> list[Any]:
    command = [str(binary), "--root", str(root), "--state-dir", str(root.with_name("state"))]
    command += ["--json", "--timeout", "600", "--limit", "100000", "unused"]
    if is_public:
        command.append("--public")
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"`unused` failed: {done.stdout}")
    return list(json.loads(done.stdout)["data"]["results"])


def delete_rust_leftover(files: Files, name: str, path: str, line: int) -> None:
    lines = files.lines(path)
    header = lines[line - 1]
    if not re.match(r"\s*(unsafe )?impl\b", header):
        # An empty list can stand wherever an import has a name.
        lines[line - 1] = re.sub(word(name) + r"(?!::)", "{}", header)
        return
    last = line
    if not header.rstrip().endswith("}"):
        indent = header[: len(header) - len(header.lstrip())]
        last = lines.index(indent + "}", line) + 1
    files.delete(path, line, last)


def delete_results(root: Path, results: list[Any]) -> None:
    files = Files(root)
    for result in results:
        for leftover in result["leftovers"]:
            if leftover["path"].endswith(".rs"):
                delete_rust_leftover(files, result["name"], leftover["path"], leftover["line"])
    for result in results:
        files.delete(result["path"], result["start_line"], result["end_line"])
    files.save()


def errors_in(root: Path, language: str) -> str:
    """What the language's check says, if it fails."""
    # What a build leaves in the project would have the names of the results in it.
    variables = os.environ | {"CARGO_TARGET_DIR": str(root.with_name("built"))}
    while True:
        try:
            done = subprocess.run(
                CHECKS[language],
                cwd=root,
                env=variables,
                capture_output=True,
                text=True,
                check=False,
            )
        except OSError as error:
            sys.exit(f"{CHECKS[language][0]} can't be run: {error}")
        if done.returncode == 0:
            return ""
        idle_imports = IDLE_GO_IMPORT.findall(done.stderr)
        if not idle_imports:
            return done.stderr or f"the check ended with {done.returncode}"
        files = Files(root)
        for path, line in idle_imports:
            files.lines(path)[int(line) - 1] = ""
        files.save()


def measure(options: argparse.Namespace, root: Path) -> tuple[dict[str, object], str]:
    """The figures, and why the check has failed, if it has."""
    copy_as_repository(options.project, root)
    if options.compile and (errors := errors_in(root, options.compile)):
        sys.exit(f"the project doesn't pass its check as it is:\n{errors}")
    planted = set()
    if options.plant:
        planted = plant(options.binary, root, options.plant, options.seed)
    results = ask_unused(options.binary, root, options.public)
    missed = planted - {(result["path"], result["name"]) for result in results}
    for path, name in sorted(missed)[: options.show]:
        print(f"missed: {path}: {name}")
    found = len(planted) - len(missed)
    figures: dict[str, object] = {"results": len(results) - found}
    if planted:
        figures |= {"planted": len(planted), "found": found, "recall": share(found, len(planted))}
    if not options.compile:
        return figures, ""
    delete_results(root, results)
    errors = errors_in(root, options.compile)
    figures["compiles"] = not errors
    return figures, errors if results else "`unused` lists nothing, so nothing was checked"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path, help="its folder, which is not written to")
    parser.add_argument("--compile", choices=CHECKS, help="delete the results, and check this way")
    parser.add_argument("--plant", type=int, default=0, metavar="N", help="add N dead functions")
    parser.add_argument("--public", action="store_true", help="pass --public to `unused`")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N missed copies")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        figures, failure = measure(options, Path(scratch).resolve() / "project")
    print(json.dumps(figures))
    if failure:
        sys.exit(failure)


if __name__ == "__main__":
    main()
