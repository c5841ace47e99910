"""What the models gave on one worker, kept in the graph so that no other computes it again."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from daemons import places
from daemons.model.actor import Machine
from daemons.model.codec import digest
from daemons.model.fragment import Ref
from daemons.review.catalog.tables import Debate
from daemons.signals.neighbours import text_key
from daemons.signals.vector_cache import VectorCache
from daemons.store.reader import Reader
from daemons.workspace import Workspace

_LABEL = "ModelResults"
_PER_READ = 20
_HASH_BYTES = 32


def share(space: Workspace, actor: Machine, model_key: str, results: Mapping[str, bytes]) -> None:
    hashes = sorted(results)
    ref = Ref(_LABEL, f"results:{digest(model_key + ''.join(hashes))[:24]}")
    values = {"hashes": bytes.fromhex("".join(hashes)), "values": b"".join(map(results.__getitem__, hashes))}
    space.gate.write(actor, lambda tx: tx.keep(ref, {"daemon": actor.daemon, "model": model_key, **values}))
    _taken().put({ref.id: b""})


def take_shared(space: Workspace) -> None:
    """Into this machine's cache."""
    shared = space.database.read(lambda reader: reader.value("ids_by_prefix", prefix="results:"))
    lacking = _taken().missing(shared)
    for start in range(0, len(lacking), _PER_READ):
        refs = [Ref(_LABEL, id_) for id_ in lacking[start : start + _PER_READ]]
        for ref, props in space.database.read(partial(Reader.nodes, refs=refs)).items():
            hashes = np.frombuffer(props["hashes"], np.uint8).reshape(-1, _HASH_BYTES)
            values = np.frombuffer(props["values"], np.uint8).reshape(len(hashes), -1)
            results = {
                hash_.tobytes().hex(): value.tobytes() for hash_, value in zip(hashes, values, strict=True)
            }
            VectorCache(places.cache(), props["model"]).put(results)
            _taken().put({ref.id: b""})


def unprepared(space: Workspace, daemon: str, debates: Iterable[Debate]) -> list[Debate]:
    """Those that are new to the daemon's models, or have changed in size."""
    props = space.database.read(lambda reader: reader.node(_prepared(daemon))) or {}
    done = set(np.frombuffer(props.get("debates", b""), "<i8").tolist())
    return [debate for debate in debates if _key(debate) not in done]


def mark_prepared(space: Workspace, actor: Machine, debates: Iterable[Debate]) -> None:
    props = {"daemon": actor.daemon, "debates": np.array(sorted(map(_key, debates)), "<i8").tobytes()}
    space.gate.write(actor, lambda tx: tx.keep(_prepared(actor.daemon), props))


def _key(debate: Debate) -> int:
    return text_key(f"{debate.id} {debate.size}")


def _prepared(daemon: str) -> Ref:
    return Ref(_LABEL, f"prepared:{daemon}")


def _taken() -> VectorCache:
    """Beside the results themselves, so that deleting the cache deletes this too."""
    return VectorCache(places.cache(), "shared results")
