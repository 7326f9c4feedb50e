"""These tests use `$INTEL_QUERY_BIN`, or else the debug build."""

from __future__ import annotations

import os
from pathlib import Path

import pytest

from repository import PROJECT, SHOP, Repository

BINARY = os.path.abspath(os.environ.get("INTEL_QUERY_BIN") or PROJECT / "target/debug/intel-query")


@pytest.fixture(autouse=True)
def _own_settings(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in list(os.environ):
        if name.startswith(("INTEL_QUERY_", "NEO4J_", "GIT", "XDG_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("INTEL_QUERY_BIN", BINARY)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def shop(tmp_path: Path) -> Repository:
    """Its page already names `old_fee`, which is gone. No check may report that."""
    repository = Repository.empty(tmp_path / "café shop")
    repository.write(SHOP)
    repository.commit()
    repository.replace("shop.py", "\n\ndef old_fee():\n    return 2\n", "")
    repository.commit()
    return repository
