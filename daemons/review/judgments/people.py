"""Who is who: people's names, and their signing keys, which are private in the home and public in the log.

A right goes only to the same name, and is denied to any that may be the same person's.
"""

import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from daemons.errors import DaemonsError, Refused
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person, folded
from daemons.model.chain import payload_of
from daemons.model.codec import digest
from daemons.model.commitment import public_key
from daemons.store.reader import Reader

REGISTERED = "key.registered"


def person_acting(tx: Transaction, act: str) -> str:
    if not isinstance(tx.actor, Person):
        raise Refused(f"only a person can {act}")
    return tx.actor.name


def is_named(name: str, other: object) -> bool:
    return isinstance(other, str) and folded(name) == folded(other)


class NameVariants:
    """A name under any case, spacing, accents or order of its words, and the graph's aliases of it."""

    def __init__(self, reader: Reader, name: str) -> None:
        joined: dict[str, set[str]] = defaultdict(set)
        pairs = [(author.id, author.name) for author in reader.authors()]
        for pair in (*pairs, *((link.start.id, link.end.id) for link in reader.links(["ALIAS_OF"]))):
            keys = {key for one in pair if isinstance(one, str) for key in _keys(one)}
            for key in keys:
                joined[key] |= keys
        self._keys, waiting = set[str](), _keys(name)
        while waiting:
            self._keys |= waiting
            waiting = set().union(*(joined[key] for key in waiting)) - self._keys

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and not self._keys.isdisjoint(_keys(name))


def _keys(name: str) -> set[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return {folded(bare), "".join(sorted(map(folded, re.split(r"[\s,._-]+", bare))))} - {""}


def key_of(home: Path, name: str) -> Ed25519PrivateKey:
    path = home / "keys" / f"{digest(folded(name))[:32]}.pem"
    if not path.exists():
        _make(path)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except (TypeError, ValueError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise DaemonsError(f"{path} is no longer {name}'s key. Restore it, or remove it to get a new one.")
    return key


def _make(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    # A temporary file is private from the start, and a link never replaces a key that another process made.
    with NamedTemporaryFile(dir=path.parent) as file:
        file.write(Ed25519PrivateKey.generate().private_bytes(*form))
        file.flush()
        os.fsync(file.fileno())
        try:
            path.hardlink_to(file.name)
        except FileExistsError:
            return


def register(tx: Transaction, key: Ed25519PrivateKey) -> bool:
    """Logs the key unless it is there. Says whether this person was first known by another."""
    events = tx.reader.records("history", subject="keys", limit=1_000_000)[::-1]
    held = [payload_of(e).get("key") for e in events if folded(e.get("actor", "")) == folded(str(tx.actor))]
    if public_key(key) not in held:
        tx.log(REGISTERED, "keys", {"key": public_key(key), "earlier_keys": len(held)})
    return bool(held) and held[0] != public_key(key)
