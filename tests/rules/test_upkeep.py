from dataclasses import replace

from daemons.rules.upkeep.embeddings import embeddings
from tests.graphs import Sketch, scene


def test_each_distinct_text_is_stored_once():
    view = scene(Sketch().claim("a", "Tolls work.").claim("b", "Tolls work.").claim("c", "Shops close."))
    (commit,) = embeddings(view)
    assert [len(operation.props["vector"]) for operation in commit.change] == [384 * 4] * 2
    first, second = commit.change
    assert [c.change for c in embeddings(replace(view, stored_embeddings={first.node.id}))] == [(second,)]
    assert list(embeddings(replace(view, stored_embeddings={first.node.id, second.node.id}))) == []
