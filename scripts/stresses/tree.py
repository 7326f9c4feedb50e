"""A repository whose answers can be checked while it changes.

Each file carries a version that only rises. An answer that claims to be fresh must show every file
in one version, at least as new as it was when the question was asked.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

FILES = 20
MARK = re.compile(r"mark_(\d+)_(\d+)")
# The answer to each question lists a mark of every file. The costly ones need a costly class.
INLINE_QUESTIONS = [
    "callers tax",
    "symbol-plans tax",
    "search tax --mode lexical --kind function",
    "package p 00",
]
COSTLY_QUESTIONS = ["search tax --mode vector --kind function", "flows --from source --to tax"]
QUESTIONS = INLINE_QUESTIONS + COSTLY_QUESTIONS


class Refusal(SystemExit):
    """Ends the run, unless the caller allows for it."""


class Tree:
    def __init__(self, root: Path, binary: Path) -> None:
        self.root = root
        self.binary = binary
        self.versions = [0] * FILES
        self.tally: Counter[str] = Counter()
        self.last: Any = None
        (root / "plans/p").mkdir(parents=True)
        (root / "lib.py").write_text("def tax(n): pass\n")
        subprocess.run(["git", "init", "-q", root], check=True)
        for number in range(FILES):
            self.edit(number)

    def next_texts(self, number: int) -> dict[Path, str]:
        mark = f"mark_{number}_{self.versions[number] + 1}"
        code = f"from lib import tax\ndef {mark}(): tax(source('{mark}'))\n"
        section = f"---\ntitle: {mark}\n---\n- [ ] `lib.tax`\n"
        return {
            self.root / f"f{number}.py": code,
            self.root / f"plans/p/section-{number:02}-a.md": section,
        }

    def edit(self, number: int, mtime_error: float = 0) -> None:
        for path, text in self.next_texts(number).items():
            draft = self.root.parent / "draft"
            draft.write_text(text)
            os.utime(draft, (time.time(), time.time() + mtime_error))
            draft.rename(path)
        self.versions[number] += 1

    def command(self, question: str) -> list[str]:
        return [str(self.binary), "--json", "--limit=1000", *question.split()]

    def ask(self, question: str, launcher: Sequence[str] = (), **process: Any) -> Any:
        command = [*launcher, *self.command(question)]
        done = subprocess.run(
            command, cwd=self.root, capture_output=True, timeout=120, check=False, **process
        )
        if done.returncode:
            raise Refusal(f"`{question}` gave no answer: {done.stdout!r} {done.stderr!r}")
        answer = json.loads(done.stdout)
        self.last = answer["freshness"]
        return answer

    def check(self, question: str, **process: Any) -> bool:
        """Exits if the answer is wrong and not flagged. Returns whether it is fresh."""
        least = list(self.versions)
        answer = self.ask(question, **process)
        seen = defaultdict(set)
        for number, version in MARK.findall(json.dumps(answer["data"])):
            seen[int(number)].add(int(version))
        # A package's lists are cut short, and it has a plan's and the code's version of a file.
        if question.startswith("package"):
            # Only its list of similar code rests on the vectors.
            answer["stale"] = answer["freshness"]["package"]["state"] != "fresh"
            wrong = [n for n in {0, *seen} if min(seen[n], default=0) < least[n]]
        else:
            wrong = [n for n in range(FILES) if len(seen[n]) != 1 or min(seen[n]) < least[n]]
        if wrong and not answer["stale"]:
            sys.exit(f"`{question}` is wrong on files {wrong} of {least}, unflagged: {answer}")
        self.tally["flagged" if answer["stale"] else "fresh"] += 1
        return not answer["stale"]

    def recover(self) -> None:
        """With the fault gone, everything must become fresh again, and equal a rebuild."""
        for question in INLINE_QUESTIONS:
            self.check(question)
        # No query builds a costly class. One that finds it lost or damaged must ask for a refresh.
        for question in COSTLY_QUESTIONS:
            try:
                self.check(question)
            except Refusal as refusal:
                if "intel-query refresh --class" not in str(refusal):
                    raise
                self.tally["refused"] += 1
        self.ask("refresh --all --timeout=1m")
        for question in QUESTIONS:
            if not self.check(f"{question} --timeout=1m"):
                sys.exit(f"`{question}` stays stale: {self.last}")
        verdict = self.ask("verify")["data"]
        if not verdict["equal"]:
            sys.exit(json.dumps(verdict, indent=1))

    def start_refresh(self, is_forced: bool) -> "subprocess.Popen[bytes]":
        command = [str(self.binary), "refresh", "--all"]
        if is_forced:
            command.append("--force")
        quiet = subprocess.DEVNULL
        # Python ignores SIGXFSZ. Left so, a write past a size limit fails as on a full disk.
        return subprocess.Popen(
            command, cwd=self.root, stdout=quiet, stderr=quiet, restore_signals=False
        )
