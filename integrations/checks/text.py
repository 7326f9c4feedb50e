"""The findings as short text, for a terminal or a log."""

from __future__ import annotations

from findings import Findings, shell_line, what_happened

MOST_ITEMS = 10
LONGEST_LINE = 600


def printable(text: str) -> str:
    """`text` with every character that could steer a terminal, or end a line, spelled out."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def headline(findings: Findings) -> str:
    counts = []
    if findings.impact is not None:
        counts.append(counted(findings.impact["change_count"], "changed symbol"))
        counts.append(counted(findings.impact["broken_count"], "broken use"))
        counts.append(counted(findings.impact["total"], "dependent"))
    if findings.tests is not None:
        counts.append(counted(findings.tests["total"], "test file") + " to run")
    if findings.drift is not None:
        counts.append(counted(len(findings.drift), "drifted mention"))
    return ", ".join(counts) or "the change was not checked"


def section(title: str, items: list[str], total: int | None = None) -> list[str]:
    if not items:
        return []
    shown = items[:MOST_ITEMS]
    lines = [f"{title}:", *(f"  {clipped(printable(item))}" for item in shown)]
    left_out = (total or len(items)) - len(shown)
    if left_out:
        lines.append(f"  and {left_out} more")
    return lines


def to_text(findings: Findings) -> str:
    lines = [f"intel-query: {headline(findings)}"]
    if (impact := findings.impact) is not None:
        broken = [
            f"{use['path']}:{use['line']}  {use['text']}  ({use['why']})"
            for use in impact["broken"]
        ]
        lines += section("Broken", broken, impact["broken_count"])
        untested = [f"{hit['path']}:{hit['line']}  {hit['name']}" for hit in impact["untested"]]
        lines += section("No test reaches", untested, impact["untested_count"])
    if (tests := findings.tests) is not None:
        lines += section("Tests", [file["path"] for file in tests["results"]])
        commands = [shell_line(command) for command in tests["commands"]]
        # Half of a command would run half of the tests, and look as if it ran all.
        if any(len(line) > LONGEST_LINE or not line.isprintable() for line in commands):
            listing = f"intel-query affected-tests --diff {findings.range} --format commands"
            commands = [f"{listing} | sh -e"]
        lines += section("Run", commands)
    drift = [
        f"{one['referrer']}:{one['line']}  {one['mention']}  ({what_happened(one)})"
        for one in findings.drift or []
    ]
    lines += section("Drift", drift)
    lines += section("Notes", findings.notes)
    return "\n".join(lines)
