#!/usr/bin/env python3
"""Score each search mode on commit subjects, against the functions that they changed.

A commit counts if it changed at most four files, and lines of it survive in one to three functions
outside tests. Changelogs are not indexed, and a subject that stands in any file is left out.
"""

import argparse
import json
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

MODES = ["lexical", "vector", "hybrid"]
TEST_CODE = re.compile(r"(^|[/#.:])(tests?|benches)[/_.:]")
PULL_REQUEST_NUMBER = re.compile(r"\s*\(#\d+\)")
HASH_LENGTH = 40
MOST_FILES = 4
MOST_FUNCTIONS = 3
FEWEST_WORDS = 4


def run(root: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=root, text=True, errors="replace")


def functions_by_commit(root: Path, binary: Path) -> dict[str, set[str]]:
    """The ids of the functions outside tests in which each commit's lines survive."""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for node in map(json.loads, run(root, binary, "export").splitlines()):
        if node.get("kind") in ("function", "method") and not TEST_CODE.search(node["id"]):
            lines = range(node["line"], node["end_line"] + 1)
            owners[node["path"]].update(dict.fromkeys(lines, node["id"]))
    changed: dict[str, set[str]] = defaultdict(set)
    for path, owner in owners.items():
        for number, line in enumerate(run(root, "git", "blame", "-ls", path).split("\n"), 1):
            if number in owner:
                commit = line[:HASH_LENGTH]
                changed[commit].add(owner[number])
    return changed


def indexed_text(root: Path) -> str:
    """The text of every indexed file, in lower case and with single spaces."""
    files = (root / path for path in run(root, "git", "ls-files", "-z").split("\0"))
    indexed = (file for file in files if file.is_file() and "CHANGELOG" not in file.name)
    texts = (file.read_text(errors="replace") for file in indexed)
    return " ".join(" ".join(text.split()) for text in texts).lower()


def questions(root: Path, binary: Path, count: int) -> list[tuple[str, set[str]]]:
    """The newest `count` subjects, each with the ids of its functions."""
    changed = functions_by_commit(root, binary)
    everything = indexed_text(root)
    found = []
    log = run(root, "git", "log", "--no-merges", "--name-only", "--format=%x00%H %s")
    for entry in log.split("\0")[1:]:
        head, *paths = filter(None, entry.splitlines())
        functions = changed[head[:HASH_LENGTH]]
        subject = PULL_REQUEST_NUMBER.sub("", head[HASH_LENGTH + 1 :])
        if (
            1 <= len(functions) <= MOST_FUNCTIONS
            and len(paths) <= MOST_FILES
            and len(subject.split()) >= FEWEST_WORDS
            and subject.lower() not in everything
        ):
            found.append((subject, functions))
    return found[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+", help="clones with their history")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--questions", type=int, default=100, help="for each repository")
    options = parser.parse_args()
    binary = options.binary.resolve()
    os.environ["INTEL_QUERY_EXCLUDE"] = "CHANGELOG*"

    print("| Repository | Questions | Mode | Recall@10 | MRR |\n| --- | --- | --- | --- | --- |")
    for root in options.repositories:
        run(root, binary, "refresh", "--class", "embedding")
        asked = questions(root, binary, options.questions)
        for mode in MODES:
            recall = 0.0
            reciprocal = 0.0
            for subject, functions in asked:
                flags = ["--mode", mode, "--kind", "function,method", "--timeout", "1h"]
                data = json.loads(run(root, binary, "search", *flags, "--", subject))["data"]
                ranks = [hit["rank"] for hit in data["results"] if hit["id"] in functions]
                recall += len(ranks) / len(functions) / len(asked)
                if ranks:
                    reciprocal += 1 / ranks[0] / len(asked)
            print(f"| {root.name} | {len(asked)} | {mode} | {recall:.3f} | {reciprocal:.3f} |")


if __name__ == "__main__":
    main()
