"""A real git repository, with code, a test and a page."""

from __future__ import annotations

import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]

SHOP = {
    "shop.py": (
        "def tax(price):\n    return price / 5\n\n\n"
        "def discount(price):\n    return price - 1\n\n\n"
        "def old_fee():\n    return 2\n"
    ),
    "bill.py": "import shop\n\n\ndef bill():\n    return shop.tax(1)\n",
    "stock.py": "def count_stock():\n    return 3\n",
    "tests/test_bill.py": "from bill import bill\n\n\ndef test_bill():\n    assert bill()\n",
    "tests/test_stock.py": (
        "from stock import count_stock\n\n\ndef test_stock():\n    assert count_stock()\n"
    ),
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "docs/guide.md": (
        "# Guide\n\nCall `shop.tax` first.\n\nThen call `shop.discount`.\n\n"
        "Add `old_fee` to it.\n\nAsk `count_stock` last.\n"
    ),
}


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @classmethod
    def empty(cls, root: Path) -> Repository:
        repository = cls(root)
        repository.git("init", "-q", "-b", "main")
        return repository

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        """What it prints on either stream is in `stdout`."""
        return subprocess.run(
            command,
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )

    def git(self, *arguments: str | Path) -> str:
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def replace(self, name: str, old: str, new: str) -> None:
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write({name: text.replace(old, new)})

    def rename_tax(self) -> None:
        """Breaks `bill.py:5`, and leaves `docs/guide.md:3` behind."""
        self.replace("shop.py", "def tax", "def duty")

    def commit(self) -> str:
        """Commits everything with no hook, and returns the hash."""
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "-m", "edit")
        return self.git("rev-parse", "HEAD")
