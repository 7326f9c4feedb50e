#!/usr/bin/env python3
"""Fit the weights in ranking/src/signals.rs, and check them on repositories that were left out.

A table is gzipped JSON Lines. Each row has `repo` (OWNER/NAME), `commit`, `text`, and perhaps
`root`, a folder to search in. A short question has `labels`, each with `path` and perhaps `from`
and `to`. A bug report has `files`, and `functions` as in "shop/cart.py:Cart.total".
MIRRORS has each repository as the git folder OWNER+NAME/repo.

Only today's best 300 hits are reordered, so after a large change fit again with the new weights.
It needs numpy.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from fitting.collecting import collect
from fitting.descent import fit
from fitting.examples import Example, Numbers, example_of, measures

# `repeat` and `lift` depend on the order itself, and `meaning` on a model. They are set by trial.
NOT_FITTED = ["meaning", "repeat", "lift"]
# These have no part in short questions (0) or in long ones (1).
UNUSED = {"file_for_title": 0, "definition": 1}
# Text that points at a place must lead there. The tables reward only finding the fix, which is
# often elsewhere, so they would give these signals too little.
LEAST = {
    "definition": 5.0,
    "named": 1.0,
    "file_named": 2.0,
    "frame": 3.0,
    "quoted": 3.0,
    "message": 8.0,
    "pasted": 4.0,
}

# A report is prose, as pages are, so they match it well and are seldom what it is about.
MOST_FOR_A_REPORT = {"page": -6.0}


def bounds(names: list[str]) -> tuple[Numbers, Numbers]:
    least = np.array([[LEAST.get(name, -np.inf) for name in names]] * 2)
    most = np.full(least.shape, np.inf)
    for name, weight in MOST_FOR_A_REPORT.items():
        most[1, names.index(name)] = weight
    for name, row in UNUSED.items():
        least[row, names.index(name)] = 0.0
        most[row, names.index(name)] = 0.0
    return least, most


def halves(examples: list[Example]) -> list[list[Example]]:
    """Two parts with no repository in common, and about as many questions and reports each."""
    sizes = Counter(example.repo for example in examples)
    sorts = {example.repo: example.sort == "question" for example in examples}
    totals: Counter[tuple[bool, int]] = Counter()
    parts: list[list[Example]] = [[], []]
    for repo, size in sizes.most_common():
        smaller = int(totals[sorts[repo], 1] < totals[sorts[repo], 0])
        totals[sorts[repo], smaller] += size
        parts[smaller] += [example for example in examples if example.repo == repo]
    return parts


def report(title: str, judged: list[tuple[Example, Numbers]]) -> None:
    values = defaultdict(list)
    for example, weights in judged:
        for name, value in measures(example, weights).items():
            values[name].append(value)
    print(title, ", ".join(f"{name} {mean(each):.3f}" for name, each in sorted(values.items())))


def main() -> None:
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=raw)
    parser.add_argument("mirrors", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    target = Path(__file__).resolve().parent.parent / "target"
    parser.add_argument("--binary", type=Path, default=target / "release/intel-query")
    parser.add_argument("--hits", type=Path, help="a file to keep the hits in, and to use again")
    options = parser.parse_args()

    if options.hits and options.hits.exists():
        asked = json.loads(options.hits.read_text())
    else:
        asked = list(collect(options.binary.resolve(), options.tables, options.mirrors))
        if options.hits:
            options.hits.write_text(json.dumps(asked))
    any_hit = next(hit for question in asked for hit in question["hits"])
    signals = any_hit["retrieval"]["explanation"]["signals"]
    names = [name for name in signals if name not in NOT_FITTED]
    examples = [example_of(question, names) for question in asked]
    least, most = bounds(names)

    weights = fit(examples, least, most).round(1)
    for name, short, long in zip(names, *weights, strict=True):
        print(f'"{name}" = [{short}, {long}],')
    report("Fitted on all:", [(example, weights) for example in examples])

    held_out = []
    first, second = halves(examples)
    for fitted, checked in [(first, second), (second, first)]:
        weights = fit(fitted, least, most)
        held_out += [(example, weights) for example in checked]
    report("Each half with the other's weights:", held_out)


if __name__ == "__main__":
    main()
