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
IS_ROOT = os.geteuid() == 0
# Permissions bind root only once it has given up its right to override them.
WITHOUT_OVERRIDE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
BOUND_BY_PERMISSIONS = WITHOUT_OVERRIDE if IS_ROOT else []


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
    # A detached refresh may delete a file meanwhile. If this fails in earnest, the checks say so.
    subprocess.run(["chmod", "-Rf", "a-w", state], check=False)
    try:
        tree.edit(chance.randrange(FILES))
        for question in QUESTIONS:
            if tree.check(question, launcher=BOUND_BY_PERMISSIONS):
                sys.exit(f"`{question}` was healed in a folder that should be read-only")
    finally:
        subprocess.run(["chmod", "-Rf", "u+w", state], check=False)


def unreadable_file(tree: Tree, chance: random.Random) -> None:
    """Root can read what it could not before, with no change to the file that a check could see."""
    number = chance.randrange(FILES)
    tree.edit(number)
    source = tree.root / f"f{number}.py"
    source.chmod(0)
    # A stat key counts only once its clock tick has passed.
    time.sleep(0.05)
    answer = tree.ask("callers tax --timeout=1m", launcher=BOUND_BY_PERMISSIONS)
    is_listed = any(result["path"] == source.name for result in answer["data"]["results"])
    if not is_listed and not answer["stale"] and not answer["gaps"]:
        sys.exit(f"an unreadable file was left out without a gap: {answer}")
    if not IS_ROOT:
        source.chmod(0o644)
    tree.check("callers tax")
    source.chmod(0o644)


def second_user(tree: Tree, chance: random.Random) -> None:
    """Another user asks in turn with the owner, and both must heal. Only root can be two users."""
    if not IS_ROOT:
        print("left out: a second user needs root")
        return
    home = tree.root.parent / "second-home"
    home.mkdir(exist_ok=True)
    os.chown(home, NOBODY, NOBODY)
    # The name on a server belongs to the owner's checkout.
    variables = os.environ | {"HOME": str(home), "INTEL_QUERY_BACKEND": "sqlite"}
    variables.pop("XDG_CACHE_HOME", None)
    variables.pop("XDG_CONFIG_HOME", None)
    for question in INLINE_QUESTIONS:
        tree.edit(chance.randrange(FILES))
        has_other_healed = tree.check(f"{question} --timeout=1m", user=NOBODY, env=variables)
        if not has_other_healed or not tree.check(f"{question} --timeout=1m"):
            sys.exit(f"`{question}` did not heal for both users: {tree.last}")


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
    unreadable_file,
    second_user,
    jumping_clock,
    change_during_reads,
]
