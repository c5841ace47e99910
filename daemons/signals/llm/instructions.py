"""The instructions for each rule. They are files, and a change to one is a new version."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from daemons.model.codec import digest

_FOLDER = Path(__file__).with_name("texts")


class Instructions(NamedTuple):
    common: str
    question: str

    @property
    def hash(self) -> str:
        return digest(f"{self.common}\n{self.question}")


@cache
def instructions(rule: str) -> Instructions:
    return Instructions(_newest("common"), _newest(rule))


def _newest(name: str) -> str:
    path = max(_FOLDER.glob(f"{name}.v*.md"), key=lambda path: int(path.suffixes[0].removeprefix(".v")))
    return path.read_text(encoding="utf-8").strip()
