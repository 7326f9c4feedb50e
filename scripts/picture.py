#!/usr/bin/env python3
"""Draw docs/picture.svg from what the program really prints in a small repository."""

import argparse
import html
import os
import re
import subprocess
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
FILES = {
    "shop/tax.py": "def tax(amount):\n    return amount * 0.2\n",
    "shop/billing.py": "from shop.tax import tax\n\ndef bill(net):\n    return net + tax(net)\n",
    "tests/test_billing.py": "from shop.billing import bill\n\ndef test_bill():\n    bill(10)\n",
    "docs/prices.md": "# Prices\n\n`shop.tax.tax` adds VAT.\n",
}
COMMANDS = [
    "intel-query callers tax",
    "echo 'def refund(net): return -tax(net)' >> shop/billing.py",
    "intel-query callers tax --ttl 1h  # allow an old answer: it says so",
    "intel-query impact tax  # by default, the graph heals first",
]
COLUMNS = 102
CELL_WIDTH = 8.4
LINE_HEIGHT = 19
MARGIN = 16
STYLES = {
    "1": 'font-weight="bold"',
    "2": 'fill="#8b949e"',
    "31": 'fill="#ff7b72"',
    "32": 'fill="#7ee787"',
    "33": 'fill="#e3b341"',
    "34": 'fill="#79c0ff"',
    "35": 'fill="#d2a8ff"',
    "36": 'fill="#76e3ea"',
}


def transcript(binary: Path) -> list[str]:
    lines = []
    with tempfile.TemporaryDirectory() as root:
        for path, text in FILES.items():
            Path(root, path).parent.mkdir(exist_ok=True)
            Path(root, path).write_text(text)
        commit = "git init -q; git add .; git -c user.name=- -c user.email=- commit -qm first"
        subprocess.run(commit, shell=True, cwd=root, check=True)
        variables = os.environ | {"PATH": f"{binary.parent}:{os.environ['PATH']}", "TERM": "xterm"}
        variables.pop("NO_COLOR", None)
        for command in COMMANDS:
            # `script` gives it a terminal, and so colours.
            on_terminal = ["script", "-qec", f"exec 2>/dev/null; {command}", "/dev/null"]
            printed = subprocess.check_output(on_terminal, cwd=root, env=variables, text=True)
            lines += [f"\x1b[32m$\x1b[0m \x1b[1m{command}\x1b[0m", *printed.splitlines(), ""]
    return lines[:-1]


def spans(line: str) -> str:
    drawn = ""
    styles: list[str] = []
    for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m)?([^\x1b]*)", line):
        for code in filter(None, codes.split(";")):
            if code in STYLES:
                styles.append(STYLES[code])
            else:
                styles.clear()
        if text:
            opened = "".join(f"<tspan {style}>" for style in styles)
            drawn += opened + html.escape(text, quote=False) + "</tspan>" * len(styles)
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/intel-query")
    options = parser.parse_args()
    lines = transcript(options.binary.resolve())
    width = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN
    height = len(lines) * LINE_HEIGHT + 2 * MARGIN
    rows = (
        f'<text x="{MARGIN}" y="{MARGIN + number * LINE_HEIGHT - 5}">{spans(line)}</text>\n'
        for number, line in enumerate(lines, 1)
        if line
    )
    (PROJECT / "docs/picture.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" fill="#e6edf3" '
        'font-family="Menlo, Consolas, monospace" font-size="14" xml:space="preserve">\n'
        "<style>text { white-space: pre }</style>\n"
        f'<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{"".join(rows)}</svg>\n'
    )


if __name__ == "__main__":
    main()
