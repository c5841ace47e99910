"""Who is writing."""

import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Machine:
    daemon: str
    run: str

    def __str__(self) -> str:
        return f"daemon:{self.daemon}"


Actor = Person | Machine


def folded(name: str) -> str:
    """A name without its case, spacing and punctuation, for telling whether two are one."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
