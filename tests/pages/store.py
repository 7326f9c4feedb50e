"""A repository with something for every page."""

STORE = {
    "README.md": "# Store\n\nSells things.\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "money/__init__.py": '"""Sums and rates."""\n',
    "money/rates.py": (
        "from money import rounding\n\n\n"
        'def tax(price):\n    """The share of the state."""\n'
        "    return rounding.rounded(price / 5, 'up')  # by law\n\n\n"
        "def _forgotten():\n    return 1\n\n\n"
        "def old_fee():\n    return 2\n"
    ),
    "money/rounding.py": (
        "from money import rates\n\n\n"
        "def rounded(amount, way):\n    return amount if rates and way else 0\n"
    ),
    "web/__init__.py": '"""The routes."""\n',
    "web/app.py": (
        "from flask import Flask\n\nfrom money.rates import tax\n\napp = Flask(__name__)\n\n\n"
        '@app.get("/bill")\ndef bill():\n    return tax(1)\n'
    ),
    "tests/test_rates.py": "from money.rates import tax\n\n\ndef test_tax():\n    assert tax(5)\n",
    "docs/guide.md": "# Guide\n\nCall `rates.tax` first.\n\nAdd `old_fee` to it.\n",
    "plans/duty/index.md": "# Charge duty\n",
    "plans/duty/section-01-study.md": (
        '---\nsection: "01"\ntitle: Study the law\n---\n\n- [x] Read it\n'
    ),
    "plans/duty/section-02-rates.md": (
        '---\nsection: "02"\ntitle: Add the rate\ndepends_on: ["01"]\n---\n\n'
        "- [x] Choose it\n- [ ] Call it from `rates.tax`\n"
    ),
    "plans/duty/section-03-bills.md": (
        '---\nsection: "03"\ntitle: Show it on bills\ndepends_on: ["02"]\n---\n\n- [ ] Print it\n'
    ),
}

TAX = "symbol?id=money/rates.py%23tax"

# Each view, with words that only its own content has.
VIEWS = {
    "map": "Sums and rates.",
    "map?path=money": "rounding.py",
    "search?q=tax": "Best matches",
    TAX: "The share of the state.",
    "symbol?id=money/rates.py": "Imported by",
    "tests?id=money/rates.py%23tax": "test_rates.py",
    "routes": "/bill",
    "changes?base=HEAD~1": "old_fee",
    "plans": "Charge duty",
    "plan?id=duty": "Waits for",
    "section?id=duty%2302": "Open items",
    "drift": "old_fee",
    "stale": "docs/guide.md",
    "page?path=docs/guide.md": "# Guide",
    "unused": "_forgotten",
    "cycles": "2 files in a circle",
}
