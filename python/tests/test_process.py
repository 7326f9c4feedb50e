"""A client keeps one process, survives its death, and leaves none behind."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from conftest import SlowModel
from support import PATIENCE, append, assert_ends, callers_of_tax, names, process_state

from intel_query import Client, Unavailable, heal_section_package


@contextmanager
def program(root: Path, body: str) -> Iterator[subprocess.Popen[str]]:
    """Runs `body` in another Python, after a first query and a line with its process's id."""
    source = textwrap.dedent("""
        import os, sys, threading, intel_query
        client = intel_query.Client()
        def callers():
            return client.query("callers", symbol="tax").data["results"][0]["name"]
        callers()
        print(client.pid)
    """) + textwrap.dedent(body)
    with subprocess.Popen(
        [sys.executable, "-u", "-c", source],
        cwd=root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as python:
        try:
            yield python
        finally:
            with suppress(ProcessLookupError):
                os.killpg(python.pid, signal.SIGKILL)


def next_line(python: subprocess.Popen[str]) -> str:
    return python.stdout.readline().strip()


def test_after_a_death_between_calls_another_process_answers(client: Client, shop: Path) -> None:
    callers_of_tax(client)
    first = client.pid
    os.kill(first, signal.SIGKILL)
    append(shop / "shop.py", "def bill(): tax(1)\n")
    assert callers_of_tax(client) == ["total", "bill"]
    assert client.pid != first
    assert process_state(first) == ""


def test_a_query_that_is_cut_off_is_asked_again(client: Client) -> None:
    callers_of_tax(client)
    os.kill(client.pid, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(callers_of_tax, client)
        time.sleep(0.3)
        assert not call.done()
        os.kill(client.pid, signal.SIGKILL)
        assert call.result(PATIENCE) == ["total"]


def test_a_model_is_not_asked_twice(model: SlowModel, client: Client) -> None:
    with ThreadPoolExecutor() as pool:
        call = pool.submit(client.query, "ask", question="tax")
        assert model.was_asked.wait(PATIENCE)
        os.kill(client.pid, signal.SIGKILL)
        model.may_answer.set()
        with pytest.raises(Unavailable, match="by signal 9"):
            call.result(PATIENCE)
    assert model.requests == 1
    assert callers_of_tax(client) == ["total"]


def test_a_binary_that_always_dies_is_tried_twice(
    shop: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    binary = tmp_path / "dies"
    binary.write_text('#!/bin/sh\necho started >>"$0.log"\nprintf \'{"status":\'\nexit 3\n')
    binary.chmod(0o755)
    monkeypatch.setenv("INTEL_QUERY_BIN", str(binary))
    with Client(shop) as client, pytest.raises(Unavailable, match="with status 3"):
        client.query("status")
    assert (tmp_path / "dies.log").read_text() == "started\n" * 2


def test_each_thread_gets_its_own_answers(client: Client, shop: Path) -> None:
    expected = [f"item_{number:03}" for number in range(200)]
    append(shop / "shop.py", "".join(f"def {name}(): pass\n" for name in expected))
    pids = set()

    def find(name: str) -> str:
        [found] = names(client.query("symbols", text=name))
        pids.add(client.pid)
        return found

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(find, expected)) == expected
    assert len(pids) == 1


def test_an_interrupted_call_gives_its_answer_to_no_other(model: SlowModel, shop: Path) -> None:
    body = """
        try:
            client.query("ask", question="tax")
        except KeyboardInterrupt:
            print("interrupted")
        input()
        print(callers())
    """
    with program(shop, body) as python:
        pid = int(next_line(python))
        assert model.was_asked.wait(PATIENCE)
        os.killpg(python.pid, signal.SIGINT)
        assert next_line(python) == "interrupted"
        assert process_state(pid) == ""
        model.may_answer.set()
        assert python.communicate("\n")[0] == "total\n"


def test_interrupts_at_any_moment_never_mix_answers_up(shop: Path) -> None:
    body = """
        import random, signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for _ in range(40):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, 0.005))
                while True:
                    client.query("symbols", text="test_total")
            except KeyboardInterrupt:
                assert callers() == "total"
        print("done")
    """
    with program(shop, body) as python:
        assert python.communicate()[0].endswith("done\n")


def test_ctrl_c_between_calls_spares_the_process(shop: Path) -> None:
    body = """
        try:
            print("waiting")
            threading.Event().wait(60)
        except KeyboardInterrupt:
            print(callers(), client.pid)
    """
    with program(shop, body) as python:
        pid = next_line(python)
        assert next_line(python) == "waiting"
        os.killpg(python.pid, signal.SIGINT)
        assert next_line(python) == f"total {pid}"


def test_close_ends_the_process_and_a_call_under_way(model: SlowModel, client: Client) -> None:
    with ThreadPoolExecutor() as pool:
        call = pool.submit(client.query, "ask", question="tax")
        assert model.was_asked.wait(PATIENCE)
        pid = client.pid
        client.close()
        assert process_state(pid) == ""
        with pytest.raises(Unavailable, match="closed"):
            call.result(PATIENCE)
    with pytest.raises(Unavailable, match="closed"):
        client.query("status")
    assert client.pid is None


def test_close_ends_a_process_that_hangs(client: Client) -> None:
    callers_of_tax(client)
    pid = client.pid
    os.kill(pid, signal.SIGSTOP)
    client.close()
    assert process_state(pid) == ""


def test_a_client_that_is_dropped_leaves_no_process_or_descriptor(shop: Path) -> None:
    descriptors = len(os.listdir("/dev/fd"))
    client = Client(shop)
    callers_of_tax(client)
    pid = client.pid
    del client
    assert process_state(pid) == ""
    heal_section_package(shop / "plans/billing", "02", freshness_ttl=0)
    assert len(os.listdir("/dev/fd")) == descriptors
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_the_process_outlives_the_thread_that_started_it(client: Client) -> None:
    thread = threading.Thread(target=callers_of_tax, args=[client])
    thread.start()
    thread.join()
    pid = client.pid
    assert callers_of_tax(client) == ["total"]
    assert client.pid == pid


@pytest.mark.parametrize("ending", ["", "os._exit(0)", "os.execlp('true', 'true')"])
def test_the_process_ends_with_python(shop: Path, ending: str) -> None:
    with program(shop, ending) as python:
        pid = int(next_line(python))
        assert python.wait(PATIENCE) == 0
        assert_ends(pid)


def test_it_ends_in_mid_call_when_python_is_killed_and_a_fork_lives_on(
    model: SlowModel, shop: Path
) -> None:
    body = """
        if os.fork() == 0:
            input()
        client.query("ask", question="tax")
    """
    with program(shop, body) as python:
        pid = int(next_line(python))
        assert model.was_asked.wait(PATIENCE)
        python.kill()
        assert_ends(pid)


def test_a_fork_in_mid_call_has_a_process_of_its_own(model: SlowModel, shop: Path) -> None:
    body = """
        asking = threading.Thread(target=lambda: print(client.query("ask", question="tax").stale))
        asking.start()
        input()
        if os.fork() == 0:
            print(callers(), client.pid)
            sys.exit()
        os.wait()
        print("the child is gone")
        asking.join()
        print(callers(), client.pid)
    """
    with program(shop, body) as python:
        pid = next_line(python)
        assert model.was_asked.wait(PATIENCE)
        print(file=python.stdin, flush=True)
        name, pid_in_child = next_line(python).split()
        assert name == "total"
        assert pid_in_child != pid
        assert next_line(python) == "the child is gone"
        assert_ends(int(pid_in_child))
        model.may_answer.set()
        assert next_line(python) == "False"
        assert next_line(python) == f"total {pid}"
