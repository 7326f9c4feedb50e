"""What each view shows, and the ways from one to another."""

import pytest
from playwright.sync_api import expect

from store import TAX, VIEWS
from visiting import serious_findings


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_every_view_is_fresh_accessible_and_fits(page, url, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for view, words in VIEWS.items():
        page.goto(f"{url}/{view}")
        expect(page.locator("main")).to_contain_text(words)
        expect(page.locator("#freshness")).to_contain_text("Fresh")
        assert serious_findings(page) == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
    ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
    red = int(ground.removeprefix("rgb(").split(",")[0])
    assert (red < 128) == (scheme == "dark")


def test_axe_would_find_a_fault(page, url):
    page.goto(url)
    page.evaluate("document.querySelector('.brand img').removeAttribute('alt')")
    assert [finding[0] for finding in serious_findings(page)] == ["image-alt"]


def test_the_map_leads_down_to_a_file_and_its_names_lead_on(page, url):
    page.goto(url)
    upper = page.locator(".node", has_text="web").bounding_box()
    lower = page.locator(".node", has_text="money").bounding_box()
    assert upper["y"] < lower["y"]
    expect(card(page, "Set apart")).to_contain_text("tests")

    page.locator(".node", has_text="money").click()
    page.locator(".node", has_text="rates.py").click()
    expect(page.locator(".source .k").first).to_have_text("from")
    expect(page.locator(".source .c")).to_have_text("# by law")
    page.locator(".source").get_by_role("link", name="rounded").click()
    expect(page.locator("h1")).to_contain_text("rounded")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("rates.py")


def test_a_symbol_has_all_that_is_around_it(page, url):
    page.goto(f"{url}/{TAX}")
    expect(card(page, "Used by")).to_contain_text("return tax(1)")
    expect(card(page, "Calls")).to_contain_text("rounded")
    expect(card(page, "Tests")).to_contain_text("test_tax")
    expect(card(page, "Plans")).to_contain_text("Add the rate")
    card(page, "Docs").get_by_role("link").click()
    expect(page.locator(".line.marked")).to_have_text("Call `rates.tax` first.")


def test_a_name_of_two_symbols_shows_the_users_of_one(page, url, store):
    store.write({"web/levy.py": "def tax():\n    pass\n\n\ndef levy():\n    tax()\n"})
    page.goto(f"{url}/symbol?id=tax")
    expect(card(page, "The name also matches")).to_contain_text("web/levy.py")
    expect(card(page, "Used by")).not_to_contain_text("levy")


def test_a_hub_is_drawn_by_folder(page, url, store):
    caller = "from money.rates import tax\n\n\ndef pay():\n    return tax(1)\n"
    store.write({f"shop{shop}/till{till}.py": caller for shop in range(20) for till in range(5)})
    page.goto(f"{url}/{TAX}")
    expect(page.locator(".node.rest")).to_contain_text("more")
    assert page.locator(".node").count() < 15
    page.locator(".node.folder").first.click()
    expect(page.locator(".node", has_text="pay")).to_have_count(5)


def test_a_plan_says_what_is_ready_and_leads_to_a_package(page, url):
    page.goto(f"{url}/plans")
    expect(page.get_by_role("progressbar", name="1 of 3 sections complete")).to_be_visible()
    page.get_by_role("link", name="Charge duty").click()
    expect(page.locator(".node.ready")).to_contain_text("Add the rate")
    expect(card(page, "Ready to start")).not_to_contain_text("Show it on bills")
    page.locator(".node.ready").click()
    expect(card(page, "Code")).to_contain_text("def tax(price)")


def test_drift_has_the_line_and_the_commit(page, url, store):
    page.goto(f"{url}/drift")
    expect(page.locator(".commit code")).to_have_attribute("title", store.git("rev-parse", "HEAD"))
    page.get_by_role("link", name="docs/guide.md:5").click()
    expect(page.locator(".line.marked")).to_have_text("Add `old_fee` to it.")


def test_the_keyboard_alone_finds_and_opens_a_symbol(page, url):
    page.goto(url)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator(".node:focus")).to_have_count(1)
    expect(page.locator(".edge.lit")).to_have_count(1)

    page.keyboard.press("/")
    page.keyboard.type("rounded")
    expect(page.locator(".lead")).to_have_text("For “rounded”")
    assert page.url == f"{url}/search?q=rounded"
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1.symbol")).to_contain_text("rounded")


def test_text_from_the_repository_stays_text(page, url, store):
    tag = "<img src=x onerror=alert(1)>"
    folder = f'"{tag}&#'
    store.write(
        {
            f"{folder}/README.md": f"# A\n\nIt has `{tag}` in it.\n",
            f"{folder}/a.py": f'from money.rates import tax\ndef a():\n    tax("{tag}\u202e")\n',
            "plans/odd.md": f"# `{tag}`\n\n## 1. `{tag}`\n\n- [ ] `{tag}`\n",
        }
    )
    for view in ["map", TAX, "changes", "plans", "plan?id=odd", f"search?q={tag}"]:
        page.goto(f"{url}/{view}")
        expect(page.locator("main")).to_contain_text(tag)
        assert page.locator("main img").count() == 0, view
    page.goto(url)
    page.locator("a.name", has_text="img").first.click()
    page.locator("a.name", has_text="a.py").first.click()
    expect(page.locator(".source .s")).to_have_text(f'"{tag}\\u{{202e}}"')


def test_the_policy_refuses_a_script_in_the_page(page, url, errors):
    page.goto(url)
    with page.expect_console_message():
        page.evaluate(
            """const script = document.createElement('script');
            script.textContent = 'window.hasRun = true';
            document.body.append(script)"""
        )
    assert page.evaluate("window.hasRun") is None
    assert "Content Security Policy" in errors.pop()
