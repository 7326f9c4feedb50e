"""One `intel-query` process, which answers each line that it is sent with a line.

It ends when its input closes. So it can't outlive this process, however that ends, as long as no
forked child keeps a copy of the pipe.
"""

from __future__ import annotations

import os
import subprocess
import threading
import weakref

from ._answer import Unavailable
from ._binary import find_binary

_READ_SIZE = 1 << 16
_SECONDS_TO_END = 2

_processes: weakref.WeakSet[Process] = weakref.WeakSet()
# A fork waits for this, or its child could get pipes that are not yet in `_processes`.
_starting = threading.RLock()


class Process:
    """It is stopped when it is collected, and when the interpreter exits."""

    def __init__(self, flags: list[str], cwd: str | None) -> None:
        command = [str(find_binary()), "internal-pipe", *flags]
        with _starting:
            try:
                self._child = subprocess.Popen(
                    command,
                    cwd=cwd,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    # A buffer has a lock, which a fork could leave locked for good.
                    bufsize=0,
                    # Ctrl-C in a terminal is for the Python program alone.
                    start_new_session=True,
                )
            except OSError as error:
                raise Unavailable(
                    f"intel-query can't be started: {error}",
                    "check that path; INTEL_QUERY_BIN names another binary",
                ) from error
            # The pipes are closed only then, because until then a thread may be reading.
            weakref.finalize(self, _stop_and_close, self._child)
            _processes.add(self)
        self._owes_a_reply = False

    @property
    def pid(self) -> int:
        return self._child.pid

    def is_ready(self) -> bool:
        """Whether it runs, and its next line would answer the next call."""
        return not self._owes_a_reply and self._child.poll() is None

    def exchange(self, line: bytes) -> bytes | None:
        """Sends `line` and returns the reply, or `None` if the process ended first."""
        self._owes_a_reply = True
        try:
            self._send(line)
            reply = self._receive()
        except BaseException:
            # After a KeyboardInterrupt nobody wants the answer, so the work should end too.
            self.stop()
            raise
        if reply is not None:
            self._owes_a_reply = False
        return reply

    def _send(self, line: bytes) -> None:
        assert self._child.stdin
        unsent = memoryview(line)
        try:
            while unsent:
                unsent = unsent[self._child.stdin.write(unsent) :]
        except BrokenPipeError:
            # The process has ended, and its output may say why.
            pass

    def _receive(self) -> bytes | None:
        assert self._child.stdout
        chunks = []
        while chunk := self._child.stdout.read(_READ_SIZE):
            chunks.append(chunk)
            if chunk.endswith(b"\n"):
                return b"".join(chunks)
        return None

    def stop(self) -> int:
        """Ends the process, and returns its status."""
        return _stop(self._child)

    def disown(self) -> None:
        """In a forked child: lets go of the process, which stays the parent's."""
        # A `Popen` that has a status sends no signal, and waits for nothing.
        self._child.returncode = 0
        _close_pipes(self._child)


def _stop(child: subprocess.Popen[bytes]) -> int:
    child.terminate()
    try:
        return child.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        child.kill()
        return child.wait()


def _close_pipes(child: subprocess.Popen[bytes]) -> None:
    assert child.stdin and child.stdout
    child.stdin.close()
    child.stdout.close()


def _stop_and_close(child: subprocess.Popen[bytes]) -> None:
    _stop(child)
    _close_pipes(child)


def _after_fork_in_child() -> None:
    global _starting
    _starting = threading.RLock()
    for process in _processes:
        process.disown()


# The lock is looked up at each fork, because a child has a new one.
os.register_at_fork(
    before=lambda: _starting.acquire(),
    after_in_parent=lambda: _starting.release(),
    after_in_child=_after_fork_in_child,
)
