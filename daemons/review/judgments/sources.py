"""Outcome sources: a name that one person reports under, perhaps with a stored query. None ever changes."""

import secrets

from typing_extensions import TypedDict

from daemons.errors import BadInput, Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import folded
from daemons.model.change import AddNode
from daemons.model.codec import digest
from daemons.model.commitment import source_digest
from daemons.model.fragment import Props, Ref
from daemons.review.judgments.people import person_acting
from daemons.review.judgments.record import worded
from daemons.store.reader import Reader

DECISIONS = "the log's decisions"
"""The source of a forecast about a daemon. Nobody controls it."""
_LONGEST_NAME = 200


class Source(TypedDict):
    name: str
    controller: str
    query: str | None


def source_named(reader: Reader, name: str) -> Props | None:
    return {"name": DECISIONS} if folded(name) == folded(DECISIONS) else reader.node(_ref(name))


def all_sources(reader: Reader) -> list[Source]:
    held = reader.records("records_by_prefix", label="OutcomeSource", prefixes=["outcome-source:"])
    return [Source(name=one["name"], controller=one["controller"], query=one.get("query")) for one in held]


def add_source(tx: Transaction, name: str, query: str | None = None) -> Source:
    controller, name = person_acting(tx, "control a source"), " ".join(name.split())
    if not folded(name) or not name.isprintable() or len(name) > _LONGEST_NAME:
        raise BadInput(f"a source needs a name of 1 to {_LONGEST_NAME} printable characters")
    if held := source_named(tx.reader, name):
        raise Refused(f"the source {held['name']!r} exists, and cannot be changed or taken over")
    source = {"name": name, "controller": controller, "salt": secrets.token_hex(16)}
    source |= {} if query is None else {"query": worded("query", query)}
    tx.apply([AddNode(_ref(name), source)], Tier.JUDGE)
    tx.log(
        "source.registered", _ref(name).id, {"digest": source_digest(source), "has_query": query is not None}
    )
    return Source(name=name, controller=controller, query=source.get("query"))


def _ref(name: str) -> Ref:
    return Ref("OutcomeSource", f"outcome-source:{digest(folded(name))[:24]}")
