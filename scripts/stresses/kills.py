"""Kills refreshes at random points, while an editor and two readers are at work."""

import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from .tree import FILES, QUESTIONS, Tree


def kill_among_others(tree: Tree, seed: int, kills: int, longest: float) -> None:
    is_over = threading.Event()

    def edit(chance: random.Random) -> None:
        while not is_over.wait(chance.uniform(0, longest)):
            tree.edit(chance.randrange(FILES), chance.choice([0, 0, -86400, 86400]))

    def read(chance: random.Random) -> None:
        while not is_over.is_set():
            tree.check(chance.choice(QUESTIONS))

    with ThreadPoolExecutor() as pool:
        jobs = enumerate([edit, read, read])
        others = [pool.submit(job, random.Random(f"{seed} {at}")) for at, job in jobs]
        chance, goal = random.Random(seed), tree.tally["kills"] + kills
        patience = longest
        try:
            while tree.tally["kills"] < goal and not any(job.done() for job in others):
                refresh = tree.start_refresh(chance.random() < 0.5)
                time.sleep(chance.uniform(0, patience))
                refresh.kill()
                was_running = refresh.wait() == -signal.SIGKILL
                tree.tally["kills"] += was_running
                # Follows the real length of a refresh, which falls as a server warms up.
                patience = min(longest, patience * (1.1 if was_running else 0.6))
        finally:
            is_over.set()
        for job in others:
            job.result()
