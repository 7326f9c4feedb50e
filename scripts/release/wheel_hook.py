"""Puts the binary into the wheel, as the script `intel-query`.

scripts/package.sh names a binary that it has built. `pip install .` names none, so one is compiled.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def compile_binary(root: str) -> str:
    """Returns the path of a release build for this machine."""
    if shutil.which("cargo") is None:
        sys.exit("intel-query is built with `cargo`, which is not on the PATH; install Rust")
    command = ["cargo", "build", "--release", "--locked", "--bin", "intel-query"]
    command.append("--message-format=json-render-diagnostics")
    output = subprocess.check_output(command, cwd=root)
    messages = [json.loads(line) for line in output.splitlines()]
    return next(str(message["executable"]) for message in messages if message.get("executable"))


class BinaryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if "INTEL_WHEEL_BINARY" in os.environ:
            binary = os.environ["INTEL_WHEEL_BINARY"]
            platform = os.environ["INTEL_WHEEL_PLATFORM"]
            build_data["extra_metadata"][os.environ["INTEL_WHEEL_LICENCES"]] = "licences"
        else:
            binary = compile_binary(self.root)
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["shared_scripts"][binary] = "intel-query"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform}"
