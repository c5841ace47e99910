"""The markup inside a statement. What is left is the sentence that a reader sees."""

import re

from markdown_it.common.utils import stripEscape

from daemons.files.formats import links
from daemons.files.formats.argdown import shortcodes
from daemons.files.formats.argdown.syntax import Element, Fault
from daemons.model.parsing import values
from daemons.model.parsing.faults import shown

LINK = rf"\[[^\[\]]{{1,1000}}+\]\({links.DESTINATION}\)"
_TAG = r"#(?:\([^()]++\)|[\w-]++)"
_MARKUP = re.compile(
    rf"\\(?P<escaped>.)|(?P<link>{LINK})|(?P<mention>@\[[^\[\]]++\]|@<[^<>]++>)"
    r"|(?P<url>https?://[^\s<>]*(?:[^\s<>.,;:!?)\]*_\"'”’]|(?<=\\)[)\]*_]))"
    rf"|(?P<symbol>{shortcodes.SHORTCODE})"
    rf"|(?<![\w&])(?P<tag>{_TAG})|(?P<emphasis>\*++|_++)"
    r"|(?P<definition>\[[^\[\]]++\]:|<[^<>\s][^<>]*+>:)"
)
_CLOSING = re.compile(r"[.!?_']{0,3}\)")
ONLY_TAGS = re.compile(rf"(?>(?:\s*+{_TAG})*)\s*+")


def fill(element: Element, written: str) -> None:
    """Give `element` the text, tags and links of `written`."""
    if len(written) > values.LONGEST_TEXT:
        raise Fault(element.line, f"the text is longer than {values.LONGEST_TEXT:,} characters")
    parts: list[str] = []
    tags: set[int] = set()
    opened: dict[str, int] = {}
    typed: dict[int, str] = {}
    position = 0
    for found in _MARKUP.finditer(written):
        parts += [written[position : found.start()], _shown_as(found, element)]
        position = found.end()
        if found["tag"]:
            tags.add(len(parts) - 1)
        elif found["symbol"]:
            typed[len(parts) - 1] = shortcodes.in_ids(found)
        elif found["link"] or found["url"]:
            # Stored ids were made with the backslashes.
            typed[len(parts) - 1], parts[-1] = parts[-1], stripEscape(parts[-1])
        elif found["emphasis"]:
            _pair(found, parts, opened)
    parts.append(written[position:])
    # Tags after the sentence are labels. One within it is also a word of it.
    while parts and (len(parts) - 1 in tags or not parts[-1].strip()):
        parts.pop()
    element.text = " ".join("".join(parts).split())
    element.spelling = " ".join("".join(typed.get(i, part) for i, part in enumerate(parts)).split())
    if not element.text and element.title is None:
        element.text = element.spelling = " ".join(written.split())


def _shown_as(found: re.Match[str], element: Element) -> str:
    match found.lastgroup:
        case "escaped":
            return found["escaped"]
        case "symbol":
            return shortcodes.symbol(found[0])
        case "mention":
            return found[0][2:-1]
        case "link":
            label, _, address = found[0][1:-1].partition("](")
            element.urls.append(links.destination(address))
            return label
        case "url":
            element.urls.append(_with_its_brackets(found))
        case "tag":
            element.tags.append(found[0][1:].strip("()"))
        case "definition":
            line = element.line + found.string.count("\n", 0, found.start())
            advice = "start a paragraph with it, or put \\ before it"
            raise Fault(line, f"{shown(found[0])} defines a title in the middle of a text; {advice}")
    return found[0]


def _with_its_brackets(found: re.Match[str]) -> str:
    """A closing bracket after a bare address is part of it if the address opened it."""
    address, end = stripEscape(found[0]), found.end()
    for _ in range(address.count("(") - address.count(")")):
        if closing := _CLOSING.match(found.string, end):
            address, end = address + closing[0], closing.end()
    return address


def _pair(found: re.Match[str], parts: list[str], opened: dict[str, int]) -> None:
    """Drop a pair of emphasis marks. A lone one, or one within a word, is text."""
    before = found.string[found.start() - 1] if found.start() else " "
    after = found.string[found.end() : found.end() + 1] or " "
    if found[0] in opened and not before.isspace() and not after.isalnum():
        parts[opened.pop(found[0])] = parts[-1] = ""
    elif not after.isspace() and not before.isalnum():
        opened[found[0]] = len(parts) - 1
