"""A question with its hits and its right answers, and how well some weights rank them."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .collecting import Json

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]


@dataclass
class Example:
    repo: str
    # It is "question", "report" or "title".
    sort: str
    # It is 0 for a short question, and 1 for a long one.
    length: float
    repeat_weight: float
    # It has a row for each hit, and a column for each signal.
    signals: Numbers
    # It has a number for each hit's file.
    files: Positions
    # Each of these has the hits that one label accepts.
    file_labels: list[Positions]
    function_labels: list[Positions]

    def scores(self, weights: Numbers) -> Numbers:
        """`weights` has one row for short questions, and one for long ones."""
        blend: Numbers = weights[0] + (weights[1] - weights[0]) * self.length
        return self.signals @ blend


def covers(hit: Json, label: Json) -> bool:
    overlaps = hit["line"] <= label.get("to", math.inf) and hit["end_line"] >= label.get("from", 0)
    return bool(hit["path"] == label["path"] and overlaps)


def function_of(name: str) -> str:
    """A hit on a class counts for its constructor."""
    return name.replace("#", ":").removesuffix(".__init__")


def example_of(asked: Json, names: list[str]) -> Example:
    row = asked["row"]
    hits = asked["hits"]
    explanations = [hit["retrieval"]["explanation"] for hit in hits]
    values = [[each["signals"][name]["value"] for name in names] for each in explanations]
    labels = row.get("labels") or [{"path": path} for path in sorted(set(row["files"]))]
    functions = sorted({function_of(name) for name in row.get("functions", [])})
    sort = "question"
    if "files" in row:
        sort = "title" if asked["is_title"] else "report"
    return Example(
        repo=row["repo"],
        sort=sort,
        length=explanations[0]["question_length"] if hits else 0.0,
        repeat_weight=explanations[0]["signals"]["repeat"]["weight"] if hits else 0.0,
        signals=np.array(values, dtype=np.float64).reshape(len(hits), len(names)),
        files=np.unique([hit["path"] for hit in hits], return_inverse=True)[1],
        file_labels=[np.flatnonzero([covers(hit, label) for hit in hits]) for label in labels],
        function_labels=[
            np.flatnonzero([function_of(hit["id"]) == name for hit in hits]) for name in functions
        ],
    )


def first_of_each_file(example: Example, order: Positions) -> Positions:
    """The best hit of each file, best first."""
    firsts = np.unique(example.files[order], return_index=True)[1]
    return order[np.sort(firsts)]


def are_all_within(labels: list[Positions], found: Positions, count: int) -> bool:
    hit_count = sum(bool(np.isin(label, found[:count]).any()) for label in labels)
    return hit_count == min(count, len(labels))


def ndcg_at_ten(labels: list[Positions], order: Positions) -> float:
    places = [np.flatnonzero(np.isin(order[:10], label)) for label in labels]
    ranks = {int(place[0]) for place in places if len(place)}
    best = sum(1 / math.log2(rank + 2) for rank in range(min(10, len(labels))))
    return sum(1 / math.log2(rank + 2) for rank in ranks) / best


def ranking(example: Example, weights: Numbers) -> Positions:
    """The hits as `search` would give them, with each further one in a file a little lower."""
    scores = example.scores(weights)
    hits_in_file: Counter[int] = Counter()
    for hit in np.argsort(-scores, kind="stable"):
        file = int(example.files[hit])
        hits_in_file[file] += 1
        scores[hit] += example.repeat_weight * math.log2(hits_in_file[file])
    return np.argsort(-scores, kind="stable")


def measures(example: Example, weights: Numbers) -> dict[str, float]:
    order = ranking(example, weights)
    if example.sort == "question":
        return {"NDCG@10": ndcg_at_ten(example.file_labels, order)}
    if example.sort == "title":
        return {}
    files = first_of_each_file(example, order)
    found = {"file in top 5": float(are_all_within(example.file_labels, files, 5))}
    if example.function_labels:
        found["function in top 10"] = float(are_all_within(example.function_labels, order, 10))
    return found
