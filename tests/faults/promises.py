"""What must hold after every fault."""

from daemons.service.log.live import verify_live
from tests.faults.rig import OPERATOR

# As the stand-in model reports them.
_TOKENS_IN_A_CALL = 420
# Each query lists the breaches of its promise.
NEVER = {
    "a finding is doubled": """
        MATCH (f:Finding) WITH f.rule AS rule, f.about AS about, count(*) AS n WHERE n > 1 RETURN about""",
    "a finding is logged twice, or without being there": """
        MATCH (e:Event {kind: 'finding.raised'}) WITH e.subject AS id, count(*) AS n
        WHERE n > 1 OR NOT EXISTS { (:DaemonMade:Finding {id: id}) } RETURN id""",
    "a finding is half written": """
        MATCH (f:Finding) WHERE COUNT { (:Daemon)-[:RAISED]->(f) } <> 1
        OR COUNT { (f)-[:ABOUT]->() } <> size(f.about)
        OR NOT EXISTS { (:DaemonMade {subject: f.id, kind: 'finding.raised'}) } RETURN f.id""",
    "a link is doubled": """
        MATCH (a)-[r]->(b) WITH a, b, type(r) AS type, count(*) AS n WHERE n > 1 RETURN a.id, type, b.id""",
    "a machine edge lacks provenance": """
        MATCH (a)-[r:RAISED|ABOUT|ALIAS_OF]->(b)
        WHERE r.daemon IS NULL OR r.run IS NULL OR r.created_at IS NULL RETURN a.id, type(r), b.id""",
    "an answer is logged twice, or without being there": """
        MATCH (e:Event {kind: 'question.answered'}) WITH count(e) AS logged
        WHERE logged <> COUNT { (:Question {stage: 'answered'}) } RETURN logged""",
    "a sound daemon was paused": f"""
        MATCH (e:Event {{kind: 'daemon.paused'}})
        WHERE e.actor <> '{OPERATOR}' AND NOT e.subject IN ['hanger', 'eater'] RETURN e.subject, e.reason""",
    "a fault was counted against a sound daemon": """
        MATCH (r:Run) WHERE r.outcome IN ['failed', 'refused'] AND NOT r.daemon IN ['hanger', 'eater']
        RETURN r.daemon, r.reason""",
}
_TRACES = """
    CALL { MATCH (e:Event) WHERE e.actor = 'Ada' AND e.reason STARTS WITH 'decision-'
           RETURN e.reason AS token, 'event' AS trace
           UNION ALL MATCH (d:Decision) RETURN d.reason AS token, 'decision' AS trace
           UNION ALL MATCH (s:Source) RETURN split(s.url, '/')[-1] AS token, 'source' AS trace
           UNION ALL MATCH ()-[:CITES]->(s:Source) RETURN split(s.url, '/')[-1] AS token, 'link' AS trace }
    RETURN token, collect(trace) AS traces"""


def traces(rig):
    """What each decision has left in the graph."""
    return {row["token"]: sorted(row["traces"]) for row in rig.cypher(_TRACES)}


def booked(rig):
    """What the calls to the model have been charged."""
    return rig.cypher("MATCH (s:Spend) RETURN sum(s.calls) AS calls, sum(s.tokens) AS tokens")[0]


def _check_spending(rig):
    calls, charged = len(rig.model.requests), booked(rig)
    assert calls <= charged["calls"] <= rig.ceiling, f"{calls} calls, {charged}, a ceiling of {rig.ceiling}"
    assert calls * _TOKENS_IN_A_CALL <= charged["tokens"], f"{calls} calls were charged only {charged}"


def _check_feed(rig):
    """One reader follows the log through all the faults. A webhook may get a repeat, under the same id."""
    taken, after = [(post["data"]["seq"], id_) for id_, post in rig.receiver.taken[:]], len(rig.feed)
    while (page := rig.world.client.log.events(500, after=after))["events"]:
        rig.feed += [(event["seq"], event["kind"], event["subject"]) for event in page["events"]]
        after = page["next_after"]
    query = "MATCH (e:Event) RETURN e.seq AS seq, e.kind AS kind, e.subject AS subject, e.hash AS hash"
    log = sorted(tuple(row.values()) for row in rig.cypher(query))
    assert [seq for seq, *_ in rig.feed] == list(range(1, after + 1)), "the feed has a gap or a repeat"
    assert rig.feed == [event[:3] for event in log[:after]], "the feed gave what the log does not have"
    assert rig.service or after == len(log), "the feed ends before the log does"
    firsts = list(dict.fromkeys(taken))
    expected = [(seq, f"msg_{hash_}") for seq, *_, hash_ in log[: len(firsts)]]
    assert firsts == expected, f"the webhook has a gap or a stranger: {sorted({*firsts} ^ {*expected})[:5]}"
    rig.tally["events posted"], rig.tally["events posted again"] = len(firsts), len(taken) - len(firsts)


def check(rig):
    _check_spending(rig)
    _check_feed(rig)
    for breach, query in NEVER.items():
        assert not (rows := rig.cypher(query)), f"{breach}: {rows[:5]}"
    left = traces(rig)
    for decision in rig.decisions:
        found = left.get(decision.token)
        assert found or not decision.acknowledged, f"an acknowledged decision is lost: {decision}"
        assert found in (None, decision.whole), f"half applied or doubled: {decision} left {found}"
    assert not (faults := list(rig.audit.faults())), f"the audit fails: {faults[:5]}"
    assert (verdict := verify_live(rig.world.space)).ok, f"the log does not verify: {verdict.faults[:5]}"
