"""What the tests share."""

from __future__ import annotations

import json
import subprocess
import time
from pathlib import Path
from typing import Any

import intel_query

PATIENCE = 30

SHOP = {
    "shop.py": (
        "def tax(price):\n    return price / 5\n\n\n"
        "def total(price):\n    return price + tax(price)\n"
    ),
    "tests/test_shop.py": "from shop import total\n\n\ndef test_total():\n    assert total(5)\n",
    "plans/billing/index.md": "# Billing\n",
    "plans/billing/section-02-tax.md": "# Tax\n\n- [ ] Round `tax`\n",
}


def make_repository(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "first"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)
    return root


def append(file: Path, text: str) -> None:
    file.write_text(file.read_text() + text)


def command_line(root: Path, *arguments: str) -> dict[str, Any]:
    command = [str(intel_query.find_binary()), "--json", *arguments]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout)


def names(answer: intel_query.Answer) -> list[str]:
    return [result["name"] for result in answer.data["results"]]


def callers_of_tax(client: intel_query.Client) -> list[str]:
    answer = client.query("callers", symbol="tax")
    assert not answer.stale
    return names(answer)


def process_state(pid: int) -> str:
    """The state that `ps` gives, which is empty once the process has been waited for."""
    listing = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False
    )
    return listing.stdout.decode().strip()


def assert_ends(pid: int) -> None:
    """An orphan counts as ended while it is a zombie, because a container's init may leave it."""
    deadline = time.monotonic() + PATIENCE
    while process_state(pid)[:1] not in ("", "Z"):
        assert time.monotonic() < deadline, f"process {pid} still runs"
        time.sleep(0.05)
