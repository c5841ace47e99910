"""Takes comments, front matter and metadata out of the text, since each may span lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from daemons.files.formats.argdown import yaml_data
from daemons.files.formats.argdown.inline import LINK
from daemons.files.formats.argdown.syntax import Fault, Slips

KEPT = rf"\\.|{LINK}|\[[^\[\]\n]*+\]|<(?![-+_!\s])[^<>\n]*+>|(?<=\w)://[^\s{{]*+"
"""What no comment starts within."""
_NOTABLE = re.compile(
    rf"""(?P<kept>{KEPT})
    |(?P<end>\n|\Z)
    |(?P<comment>//.*)
    |(?P<open>/\*|<!--)
    |(?P<front>^[ ]*+={{3,}}+)
    |(?P<data>\{{(?=[ ]*+(?:[\n}}]|["']?[\w -]++["']?[ ]*+:)))""",
    re.VERBOSE | re.MULTILINE,
)
# A quote opens a string only where a value starts, so the apostrophe in `O'Neill` does not.
_BRACE = re.compile(rf"[{{}}]|(?<=[:,\[{{-])\s*+{yaml_data.QUOTED}", re.DOTALL)
_FRONT_END = re.compile(r"(?<!=)={3,}+ *+$", re.MULTILINE)
_BLOCK_STYLE = re.compile(r"\{ *\n")
_CLOSERS = {"/*": "*/", "<!--": "-->", "{": "}"}


@dataclass
class SourceLine:
    number: int
    text: str = ""
    data: dict[str, Any] | None = None
    after_data: str = ""
    front_matter: bool = False


def lines(text: str, slips: Slips) -> Iterator[SourceLine]:
    """A line that holds only a comment is left out: it does not end a paragraph."""
    position, number, commented, started = 0, 1, False, False
    line, parts = SourceLine(1), []
    last = {opener: text.rfind(closer) for opener, closer in _CLOSERS.items()}
    while found := _NOTABLE.search(text, position):
        parts.append(text[position : found.start()])
        position = found.end()
        match found.lastgroup:
            case "comment":
                commented = True
            case "open" | "data" if last[found[0]] < position:
                parts.append(found[0])
                cause = f"{found[0]} is never closed with {_CLOSERS[found[0]]}, so it is read as text"
                slips.append((number, cause))
            case "open":
                closer = _CLOSERS[found[0]]
                commented, position = True, text.index(closer, position) + len(closer)
            case "front" if not started:
                line.data, position = _front_matter(text, position, number, slips)
                line.front_matter = started = True
            case "data":
                if line.data is not None:
                    raise Fault(number, "a second block of metadata; put all of it in one pair of braces")
                line.text, parts = "".join(parts), []
                line.data, position = _metadata(text, found.start(), number, slips)
            case "end":
                if line.data is None:
                    line.text = "".join(parts)
                else:
                    line.after_data = "".join(parts).strip()
                filled = line.data is not None or bool(line.text.strip())
                if filled or not commented:
                    yield line
                if not found[0]:
                    return
                line, parts, commented, started = SourceLine(number + 1), [], False, started or filled
            case _:
                parts.append(found[0])
        number += text.count("\n", found.start(), position)


def _front_matter(text: str, start: int, line: int, slips: Slips) -> tuple[dict[str, Any], int]:
    if not (end := _FRONT_END.search(text, start)):
        raise Fault(line, "the front matter is never closed with ===")
    return yaml_data.load(text[start : end.start()], line, slips), end.end()


def metadata_end(text: str, start: int) -> int | None:
    """Just past the brace that closes the one at `start`."""
    depth = 0
    for found in _BRACE.finditer(text, start, start + yaml_data.LONGEST):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0:
            return found.end()
    return None


def _metadata(text: str, start: int, line: int, slips: Slips) -> tuple[dict[str, Any], int]:
    end = metadata_end(text, start)
    if end is None:
        cause = f"this metadata is not closed with }} within {yaml_data.LONGEST:,} characters"
        raise Fault(line, f"{cause}; write \\{{ for a plain brace")
    block = text[start:end]
    # After a brace that ends its line, Argdown expects block style. People also write JSON there.
    first_entry = block[1:].lstrip().partition("\n")[0].rstrip()
    block_style = _BLOCK_STYLE.match(block) and not first_entry.endswith(",")
    return yaml_data.load(block[1:-1] if block_style else block, line, slips), end
