"""The pages in a real Chromium."""

import re

import pytest

from daemons.web.pages.wording import acted_on
from tests.chromium import chromium, new_page
from tests.graphs import Sketch

MARKUP = '</title></textarea></svg>"><img class="planted" src="x"><b class="planted">{{ 7 * 7 }}</b>'
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    """Signed in. No page may call another host, break its policy or fail in a script."""
    complaints = []
    page = new_page(browser, complaints)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.expose_function("complain", lambda directive: complaints.append(directive))
    page.add_init_script("addEventListener('securitypolicyviolation', e => complain(e.violatedDirective))")
    page.goto(site.link)
    yield page
    page.context.close()
    assert complaints == []


def press(page, key):
    """Gives the id of the finding that the key leads to."""
    with page.expect_navigation():
        page.keyboard.press(key)
    return next(iter(re.findall(r"/findings/(\w+)", page.url)), None)


def expired(world, count):
    graph = Sketch()
    for i in range(count):
        graph.claim(f"c{i}", valid_until="2020")
    world.load(graph)
    world.run("staleness")
    return [record.id for record in world.queue()]


def test_a_review_by_keyboard_ends_with_the_daemon_pausing_itself(world, page):
    first, second, third, *_ = expired(world, 12)
    page.reload()
    for key in "jjk":
        page.keyboard.press(key)
    assert press(page, "Enter") == first
    assert press(page, "s") == second
    assert press(page, "a") == third
    assert (world.status(first), world.status(second)) == ("open", "confirmed")
    assert press(page, "u") == second
    assert world.status(second) == "open"

    page.locator(".decide textarea").focus()
    page.keyboard.type("a rash guess")
    page.keyboard.press("Escape")
    assert press(page, "r") == third
    (rejected,) = world.events("finding.rejected")
    assert (rejected["subject"], rejected["actor"], rejected["reason"]) == (second, "Ada", "a rash guess")

    while not page.get_by_role("alert").count():
        assert press(page, "r"), "the queue ran out before the daemon paused"
    assert "staleness" in page.get_by_role("alert").inner_text()
    assert len(world.events("daemon.paused")) == 1

    page.get_by_role("link", name="resume it").click()
    card = page.locator("#staleness")
    assert "rejected 100%" in card.locator(".plot").text_content()
    card.get_by_role("button", name="Resume staleness").focus()
    press(page, "Enter")
    assert card.locator(".tag").inner_text() == "Active"


def test_a_move_keeps_what_was_typed_and_is_previewed_and_applied_without_javascript(world, site, browser):
    (id_,) = expired(world, 1)
    page = new_page(browser, java_script_enabled=False)
    page.goto(site.link)
    page.goto(f"{site.url}/findings/{id_}")
    move = page.locator("#move-1")
    move.locator("summary").first.click()
    until = move.locator("[name='with.valid_until']")
    until.fill("soon")
    move.get_by_role("button", name="Apply").click()
    assert "Nothing was changed" in page.get_by_role("alert").inner_text()
    assert until.input_value() == "soon"
    until.fill("2999")
    move.get_by_role("button", name="Preview").click()
    assert "2999" in move.locator(".changes").inner_text()
    assert world.status(id_) == "open"
    move.get_by_role("button", name="Apply").click()
    assert "Nothing waits for you" in page.locator("main").inner_text()
    assert world.cypher("MATCH (c:Claim) RETURN c.valid_until AS until") == [{"until": "2999"}]
    page.context.close()


def test_markup_stays_text_and_every_page_fits_a_phone(world, site, page):
    graph = Sketch().claim("m", MARKUP, valid_until="2020", by="writer").node("Author", "writer", name=MARKUP)
    graph.node("Source", "s", title=MARKUP, url="javascript:void(0)").link("m", "CITES", "s")
    world.load(graph.claim("long", "W" * 5000).support(["m", *(f"p{i}" for i in range(8))], "long"))
    world.run("staleness")
    (record,) = world.queue()
    world.decide("note", record.id, MARKUP)
    site.client.post("/daemons/staleness/pause", data={"reason": MARKUP})
    page.set_viewport_size(PHONE)
    pages = ["/", f"/findings/{record.id}", "/claim?id=m", "/claim?id=long", "/daemons", "/digest", "/log"]
    for path in [*pages, f"/claim?id={MARKUP}"]:
        page.goto(site.url + path)
        assert "</textarea></svg>" in page.locator("main").text_content(), path
        assert page.locator(".planted, [href^='javascript']").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
    for path in (f"/?search={MARKUP}", f"/log?subject={MARKUP}"):
        page.goto(site.url + path)
        assert page.get_by_role("searchbox").input_value() == MARKUP


def test_a_move_names_its_links_by_the_claims_texts():
    links = ["a1:SUPPORTS:x:1", "a2:SUPPORTS:x:1", "a3:ATTACKS:x:1", "x:1:PREMISE_OF:a4", "a5:UNDERCUTS:a1"]
    assert acted_on([("link", link) for link in links], {"1": "Other.", "x:1": "Rain."}) == [
        ("Support for", "Rain.", 2),
        ("Attack on", "Rain.", 1),
        ("Premise", "Rain.", 1),
        ("Link a5:UNDERCUTS:a1", "", 1),
    ]


def test_a_bug_gives_a_page_with_the_policy_and_without_its_details(site, monkeypatch):
    monkeypatch.setattr("daemons.api.log.Log.digest", lambda _: {}["private"])
    answer = site.client.get("/digest")
    assert (answer.status_code, "Go to the queue" in answer.text) == (500, True)
    assert "private" not in answer.text
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
