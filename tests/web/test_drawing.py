import re
from itertools import combinations, pairwise
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

import daemons
from daemons.api import Client
from daemons.api.views.excerpt import Excerpt, surroundings
from daemons.api.views.picture_subject import of_claim, of_finding
from daemons.files.formats.files import read_file
from daemons.model.record import Record, finding_props
from daemons.rules import coherence, completeness, reuse, staleness, stance
from daemons.runs.check import check
from daemons.settings import Settings
from daemons.web.drawing import argument_picture, rejection_plot
from daemons.web.drawing.choosing import Chooser
from daemons.web.drawing.layout import lay_out
from daemons.web.drawing.lettering import width, wrap
from daemons.web.drawing.svg import figure
from tests.graphs import Sketch, scene


def example():
    return read_file(Path(daemons.__file__).with_name("example.json"), Settings())


def records(graph, modules=(staleness, completeness, coherence)):
    view = scene(graph)
    found = check(view, [module.DAEMON for module in modules]).findings
    return [Record(f.id, finding_props(f, view.graph) | {"status": "open"}) for f in found]


def chosen(subject, graph):
    return Chooser(subject, Excerpt(graph.nodes, graph.edges)).make()


def ring(size):
    graph = Sketch()
    for i in range(size):
        graph.support(f"c{i}", f"c{(i + 1) % size}", f"a{i}")
    return graph


def assert_clear(diagram):
    layout = lay_out(diagram)
    for a, b in combinations(layout.places, 2):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2
    # A curve stays within the rectangle of its two ends.
    for (x0, y0), (x1, y1) in (step for path in layout.paths for step in pairwise(path)):
        for box in layout.places:
            across = abs((x0 + x1) / 2 - box.x) - abs(x0 - x1) / 2 - box.width / 2
            down = abs((y0 + y1) / 2 - box.y) - abs(y0 - y1) / 2 - box.height / 2
            assert max(across, down) > -0.01
    ElementTree.fromstring(figure(diagram))


def test_every_finding_of_the_example_shows_its_fault_and_only_a_proposal_is_dashed():
    graph, drawn = example(), {}
    for record in records(graph, (staleness, completeness, coherence, reuse, stance)):
        assert_clear(diagram := chosen(of_finding(record), graph))
        assert {box.claim for box in diagram.boxes if box.mark} - {None} == set(record.props["about"])
        drawn[record.props["rule"]] = html = figure(diagram)
        assert ("d-proposed" in html) == (record.props["tier"] == "propose")
        assert "style" not in html
    bare = {"sorry-frontier", "unsupported-value", "undefended-premise", "existing-descent"}
    assert {rule for rule, html in drawn.items() if "nothing under it" in html} == bare
    assert ">retracted<" in drawn["withdrawn-source"]
    assert "you can retract" in drawn["circular-support"]
    assert "you can retract" not in drawn["expired"]


@pytest.mark.parametrize("seed", range(12))
def test_nothing_overlaps_in_any_tangle(seed):
    random, graph, claims = Random(seed), Sketch(), [f"c{i}" for i in range(3 + seed)]
    for i in range(2 * len(claims)):
        type_ = random.choice(["SUPPORTS", "SUPPORTS", "ATTACKS", "UNDERCUTS"])
        target = f"a{random.randrange(i + 1)}" if type_ == "UNDERCUTS" else random.choice(claims)
        graph.argue(random.sample(claims, random.choice([1, 1, 2])), type_, target, f"a{i}")
    for _ in range(3):
        graph.link(random.choice(claims), "CONTRADICTS", random.choice(claims))
    for subject in [*map(of_finding, records(graph)), *map(of_claim, claims[:3])]:
        assert_clear(chosen(subject, graph))


def test_a_long_ring_is_closed_by_a_count_and_parallel_arguments_are_one():
    graph = ring(300)
    diagram = chosen(of_finding(*records(graph)), graph)
    assert len(diagram.boxes) == 6
    assert "297 more claims" in figure(diagram)
    assert sum(line.cut for line in diagram.lines) == 1
    graph = Sketch()
    for _ in range(6):
        graph.support("p", "c")
    diagram = chosen(of_claim("c"), graph)
    assert [box.text for box in diagram.boxes] == ["Claim c.", "supports ×6", "Claim p."]
    conclusion, junction, premise = lay_out(diagram).places
    assert conclusion.y < junction.y < premise.y


@pytest.mark.parametrize(
    "text", ["word " * 1000, "W" * 5000, "論証" * 2500], ids=["words", "unbroken", "CJK"]
)
def test_long_text_is_shortened_to_its_box(text):
    lines = wrap(text, 150, 4)
    assert len(lines) == 4
    assert lines[-1].endswith("…")
    assert max(map(width, lines)) <= 150


def test_markup_stays_text():
    graph = Sketch().claim('a&b="/', "<script>\x00x</script>")
    root = ElementTree.fromstring(figure(chosen(of_claim('a&b="/'), graph)))
    assert root.find(".//a").get("href") == "/claim?id=a%26b%3D%22%2F"
    assert root.find(".//text").text == "<script> x</script>"


def test_the_plot_keeps_its_labels_apart_and_says_what_will_come():
    assert "what &lt;b&gt; finds" in rejection_plot([], 0.25, "<b>")
    point = {"at": "2026-01-01", "rule": "r", "rejected": True, "rate": 0.25, "lower_bound": 0.25}
    html = rejection_plot([point] * 500, 0.25, "reuse")
    heights = sorted(float(y) for y in re.findall(r'p-label[^>]* y="([\d.]+)"', html))
    assert [round(b - a) for a, b in pairwise(heights)] == [14, 14]
    assert "Last 100 decisions" in html


def test_a_hub_is_read_in_part_and_a_finding_is_drawn_as_the_graph_now_is(world):
    graph = Sketch().support([f"p{i}" for i in range(500)], "linked", "big")
    for i in range(500):
        graph.support(f"p{i}", "hub", f"s{i}")
    graph.attack("p0", "hub", "no").argue("u", "UNDERCUTS", "no", "under").claim("hub", "x" * 5000)
    graph.claim("bare", sorry=True).support("bare", "top", "b").support("self", "self", "loop")
    world.load(graph)
    claims = Client.over(world.space).claims
    excerpt = claims.surroundings("hub").excerpt
    assert len(excerpt.nodes) < 50
    assert max(len(props.get("text", "")) for props in excerpt.nodes.values()) == 400
    hub = argument_picture(claims.surroundings("hub"))
    assert "and 497 more supports" in hub
    assert ">undercuts<" in hub
    assert "and 496 more premises" in argument_picture(claims.surroundings("linked"))

    found = {record.props["rule"]: record for record in records(graph)}

    def picture(rule):
        return argument_picture(world.read(lambda reader: surroundings(reader, of_finding(found[rule]))))

    assert "you can retract" in picture("circular-support")
    assert "nothing under it" in picture("sorry-frontier")
    assert "marked sorry" in picture("sorry-frontier")
    world.cypher("MATCH (c:Claim {id: 'bare'}) SET c.terminus = 'value'")
    assert "nothing under it" not in picture("sorry-frontier")
    world.cypher("MATCH (c:Claim {id: 'self'}) DETACH DELETE c")
    assert "since deleted" in picture("circular-support")
    assert "Claim self." in picture("circular-support")


def test_an_accepted_proposal_is_solid():
    graph = example()
    record = records(graph, [reuse])[0]
    graph.edges[record.finding.seen.change[0].edge] = {}
    diagram = chosen(of_finding(record), graph)
    assert {line.mark for line in diagram.lines} == {"", "focus"}
