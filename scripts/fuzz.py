#!/usr/bin/env python3
"""Fuzz the extractors, the linker, flow analysis, and the readers of Markdown and plans.

The tests' fixtures are the seeds, and findings go to .fuzz/artifacts.
It needs `cargo install --locked cargo-fuzz`.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RAW_FIXTURE = re.compile(r'r#"\s*(//- .*?)"#', re.DOTALL)
FIXTURE = re.compile(r'(?<!#)"\s*(//- (?:[^"\\]|\\.)*)"', re.DOTALL)
FLOW_EXTENSIONS = {"python": "py", "rust": "rs", "javascript": "js", "typescript": "ts"}


def seeds() -> Iterator[str]:
    for path in [*ROOT.glob("extract/src/**/*.rs"), *ROOT.glob("tests/**/*.rs")]:
        source = path.read_text()
        yield from RAW_FIXTURE.findall(source)
        for escaped in FIXTURE.findall(source):
            yield escaped.replace("\\n", "\n").replace('\\"', '"')
    for path in ROOT.glob("tests/e2e/flow/fixtures/*.txt"):
        name = f"flow.{FLOW_EXTENSIONS.get(path.stem, path.stem)}"
        for function in path.read_text().split("\n\n"):
            yield f"//- {name}\n{function}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    minutes = parser.parse_args().minutes

    corpus = ROOT / ".fuzz/corpus/files"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_text(seed)
    # No sanitizer, so a stable compiler will do: the code under test has nothing unsafe.
    run = ["cargo", "fuzz", "run", "--fuzz-dir=.fuzz", "--sanitizer=none", "files", "--"]
    limits = [f"-max_total_time={60 * minutes}", "-max_len=4096", "-timeout=10"]
    fuzzer = subprocess.run(run + limits, cwd=ROOT, check=False)
    raise SystemExit(fuzzer.returncode)


if __name__ == "__main__":
    main()
