"""Where each value stands in a sound JSON text: to name its line, or to change it and nothing else."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from daemons.files.formats.aif.reader import WRAPPERS
from daemons.model.parsing import values
from daemons.model.parsing.text import decode_loosely

Way = Sequence[str | int]
"""The keys and indexes that lead from the top to a value."""
_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int
    value: Any


def lines_of(content: bytes, places: Collection[str]) -> dict[str, int]:
    """For the native file's places, such as `claims[3]`, and AIF's, such as `node 17`."""
    text = decode_loosely(content)
    lines: dict[str, int] = {}
    line, counted = 1, 0
    for place, offset in _places(text, _skip(text, 0)):
        if place in places and place not in lines:
            line, counted = line + text.count("\n", counted, offset), offset
            lines[place] = line
            if len(lines) == len(places):
                break
    return lines


def _places(text: str, opening: int) -> Iterator[tuple[str, int]]:
    for section in _members(text, opening):
        if section.key in WRAPPERS and isinstance(section.value, dict):
            yield from _places(text, section.value_start)
            continue
        # One value may stand for a list.
        items = _members(text, section.value_start) if isinstance(section.value, list) else [section]
        for index, item in enumerate(items):
            if section.key == "nodes" and isinstance(item.value, dict) and "nodeID" in item.value:
                yield f"node {values.identifier(item.value['nodeID'])}", item.value_start
            else:
                yield f"{section.key}[{index}]", item.value_start


def value_at(text: str, way: Way) -> Any:
    return next(
        (member.value for member in _members(text, _find(text, way[:-1])) if member.key == way[-1]), None
    )


def put(text: str, way: Way, value: Any) -> str:
    """Replaces a member, or adds it after the last one and in that one's layout."""
    members = list(_members(text, opening := _find(text, way[:-1])))
    if found := next((member for member in members if member.key == way[-1]), None):
        return text[: found.value_start] + _spelt(value) + text[found.end :]
    key = f"{_spelt(way[-1])}: " if isinstance(way[-1], str) else ""
    if not members:
        return text[: opening + 1] + key + _spelt(value) + text[opening + 1 :]
    last = members[-1]
    gap = text[len(text[: last.start].rstrip()) : last.start] or " "
    spelt = _spelt(value)
    if "\n" in gap and (inner := re.match(r"\{(\n[ \t]*)", text[last.value_start : last.end])):
        indented = json.dumps(value, ensure_ascii=False, indent=inner[1][len(gap) :])
        spelt = indented.replace("\n", gap)
    return f"{text[: last.end]},{gap}{key}{spelt}{text[last.end :]}"


def drop(text: str, way: Way) -> str:
    members = list(_members(text, opening := _find(text, way[:-1])))
    at = [member.key for member in members].index(way[-1])
    if at + 1 < len(members):
        return text[: members[at].start] + text[members[at + 1].start :]
    return text[: members[at - 1].end if at else opening + 1] + text[members[at].end :]


def _spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _find(text: str, way: Way) -> int:
    at = _skip(text, 0)
    for key in way:
        at = next(member.value_start for member in _members(text, at) if member.key == key)
    return at


def _members(text: str, opening: int) -> Iterator[_Member]:
    """Steps over the outer brackets only. The standard decoder takes each value whole."""
    at, index = _skip(text, opening + 1), 0
    while text[at] not in "]}":
        key, after = _decode(text, at) if text[opening] == "{" else (index, at)
        value, end = _decode(text, start := _skip(text, after))
        yield _Member(key, at, start, end, value)
        at, index = _skip(text, end), index + 1


def _skip(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
