"""Faults of the disk, the clock and the files. Each leaves the tree to be recovered."""

import os
import random
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .tree import FILES, INLINE_QUESTIONS, QUESTIONS, Tree

STORES = ["code", "plan", "lexical", "embedding", "cpg", "vectors"]
NOBODY = 65534


def some_store(tree: Tree, chance: random.Random) -> tuple[Path, int]:
    """A store that is one edit behind, and a place in it."""
    tree.edit(chance.randrange(FILES))
    store = tree.root / ".intel" / f"{chance.choice(STORES)}.db"
    return store, chance.randrange(store.stat().st_size + 1)


def full_disk(tree: Tree, chance: random.Random) -> None:
    _, room = some_store(tree, chance)
    refresh = tree.start_refresh(is_forced=True)
    resource.prlimit(refresh.pid, resource.RLIMIT_FSIZE, (room, room))
    refresh.wait()


def truncated_state(tree: Tree, chance: random.Random) -> None:
    store, place = some_store(tree, chance)
    os.truncate(store, place)


def garbled_state(tree: Tree, chance: random.Random) -> None:
    store, place = some_store(tree, chance)
    with store.open("r+b") as file:
        file.seek(place)
        file.write(chance.randbytes(chance.choice([1, 8192])))


def read_only_state(tree: Tree, chance: random.Random) -> None:
    state = tree.root / ".intel"
    # Permissions don't bind root, so another user asks.
    user = NOBODY if os.geteuid() == 0 else None
    # A detached refresh may delete a file meanwhile. If this fails in earnest, the checks say so.
    subprocess.run(["chmod", "-Rf", "a+rX,a-w", state], check=False)
    try:
        tree.edit(chance.randrange(FILES))
        variables = os.environ | {"HOME": str(tree.root.parent)}
        for question in QUESTIONS:
            is_fresh = tree.check(question, user=user, env=variables)
            if is_fresh:
                sys.exit(f"`{question}` was healed in a folder that should be read-only")
    finally:
        subprocess.run(["chmod", "-Rf", "u+w", state], check=False)


def jumping_clock(tree: Tree, chance: random.Random) -> None:
    """libfaketime moves the program's clock, and leaves the times of files as they are."""
    if not shutil.which("faketime"):
        sys.exit("faketime is needed to move the clock; install it first")
    preload = subprocess.check_output(["faketime", "now", "printenv", "LD_PRELOAD"], text=True)
    faked = {"LD_PRELOAD": preload.strip(), "NO_FAKE_STAT": "1", "DONT_FAKE_MONOTONIC": "1"}
    jumps = [sign + chance.choice(["2", "1h", "400d"]) for sign in chance.sample("+-", 2)]
    for jump in jumps:
        moved = os.environ | faked | {"FAKETIME": jump}
        tree.ask("refresh --all --timeout=1m", env=moved)
        for question in INLINE_QUESTIONS:
            # Under each clock, the program heals a state that was written under the other.
            for clock in [moved, os.environ]:
                tree.edit(chance.randrange(FILES))
                if not tree.check(f"{question} --timeout=1m", env=clock):
                    sys.exit(f"`{question}` did not heal around a jump of {jump}: {tree.last}")


def change_during_reads(tree: Tree, chance: random.Random) -> None:
    """Rewrites files in place, a few bytes at a time, and puts their mtime back."""
    number = chance.randrange(FILES)

    def rewrite() -> None:
        for path, text in tree.next_texts(number).items():
            before = path.stat()
            with path.open("r+b", buffering=0) as file:
                file.write(b"#" * before.st_size)
                file.seek(0)
                for start in range(0, len(text), 8):
                    file.write(text[start : start + 8].encode())
                    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
                    time.sleep(chance.uniform(0, 0.004))
        tree.versions[number] += 1

    with ThreadPoolExecutor() as pool:
        for question in INLINE_QUESTIONS:
            writer = pool.submit(rewrite)
            while not writer.done():
                tree.ask("refresh")
            writer.result()
            tree.check(question)


FAULTS: list[Callable[[Tree, random.Random], None]] = [
    full_disk,
    truncated_state,
    garbled_state,
    read_only_state,
    jumping_clock,
    change_during_reads,
]
