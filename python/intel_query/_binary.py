"""Finds the binary that was installed with this module."""

from __future__ import annotations

import os
import shutil
import sysconfig
from pathlib import Path

from ._answer import Unavailable


def find_binary() -> Path:
    """Returns `$INTEL_QUERY_BIN` if that is set, else the binary that came with this module.

    `PATH` is not searched for the latter, because it may lead to another version.
    """
    override = os.environ.get("INTEL_QUERY_BIN")
    if override:
        found = shutil.which(override)
        if found is None:
            raise Unavailable(
                f"INTEL_QUERY_BIN is `{override}`, which is no program",
                "point it at the binary, or unset it",
            )
        return Path(found).absolute()

    folders = _script_folders()
    for folder in folders:
        if (folder / "intel-query").is_file():
            return folder / "intel-query"
    raise Unavailable(
        f"the intel-query binary is in none of {', '.join(map(str, folders))}",
        "install the wheel again, or set INTEL_QUERY_BIN",
    )


def _script_folders() -> list[Path]:
    """Where an installer puts the scripts of this package, the nearest first."""
    packages = Path(__file__).absolute().parent.parent
    # This is where `pip install --target` puts them.
    folders = [packages / "bin"]
    # A virtual environment, `--user` and `--prefix` all have PREFIX/lib/pythonX.Y/site-packages.
    if packages.name in ("site-packages", "dist-packages"):
        folders.append(packages.parent.parent.parent / "bin")
    folders.append(Path(sysconfig.get_path("scripts")))
    return folders
