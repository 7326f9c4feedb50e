"""What a client can ask, and what it gets."""

from __future__ import annotations

import pickle
import re
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from support import append, callers_of_tax, command_line, make_repository, names

import intel_query
from intel_query import Client, Unavailable

RESIDENT = {"mcp", "serve", "watch", "tui", "ui"}
NO_QUERIES = RESIDENT | {"setup", "publish", "export", "completions", "man", "help"}


def test_an_answer_is_that_of_the_command_line(client: Client, shop: Path) -> None:
    answer = client.query("callers", symbol="tax", depth=2)
    printed = command_line(shop, "callers", "tax", "--depth", "2")
    assert names(answer) == ["total", "test_total"]
    assert answer.data == printed["data"]
    assert answer.freshness["code"]["head"] == printed["freshness"]["code"]["head"]
    assert answer.schema_version == printed["schema_version"]


def test_one_process_sees_each_edit(client: Client, shop: Path) -> None:
    assert callers_of_tax(client) == ["total"]
    pid = client.pid
    for number in range(10):
        append(shop / "shop.py", f"def bill_{number}(): tax(1)\n")
        assert callers_of_tax(client)[-1] == f"bill_{number}"
    assert client.pid == pid


def test_every_query_of_the_command_line_is_offered(client: Client) -> None:
    usage = subprocess.check_output([intel_query.find_binary(), "--help"], text=True)
    commands = set(re.findall(r"^  ([a-z][a-z-]+)  ", usage, re.MULTILINE)) - NO_QUERIES
    assert {"callers", "cypher", "refresh"} < commands
    for command in commands:
        with pytest.raises(Unavailable, match="there is no argument `nonsense`"):
            client.query(command, nonsense=1)


@pytest.mark.parametrize("command", ["setup", "publish", "caller"])
def test_what_is_no_query_is_refused_with_the_list(client: Client, command: str) -> None:
    with pytest.raises(Unavailable) as refusal:
        client.query(command)
    assert refusal.value.reason == f"`{command}` is no query"
    assert "callers" in refusal.value.hint


def test_flags_lists_paths_and_keywords_are_arguments(client: Client, shop: Path) -> None:
    assert names(client.query("callers", symbol="tax", depth=2, no_tests=True)) == ["total"]
    assert names(client.query("symbols", text="t", kind={"class"})) == []
    assert client.query("importers", path=Path("shop.py")).data["total"] == 1
    assert client.query("refresh", class_="cpg").data["refreshed"][-1] == "cpg"
    assert names(client.query("search", text="tax", kind=["function", "method"]))[0] == "tax"
    assert client.query("flows", from_="input", to="os.system").data["results"] == []
    (shop / "shop.py").write_text("")
    assert client.query("impact", diff=True).data["broken_count"] > 0


def test_a_page_may_be_larger_than_a_servers(client: Client, shop: Path) -> None:
    append(shop / "shop.py", "".join(f"def f{number:04}(): tax(1)\n" for number in range(1500)))
    assert len(names(client.query("callers", symbol="tax", limit=2000))) == 1501
    page = client.query("callers", symbol="tax", limit=2, offset=3)
    assert names(page) == ["f0002", "f0003"]
    assert page.data["truncated"]


@pytest.mark.parametrize("ttl", [timedelta(hours=1), 3600, 3600.5, "1h", timedelta.max])
def test_within_a_ttl_the_old_answer_is_flagged(shop: Path, ttl: timedelta | float | str) -> None:
    with Client(shop, ttl=ttl, timeout=timedelta(seconds=20)) as client:
        client.query("callers", symbol="tax")
        append(shop / "shop.py", "def bill(): tax(1)\n")
        old = client.query("callers", symbol="tax")
        assert old.stale
        assert old.freshness["code"]["reason"] == "within_ttl"
        assert names(old) == ["total"]
        assert names(client.query("callers", symbol="tax", ttl=timedelta(0))) == ["total", "bill"]


def test_a_first_build_is_bounded_only_by_a_timeout_that_is_given(tmp_path: Path) -> None:
    files = {f"m{number}.py": "def tax(): pass\n" * 100 for number in range(100)}
    root = make_repository(tmp_path / "large", {**files, "intel.toml": 'timeout = "1ms"\n'})
    with Client(root) as client:
        assert not client.query("symbols", text="tax").stale
    other = Client(root, state_dir=tmp_path / "state")
    with other, pytest.raises(Unavailable, match="still being built"):
        other.query("symbols", text="tax", timeout=0.001)


def test_warnings_and_gaps_come_along(client: Client, shop: Path) -> None:
    (shop / "intel.toml").write_text("nonsense = 1\n")
    (shop / "page.hbs").write_text("{{tax price}}\n")
    answer = client.query("callers", symbol="tax")
    assert "nonsense" in answer.warnings[0]
    assert [gap["kind"] for gap in answer.gaps] == ["unread"]


def test_other_repositories_can_be_asked(client: Client, shop: Path, tmp_path: Path) -> None:
    other = make_repository(tmp_path / "other", {"a.py": "def tax_rate(): pass\n"})
    command_line(shop, "repos", "add", "shop", str(shop))
    command_line(shop, "repos", "add", "other", str(other))
    answer = client.query("symbols", text="tax", repo=["shop", "other"])
    assert sorted(names(answer)) == ["tax", "tax_rate"]
    assert set(answer.repos) == {"shop", "other"}
    assert names(client.query("symbols", text="tax", repo="other")) == ["tax_rate"]


def test_a_client_keeps_its_repository_when_the_current_folder_changes(
    shop: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(shop / "tests")
    with Client() as around, Client("..", state_dir="state") as relative:
        monkeypatch.chdir(tmp_path)
        assert callers_of_tax(around) == ["total"]
        assert callers_of_tax(relative) == ["total"]
    assert (shop / "tests/state/code.db").exists()


def test_a_refusal_names_its_cause_and_the_client_goes_on(client: Client, shop: Path) -> None:
    (shop / "intel.toml").write_text('timeout = "soon"\n')
    with pytest.raises(Unavailable, match="intel.toml"):
        client.query("status")
    (shop / "intel.toml").unlink()
    pid = client.pid
    for arguments, cause in [
        ({}, "`symbol` is missing"),
        ({"symbol": "tax", "limit": -1}, "`limit` must be a whole number"),
        ({"symbol": "tax", "ttl": timedelta(seconds=-1)}, "not a duration"),
        ({"symbol": "x" * 1_000_000}, "too long"),
        ({"symbol": "caf\udce9"}, "not valid Unicode"),
    ]:
        with pytest.raises(Unavailable, match=cause):
            client.query("callers", **arguments)
    with pytest.raises(TypeError, match="must be a str"):
        client.query("callers", symbol=b"tax")
    assert names(client.query("callers", symbol='a\n"b\u2028')) == []
    assert callers_of_tax(client) == ["total"]
    assert client.pid == pid


def test_a_client_with_a_bad_flag_says_which(shop: Path) -> None:
    with Client(shop / "absent") as client, pytest.raises(Unavailable, match="absent"):
        client.query("status")
    with Client(shop, ttl="soon") as client, pytest.raises(Unavailable, match="not a duration"):
        client.query("status")


def test_answers_and_refusals_can_be_sent_to_another_process(client: Client) -> None:
    answer = client.query("callers", symbol="tax")
    assert pickle.loads(pickle.dumps(answer)) == answer
    refusal = pickle.loads(pickle.dumps(Unavailable("the cause", "the cure")))
    assert refusal.hint == "the cure"
    assert str(refusal) == "the cause; the cure"
