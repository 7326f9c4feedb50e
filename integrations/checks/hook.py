#!/usr/bin/env python3
"""A pre-commit hook that says what the commit breaks, which tests to run, and which docs drift."""

from __future__ import annotations

import argparse
import os
import sys

from findings import Findings, examine
from programs import CannotCheck, commit_named, git, installed_binary
from text import to_text

# With these, the same tree always gives the same commit, and no identity has to be set up.
SNAPSHOT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in [("NAME", "intel-query"), ("EMAIL", ""), ("DATE", "@0 +0000")]
}


def snapshot(tree: str) -> str:
    """A commit of `tree` that no ref leads to, so git prunes it in time."""
    return git("commit-tree", "--no-gpg-sign", "-m", "snapshot", tree, variables=SNAPSHOT_IDENTITY)


def examine_commit() -> Findings:
    binary = installed_binary()
    if binary is None:
        raise CannotCheck("intel-query is not on PATH; install it, or set INTEL_QUERY_BIN")

    # The pre-commit framework sets these for `--from-ref` and `--to-ref`.
    start = os.environ.get("PRE_COMMIT_FROM_REF")
    end = os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return examine(binary, git("merge-base", "--", start, end), end)

    # `commit -a` and `commit PATH` stage into an index of their own, which `--staged` doesn't read.
    tip = snapshot(git("write-tree"))
    head = commit_named("HEAD")
    if head is None:
        return examine(binary, snapshot(git("mktree")), tip, has_history=False)
    return examine(binary, head, tip)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fail-on-broken",
        action="store_true",
        help="refuse the commit if it breaks a use, or if that can't be checked",
    )
    options = parser.parse_args()
    try:
        findings = examine_commit()
    except CannotCheck as error:
        findings = Findings(notes=[str(error)])
    # Standard error escapes what the terminal's encoding lacks. git sends a hook's output there.
    print(to_text(findings), file=sys.stderr)
    if options.fail_on_broken and not findings.is_free_of_broken_uses():
        print(
            "--fail-on-broken refuses this commit; `git commit --no-verify` makes it anyway.",
            file=sys.stderr,
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
