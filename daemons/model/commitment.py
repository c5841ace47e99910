"""A judgment's commitment: a signed digest of its terms, in which each text stands as a salted digest."""

from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from daemons.model.codec import canonical, digest
from daemons.model.events import seal
from daemons.model.vocabulary import JUDGMENT_TEXTS

CLEAR = ("confidence", "opens", "closes", "claim", "public", "committed_at")
BOUND = ("source_digest", "fallback_digest", "forecast")
_PURPOSE = b"graph-daemons judgment 1\n"
"""Signed with the digest, so that the signature can pass for nothing else."""


def text_salt(salt: str, key: str) -> str:
    """One for each text, so that showing one does not help to guess another."""
    return digest(f"{salt}:{key}")[:32]


def terms_of(id_: str, props: Mapping[str, Any]) -> dict[str, Any]:
    """A text that has been erased is left out."""
    texts = {
        key: seal(text_salt(props.get("salt", ""), key), props[key]) for key in JUDGMENT_TEXTS if key in props
    }
    return {"id": id_} | {key: props.get(key) for key in (*CLEAR, *BOUND)} | texts


def source_digest(source: Mapping[str, Any]) -> str:
    """Binds who controls a source, and its query, as well as its name."""
    return digest(canonical([source.get(key) for key in ("salt", "name", "controller", "query")]))


def public_key(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def signed(terms: Mapping[str, Any], key: Ed25519PrivateKey) -> dict[str, Any]:
    summed = digest(canonical(terms))
    signature = key.sign(_PURPOSE + summed.encode()).hex()
    return {"terms": terms, "digest": summed, "key": public_key(key), "signature": signature}


def fault_in(commitment: Mapping[str, Any], id_: object) -> str | None:
    """What is wrong with a commitment that may have come from anywhere."""
    try:
        if commitment["terms"]["id"] != id_ or digest(canonical(commitment["terms"])) != commitment["digest"]:
            return "has terms that do not match its digest"
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(commitment["key"]))
        key.verify(bytes.fromhex(commitment["signature"]), _PURPOSE + commitment["digest"].encode())
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return "has no valid signature"
    return None
