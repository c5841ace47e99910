from daemons.rules.shared.authors import canonical, neutral
from tests.graphs import Sketch, scene


def representatives(sketch):
    graph = scene(sketch).graph
    return {id_: graph.authors.ids[i] for id_, i in zip(graph.authors.ids, canonical(graph), strict=True)}


def test_a_chain_of_aliases_leads_to_the_original_and_a_ring_to_the_first_id():
    sketch = Sketch().link("a", "ALIAS_OF", "b").link("b", "ALIAS_OF", "c")
    sketch.link("y", "ALIAS_OF", "x").link("x", "ALIAS_OF", "y")
    assert representatives(sketch) == {"a": "c", "b": "c", "c": "c", "x": "x", "y": "x"}


def test_a_placeholder_is_nobodys_alias():
    sketch = Sketch().node("Author", "a", placeholder=True).link("a", "ALIAS_OF", "b")
    assert representatives(sketch) == {"a": "a", "b": "b"}


def test_neutrality_comes_from_a_mark_a_name_or_an_id_and_covers_aliases():
    sketch = Sketch().node("Author", "a", neutral=True).node("Author", "b", name="The  Chair")
    sketch.node("Author", "host", name=7).link("d", "ALIAS_OF", "b").node("Author", "e", neutral="no")
    view = scene(sketch, neutral_authors=["the chair ", "HOST"])
    assert neutral(view.graph, view.settings).tolist() == [True, True, True, True, False]
