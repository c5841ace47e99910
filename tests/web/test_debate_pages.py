"""The pages and routes for debates, search, edits and the team."""

import httpx2
from axe_playwright_python.sync_playwright import Axe

from daemons.api.claims import Edit
from daemons.model.actor import Person
from tests.chromium import chromium, new_page
from tests.debates.test_debates import town
from tests.graphs import Sketch
from tests.web.filling import Page

MARKUP = "<img src=x onerror=alert(1)> Lorries </details> jam the lane."


def test_a_debate_is_read_searched_and_edited_on_a_phone_and_by_keys(world, site):
    world.load(town().claim("late", MARKUP))
    world.run()
    with chromium() as browser:
        page, axe = new_page(browser, viewport={"width": 360, "height": 740}, bypass_csp=True), Axe()

        def sound():
            assert page.locator("main img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert (found := axe.run(page)).violations_count == 0, found.generate_report()

        def focused(*keys):
            for key in keys:
                page.keyboard.press(key)
            return page.evaluate("document.activeElement.textContent")

        page.goto(f"{site.link}&then=/debates")
        sound()
        page.click("text=Cars")
        page.wait_for_selector(".map-tools:not([hidden])")
        assert focused("j", "ArrowDown") == "The air would be cleaner."
        assert focused("ArrowLeft", "ArrowLeft", "ArrowDown") == "The high street should close to cars."
        assert not page.is_visible(f".map >> text={MARKUP}")
        assert focused("n") == "Shops would take more money."
        assert "Termini: empirical 1" in page.inner_text("#ends").replace("\n", " ")
        sound()
        folds = "[...document.querySelectorAll('[data-fold]')].map(fold => fold.open).concat(scrollY)"
        page.click("summary:has-text('Unanswered objections')")
        left = page.evaluate(folds)
        with page.expect_navigation():
            page.evaluate("document.querySelector('.map .text').click()")
        page.go_back()
        assert page.evaluate(folds) == left and left[-1] > 0

        page.fill("[name=q]", "pool")
        page.keyboard.press("Enter")
        page.wait_for_selector(".results")
        sound()
        page.click(".results .said")
        page.click("summary:has-text('Cite a source')")
        page.fill("details[open] [name$='with.url']", "https://example.org/a")
        page.fill("details[open] [name$='with.published']", "soon")
        page.click("details[open] button:has-text('Apply')")
        assert page.input_value("[aria-invalid]") == "soon"
        assert "soon" in page.inner_text("label:has([aria-invalid]) + .fault")
        sound()
        page.click("summary:has-text('Cite a source')")
        page.click("summary:has-text('Give it a reason')")
        page.fill("details[open] [name$='with.text']", "the air would be cleaner")
        page.click("text=Use this one")
        page.wait_for_selector("[name$='pick.premise']:checked")
        page.click("#form-move-support button:has-text('Apply')")
        page.wait_for_selector("text=You chose to add")
        assert "open.” This joins two debates" in page.inner_text("main")
        assert page.input_value("[name$='with.published']") == "soon"
        assert len(world.client.debates.listed()["debates"]) == 1
        page.click(".notice button:has-text('Undo')")
        page.wait_for_selector("text=The graph is as it was before")

        page.goto(site.url)
        assert focused("j", "x", "j", "x")
        page.fill("[name$=until]", "never")
        page.click("text=Snooze the ticked")
        assert page.input_value("[aria-invalid]") == "never"
        assert page.locator(".tick :checked").count() == 2
        page.click("text=Assign the ticked")
        page.wait_for_selector("text=Assigned 2 findings")
        assert len(world.client.findings.ids(assignee="Ada")) == 2


def test_the_api_gives_it_all_and_a_read_only_token_only_looks(world, site):
    world.load(town())
    world.run()
    api, reword = site.client, {"move": "reword", "arguments": {"text": "Open it."}}
    assert [one["id"] for one in api.get("/api/debates?limit=1").json()["debates"]] == ["close"]
    flagged = api.post("/api/claims/swim/flag", json={"reason": "Who says?"}).json()["id"]
    assert [one["id"] for one in api.get("/api/findings?debate=pool").json()["findings"]] == [flagged]
    assert api.post("/api/findings", json={"action": "accept", "ids": [flagged]}).status_code == 400
    world.client.reviewers.add(Person("Bo"))
    assert api.post("/api/findings", json={"action": "assign", "ids": [flagged], "to": "Bo"}).json()[
        "outcomes"
    ][0]["done"]
    assert api.post("/api/claims/pool/edit", json={"move": "reword"}).json()["field"] == "text"
    made = api.post("/api/claims/pool/edit", json=reword).json()
    assert api.get("/api/debates/swim").json()["title"] == "Open it."
    assert api.post(f"/api/findings/{made['id']}/undo").status_code == 200
    theirs = world.client.claims.edit(Person("Bo"), Edit("pool", "reword", [("text", "Fill it.")]))
    assert api.post(f"/api/findings/{theirs.id}/undo").status_code == 409
    Page.at(site, "/claim?id=pool").press(f"undo-{theirs.id}:undo")
    assert world.client.claims.show("pool")["text"] != "Fill it."

    token = world.json("reviewer", "add", "Cy", "--read-only")["token"]
    assert world.client.reviewers.tokens.holder(token) == Person("Cy")
    events = len(world.events())
    with httpx2.Client(
        base_url=site.url, headers={"Authorization": f"Bearer {token}"}, trust_env=False
    ) as cy:
        pages = ("/", "/debate?id=pool", "/claim?id=pool", f"/findings/{flagged}", "/daemons")
        for path in (*pages, "/api/search?q=pool"):
            assert (got := cy.get(path)).status_code == 200
            assert 'name="send"' not in got.text
        assert cy.post("/api/claims/pool/preview", json=reword).status_code == 200
        for path, body in {
            "claims/pool/edit": reword,
            "claims/pool/flag": {"reason": "No."},
            f"findings/{flagged}/note": {"reason": "No."},
            "findings": {"action": "reject", "ids": [flagged]},
            "daemons/staleness/pause": {},
            "daemons/staleness/run": {},
        }.items():
            assert cy.post(f"/api/{path}", json=body).status_code == 403
    assert len(world.events()) == events


def test_an_objection_under_two_parents_is_listed_once(world, site):
    world.load(Sketch().support("a", "top").support("b", "top").attack("con", "a").attack("con", "b"))
    listed = site.client.get("/debate?id=top").text.partition("Unanswered objections")[2]
    assert listed.partition("</details>")[0].count("<li>") == 1
