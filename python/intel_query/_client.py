"""The two ways to ask: a client that keeps a process, and the entry for plan tooling."""

from __future__ import annotations

import json
import os
import threading
import weakref
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Union

from ._answer import Answer, Unavailable, parse_envelope
from ._process import Process

StrPath = Union[str, "os.PathLike[str]"]
Duration = Union[timedelta, float, str]
"""A `timedelta`, a number of seconds, or a text such as `"30s"`."""

# A model may have been paid for a call that was cut off, so only the caller may repeat it.
_NEVER_REPEATED = {"ask"}

_clients: weakref.WeakSet[Client] = weakref.WeakSet()


class Client:
    """Asks one repository, through one process that watches its files.

    The process starts with the first query, and again if it dies. It ends with `close`, with the
    client, or with this program. Threads may share a client; their calls take turns.

    `root` is the repository, by default the git work tree around the current folder. `state_dir`,
    `ttl` and `timeout` are the flags of those names.
    """

    def __init__(
        self,
        root: StrPath | None = None,
        *,
        state_dir: StrPath | None = None,
        ttl: Duration | None = None,
        timeout: Duration | None = None,
    ) -> None:
        # The current folder may have changed by the time a process starts.
        self._cwd = os.getcwd() if root is None else None
        self._flags = []
        if root is not None:
            self._flags.append(f"--root={_absolute(root)}")
        if state_dir is not None:
            self._flags.append(f"--state-dir={_absolute(state_dir)}")
        if ttl is not None:
            self._flags.append(f"--ttl={_duration_text(ttl)}")
        if timeout is not None:
            self._flags.append(f"--timeout={_duration_text(timeout)}")
        self._process: Process | None = None
        self._is_closed = False
        self._turn = threading.RLock()
        _clients.add(self)

    def query(
        self,
        command: str,
        /,
        *,
        repo: str | Iterable[str] | None = None,
        limit: int | None = None,
        offset: int | None = None,
        ttl: Duration | None = None,
        timeout: Duration | None = None,
        **arguments: object,
    ) -> Answer:
        """Answers `command`, such as `"callers"`, or raises `Unavailable`.

        Arguments are named like the flags, with `_` for `-`, and a symbol is always `symbol`. A
        Python keyword takes an underscore, as in `from_`. A flag that may be repeated takes a list.
        """
        named = {name.removesuffix("_"): value for name, value in arguments.items()}
        named.update(repo=repo, limit=limit, offset=offset, ttl=ttl, timeout=timeout)
        call = {"query": {"command": command, "arguments": named}}
        return self._call(call, may_repeat=command not in _NEVER_REPEATED)

    @property
    def pid(self) -> int | None:
        """The id of the process that was started last. `None` before that, and after `close`."""
        process = self._process
        return None if process is None else process.pid

    def close(self) -> None:
        """Ends the process, and any call that is under way. Later calls raise `Unavailable`."""
        self._is_closed = True
        self._stop_process()

    def __enter__(self) -> Client:  # noqa: PYI034, because `Self` needs Python 3.11
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, call: Mapping[str, object], *, may_repeat: bool) -> Answer:
        line = _encode(call)
        with self._turn:
            for _ in range(2 if may_repeat else 1):
                process = self._ready_process()
                reply = process.exchange(line)
                if reply is not None:
                    return parse_envelope(reply)
                status = process.stop()
                self._refuse_if_closed()
        ending = f"by signal {-status}" if status < 0 else f"with status {status}"
        raise Unavailable(
            f"intel-query ended {ending} before it answered",
            "ask again; if that fails too, its standard error may say why",
        )

    def _ready_process(self) -> Process:
        self._refuse_if_closed()
        process = self._process
        if process is None or not process.is_ready():
            self._stop_process()
            process = Process(self._flags, self._cwd)
            self._process = process
            # `close` doesn't wait for its turn, so it may have missed this process.
            self._refuse_if_closed()
        return process

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            self._stop_process()
            raise Unavailable("the client is closed", "make a new Client")

    def _stop_process(self) -> None:
        process = self._process
        self._process = None
        if process is not None:
            process.stop()


def heal_section_package(plan_dir: StrPath, section_id: str, *, freshness_ttl: Duration) -> Answer:
    """Returns what is needed to work on one section of a plan, and how fresh that is.

    `plan_dir` is the plan's folder, or its file for a one-file plan. The repository is the git work
    tree around it, and that repository's settings apply. A package that has been behind the files
    for at most `freshness_ttl` is returned as it is, flagged. An older one is made again; if that
    fails, the old one is returned, flagged. With no package at all, this raises `Unavailable`.

    `data` has the sidecar's fields, such as `generated_at_sha` and `package`, its `path`, and what
    this call `changed`. The work is done by a process that ends with the call.
    """
    if not isinstance(section_id, str):
        raise TypeError(f'section_id must be a str such as "02", not {section_id!r}')
    arguments = {
        "plan_dir": os.fspath(plan_dir),
        "section_id": section_id,
        "freshness_ttl": _duration_text(freshness_ttl),
    }
    with Client() as client:
        return client._call({"heal_section_package": arguments}, may_repeat=True)


def _absolute(path: StrPath) -> str:
    # `os.path.abspath` would drop `link/..`, which can lead elsewhere.
    return os.fspath(path) if os.path.isabs(path) else os.path.join(os.getcwd(), path)


def _duration_text(duration: Duration) -> str:
    if isinstance(duration, timedelta):
        return str(duration.total_seconds())
    return str(duration)


def _to_json(value: object) -> object:
    if isinstance(value, timedelta):
        return _duration_text(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"an argument must be a str, number, bool, path or list, not {value!r}")


def _encode(call: Mapping[str, object]) -> bytes:
    text = json.dumps(call, default=_to_json, ensure_ascii=False, allow_nan=False)
    try:
        return text.encode() + b"\n"
    except UnicodeEncodeError as error:
        raise Unavailable(
            "an argument is not valid Unicode, as a file name that is not UTF-8 may be",
            "rename the file, or decode the text with errors='replace'",
        ) from error


def _after_fork_in_child() -> None:
    for client in _clients:
        # The thread whose turn it was doesn't exist here.
        client._turn = threading.RLock()
        client._process = None


os.register_at_fork(after_in_child=_after_fork_in_child)
