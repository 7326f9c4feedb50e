"""Pages that follow edits, and say what is happening when there is nothing to show."""

import fcntl
import os
import shutil

from playwright.sync_api import expect

from repository import Repository
from store import TAX
from visiting import serious_findings


def take_out(errors, words):
    assert any(words in error for error in errors)
    errors[:] = [error for error in errors if words not in error]


def test_changes_follow_an_edit_and_a_commit_with_no_reload(page, url, store):
    page.goto(f"{url}/changes")
    expect(page.locator("main")).to_contain_text("No code has changed")
    page.evaluate("window.isFirstLoad = true")
    page.get_by_label("Compare with").fill("half-typed")

    store.replace("money/rates.py", "def tax", "def duty")
    expect(page.locator(".alarming")).to_contain_text("web/app.py:10")
    expect(page.get_by_label("Compare with")).to_have_value("half-typed")
    assert serious_findings(page) == []
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("pytest tests/test_rates.py")

    store.commit()
    expect(page.locator("main")).to_contain_text("No code has changed")
    assert page.evaluate("window.isFirstLoad")


def test_a_plan_follows_a_tick(page, url, store):
    page.goto(f"{url}/plan?id=duty")
    store.replace("plans/duty/section-02-rates.md", "[ ]", "[x]")
    expect(page.locator(".node.ready")).to_contain_text("Show it on bills")


def test_a_gap_is_shown(page, url, store):
    page.goto(f"{url}/{TAX}")
    expect(page.locator("#freshness")).to_contain_text("No gaps")
    store.write({"web/more.py": "def more(thing):\n    return thing.tax(1)\n", "a.ex": "tax(1)\n"})
    expect(page.locator("#notes")).to_contain_text("gap")
    expect(page.locator("main")).to_contain_text("a.ex")
    expect(page.locator("#notes")).not_to_contain_text("see unre")
    assert serious_findings(page) == []


def test_a_stale_page_says_so_and_catches_up(page, serve, store, monkeypatch):
    monkeypatch.setenv("INTEL_QUERY_TIMEOUT", "200ms")
    page.goto(f"{serve(store).url}/{TAX}")
    with open(store.root / ".intel/code.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        store.replace("web/app.py", "tax(1)", "tax(22)")
        expect(page.locator("#freshness")).to_contain_text("Stale")
        expect(page.locator("#notes")).to_contain_text("code")
        assert serious_findings(page) == []
    expect(page.locator("main")).to_contain_text("tax(22)")
    expect(page.locator("#freshness")).to_contain_text("Fresh")


def test_a_first_build_gives_way_to_the_page(page, serve, shop):
    (shop.root / ".intel").mkdir()
    with open(shop.root / ".intel/code.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        page.goto(serve(shop).url)
        expect(page.locator("h1")).to_have_text("Building the graph")
        assert serious_findings(page) == []
    expect(page.locator("h1")).to_have_text("café shop")


def test_an_empty_repository_says_what_to_do(page, serve, tmp_path):
    repository = Repository.empty(tmp_path / "new")
    url = serve(repository).url
    for view, words in {
        "routes": "No routes were found",
        "changes": "No code has changed",
        "plans": "There are no plans",
        "unused": "No unused code",
        "cycles": "There is no circle",
        "map": "Add a source file",
    }.items():
        page.goto(f"{url}/{view}")
        expect(page.locator("main")).to_contain_text(words)
    assert serious_findings(page) == []
    repository.write({"first.py": "x = 1\n"})
    expect(page.locator("a.name").first).to_have_text("first.py")


def test_a_wrong_address_or_revision_names_the_cause(page, url, errors):
    page.goto(f"{url}/changes?base=nowhere")
    expect(page.locator(".nothing")).to_contain_text("nowhere")
    for view in ["symbol?id=taxx", "plan?id=taxx", "page?path=taxx", "map?path=taxx"]:
        assert page.request.get(f"{url}/{view}").status == 404, view
        page.goto(f"{url}/{view}")
        expect(page.locator("main")).to_contain_text("Nothing is called taxx")
    assert serious_findings(page) == []
    assert page.goto(f"{url}/nowhere").status == 404
    take_out(errors, "404")


def test_an_error_names_the_cause_and_goes_when_that_is_mended(page, serve, tmp_path, errors):
    repository = Repository.empty(tmp_path / "new")
    repository.write({"first.py": "x = 1\n"})
    page.goto(f"{serve(repository).url}/drift")
    expect(page.locator("main")).to_contain_text("no commits yet")
    expect(page.locator("main")).to_contain_text("What to do: commit the files first.")
    assert serious_findings(page) == []
    repository.commit()
    expect(page.locator("main")).to_contain_text("Nothing has drifted")
    take_out(errors, "503")


def test_a_slow_page_says_that_it_is_coming(page, serve, store, tmp_path, monkeypatch):
    # This git is as slow as a long history, for as long as the brake is there.
    brake = tmp_path / "brake"
    git = tmp_path / "bin/git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\nwhile [ -e "{brake}" ]; do sleep 0.1; done\nexec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent), prepend=os.pathsep)
    url = serve(store).url
    brake.touch()
    page.goto(f"{url}/drift")
    expect(page.locator("h1")).to_have_text("Working on it")
    assert serious_findings(page) == []
    brake.unlink()
    expect(page.locator("main")).to_contain_text("old_fee")


def test_a_lost_server_is_announced_and_found_again(page, serve, store, errors):
    first = serve(store)
    page.goto(f"{first.url}/{TAX}")
    first.stop()
    expect(page.get_by_role("alert")).to_contain_text("Start it again")
    expect(page.locator("#freshness")).to_be_hidden()
    assert serious_findings(page) == []

    store.replace("web/app.py", "tax(1)", "tax(22)")
    serve(store, "serve", "--listen", first.address)
    expect(page.locator("main")).to_contain_text("tax(22)")
    expect(page.get_by_role("alert")).to_be_hidden()
    take_out(errors, "net::ERR_")


def test_a_browser_signs_in_with_the_token(page, serve, store, errors, monkeypatch):
    token = os.urandom(16).hex()
    monkeypatch.setenv("INTEL_QUERY_SERVE_TOKEN", token)
    server = serve(store, "serve", "--listen", "0")
    assert page.goto(f"{server.url}/{TAX}").status == 401
    assert "store" not in page.content()
    assert serious_findings(page) == []
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the token.")

    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("h1.symbol")).to_contain_text("tax")
    store.replace("web/app.py", "tax(1)", "tax(22)")
    expect(page.locator("main")).to_contain_text("tax(22)")
    [cookie] = page.context.cookies()
    assert cookie["httpOnly"]
    assert token not in cookie["value"]
    take_out(errors, "401")


def test_ui_opens_the_browser_at_its_address(serve, store, tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    os.mkfifo(opened)
    program = tmp_path / "browser"
    program.write_text(f'#!/bin/sh\necho "$1" >"{opened}"\n')
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    first = serve(store, "ui")
    assert opened.read_text().strip() == first.url
    assert serve(store, "ui", "--no-open").url != first.url
