"""The Action, on clones such as GitHub makes."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from markdown_it import MarkdownIt

from repository import PROJECT, Repository
from runner import Step, check_out, run_action

ONE_OF_EACH = ["1", "1", "1"]
UNKNOWN = ["", "", ""]


@dataclass
class PullRequest:
    origin: Repository
    head: str
    merge: str
    event: dict[str, Any]

    def check(self, inputs: dict[str, str] | None = None, depth: int = 1) -> Step:
        clone = check_out(self.origin, self.merge, depth)
        return run_action(clone.root, "pull_request", self.event, inputs)


def break_stock_on_main(origin: Repository) -> None:
    """Someone else's change, whose broken uses and drift no check of a branch may report."""
    origin.git("switch", "-q", "main")
    origin.replace("stock.py", "count_stock", "count_all")
    origin.commit()


def propose(origin: Repository) -> PullRequest:
    """Makes a pull request of the edits in `origin`, whose main branch then moves on."""
    base = origin.git("rev-parse", "HEAD")
    origin.git("switch", "-qc", "topic")
    head = origin.commit()
    break_stock_on_main(origin)
    origin.git("switch", "-q", "--detach")
    origin.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    event = {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}}
    return PullRequest(origin, head, origin.git("rev-parse", "HEAD"), event)


@pytest.fixture
def renaming(shop: Repository) -> PullRequest:
    shop.rename_tax()
    return propose(shop)


@pytest.fixture
def _pytest_on_path(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.usefixtures("_pytest_on_path")
def test_a_pull_request_gets_its_own_findings_and_passes(renaming: PullRequest) -> None:
    clone = check_out(renaming.origin, renaming.merge)
    # An earlier step's files are no part of the change.
    clone.write({"build.log": ""})
    clone.replace("shop.py", "def discount", "def rebate")
    step = run_action(clone.root, "pull_request", renaming.event)
    assert step.status == 0
    assert step.counts() == ONE_OF_EACH
    assert json.loads(step.outputs["tests"]) == ["tests/test_bill.py"]
    assert "- `bill.py:5`: `return shop.tax(1)`" in step.summary
    assert "- `docs/guide.md:3` names `shop.tax`: `renamed, now shop.py#duty`" in step.summary
    assert "stock" not in step.summary
    assert [command.split("::")[1] for command in step.commands()] == [
        "warning title=Broken use,file=bill.py,line=5",
        "notice title=Drift,file=docs/guide.md,line=3",
    ]
    assert Path(step.outputs["summary"]).read_text() == step.summary
    assert json.loads(Path(step.outputs["report"]).read_text())["drift"][0]["kind"] == "renamed"
    assert clone.git("status", "--porcelain", "--ignored") == "M shop.py\n?? build.log"
    tested = clone.run("sh", step.outputs["test-script"])
    assert tested.returncode == 1
    assert "1 failed in" in tested.stdout


def test_broken_uses_fail_it_on_request(renaming: PullRequest) -> None:
    step = renaming.check({"fail-on-broken": "true"})
    assert step.status == 1
    assert step.counts() == ONE_OF_EACH
    assert step.commands()[0].startswith("::error title=Broken use")


def test_drift_never_fails_it(shop: Repository) -> None:
    shop.rename_tax()
    shop.replace("bill.py", "shop.tax", "shop.duty")
    step = propose(shop).check({"fail-on-broken": "true"})
    assert step.status == 0
    assert step.counts() == ["0", "1", "1"]


def test_a_page_that_main_gained_meanwhile_drifts_too(shop: Repository) -> None:
    shop.rename_tax()
    request = propose(shop)
    shop.git("switch", "-q", "main")
    shop.write({"docs/new.md": "Use `shop.tax` here.\n"})
    shop.commit()
    shop.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    request.merge = shop.git("rev-parse", "HEAD")
    assert "`docs/new.md:1` names `shop.tax`" in request.check().summary


def test_a_checkout_of_the_head_in_another_folder_is_examined(renaming: PullRequest) -> None:
    clone = check_out(renaming.origin, renaming.head)
    workspace = clone.root.parent
    step = run_action(workspace, "pull_request", renaming.event, {"path": clone.root.name})
    assert step.counts() == ONE_OF_EACH
    assert "file=bill.py," in step.commands()[0]


def test_a_checkout_of_the_base_is_not_passed_off_as_the_change(renaming: PullRequest) -> None:
    clone = check_out(renaming.origin, renaming.origin.git("rev-parse", "main"))
    step = run_action(clone.root, "pull_request_target", renaming.event)
    assert step.counts() == UNKNOWN
    assert "neither the pull request's last commit nor its merge" in step.summary


@pytest.mark.parametrize(("depth", "counts"), [(0, ONE_OF_EACH), (2, ["1", "1", ""]), (1, UNKNOWN)])
def test_where_nothing_can_be_fetched_it_says_what_it_lacks(
    renaming: PullRequest, depth: int, counts: list[str]
) -> None:
    clone = check_out(renaming.origin, renaming.merge, depth)
    shutil.rmtree(renaming.origin.root)
    step = run_action(clone.root, "pull_request", renaming.event)
    assert step.status == 0
    assert step.counts() == counts
    assert ("fetch-depth: 0" in step.summary) == (depth != 0)


def test_what_is_not_known_never_looks_like_a_pass(renaming: PullRequest) -> None:
    step = renaming.check({"fetch": "false", "fail-on-broken": "true"})
    assert step.status == 1
    assert step.counts() == UNKNOWN
    assert step.outputs["tests"] == ""
    assert step.commands()[0].startswith("::error title=intel-query could not check")
    assert renaming.origin.run("sh", step.outputs["test-script"]).returncode == 1


def test_a_push_is_all_of_its_commits(shop: Repository) -> None:
    break_stock_on_main(shop)
    before = shop.git("rev-parse", "HEAD")
    shop.rename_tax()
    shop.commit()
    shop.write({"NEWS.md": "More.\n"})
    clone = check_out(shop, shop.commit())
    step = run_action(clone.root, "push", {"ref": "refs/heads/main", "before": before})
    assert step.counts() == ONE_OF_EACH
    step = run_action(clone.root, "merge_group", {"merge_group": {"base_sha": before}})
    assert step.counts() == ONE_OF_EACH
    first = run_action(clone.root, "push", {"ref": "refs/heads/main", "before": "0" * 40})
    assert first.status == 0
    assert "first push" in first.summary


@pytest.mark.parametrize("kind", ["new", "forced", "by hand"])
def test_a_branch_with_no_usable_past_is_compared_with_the_default(
    renaming: PullRequest, kind: str
) -> None:
    origin = renaming.origin
    origin.git("rebase", "-q", "main", "topic")
    clone = check_out(origin, origin.git("rev-parse", "topic"))
    name, event = {
        "new": ("push", {"before": "0" * 40}),
        "forced": ("push", {"before": renaming.head, "forced": True}),
        "by hand": ("workflow_dispatch", {}),
    }[kind]
    step = run_action(clone.root, name, {"ref": "refs/heads/topic", **event})
    assert step.counts() == ONE_OF_EACH


def test_a_given_base_is_fetched_and_is_never_shell(renaming: PullRequest) -> None:
    branch = "x$(touch${IFS}ran)"
    renaming.origin.git("branch", branch, "main")
    clone = check_out(renaming.origin, renaming.head)
    assert run_action(clone.root, "schedule", {}, {"base": branch}).counts() == ONE_OF_EACH
    for base in ["absent", "--upload-pack=touch ran"]:
        step = run_action(clone.root, "schedule", {}, {"base": base})
        assert step.counts() == UNKNOWN
        assert base in step.summary
    assert not (clone.root / "ran").exists()


def test_a_misspelled_switch_is_refused(renaming: PullRequest) -> None:
    step = renaming.check({"fail-on-broken": "yes"})
    assert step.status == 2
    assert "must be true or false" in step.log


@pytest.mark.usefixtures("_pytest_on_path")
def test_the_repositorys_text_stays_text(shop: Repository) -> None:
    text = "`` ` <img src=x> [a](b) ##[error]x ::set-output name=x::y %0A"
    shop.write(
        {
            "a,b\n::error::x\n<b>.py": f"import shop\nshop.tax(1)  # {text}\n",
            "tests/test_$(touch ran)'`touch ran`\ntests=1.py": (
                "import shop\ndef test_it(): shop.tax(1)\n"
            ),
            "docs/`<i>##[error]x.md": "Use `shop.tax` here.\n",
            "json.py": "open('ran', 'w')\n",
            "intel.toml": '"<u>\\n::error::x" = 1\n',
        }
    )
    shop.commit()
    (shop.root / "json.py").rename(shop.root / "secrets.py")
    shop.rename_tax()
    request = propose(shop)
    clone = check_out(shop, request.merge)
    step = run_action(clone.root, "pull_request", request.event)
    assert step.counts() == ["3", "2", "2"]

    assert "##[error]x ::set-output" in step.log
    assert len(step.commands()) == 5
    for command in step.commands():
        assert re.match(r"::(warning|notice) title=[\w ]+,file=[^,:]+,line=\d+::", command)
    html = MarkdownIt().render(step.summary)
    assert "&lt;img src=x&gt;" in html
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "h3", "p", "ul", "li", "code"}
    assert not (clone.root / "ran").exists()

    (clone.root / "secrets.py").unlink()
    assert "2 failed in" in clone.run("sh", step.outputs["test-script"]).stdout
    assert not (clone.root / "ran").exists()


def test_a_huge_change_stays_within_githubs_limits(shop: Repository) -> None:
    test = "import shop\ndef test_it(): shop.tax(1)\n"
    folder = "/".join(["tests", "d" * 200, "e" * 200, "f" * 200])
    shop.write({f"{folder}/test_{number}.py": test for number in range(200)})
    name = "n" * 60_000
    shop.write({"long.py": "".join(f"def {name}{n}(): return 1\n" for n in range(20))})
    shop.commit()
    shop.rename_tax()
    shop.replace("long.py", "return 1", "return 2")
    step = propose(shop).check()
    assert step.counts() == ["201", "201", "1"]
    assert len(step.summary.encode()) < 1 << 20
    assert "too long to show" in step.summary
    assert "`docs/guide.md:3` names" in step.summary
    assert len(step.commands()) == 11
    assert step.outputs["tests"] == ""
    assert Path(step.outputs["test-script"]).read_text().count(".py ") == 201


def test_the_binary_is_the_given_one_else_that_on_path(
    renaming: PullRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    binary = os.environ["INTEL_QUERY_BIN"]
    monkeypatch.setenv("INTEL_QUERY_BIN", "false")
    assert renaming.check({"binary": binary}).counts() == ONE_OF_EACH
    missing = renaming.check({"binary": "absent/intel-query"})
    assert missing.status == 0
    assert "absent/intel-query is no program" in missing.summary
    monkeypatch.delenv("INTEL_QUERY_BIN")
    (tmp_path / "intel-query").symlink_to(binary)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert renaming.check().counts() == ONE_OF_EACH


def test_with_no_binary_cargo_builds_the_actions_own_checkout(
    renaming: PullRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """The real crate takes minutes, so this checkout has one that runs the binary under test."""
    source = Repository(tmp_path / "action")
    shutil.copytree(PROJECT / "integrations/checks", source.root / "integrations/checks")
    forward = f"""
        fn main() {{
            use std::os::unix::process::CommandExt;
            let mut real = std::process::Command::new(r#"{os.environ["INTEL_QUERY_BIN"]}"#);
            drop(real.args(std::env::args_os().skip(1)).exec());
        }}
    """
    manifest = '[package]\nname = "intel-query"\nversion = "0.1.0"\nedition = "2021"\n'
    source.write({"Cargo.toml": manifest, "src/main.rs": "not Rust"})
    monkeypatch.delenv("INTEL_QUERY_BIN")
    monkeypatch.delenv("CARGO_TARGET_DIR", raising=False)
    folders = [one for one in os.get_exec_path() if not Path(one, "intel-query").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    clone = check_out(renaming.origin, renaming.merge)
    clone.write({"rust-toolchain.toml": "nonsense", ".cargo/config.toml": "nonsense"})

    def check() -> Step:
        return run_action(clone.root, "pull_request", renaming.event, action_path=source.root)

    failed = check()
    assert failed.status == 0
    assert "could not be built" in failed.summary
    source.write({"src/main.rs": forward})
    assert check().counts() == ONE_OF_EACH
    assert "Building" not in check().log


def test_the_documented_workflow_passes_actionlint(tmp_path: Path) -> None:
    if not shutil.which("actionlint") and not os.environ.get("CI"):
        pytest.skip("it needs actionlint, which `.ci/run` installs")
    page = (PROJECT / "docs/checks.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```yaml\n(name: .*?)```", page, re.DOTALL)
    project = Repository.empty(tmp_path / "project")
    shutil.copy(PROJECT / "action.yml", project.root)
    # actionlint checks the inputs and outputs of a local Action against its definition.
    local = example.replace("OWNER/REPOSITORY@COMMIT", "./")
    project.write({".github/workflows/impact.yml": local})
    linted = project.run("actionlint")
    assert linted.returncode == 0, linted.stdout
    project.replace(".github/workflows/impact.yml", "test-script", "nonsense")
    assert "nonsense" in project.run("actionlint").stdout
