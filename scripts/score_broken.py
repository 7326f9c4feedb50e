#!/usr/bin/env python3
"""Score the `broken` list of `impact --diff` against the errors of a compiler.

The project is copied to a scratch repository, and must compile there. Its functions, methods,
types, constants and fields are put in a random order, whether or not the graph has edges to them.
One at a time, each is deleted or renamed. An edit counts if the compiler then reports the name,
which means that the message of an error has it as a word.

Recall is the share of the files with such an error that `broken` names. Others is the share of the
files named by `broken` that have no such error. Both are summed over the edits, and take in only
the files that the compiler reads. The figures are printed as one line of JSON.

Compilers stop early, so each is run in the way that gives the fullest list:

  rust        `cargo check` of one crate's library with its unit tests. Other targets are left out,
              because cargo doesn't check them once the library fails. rustc is silent about most
              uses that go through a failed import, so such imports are taken out and the check is
              repeated until none fails. The errors of all rounds count.
  go          go/types on each package and its tests, by breakages/check.go. `go build` and `go vet`
              would pass over each package that imports a faulty one.
  typescript  `tsc --noEmit`, which must be on the PATH. It reports everything.
  java        `javac` on all files, with no limit on errors, and told to check the bodies of methods
              even after an import has failed.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from breakages.compilers import COMPILERS, Compiler
from breakages.edits import Definition, Edit, edits, word
from score_calls import export, share

# For each file, the first place in it that a compiler or `broken` names.
Places = dict[str, str]


@dataclass
class Score:
    edits: int = 0
    found: int = 0
    missed: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    def add(self, edit: Edit, reported: Places, listed: Places) -> None:
        self.edits += 1
        self.found += len(reported.keys() & listed.keys())
        self.missed += [f"{edit}: {reported[path]}" for path in reported if path not in listed]
        self.others += [f"{edit}: {listed[path]}" for path in listed if path not in reported]


class Verdicts:
    """What the compiler reports after each edit. With a file, that is kept for the next run."""

    def __init__(self, compiler: Compiler, file: Path | None) -> None:
        self.compiler = compiler
        self.file = file
        if file and file.exists():
            saved = json.loads(file.read_text())
            self.files: set[str] = set(saved["files"])
            self.by_edit: dict[str, Places] = saved["edits"]
        else:
            self.files = compiler.files()
            self.by_edit = {}
        self.is_compiler_ready = False

    def prepare(self, edit: Edit) -> None:
        """Checks the unedited project, before the first edit that the compiler has to judge."""
        if self.is_compiler_ready or str(edit) in self.by_edit:
            return
        if errors := self.compiler.errors():
            first = errors[0]
            sys.exit(f"the project doesn't compile: {first.path}:{first.line}: {first.message}")
        self.is_compiler_ready = True

    def after(self, edit: Edit) -> Places:
        """The places where the compiler reports the name. The edit must have been made."""
        if str(edit) not in self.by_edit:
            places: Places = {}
            name = word(edit.definition.name)
            for error in self.compiler.errors():
                if error.path in self.files and re.search(name, error.message):
                    message = " ".join(error.message.split())
                    places.setdefault(error.path, f"{error.path}:{error.line}: {message}")
            self.by_edit[str(edit)] = places
            if self.file:
                saved = {"files": sorted(self.files), "edits": self.by_edit}
                self.file.write_text(json.dumps(saved))
        return self.by_edit[str(edit)]


def copy_as_repository(project: Path, root: Path) -> None:
    if not project.is_dir():
        sys.exit(f"{project} is no folder")
    shutil.copytree(project, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".intel"))
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Start"]):
        subprocess.run(git + arguments, cwd=root, check=True)


def definitions_in(binary: Path, root: Path, files: set[str]) -> list[Definition]:
    return [
        Definition(each["path"], each["line"], each["end_line"], each["name"], each["kind"])
        for each in map(json.loads, export(binary, root))
        if each["type"] == "symbol" and each["path"] in files
    ]


def broken_places(binary: Path, root: Path, files: set[str]) -> Places:
    command = [str(binary), "--root", str(root), "--state-dir", str(root.with_name("state"))]
    command += ["--json", "--timeout", "600", "--limit", "100000", "impact", "--diff", "HEAD"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"`impact --diff` failed: {done.stdout}")
    places: Places = {}
    for use in json.loads(done.stdout)["data"]["broken"]:
        if use["path"] in files:
            places.setdefault(use["path"], f"{use['path']}:{use['line']}: {use['text']}")
    return places


def measure(options: argparse.Namespace, scratch: Path) -> Score:
    root = scratch / "project"
    copy_as_repository(options.project, root)
    built = scratch / "built"
    built.mkdir()
    compiler = COMPILERS[options.language](root, built, shlex.split(options.arguments))
    verdicts = Verdicts(compiler, options.verdicts)

    score = Score()
    for edit in edits(root, definitions_in(options.binary, root, verdicts.files), options.seed):
        if score.edits >= options.edits:
            break
        verdicts.prepare(edit)
        file = root / edit.definition.path
        original = file.read_bytes()
        file.write_text(edit.text)
        if reported := verdicts.after(edit):
            score.add(edit, reported, broken_places(options.binary, root, verdicts.files))
        file.write_bytes(original)
    return score


def print_score(score: Score, limit: int) -> None:
    for missed in score.missed[:limit]:
        print(f"missed: {missed}")
    for other in score.others[:limit]:
        print(f"other: {other}")
    reported = score.found + len(score.missed)
    figures = {
        "edits": score.edits,
        "files": reported,
        "recall": share(score.found, reported),
        "others": share(len(score.others), score.found + len(score.others)),
        "missed_files": len(score.missed),
        "other_files": len(score.others),
    }
    print(json.dumps(figures))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path, help="its folder, which is not written to")
    parser.add_argument("language", choices=COMPILERS)
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--edits", type=int, default=25, metavar="N", help="how many must count")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--arguments", default="", help="more for the compiler, as in --arguments='-cp a.jar'"
    )
    parser.add_argument(
        "--verdicts",
        type=Path,
        metavar="FILE",
        help="keep the compiler's reports here, so that this project is quick to score again",
    )
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list N missed files and N others"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        score = measure(options, Path(scratch).resolve())
    print_score(score, options.show)


if __name__ == "__main__":
    main()
