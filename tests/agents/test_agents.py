"""An agent proposes under a daemon's brakes: through the `Client`, over HTTP, and by MCP."""

import asyncio
import json
import sys
from dataclasses import replace

import mcp
import pytest

import daemons
from daemons import Edit, Proposal, Request
from daemons.errors import BadInput, Forbidden, NotFound, Refused, TooMany
from daemons.model.actor import Agent, Person
from daemons.review.proposals import plain
from daemons.runs.snapshot import decided
from daemons.service.chores import tend_flags
from tests.debates.test_debates import town
from tests.manual import PAGES

SCOUT, ADA = Agent("scout"), Person("Ada")
EACH_KIND = {
    "support": {"other": "air"},
    "attack": {"other": "rent"},
    "premise": {"text": "Children learn to swim there."},
    "objection": {"text": "It loses money."},
    "assumption": {"other": "swim", "text": "What people enjoy should be kept."},
    "source": {"url": "https://example.org/pool", "published": "2025"},
    "same": {"other": "close"},
    "kind": {"value": "policy"},
    "terminus": {"value": "value"},
    "split": {"parts": ["The pool should exist.", "It should be open to all."]},
    "question": {"text": "Who would use a pool?"},
}


def proposal(kind, **more):
    return Proposal(kind, "pool", "It follows.", **(more or EACH_KIND[kind]))


@pytest.fixture
def agents(world):
    world.configure("[nli]\nenabled = false\n[agents]\nmax_open = 6\nwrites_per_hour = 14")
    world.load(town())
    world.cli("agent", "add", "Scout", "--as", "Ada", "--may-inquire")
    return world.client.agents


def test_each_kind_changes_nothing_until_it_is_accepted_and_is_undone_exactly(world, agents):
    before = world.export()
    for kind in EACH_KIND:
        words = agents.preview(SCOUT, proposal(kind))["change_in_words"]
        made = agents.propose(SCOUT, proposal(kind))
        assert (made.change_in_words, bool(words), world.export()) == (words, True, before)
        world.decide("accept", made.id)
        assert world.export() != before
        stamps = world.cypher(
            "MATCH (n:Claim|Argument|Source)-[r]-() WHERE r.accepted_by = 'Ada' RETURN DISTINCT r.daemon "
            "AS by"
        )
        assert stamps in ([], [{"by": "agent:scout"}])
        world.decide("undo", made.id)
        assert world.export() == before
    view = world.client.findings.show(made.id)
    assert (view["basis"], view["agent"], view["kind"], view["summary"]) == (
        "said",
        "scout",
        "question",
        "It follows.",
    )
    assert {signal["mechanism"] for signal in view["signals"]} == {"lexical", "embedding"}
    world.cli("audit")


def test_a_refusal_says_what_to_change(world, agents):
    for wrong, field, said in [
        (proposal("support", text="Words"), "text", "it goes with premise or objection"),
        (proposal("attack", other="swim"), "other", "it tells for that claim already"),
        (proposal("same", other="nothing"), "other", "Search for one"),
        (proposal("premise", text="rents WOULD rise"), "text", "claim rent says this already"),
        (proposal("attack", other="pool"), "other", "must differ"),
        (proposal("assumption", other="swim"), "text", "assumption needs it"),
        (proposal("assumption", other="air", text="So."), "other", "must be a premise of an argument"),
        (proposal("split", parts=["One."]), "parts", "give 2 to 6"),
        (proposal("kind", value="opinion"), "value", "is not a kind"),
        (replace(proposal("terminus"), claim="air"), "claim", "a person has set its terminus"),
        (replace(proposal("kind"), reason=" "), "reason", "say why"),
        (replace(proposal("kind"), kind="reword"), "kind", "cannot be proposed"),
    ]:
        with pytest.raises(BadInput, match=said) as refused:
            agents.propose(SCOUT, wrong)
        assert refused.value.field == field
    with pytest.raises(Refused, match="cycle"):
        agents.propose(SCOUT, Proposal("support", "swim", "So.", other="pool"))
    late = agents.propose(SCOUT, proposal("support", other="close"))
    world.client.claims.edit(ADA, Edit("close", "support", [("premise", "pool")]))
    with pytest.raises(Refused, match="cycle"):
        world.decide("accept", late.id)
    for name in ("scout", "agent:scout"):
        world.cli("reject", late.id, "--as", name, code=1)
    world.cli("agent", "add", "staleness", "--as", "Ada", code=2)


def test_rejections_stick_and_pause_it_and_its_cap_and_rate_hold(world, agents):
    world.cli("agent", "add", "twin", "--as", "Ada")
    made = [agents.propose(SCOUT, proposal("question", text=f"Is {n} enough?")) for n in range(3)]
    for agent, error in ((SCOUT, "3 questions about this claim wait"), (Agent("twin"), "--may-inquire")):
        with pytest.raises(Refused, match=error):
            agents.propose(agent, proposal("question"))
    made += [agents.propose(SCOUT, proposal(kind)) for kind in ("objection", "support")]
    flag = world.client.claims.flag(SCOUT, "pool", "It is on the wrong side.")
    with pytest.raises(Refused, match="its cap"):
        agents.propose(SCOUT, proposal("kind"))
    assert "paused itself" in world.cli("reject", *(one.id for one in made), "--as", "Ada").stdout
    assert [(one["name"], one["state"], one["open"]) for one in world.json("status")["agents"]] == [
        ("agent:scout", "paused", 1),
        ("agent:twin", "active", 0),
    ]
    assert decided(world.space, [rule for daemon in world.space.daemons for rule in daemon.rules]) == []
    with pytest.raises(Refused, match="is paused"):
        agents.propose(SCOUT, proposal("kind"))
    world.cli("resume", "scout")
    with pytest.raises(TooMany):
        for _ in range(9):
            world.client.findings.decide(SCOUT, Request("note", flag.id, "Again"))
    world.wait(days=91)
    tend_flags(world.space)
    assert world.status(flag.id) == "expired"
    world.cli("purge", "agent:scout", "--yes")
    for agent in (SCOUT, Agent("twin")):
        with pytest.raises(Refused, match="is rejected"):
            agents.propose(agent, proposal("objection", text="it  LOSES money"))
    world.cli("agent", "revoke", "scout")
    with pytest.raises(Forbidden, match="revoked"):
        agents.propose(SCOUT, proposal("kind"))


def test_proposals_that_overlap_are_each_decided_on_what_is_left(world, agents):
    cited = [agents.propose(SCOUT, replace(proposal("source"), claim=claim)) for claim in ("pool", "rent")]
    asked = [agents.propose(SCOUT, replace(proposal("question"), claim=claim)) for claim in ("pool", "rent")]
    sides = [agents.propose(SCOUT, proposal(kind, other="air")) for kind in ("support", "attack")]
    before = world.export()
    assert [world.decide("accept", one.id).status for one in (cited[0], asked[0], sides[0])] == 3 * [
        "accepted"
    ]
    assert len(world.client.findings.preview(cited[1].id)["change"]) == 1
    assert [world.decide("accept", one.id).status for one in (cited[1], asked[1], sides[1])] == [
        "accepted",
        "resolved",
        "resolved",
    ]
    for one in (*reversed(cited), asked[0], sides[0]):
        world.decide("undo", one.id)
    assert world.export() == before


def test_a_rejection_sticks_in_any_spelling_and_for_the_daemons_too(world, agents):
    world.decide("reject", agents.propose(SCOUT, proposal("source", doi="10.1000/182", url="a.org/1")).id)
    for spelt in ({"url": "https://doi.org/10.1000/182"}, {"url": "http://WWW.a.org/1?utm_source=x#top"}):
        with pytest.raises(Refused, match="is rejected"):
            agents.propose(SCOUT, proposal("source", **spelt))
    for other in ("b.org/2", "c.org/3"):
        agents.propose(SCOUT, proposal("source", url=other))
    world.decide("reject", (same := agents.propose(SCOUT, proposal("same"))).id)
    rules = [rule for daemon in world.space.daemons for rule in daemon.rules]
    assert [record.id for record in decided(world.space, rules)] == [same.id]
    assert plain("Cafe\u0301-goers, 2-3!") == plain("café goers 2 3")
    assert len({*map(plain, ("x -3%", "x 3%", "x 3", "x > 3", "x < 3", "दिन", "दान"))}) == 7


def test_a_proposal_comes_back_with_its_claims_words_and_outlives_its_agent(world, agents):
    made = [agents.propose(SCOUT, proposal("premise", text=f"It has {n} lanes.")) for n in range(5)]
    edit = world.client.claims.edit(Person("Bo"), Edit("pool", "reword", [("text", "Build a lido.")]))
    tend_flags(world.space)
    assert world.status(made[0].id) == "invalidated"
    world.decide("undo", edit.id, name="Bo")
    tend_flags(world.space)
    assert world.status(made[0].id) == "open"
    for taken in ("bo", "sc-out"):
        assert "a name of its own" in world.cli("agent", "add", taken, "--as", "Ada", code=2).stderr
    assert "an agent's name" in world.cli("reviewer", "add", "Scout", code=2).stderr
    agents.revoke(ADA, "scout")
    assert [world.decide("reject", one.id).paused for one in made] == 5 * [None]


def test_an_agents_pages_are_bounded_over_http(world, agents, site, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with daemons.connect(site.url, token=agents.add(ADA, "scout")["token"]) as scout:
        assert scout.findings.page([], 0, 10**6)["limit"] == 100
        with pytest.raises(Forbidden):
            scout.findings.queue()


def test_the_real_process_serves_the_sdks_client(world, agents):
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "daemons", "mcp", "--agent", "scout"], env=world.environment()
    )

    async def converse():
        async with mcp.Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert all(tool.description and tool.output_schema for tool in tools)
            assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {
                "propose",
                "flag",
                "note",
            }
            assert [one["id"] for one in (await call("list_debates"))["debates"]] == ["close", "pool"]
            page = await call("get_debate", debate="Cars", offset=1, limit=1)
            assert (page["rows"][0]["parent"], page["next_offset"], "data" in page["notice"]) == (
                "close",
                2,
                True,
            )
            assert (await call("search_claims", query="pool"))["claims"][0]["id"] == "pool"
            assert [
                (one["side"], one["conclusion"]["id"]) for one in (await call("get_claim", id="air"))["tells"]
            ] == [("against", "late"), ("for", "close")]
            kind = {"kind": "kind", "claim": "pool", "reason": "It says should.", "value": "policy"}
            assert (await call("propose", proposal=kind, preview=True))["id"] is None
            for tool in tools:
                taken = ", ".join(tool.input_schema["properties"])
                assert f"takes no 'dry_run'; it takes {taken}" in await call(tool.name, dry_run=True)
                assert tool.input_schema["additionalProperties"] is False
            assert "takes no 'dry_run'" in await call("propose", proposal=kind, dry_run=True)
            misplaced = kind | {"preview": True}
            for given in (misplaced, json.dumps(misplaced)):
                assert "takes no 'preview'; it takes kind, claim" in await call("propose", proposal=given)
            id_ = (await call("propose", proposal=kind))["id"]
            assert "raised before" in await call("propose", proposal=kind)
            await call("note", finding=id_, text="Plainly so.")
            assert (await call("get_finding", id=id_))["history"][
                -1
            ] == "agent:scout left a note on it: Plainly so."
            (listed,) = (await call("list_findings", debate="pool"))["findings"]
            assert (listed["id"], listed["change"]) == (id_, ["set kind of Claim pool to policy"])
            assert "there is no claim" in await call("flag", claim="absent", reason="So.")
            for prompt, argument in (("audit_debate", "debate"), ("inquire", "claim")):
                assert (
                    '"pool"' in (await client.get_prompt(prompt, {argument: "pool"})).messages[0].content.text
                )
            agents.revoke(ADA, "scout")
            assert "revoked" in await call("list_debates")

    asyncio.run(converse())


@pytest.mark.parametrize("where", ["home", "url"])
def test_the_client_is_the_same_on_a_home_and_over_http(world, agents, site, where, monkeypatch):
    browser = world.space.database.address.browser
    for name, value in world.environment(NO_PROXY="127.0.0.1", NEO4J_BROWSER_URL=browser).items():
        monkeypatch.setenv(name, value)
    token = agents.add(ADA, "scout")["token"]
    ada = (
        daemons.connect(world.home, person="Ada")
        if where == "home"
        else daemons.connect(site.url, token=site.token)
    )
    scout = daemons.connect(agent="scout") if where == "home" else daemons.connect(site.url, token=token)
    with ada, scout:
        assert (ada.me, scout.me, isinstance(ada, daemons.Client)) == (ADA, SCOUT, True)
        made = scout.agents.propose(scout.me, proposal("kind"))
        assert "This rests on an agent’s word" in site.client.get(f"/findings/{made.id}").text
        assert "agent:scout" in site.client.get("/daemons").text
        for part, method, *arguments in [
            ("debates", "listed"),
            ("debates", "show", "Cars"),
            ("debates", "search", "pool"),
            ("claims", "show", "air"),
            ("claims", "strength", "close"),
            ("claims", "preview", Edit("air", "kind", [("kind", "fact")])),
            ("findings", "queue"),
            ("findings", "show", made.id),
            ("findings", "preview", made.id),
            ("log", "events"),
        ]:
            theirs, own = (getattr(getattr(one, part), method)(*arguments) for one in (ada, world.client))
            assert theirs == own
        with pytest.raises(Forbidden):
            scout.findings.decide(scout.me, Request("accept", made.id))
        with pytest.raises(NotFound):
            scout.claims.show("absent")
        with pytest.raises(BadInput) as refused:
            ada.claims.edit(ada.me, Edit("air", "reword"))
        assert refused.value.field == "text"
        assert ada.findings.decide(ada.me, Request("accept", made.id)).status == "accepted"
        assert ada.daemons.pause(ada.me, "scout")["changed"]
        assert ada.daemons.status()["agents"][0]["state"] == "paused"


def test_the_manuals_example_runs(world, agents, monkeypatch, capsys):
    for name, value in world.environment().items():
        monkeypatch.setenv(name, value)
    world.cypher("CREATE (:Claim {id: 'ruin', text: 'A car ban would ruin the small shops.'})")
    exec(PAGES["agents"].blocks("python")[0], {})
    assert "as an objection to “A car ban" in (printed := capsys.readouterr().out)
    assert "Accepted" in printed
