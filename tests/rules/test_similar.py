from collections import Counter
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from usearch.index import Index

from benchmarks.sentences import sentences, synthetic_vector
from daemons.errors import Blocked
from daemons.model.change import AddEdge, applied
from daemons.model.fragment import edge
from daemons.rules.upkeep.similar import similar_claims
from daemons.signals import neighbours
from daemons.signals.bundle import Signals
from daemons.signals.embedding import Embedder
from daemons.signals.vector_cache import VectorCache
from tests.graphs import Sketch, scene

TOLLS = "Road tolls cut city traffic"


class Upkept:
    """A graph that takes the rule's commits, on synthetic vectors. It notes what is embedded and searched."""

    def __init__(self, home, monkeypatch):
        self.graph, self.home, self.embedded, self.searched = Sketch(), home, [], []
        search = Index.search
        monkeypatch.setattr(
            Index, "search", lambda index, rows, k: self.searched.append(len(rows)) or search(index, rows, k)
        )

    def many(self, count):
        for n, (text, _) in enumerate(islice(sentences(1), count)):
            self.graph.claim(f"c{n}", text)

    def encode(self, texts):
        self.embedded += texts
        return np.stack([synthetic_vector(text, 0) for text in texts])

    def run(self, model="one", progress=lambda *_: None, **settings):
        self.embedded, self.searched = [], []
        view = scene(self.graph, upkeep=settings)
        signals = Signals(view.settings, self.home, progress)
        signals.embedding = Embedder(self.encode, VectorCache(self.home, model), lambda *_: None)
        commits = similar_claims(replace(view, signals=signals, stored_links=self.graph.edges))
        change = [
            replace(op, props=op.props | {"daemon": "upkeep"}) if isinstance(op, AddEdge) else op
            for commit in commits
            for op in commit.change
        ]
        self.graph.edges = applied(self.graph, change).edges
        return change

    def links(self):
        return {(link.start.id, link.end.id): props for link, props in self.graph.edges.items()}

    def degrees(self):
        return Counter(end for pair in self.links() for end in pair)


@pytest.fixture
def kept(tmp_path, monkeypatch):
    return Upkept(tmp_path, monkeypatch)


def test_near_claims_get_at_most_three_links_and_the_same_ones_in_a_new_home(kept, tmp_path):
    kept.many(400)
    change = kept.run(similar_cosine=0.6)
    vector = {ref.id: synthetic_vector(props["text"], 0) for ref, props in kept.graph.nodes.items()}
    links, degrees = kept.links(), kept.degrees()
    assert max(degrees.values()) == 3
    assert all(p["cosine"] == round(float(vector[a] @ vector[b]), 3) >= 0.6 for (a, b), p in links.items())
    nearest = {a: max(vector[a] @ vector[b] for b in vector if a != b) for a in vector}
    close = [claim for claim, cosine in nearest.items() if cosine > 0.9]
    assert len(close) > 30 and sum(claim in degrees for claim in close) >= 0.95 * len(close)
    kept.home, kept.graph.edges = tmp_path / "other", {}
    kept.graph.nodes = dict(reversed(kept.graph.nodes.items()))
    assert kept.run(similar_cosine=0.6) == change


def test_only_what_is_new_is_embedded_and_searched(kept, monkeypatch):
    kept.many(200)
    kept.graph.claim("old", f"{TOLLS}.")
    kept.run()
    with monkeypatch.context() as patch:
        patch.delattr(Index, "restore")
        assert (kept.run(), kept.embedded, kept.searched) == ([], [], [])
    kept.graph.claim("new", f"{TOLLS} today.")
    assert [op.edge for op in kept.run()] == [edge("new", "SIMILAR_TO", "old")]
    assert (kept.embedded, kept.searched) == ([f"{TOLLS} today."], [1])


def test_a_run_cut_short_goes_on_where_it_stopped(kept, monkeypatch):
    monkeypatch.setattr(neighbours, "SAVED_TOGETHER", 50)
    kept.many(120)

    def cut(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kept.run(progress=cut)
    assert kept.run()
    assert sum(kept.searched) == len({props["text"] for props in kept.graph.nodes.values()}) - 50


def test_batches_that_are_saved_together_are_all_kept(kept, monkeypatch):
    monkeypatch.setattr(neighbours, "SAVED_TOGETHER", 20)
    monkeypatch.setattr(neighbours, "monotonic", count().__next__)
    kept.many(90)
    saved = []
    assert kept.run(progress=lambda _, done, __: saved.append(done))
    assert saved == [20, sum(kept.searched)]
    assert (kept.run(), kept.searched) == ([], [])


def test_rewording_another_model_and_another_threshold_replace_links(kept):
    kept.many(20)
    kept.graph.claim("a", f"{TOLLS}.").claim("b", f"{TOLLS} today.").claim("c", "Small shops lose trade.")
    kept.run()
    before = kept.links()["a", "b"]["cosine"]
    kept.graph.claim("b", f"{TOLLS} every single day.")
    kept.run()
    assert kept.links()["a", "b"]["cosine"] < before and kept.searched == [1]
    kept.graph.claim("b", "Small shops lose trade today.")
    kept.run()
    assert ("a", "b") not in kept.links() and ("b", "c") in kept.links()
    kept.run(model="two")
    assert {props["model"] for props in kept.links().values()} == {"two"}
    kept.run(model="two", similar_cosine=0.99)
    assert ("b", "c") not in kept.links()
    kept.run(model="two")
    assert ("b", "c") in kept.links()


def test_questions_and_fragments_get_none_and_copies_are_all_joined(kept):
    for n in range(30):
        kept.graph.claim(f"c{n}", f"{TOLLS}.").claim(f"f{n}", "That is wrong.").claim(f"q{n}", f"{TOLLS}?")
    kept.graph.claim("asked", f"{TOLLS}.", kind="question")
    kept.run()
    assert set(kept.degrees()) == {f"c{n}" for n in range(30)} and len(kept.links()) == 29


def test_links_of_others_stay_and_count_towards_the_three(kept):
    kept.graph.claim("a", f"{TOLLS}.").claim("b", f"{TOLLS} today.").claim("c", f"{TOLLS} daily.")
    kept.graph.link("b", "SIMILAR_TO", "c").link("a", "SIMILAR_TO", "x")
    kept.graph.link("y", "SIMILAR_TO", "a", daemon="other")
    kept.graph.link("a", "SIMILAR_TO", "z", daemon="upkeep", accepted_by="Ada")
    assert kept.run() == []


def test_a_damaged_index_is_made_again_and_an_unusable_one_blocks(kept):
    kept.many(50)
    kept.run()
    (path := kept.home / "neighbours.npz").write_bytes(path.read_bytes()[:999])
    assert kept.run() == [] and kept.searched
    path.unlink()
    path.mkdir()
    with pytest.raises(Blocked, match="safe to delete"):
        kept.run()
