"""Kills refreshes at random points, while an editor and two readers are at work."""

import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .tree import FILES, QUESTIONS, Tree

DAY = 86400
# SQLite locks this byte of a store's `-shm` file for as long as a write lasts.
WRITE_LOCK_BYTE = "120"


def is_writing(pid: int) -> bool:
    """Whether the process has a write transaction open on a store."""
    for line in Path("/proc/locks").read_text().splitlines():
        *_, mode, holder, _file, first_byte, _last_byte = line.split()
        if (mode, holder, first_byte) == ("WRITE", str(pid), WRITE_LOCK_BYTE):
            return True
    return False


def kill_among_others(tree: Tree, seed: int, kills: int, longest: float) -> None:
    is_over = threading.Event()

    def edit(chance: random.Random) -> None:
        while not is_over.wait(chance.uniform(0, longest)):
            tree.edit(chance.randrange(FILES), mtime_error=chance.choice([0, 0, -DAY, DAY]))

    def read(chance: random.Random) -> None:
        while not is_over.is_set():
            tree.check(chance.choice(QUESTIONS))

    with ThreadPoolExecutor() as pool:
        jobs = enumerate([edit, read, read])
        others = [pool.submit(job, random.Random(f"{seed} {at}")) for at, job in jobs]
        chance = random.Random(seed)
        goal = tree.tally["kills"] + kills
        longest_wait = longest
        try:
            while tree.tally["kills"] < goal and not any(job.done() for job in others):
                refresh = tree.start_refresh(is_forced=chance.random() < 0.5)
                time.sleep(chance.uniform(0, longest_wait))
                # It is stopped first, so that what it is found doing is what the kill cuts off.
                refresh.send_signal(signal.SIGSTOP)
                was_writing = is_writing(refresh.pid)
                refresh.kill()
                was_running = refresh.wait() == -signal.SIGKILL
                # The wait follows the real length of a refresh, which falls as a server warms up.
                if was_running:
                    tree.tally["kills"] += 1
                    tree.tally["kills inside a write"] += was_writing
                    longest_wait = min(longest, longest_wait * 1.1)
                else:
                    longest_wait *= 0.6
        finally:
            is_over.set()
        for job in others:
            job.result()
