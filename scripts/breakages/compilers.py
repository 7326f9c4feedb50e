"""Runs each language's compiler so that it reports as many errors as it can."""

import json
import re
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NO_LIMIT = "1000000"


@dataclass(frozen=True)
class Error:
    path: str
    line: int
    message: str


class Compiler(ABC):
    """Checks the project at `root`, and keeps what it builds in `scratch`."""

    def __init__(self, root: Path, scratch: Path, arguments: list[str]) -> None:
        self.root = root
        self.scratch = scratch
        self.arguments = arguments

    @abstractmethod
    def files(self) -> set[str]:
        """The files that the compiler reads, from the root."""

    @abstractmethod
    def errors(self) -> list[Error]:
        """The errors in the project as it is now."""

    def run(self, *command: str) -> str:
        """What `command` prints. It may fail, as long as it prints a result."""
        try:
            done = subprocess.run(
                command, cwd=self.root, capture_output=True, text=True, check=False
            )
        except OSError as error:
            sys.exit(f"{command[0]} can't be run: {error}")
        if done.returncode != 0 and not done.stdout:
            sys.exit(f"{command[0]} failed: {done.stderr}")
        return done.stdout

    def relative(self, path: str) -> str:
        return str((self.root / path).resolve()).removeprefix(f"{self.root}/")

    def parse(self, output: str, head: str) -> list[Error]:
        """Reads errors that start with `head`, a pattern whose groups are the path and line."""
        parts = re.split(head, output, flags=re.MULTILINE)
        found = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        return [Error(self.relative(path), int(line), text.strip()) for path, line, text in found]


class Rust(Compiler):
    def check(self) -> str:
        # The test profile takes in the unit tests.
        command = ["cargo", "check", "--lib", "--profile=test", "--message-format=json"]
        return self.run(*command, f"--target-dir={self.scratch}", *self.arguments)

    def files(self) -> set[str]:
        self.check()
        # The compiler leaves a rule for `make` that lists what it has read.
        rules = [rule.read_text() for rule in self.scratch.glob("debug/deps/*.d")]
        paths = re.findall(r"^(\S+\.rs):$", "\n".join(rules), flags=re.MULTILINE)
        return {self.relative(path) for path in paths}

    def errors(self) -> list[Error]:
        # An import that fails hides the errors of all that goes through it, so each such import is
        # taken out and the check is repeated.
        originals: dict[Path, bytes] = {}
        errors: list[Error] = []
        while True:
            failed_imports = []
            for diagnostic, span in self.diagnostics():
                path = self.relative(span["file_name"])
                message = f"{diagnostic['message']}: {span['label'] or ''}"
                errors.append(Error(path, span["line_start"], message))
                is_ours = not Path(path).is_absolute()
                if is_ours and diagnostic["message"].startswith("unresolved import"):
                    failed_imports.append((self.root / path, span["byte_start"], span["byte_end"]))
            if not self.take_out(failed_imports, originals):
                break
        for file, content in originals.items():
            file.write_bytes(content)
        return errors

    def diagnostics(self) -> Iterator[tuple[Any, Any]]:
        """Each error, with each place that it blames."""
        for record in map(json.loads, self.check().splitlines()):
            if record["reason"] == "compiler-message" and record["message"]["level"] == "error":
                for span in record["message"]["spans"]:
                    if span["is_primary"]:
                        yield record["message"], span

    @staticmethod
    def take_out(imports: list[tuple[Path, int, int]], originals: dict[Path, bytes]) -> bool:
        """Puts an empty list in place of each import, and returns whether that changed anything."""
        has_changed = False
        for file, start, end in sorted(set(imports), reverse=True):
            content = file.read_bytes()
            originals.setdefault(file, content)
            file.write_bytes(content[:start] + b"{}" + content[end:])
            has_changed |= content[start:end] != b"{}"
        return has_changed


class Go(Compiler):
    def check(self) -> str:
        checker = self.scratch / "check"
        if not checker.exists():
            self.run("go", "build", "-o", str(checker), str(Path(__file__).with_name("check.go")))
            listing = self.run(
                "go", "list", "-deps", "-test", "-export", "-json", *self.arguments, "./..."
            )
            (self.scratch / "packages.json").write_text(listing)
        return self.run(str(checker), str(self.scratch / "packages.json"))

    def files(self) -> set[str]:
        paths = re.findall(r"^read (.+)$", self.check(), flags=re.MULTILINE)
        return {self.relative(path) for path in paths}

    def errors(self) -> list[Error]:
        output = re.sub(r"^read .+\n", "", self.check(), flags=re.MULTILINE)
        return self.parse(output, r"^(/.+?\.go):(\d+):\d+: ")


class TypeScript(Compiler):
    def check(self, *options: str) -> str:
        return self.run("tsc", "--noEmit", "--pretty", "false", *options, *self.arguments)

    def files(self) -> set[str]:
        return {self.relative(path) for path in self.check("--listFilesOnly").splitlines()}

    def errors(self) -> list[Error]:
        return self.parse(self.check(), r"^(\S.*?)\((\d+),\d+\): error TS\d+: ")


class Java(Compiler):
    def files(self) -> set[str]:
        # Without its module's declaration, a project finds its dependencies on the class path.
        paths = [path for path in self.root.rglob("*.java") if path.name != "module-info.java"]
        return {self.relative(str(path)) for path in paths}

    def errors(self) -> list[Error]:
        command = ["javac", "-proc:none", "-nowarn", "-Xmaxerrs", NO_LIMIT, "-d", str(self.scratch)]
        command += ["-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW"]
        # The line of source is left out, because it may have the name by chance.
        command += ["-XDdiags.showSource=false", "-Xdiags:verbose", "-Xstdout", "/dev/stdout"]
        output = self.run(*command, *self.arguments, *sorted(self.files()))
        output = re.sub(r"^Note: .*", "", output, flags=re.MULTILINE)
        return self.parse(output, r"^(\S.*?\.java):(\d+): error: ")


COMPILERS: dict[str, type[Compiler]] = {
    "rust": Rust,
    "go": Go,
    "typescript": TypeScript,
    "java": Java,
}
