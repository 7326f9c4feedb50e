"""The entry for plan tooling."""

from __future__ import annotations

import json
from datetime import timedelta
from pathlib import Path

import pytest
from support import SHOP, append, command_line, make_repository

from intel_query import Answer, Unavailable, heal_section_package

NOW = timedelta(0)


def open_items(answer: Answer) -> list[str]:
    return [item["text"] for item in answer.data["package"]["open_items"]]


def test_it_returns_the_stored_package_and_heals_it_past_the_ttl(shop: Path) -> None:
    plan = shop / "plans/billing"
    first = heal_section_package(plan, "02", freshness_ttl=NOW)
    assert not first.stale
    assert first.data["changed"] == "content"
    assert open_items(first) == ["Round `tax`"]
    assert json.loads(Path(first.data["path"]).read_bytes())["package"] == first.data["package"]
    printed = command_line(shop, "package", "billing", "02")["data"]
    assert printed["generated_at_sha"] == first.data["generated_at_sha"]
    assert printed["changed"] == "nothing"

    append(plan / "section-02-tax.md", "- [ ] Print it\n")
    old = heal_section_package(plan, "02", freshness_ttl=timedelta(hours=1))
    assert old.stale
    assert old.freshness["package"]["reason"] == "within_ttl"
    assert old.data["generated_at_sha"] == first.data["generated_at_sha"]

    new = heal_section_package(plan, "02", freshness_ttl=NOW)
    assert not new.stale
    assert open_items(new) == ["Round `tax`", "Print it"]
    assert new.data["generated_at_sha"] != first.data["generated_at_sha"]


def test_the_repository_is_the_one_around_the_plan(
    shop: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    elsewhere = make_repository(tmp_path / "elsewhere", SHOP)
    (shop / "intel.toml").write_text("[packages]\nbeside_plans = true\n")
    monkeypatch.chdir(elsewhere)
    healed = heal_section_package(f"../{shop.name}/plans/billing", "02", freshness_ttl=NOW)
    assert Path(healed.data["path"]).parent == shop.resolve() / "plans/billing"
    assert not (elsewhere / ".intel").exists()


def test_a_one_file_plan_is_named_by_its_file(shop: Path) -> None:
    plan = shop / "plans/refunds.md"
    plan.write_text(
        "# Refunds\n\n## 1. Totals\n\n- [ ] Negate `total`\n\n## 2. Mail\n\n- [ ] Send\n"
    )
    assert open_items(heal_section_package(plan, "1", freshness_ttl=NOW)) == ["Negate `total`"]


def test_a_damaged_store_is_rebuilt_with_a_warning(shop: Path) -> None:
    heal_section_package(shop / "plans/billing", "02", freshness_ttl=NOW)
    (shop / ".intel/code.db").write_bytes(b"nonsense" * 1000)
    healed = heal_section_package(shop / "plans/billing", "02", freshness_ttl=NOW)
    assert not healed.stale
    assert "rebuilt" in " ".join(healed.warnings)


@pytest.mark.parametrize(
    ("plan", "section", "ttl", "reason", "hint"),
    [
        ("plans/absent", "02", NOW, "is no plan", "plans.dirs"),
        ("tests", "02", NOW, "is no plan", "plans.dirs"),
        ("plans/billing", "09", NOW, "no section `09`", "plan-status"),
        ("plans/billing", "02", timedelta(seconds=-1), "not a duration", "freshness_ttl"),
    ],
)
def test_a_refusal_has_a_reason_and_a_hint(
    shop: Path, plan: str, section: str, ttl: timedelta, reason: str, hint: str
) -> None:
    with pytest.raises(Unavailable) as refusal:
        heal_section_package(shop / plan, section, freshness_ttl=ttl)
    assert reason in refusal.value.reason
    assert hint in refusal.value.hint


def test_a_section_is_not_named_by_a_number(shop: Path) -> None:
    with pytest.raises(TypeError, match='such as "02"'):
        heal_section_package(shop / "plans/billing", 2, freshness_ttl=NOW)
