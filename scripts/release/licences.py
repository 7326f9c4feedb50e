"""Print the licences of the third-party code that is linked into the binary."""

import argparse
import json
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FILE_PREFIXES = ("copying", "copyright", "licence", "license", "notice", "unlicense")
# What lies in these folders of a crate is not compiled.
UNLINKED_FOLDERS = {"assets", "benches", "examples", "node_modules", "test_data", "tests"}
RULE = "=" * 100
HEADER = """\
intel-query contains the third-party code below. Each text follows the names that it is for.
A crate's source is the published crate of that name and version, unchanged.
RUST-LIBRARY.html has the notices of Rust's standard library.
"""

Crate = dict[str, Any]


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def linked_crates(target: str) -> list[Crate]:
    """Leaves out our own crates, and those that only build or test the binary."""
    tree = cargo("tree", f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    return [
        crate
        for crate in metadata["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    ]


def licence_files(folder: Path) -> Iterator[Path]:
    """Looks in subfolders too, where a crate keeps the C libraries and tables that it bundles."""
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            if path.name not in UNLINKED_FOLDERS:
                yield from licence_files(path)
        elif path.name.lower().startswith(FILE_PREFIXES) and path.suffix != ".rs":
            yield path


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def standard_text(crate: Crate) -> str:
    """For a crate that names its licence, but was published without the text."""
    choices = (crate["license"] or "").replace("/", " OR ").split(" OR ")
    if "Apache-2.0" in choices:
        return read(ROOT / "LICENSE-APACHE")
    if "MIT" in choices:
        holders = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
        ours = read(ROOT / "LICENSE-MIT")
        terms = ours[ours.index("Permission is hereby granted") :]
        return f"MIT License\n\nCopyright (c) {holders}\n\n{terms}"
    sys.exit(
        f"{crate['name']} has no licence file, and there is no text for `{crate['license']}`; "
        f"add one to standard_text in {__file__}"
    )


def crate_notices(target: str) -> Iterator[tuple[str, str]]:
    for crate in linked_crates(target):
        title = f"{crate['name']} {crate['version']} ({crate['license']})"
        if crate["repository"]:
            title += f" {crate['repository']}"
        files = list(licence_files(Path(crate["manifest_path"]).parent))
        for file in files:
            yield title, read(file)
        if not files:
            yield title, standard_text(crate)


def zig_notices() -> Iterator[tuple[str, str]]:
    """Zig links its own runtime in, where the system's linker would use libgcc."""
    zig = Path(sysconfig.get_path("purelib")) / "ziglang"
    yield "Zig's compiler runtime (MIT)", read(zig / "LICENSE")
    yield "libunwind (Apache-2.0 WITH LLVM-exception)", read(zig / "lib/libunwind/LICENSE.TXT")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", required=True, help="the binary's target triple")
    parser.add_argument("--with-zig", action="store_true", help="this Python's Zig linked it")
    arguments = parser.parse_args()

    notices = list(crate_notices(arguments.target))
    if arguments.with_zig:
        notices.extend(zig_notices())
    titles_by_text: defaultdict[str, set[str]] = defaultdict(set)
    for title, text in notices:
        titles_by_text[text].add(title)

    parts = [HEADER]
    for text, titles in titles_by_text.items():
        parts.extend([RULE, *sorted(titles), RULE, "", text, ""])
    sys.stdout.buffer.write("\n".join(parts).encode())


if __name__ == "__main__":
    main()
