"""Where a Neo4j server is, and how to sign in to it."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    """`database` is None for the server's default one, and `browser` where its address is not known."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    browser: str | None = None

    @property
    def is_routed(self) -> bool:
        """Whether it may stand for a cluster."""
        return self.uri.lower().startswith("neo4j")


def from_environment() -> Address | None:
    """The server that `NEO4J_URI` names, if any. An empty variable counts as unset."""
    uri = os.environ.get("NEO4J_URI", "").strip()
    if not uri:
        return None
    return Address(
        uri=uri,
        username=os.environ.get("NEO4J_USERNAME") or "neo4j",
        password=os.environ.get("NEO4J_PASSWORD", ""),
        database=os.environ.get("NEO4J_DATABASE") or None,
    )
