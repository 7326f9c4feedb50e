#!/usr/bin/env python3
"""Edit a copy of a real repository at random, healing after each edit, and run `verify`.

Exits 1 if an answer is not fresh, or if the healed graph differs from a rebuilt one.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SUFFIXES = {".py", ".rs", ".ts", ".tsx", ".js", ".jsx", ".go", ".java", ".c", ".h", ".cc", ".cs"}
EDIT_WEIGHTS = {"text": 12, "delete": 2, "copy": 2, "move": 3, "checkout": 1}
DEFINITION = re.compile(r"\b(?:def|class|fn|struct|trait|function|interface) +(\w+)")
IMPORT = re.compile(r"^\s*(?:from|import|export .* from|(?:pub\S* )?(?:use|mod)) ")


def rename_a_definition(text: str, chance: random.Random) -> str:
    definitions = list(DEFINITION.finditer(text))
    if not definitions:
        return text + "\n"
    end = chance.choice(definitions).end()
    return f"{text[:end]}_renamed{text[end:]}"


def drop_an_import(text: str, chance: random.Random) -> str:
    lines = text.splitlines(keepends=True)
    imports = [number for number, line in enumerate(lines) if IMPORT.match(line)]
    if imports:
        del lines[chance.choice(imports)]
    return "".join(lines)


def move_some_lines(text: str, chance: random.Random) -> str:
    lines = text.splitlines(keepends=True)
    start = chance.randint(0, len(lines))
    end = start + chance.randint(1, 12)
    moved = lines[start:end]
    rest = lines[:start] + lines[end:]
    place = chance.randint(0, len(rest))
    return "".join(rest[:place] + moved + rest[place:])


def edit(root: Path, files: list[Path], chance: random.Random) -> None:
    path = chance.choice(files)
    other = chance.choice(files)
    [kind] = chance.choices(list(EDIT_WEIGHTS), list(EDIT_WEIGHTS.values()))
    if kind == "checkout" or not path.exists():
        scope = root if kind == "checkout" else path
        subprocess.run(["git", "checkout", "-q", "HEAD", "--", scope], cwd=root, check=True)
    elif kind == "text":
        change = chance.choice([rename_a_definition, drop_an_import, move_some_lines])
        changed = change(path.read_text("latin-1"), chance)
        path.write_text(changed, "latin-1")
    elif kind == "delete":
        path.unlink()
    elif kind == "copy":
        shutil.copy(path, other.with_name(f"copy_of_{path.name}"))
    else:
        path.rename(other.with_name(path.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a git checkout")
    release_build = Path(__file__).resolve().parent.parent / "target/release/intel-query"
    parser.add_argument("--binary", type=Path, default=release_build)
    parser.add_argument("--edits", type=int, default=50)
    parser.add_argument("--verify-every", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / options.repository.resolve().name
        # A copied store is not believed, and its rebuild would come with a warning.
        state = shutil.ignore_patterns(".intel")
        shutil.copytree(options.repository, root, symlinks=True, ignore=state)

        def ask(*arguments: str) -> Any:
            command = [options.binary.resolve(), "--json", "--timeout", "10m", *arguments]
            answer = json.loads(subprocess.check_output(command, cwd=root))
            if answer["stale"] or answer["warnings"]:
                sys.exit(f"not plainly fresh: {answer['freshness']} {answer['warnings']}")
            return answer

        ask("refresh")
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True)
        files = [root / name for name in listed.split("\0") if Path(name).suffix in SUFFIXES]
        chance = random.Random(options.seed)
        linked = 0
        for number in range(1, options.edits + 1):
            edit(root, files, chance)
            work = ask("refresh")["freshness"]["code"].get("work", {})
            linked += work.get("linked_files", 0)
            if number % options.verify_every == 0 or number == options.edits:
                verdict = ask("verify")["data"]
                if not verdict["equal"]:
                    sys.exit(f"after edit {number}: {json.dumps(verdict, indent=1)}")
        print(f"{root.name}: equal after {options.edits} edits; {linked} files were linked again")


if __name__ == "__main__":
    main()
