"""Finding the binary, wherever pip has put it."""

from __future__ import annotations

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import intel_query
from intel_query import Client, Unavailable


@pytest.fixture(scope="module")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A wheel with this module and a small script, which installs faster than the real one."""
    file = tmp_path_factory.mktemp("wheel") / "intel_query-0-py3-none-any.whl"
    with zipfile.ZipFile(file, "w") as archive:
        for source in Path(intel_query.__file__).parent.glob("*.py"):
            archive.write(source, f"intel_query/{source.name}")
        archive.writestr("intel_query-0.data/scripts/intel-query", "#!/bin/sh\n")
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: intel-query\nVersion: 0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            archive.writestr(f"intel_query-0.dist-info/{name}", text)
    return file


@pytest.mark.parametrize("place", ["venv", "user", "target", "prefix"])
def test_the_binary_that_came_with_the_module_is_found(
    wheel: Path, tmp_path: Path, place: str
) -> None:
    python = tmp_path / "venv/bin/python"
    venv = [sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", "venv"]
    subprocess.run(venv, cwd=tmp_path, check=True)
    environment = {"PYTHONUSERBASE": str(tmp_path / "user"), "PATH": os.defpath}
    flags = {
        "venv": [],
        "user": ["--user"],
        "target": ["--target", "target"],
        "prefix": ["--prefix", "prefix"],
    }
    pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
    install = ["install", "--quiet", "--no-index", "--ignore-installed", *flags[place], wheel]
    subprocess.run([*pip, *install], cwd=tmp_path, env=environment, check=True)

    if place in ("target", "prefix"):
        environment["PYTHONPATH"] = str(next((tmp_path / place).rglob("intel_query")).parent)
        # Another version, in the environment itself, must not be taken.
        (tmp_path / "venv/bin/intel-query").touch()
    script = "import intel_query; print(intel_query.find_binary())"
    found = subprocess.check_output(
        [python, "-c", script], env=environment, cwd=tmp_path, text=True
    )
    assert Path(found.strip()) == tmp_path / place / "bin/intel-query"


@pytest.mark.parametrize(
    ("binary", "cause"), [("/absent/intel-query", "is no program"), ("echo", "is no answer")]
)
def test_a_wrong_override_is_named(
    shop: Path, monkeypatch: pytest.MonkeyPatch, binary: str, cause: str
) -> None:
    monkeypatch.setenv("INTEL_QUERY_BIN", binary)
    with Client(shop) as client, pytest.raises(Unavailable, match=cause) as refusal:
        client.query("status")
    assert "INTEL_QUERY_BIN" in str(refusal.value)


def test_the_module_says_that_it_is_typed() -> None:
    assert Path(intel_query.__file__).with_name("py.typed").is_file()
