"""A real Chromium, `$CHROMIUM` or else the one on the path, and servers for it to visit."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from repository import Repository
from store import STORE
from visiting import Server

# A debug build on a busy machine is slow, and no test here is about speed.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def errors():
    """What the console has complained of. A test that expects a complaint takes it out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(browser, errors):
    def note(message):
        if message.type in ("error", "warning"):
            errors.append(message.text)

    def note_if_foreign(request):
        if not request.url.startswith("http://127.0.0.1:"):
            errors.append(f"a request to {request.url}")

    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    opened = context.new_page()
    opened.on("console", note)
    opened.on("pageerror", lambda error: errors.append(str(error)))
    opened.on("request", note_if_foreign)
    yield opened
    context.close()


@pytest.fixture
def serve(page):
    """Starts a server in a repository."""
    started = []

    def start(repository, *arguments):
        started.append(Server(repository, *arguments))
        return started[-1]

    yield start
    # A page that outlived its server would complain of that.
    page.close()
    for server in started:
        server.stop()


@pytest.fixture
def store(tmp_path):
    """Its page names `old_fee`, which the second commit has removed."""
    repository = Repository.empty(tmp_path / "store")
    repository.write(STORE)
    repository.commit()
    repository.replace("money/rates.py", "\n\ndef old_fee():\n    return 2\n", "")
    repository.commit()
    assert repository.run(os.environ["INTEL_QUERY_BIN"], "refresh").returncode == 0
    return repository


@pytest.fixture
def url(serve, store):
    return serve(store).url
