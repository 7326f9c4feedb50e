"""The findings as Markdown, for a job's summary."""

from __future__ import annotations

import re

from findings import Findings, shell_line, what_happened
from programs import Json
from text import clipped, printable

# GitHub drops a summary of more than 1 MiB. There are about 250 lines at most, so these keep it
# below that.
MOST_ITEMS = 20
LONGEST_LINE_IN_BYTES = 3000


def code_span(text: str) -> str:
    """`text` as a code span, in which no character means anything to Markdown."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    padding = " " if longest_run else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def section(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    lines = [f"{heading} ({len(items)})", "", *(f"- {item}" for item in items[:MOST_ITEMS])]
    if len(items) > MOST_ITEMS:
        lines.append(f"- and {len(items) - MOST_ITEMS} more")
    return [*lines, ""]


def tests_part(tests: Json | None) -> list[str]:
    if tests is None:
        return ["Not checked.", ""]
    files = [
        code_span(file["path"]) + (" (possible)" if file.get("possible") else "")
        for file in tests["results"]
    ]
    commands = [code_span(shell_line(command)) for command in tests["commands"]]
    return [
        f"The change can affect {tests['total']} of {tests['test_file_count']}.",
        "",
        *section("### Files", files),
        *section("### Commands", commands),
    ]


def drift_part(drift: list[Json] | None) -> list[str]:
    if drift is None:
        return ["Not checked.", ""]
    if not drift:
        return ["The change leaves no line of the docs or plans behind.", ""]
    items = []
    for finding in drift:
        place = code_span(f"{finding['referrer']}:{finding['line']}")
        items.append(
            f"{place} names {code_span(finding['mention'])}: {code_span(what_happened(finding))}"
        )
    return section("### Mentions to update", items)


def bounded(line: str) -> str:
    # A line is left out whole, because a code span that was cut would no longer be one.
    if len(line.encode()) > LONGEST_LINE_IN_BYTES:
        return "- (too long to show; the `report` output has it)"
    return line


def to_markdown(findings: Findings) -> str:
    if findings.impact is None:
        lines = ["## Impact", "", "Not checked.", ""]
    else:
        lines = findings.impact["markdown"].split("\n")
    lines += ["## Test files", "", *tests_part(findings.tests)]
    lines += ["## Drift", "", *drift_part(findings.drift)]
    lines += section("## Notes", [code_span(clipped(note)) for note in findings.notes])
    return "\n".join(map(bounded, lines))
