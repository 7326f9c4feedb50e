"""An answer, or why there is none."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, TypedDict


class Unavailable(Exception):
    """There is no answer, not even a stale one. `reason` is the cause, and `hint` the next step."""

    def __init__(self, reason: str, hint: str) -> None:
        super().__init__(reason, hint)
        self.reason = reason
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.reason}; {self.hint}"


class Gap(TypedDict):
    """Something that an answer may lack, though it is fresh."""

    kind: str
    count: int
    hint: str


@dataclass(frozen=True)
class Answer:
    """An answer, and how fresh and whole it is. The fields are those of the JSON envelope."""

    data: dict[str, Any]
    """What was asked for. Each command has a schema of its own."""
    stale: bool
    """Whether a class in `freshness` is stale or missing."""
    freshness: dict[str, dict[str, Any]]
    """Each class that the answer drew on, by its name."""
    warnings: list[str]
    """What else the reader should know."""
    gaps: list[Gap]
    """What the answer may lack. It is empty if we know of nothing."""
    repos: dict[str, dict[str, dict[str, Any]]]
    """With `repo`: the freshness of each repository. `freshness` then has the worst of them."""
    published: dict[str, dict[str, Any]]
    """For each repository that was read as it was published: its commit, and the age of that."""
    schema_version: int
    """The version of the format."""


def parse_envelope(line: bytes) -> Answer:
    """Returns the answer in `line`, or raises the `Unavailable` in it."""
    try:
        envelope = json.loads(line)
        if envelope["status"] == "unavailable":
            raise Unavailable(envelope["reason"], envelope["hint"])
        return Answer(
            data=envelope["data"],
            stale=envelope["stale"],
            freshness=envelope["freshness"],
            warnings=envelope["warnings"],
            gaps=envelope["gaps"],
            repos=envelope.get("repos", {}),
            published=envelope.get("published", {}),
            schema_version=envelope["schema_version"],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise Unavailable(
            f"the binary printed something that is no answer: {line[:200]!r}",
            "point INTEL_QUERY_BIN at an intel-query of this module's version, or unset it",
        ) from error
