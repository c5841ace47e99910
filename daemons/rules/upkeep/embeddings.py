"""`embeddings`: each text's vector, kept in the graph."""

from collections.abc import Iterator

from daemons.model.change import AddNode
from daemons.model.fragment import Ref
from daemons.rules.spec import Commit, Rule, Scene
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


EMBEDDINGS = Rule(
    "embeddings",
    embeddings,
    needs=("embedding",),
    commits=True,
    title="Each text's embedding is stored in the graph.",
    explanation="It writes an `Embedding` node for each distinct text and model.",
    example="Three claims with the same text get one node, and a second when the model changes.",
)
