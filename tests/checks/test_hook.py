"""The hook, through a real `git commit` and the real pre-commit framework."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from repository import PROJECT, SHOP, Repository

HOOK = PROJECT / "integrations/checks/hook.py"


def install(repository: Repository, flags: str = "", name: str = "pre-commit") -> None:
    hook = repository.root / ".git/hooks" / name
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-B', str(HOOK)])} {flags}\n")
    hook.chmod(0o755)


def commit(repository: Repository, *arguments: str) -> str:
    return repository.git("commit", "-q", "-m", "edit", *arguments)


def assert_only_tax_is_reported(printed: str) -> None:
    assert "1 changed symbol, 1 broken use" in printed
    assert "1 test file to run, 1 drifted mention" in printed
    assert "bill.py:5  return shop.tax(1)" in printed
    assert "pytest tests/test_bill.py\n" in printed
    assert "docs/guide.md:3  shop.tax  (renamed, now shop.py#duty)" in printed


@pytest.mark.parametrize("how", ["staged", "-a", "shop.py"])
def test_it_reports_what_is_committed_and_lets_it_through(shop: Repository, how: str) -> None:
    install(shop)
    old = json.loads(shop.run(os.environ["INTEL_QUERY_BIN"], "drift").stdout)
    assert [finding["mention"] for finding in old["data"]["results"]] == ["old_fee"]
    shop.rename_tax()
    if how == "staged":
        shop.git("add", "-A")
        printed = commit(shop)
    else:
        printed = commit(shop, how)
    assert_only_tax_is_reported(printed)
    assert "def duty" in shop.git("show", "HEAD:shop.py")
    assert shop.git("status", "--porcelain") == ""


def test_unstaged_edits_neither_add_findings_nor_hide_broken_uses(shop: Repository) -> None:
    install(shop)
    shop.rename_tax()
    shop.git("add", "-A")
    shop.replace("shop.py", "def discount", "def rebate")
    shop.replace("bill.py", "shop.tax", "shop.duty")
    (shop.root / "stock.py").unlink()
    assert_only_tax_is_reported(commit(shop))


def test_a_named_path_leaves_other_staged_files_out(shop: Repository) -> None:
    install(shop)
    shop.git("rm", "-q", "stock.py")
    shop.rename_tax()
    assert_only_tax_is_reported(commit(shop, "shop.py"))


def test_deleted_files_folders_and_new_signatures_are_drift(shop: Repository) -> None:
    shop.write({"tools/make.py": "", "docs/more.md": "See `tools/` and `stock.py`.\n"})
    shop.commit()
    install(shop)
    shop.git("rm", "-qr", "tools", "stock.py")
    shop.replace("shop.py", "discount(price)", "discount(price, rate)")
    shop.git("add", "-A")
    shop.replace("shop.py", "def tax(price)", "def tax(price, rate)")
    printed = commit(shop)
    assert "4 drifted mentions" in printed
    for mention in [
        "tools/  (gone",
        "stock.py  (gone",
        "count_stock  (gone",
        "discount  (signature",
    ]:
        assert mention in printed


def test_the_first_commit_is_examined(tmp_path: Path) -> None:
    repository = Repository.empty(tmp_path / "new")
    install(repository, "--fail-on-broken")
    repository.write(SHOP)
    repository.git("add", "-A")
    printed = commit(repository)
    assert "0 broken uses" in printed
    assert "2 test files to run, 0 drifted mentions" in printed
    assert "not checked" not in printed


@pytest.mark.parametrize("has_conflict", [False, True])
def test_a_merge_shows_what_it_breaks_on_this_branch(shop: Repository, has_conflict: bool) -> None:
    shop.git("switch", "-qc", "topic")
    shop.replace("shop.py", "def discount", "def rebate")
    shop.write({"NEWS.md": "theirs\n"} if has_conflict else {})
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.write({"sale.py": "import shop\nshop.discount(2)\n", "NEWS.md": "ours\n"})
    shop.commit()
    install(shop)
    install(shop, name="pre-merge-commit")
    printed = shop.run("git", "merge", "--no-edit", "topic").stdout
    if has_conflict:
        shop.write({"NEWS.md": "both\n"})
        printed = commit(shop, "-a")
    assert "sale.py:2  shop.discount(2)" in printed
    assert "docs/guide.md:5" in printed
    assert len(shop.git("rev-parse", "HEAD^@").split()) == 2


def test_a_linked_worktree_is_examined_and_not_the_main_one(
    shop: Repository, tmp_path: Path
) -> None:
    install(shop)
    shop.git("worktree", "add", "-q", tmp_path / "linked")
    shop.git("rm", "-q", "stock.py")
    linked = Repository(tmp_path / "linked")
    linked.rename_tax()
    assert_only_tax_is_reported(commit(linked, "-a"))


def test_only_broken_uses_can_block_and_only_on_request(shop: Repository) -> None:
    install(shop, "--fail-on-broken")
    head = shop.git("rev-parse", "HEAD")
    shop.rename_tax()
    refused = shop.run("git", "commit", "-am", "edit")
    assert refused.returncode != 0
    assert "--no-verify" in refused.stdout
    assert shop.git("rev-parse", "HEAD") == head
    shop.replace("bill.py", "shop.tax", "shop.duty")
    printed = commit(shop, "-a")
    assert "0 broken uses" in printed
    assert "1 drifted mention" in printed


@pytest.mark.parametrize(
    ("binary", "cause"),
    [("/absent/intel-query", "is no program"), ("false", "gave no answer"), (None, "intel.toml")],
)
def test_a_check_that_cannot_run_says_why_and_blocks_only_on_request(
    shop: Repository, monkeypatch: pytest.MonkeyPatch, binary: str | None, cause: str
) -> None:
    if binary:
        monkeypatch.setenv("INTEL_QUERY_BIN", binary)
    shop.write({"intel.toml": 'timeout = "soon"\n'})
    install(shop)
    printed = commit(shop, "--allow-empty")
    assert "the change was not checked" in printed
    assert cause in printed
    install(shop, "--fail-on-broken")
    assert shop.run("git", "commit", "--allow-empty", "-m", "edit").returncode != 0


def test_a_repositorys_ttl_and_server_do_not_apply(shop: Repository) -> None:
    shop.write({"intel.toml": 'backend = "neo4j"\n[ttl]\ncode = "1h"\n'})
    shop.commit()
    install(shop)
    commit(shop, "--allow-empty")
    shop.rename_tax()
    printed = commit(shop, "-a")
    assert_only_tax_is_reported(printed)
    assert "Notes" not in printed


def test_a_shallow_clone_gets_all_but_drift(shop: Repository, tmp_path: Path) -> None:
    clone = Repository(tmp_path / "shallow")
    clone.git("clone", "-q", "--depth=1", shop.root.as_uri(), ".")
    install(clone)
    clone.rename_tax()
    printed = commit(clone, "-a")
    assert "1 broken use" in printed
    assert "drifted" not in printed
    assert "git fetch --unshallow" in printed


def test_long_lists_are_cut_and_text_cannot_steer_the_terminal(shop: Repository) -> None:
    shop.write({"a.py": "import shop\n" + "shop.tax(1)  # \x1b[2J\n" * 30})
    shop.commit()
    install(shop)
    shop.rename_tax()
    printed = commit(shop, "-a")
    assert "31 broken uses" in printed
    assert "and 21 more" in printed
    assert "[2J" in printed
    assert "\x1b" not in printed


def test_commands_that_do_not_fit_give_way_to_one_that_runs_them(shop: Repository) -> None:
    test = "import shop\ndef test_it(): shop.tax(1)\n"
    shop.write({f"tests/test_number_{number}.py": test for number in range(40)})
    shop.commit()
    install(shop)
    shop.rename_tax()
    line = commit(shop, "-a").split("Run:\n")[1].splitlines()[0]
    arguments = shlex.split(line.removesuffix("| sh -e"))[1:]
    assert shop.run(os.environ["INTEL_QUERY_BIN"], *arguments).stdout.count(".py") == 41


def test_names_that_drift_skips_are_noted_only_if_a_definition_changes(shop: Repository) -> None:
    twin = "def round_up(): pass\n"
    shop.write({"a.py": twin, "b.py": twin, "docs/more.md": "Call `round_up`.\n"})
    shop.commit()
    install(shop)
    shop.replace("shop.py", "/ 5", "/ 6")
    assert "round_up" not in commit(shop, "-a")
    shop.rename_tax()
    assert "several meanings; qualify `round_up`" in commit(shop, "-a")


def test_the_pre_commit_framework_runs_it(shop: Repository, tmp_path: Path) -> None:
    source = Repository.empty(tmp_path / "source")
    shutil.copy(PROJECT / ".pre-commit-hooks.yaml", source.root)
    shutil.copytree(HOOK.parent, source.root / "integrations/checks")
    hook = {"id": "intel-query"}
    config = {"repos": [{"repo": str(source.root), "rev": source.commit(), "hooks": [hook]}]}
    shop.write({".pre-commit-config.yaml": json.dumps(config)})
    shop.commit()
    framework = [sys.executable, "-m", "pre_commit"]
    assert shop.run(*framework, "install").returncode == 0

    shop.rename_tax()
    shop.git("add", "-A")
    shop.replace("docs/guide.md", "shop.tax", "shop.duty")
    printed = commit(shop)
    assert "Passed" in printed
    assert_only_tax_is_reported(printed)
    ranged = shop.run(*framework, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert_only_tax_is_reported(ranged.stdout)

    hook["args"] = ["--fail-on-broken"]
    shop.write({".pre-commit-config.yaml": json.dumps(config)})
    shop.commit()
    (shop.root / "stock.py").unlink()
    refused = shop.run("git", "commit", "-am", "edit")
    assert refused.returncode != 0
    assert "tests/test_stock.py:1" in refused.stdout
