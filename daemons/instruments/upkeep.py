"""The `upkeep` daemon: reversible housekeeping that needs nobody's attention."""

from collections.abc import Iterator

from daemons.instruments.aliases import aliases, same_author
from daemons.instruments.machine_links import NAME
from daemons.instruments.similar import similar_claims
from daemons.instruments.spec import Commit, Daemon, Rule, Scene
from daemons.model.change import AddNode
from daemons.model.fragment import Ref
from daemons.signals.vector_cache import embedding_id, text_hash

_PER_COMMIT = 1000


def embeddings(scene: Scene) -> Iterator[Commit]:
    embedding = scene.signals.embedding
    key, stored = embedding.key, scene.stored_embeddings
    texts = [text for text in set(scene.graph.text) if embedding_id(key, text_hash(text)) not in stored]
    for batch in embedding.batches(texts, _PER_COMMIT):
        yield Commit(tuple(_node(key, hash_, vector) for hash_, vector in sorted(batch.items())))


def _node(key: str, hash_: str, vector: bytes) -> AddNode:
    return AddNode(
        Ref("Embedding", embedding_id(key, hash_)), {"model": key, "text_hash": hash_, "vector": vector}
    )


DAEMON = Daemon(
    name=NAME,
    version="2",
    purpose="Stores embeddings, links similar claims, and joins the spellings of an author's name.",
    rules=(
        # The quick ones come first, so that a long backfill does not hold them up.
        Rule("aliases", aliases, commits=True, keeps=("ALIAS_OF",)),
        Rule("same-author", same_author, needs=("embedding", "lexical")),
        Rule("embeddings", embeddings, needs=("embedding",), commits=True),
        Rule("similar-claims", similar_claims, ("embedding", "lexical"), commits=True, keeps=("SIMILAR_TO",)),
    ),
)
