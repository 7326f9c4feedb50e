"""Talks to a GitHub runner, so that no text of the repository's becomes a command."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Mapping


def write_line(line: str) -> None:
    sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")
    sys.stdout.buffer.flush()


def log(text: str) -> None:
    """The runner obeys `##[command]` anywhere in a line, so commands are off meanwhile."""
    token = secrets.token_hex(16)
    write_line(f"::stop-commands::{token}\n{text}\n::{token}::")


def escape_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def escape_property(text: str) -> str:
    return escape_message(text).replace(":", "%3A").replace(",", "%2C")


def annotate(level: str, message: str, **properties: str) -> None:
    listed = ",".join(f"{name}={escape_property(value)}" for name, value in properties.items())
    write_line(f"::{level} {listed}::{escape_message(message)}")


def append(variable: str, text: str) -> None:
    """Adds `text` to the runner's file that is named in the environment `variable`."""
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


def set_outputs(outputs: Mapping[str, str]) -> None:
    """Each value must be one line, as JSON is."""
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
