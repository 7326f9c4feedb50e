"""Runs git and intel-query."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]

QUERY_SETTINGS = {
    # A change that isn't merged must never reach the team's server.
    "INTEL_QUERY_BACKEND": "sqlite",
    # A check needs a fresh answer now, so no refresh is put off or left to a worker.
    "INTEL_QUERY_FRESHNESS_TTL": "0",
    "INTEL_QUERY_BACKGROUND": "false",
}


class CannotCheck(Exception):
    """Says why a part of the check can't be done, and what to do about it."""


def run(
    *command: str, variables: Mapping[str, str] | None = None, cwd: str | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise CannotCheck(f"{command[0]} can't be started: {error.strerror}") from error


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """The end of what a program said when it failed, on one line."""
    lines = done.stderr.decode(errors="replace").strip().splitlines()
    return " ".join(lines[-5:]) or f"it ended with status {done.returncode}"


def git(*arguments: str, variables: Mapping[str, str] | None = None) -> str:
    done = run("git", *arguments, variables={"GIT_OPTIONAL_LOCKS": "0", **(variables or {})})
    if done.returncode != 0:
        raise CannotCheck(f"git {arguments[0]} failed: {complaint(done)}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def commit_named(revision: str) -> str | None:
    try:
        return git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except CannotCheck:
        return None


def differing_paths(*versions: str) -> list[str]:
    listing = git("diff", "--name-only", "--no-renames", "--no-relative", "-z", *versions, "--")
    return listing.split("\0")[:-1]


def installed_binary(given: str = "") -> str | None:
    """The binary that is `given`, else that in INTEL_QUERY_BIN, else any that is on PATH."""
    named = given or os.environ.get("INTEL_QUERY_BIN")
    found = shutil.which(named or "intel-query")
    if found:
        return os.path.abspath(found)
    if named:
        raise CannotCheck(f"{named} is no program; give the path of the intel-query binary")
    return None


def ask(binary: str, *arguments: str) -> Json:
    """Returns the envelope of a query, which is `unavailable` if the binary fails."""
    done = run(binary, "--json", *arguments, variables=QUERY_SETTINGS)
    try:
        envelope = json.loads(done.stdout)
    except ValueError:
        envelope = None
    if isinstance(envelope, dict) and "status" in envelope:
        return envelope
    reason = f"intel-query gave no answer: {complaint(done)}"
    return {"status": "unavailable", "reason": reason, "hint": "run it directly to see why"}
