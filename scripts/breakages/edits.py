"""Picks definitions, and deletes or renames them in the text of their files."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FUNCTION_KINDS = ["function", "method"]
TYPE_KINDS = ["class", "struct", "enum", "interface", "trait", "type"]
VALUE_KINDS = ["constant", "variable", "field", "property", "variant"]
# A line above a definition that starts like this is its comment, attribute or annotation.
PREAMBLE_STARTS = ("//", "/*", "*", "#[", "@")


@dataclass(frozen=True, order=True)
class Definition:
    path: str
    line: int
    end_line: int
    name: str
    kind: str


@dataclass(frozen=True)
class Edit:
    definition: Definition
    verb: str
    # The whole file after the edit.
    text: str

    def __str__(self) -> str:
        target = self.definition
        return f"{self.verb} the {target.kind} {target.name} at {target.path}:{target.line}"


def word(name: str) -> str:
    """A pattern that matches `name`, but not a part of a longer name."""
    return rf"(?<![\w$]){re.escape(name)}(?![\w$])"


def deleted(text: str, definition: Definition) -> str:
    lines = text.split("\n")
    start = definition.line - 1
    while start > 0 and lines[start - 1].lstrip().startswith(PREAMBLE_STARTS):
        start -= 1
    return "\n".join(lines[:start] + lines[definition.end_line :])


def renamed(text: str, definition: Definition) -> str:
    lines = text.split("\n")
    start = definition.line - 1
    old_name = word(definition.name)
    new_name = definition.name + "Renamed"
    if definition.kind in TYPE_KINDS:
        # A Java class doesn't parse unless its constructors have its name.
        for at in range(start, definition.end_line):
            lines[at] = re.sub(old_name, new_name, lines[at])
    else:
        if definition.kind in FUNCTION_KINDS:
            # The type of a Go receiver comes first, and may have the method's name.
            old_name += r"(?!\))"
        lines[start] = re.sub(old_name, new_name, lines[start], count=1)
    return "\n".join(lines)


def edits(root: Path, definitions: list[Definition], seed: int) -> Iterator[Edit]:
    """An edit for each definition whose name is written more than once, in a random order."""
    texts = {path: (root / path).read_text() for path in {each.path for each in definitions}}
    mentions = Counter(name for text in texts.values() for name in re.findall(r"[\w$]+", text))
    starting_at: dict[tuple[str, int], int] = defaultdict(int)
    for definition in definitions:
        starting_at[definition.path, definition.line] += 1

    kinds = FUNCTION_KINDS + TYPE_KINDS + VALUE_KINDS
    candidates = sorted(
        each for each in definitions if each.kind in kinds and mentions[each.name] > 1
    )
    chance = random.Random(seed)
    chance.shuffle(candidates)
    for definition in candidates:
        text = texts[definition.path]
        # Whole lines are deleted, which must not take a neighbour with them.
        is_alone = starting_at[definition.path, definition.line] == 1
        if chance.random() < 0.5 and is_alone:
            yield Edit(definition, "delete", deleted(text, definition))
        else:
            yield Edit(definition, "rename", renamed(text, definition))
