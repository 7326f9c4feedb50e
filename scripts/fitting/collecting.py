"""Ask each question of a table, and keep the signals of its hits."""

import gzip
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HITS = 300


def check_out(row: Json, mirrors: Path, clones: Path) -> Path:
    name: str = row["repo"].replace("/", "+")
    clone = clones / name
    if not clone.exists():
        mirror = mirrors / name / "repo"
        subprocess.run(["git", "clone", "-q", "--shared", "-n", mirror, clone], check=True)
    # git fails if a mirror lacks a large data file, and still writes all the others.
    subprocess.run(["git", "read-tree", "--reset", "-u", row["commit"]], cwd=clone, check=False)
    return clone / str(row.get("root", ""))


def search(binary: Path, root: Path, text: str) -> list[Json]:
    flags = ["--mode", "lexical", "--explain", "--limit", str(HITS), "--timeout", "1h"]
    command = [str(binary), "--root", str(root), "search", *flags, "-"]
    answer = json.loads(subprocess.check_output(command, input=text.encode()))
    hits: list[Json] = answer["data"]["results"]
    return hits


def collect(binary: Path, tables: list[Path], mirrors: Path) -> Iterator[Json]:
    """Each row with its hits. A report is also asked by its first line alone, because only
    reports have labels that say which function of a file a short question means."""
    rows = []
    for table in tables:
        with gzip.open(table, "rt") as lines:
            rows += [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as clones:
        for (repo, commit), group in groupby(rows, lambda row: (row["repo"], row["commit"])):
            print(repo, commit, file=sys.stderr)
            for row in group:
                root = check_out(row, mirrors, Path(clones))
                yield {"row": row, "is_title": False, "hits": search(binary, root, row["text"])}
                if "files" in row:
                    title = row["text"].strip().splitlines()[0]
                    yield {"row": row, "is_title": True, "hits": search(binary, root, title)}
