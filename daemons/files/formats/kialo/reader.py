"""Reads a Kialo export. Ids come from words, since outline and source numbers change between exports."""

import re
import unicodedata
from collections import Counter
from pathlib import PurePath

from markdown_it.common.utils import stripEscape

from daemons.files.formats import links
from daemons.files.formats.kialo.markup import Wording, read_wording, source_of
from daemons.files.formats.kialo.outline import NUMBER, KialoExport, NumberedClaim, read_outline
from daemons.files.formats.works import add_passage
from daemons.model.codec import digest
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import ARGUMENT, CLAIM, SOURCE

_RELATIONS = {"pro": "SUPPORTS", "con": "ATTACKS"}
# An entry that stands for a claim made elsewhere.
_INSIDE = re.compile(rf"(?:->|→) ?See ({NUMBER})\.?", re.IGNORECASE)
_OUTSIDE = re.compile(r"(?:->|→) ?See (?:[0-9.]++ (?:in |of )?)?discussion #([0-9]+):? ?(.*)", re.IGNORECASE)


def read_kialo(content: bytes, file: str) -> Document:
    outline = read_outline(content, file)
    name = unicodedata.normalize("NFC", outline.title or PurePath(file).stem).casefold()
    document = Document(file=file, skipped=outline.skipped, scope=f"kialo-{_digest(name)[:8]}")
    ends = _originals(outline)
    wordings = {n: _wording(entry, outline) for n, entry in outline.entries.items() if ends[n] == n}
    keys = _keys(outline, ends, wordings)
    claims = {n: Ref(CLAIM, f"{document.scope}:{keys[end]}") for n, end in ends.items() if end}
    listed = {
        n: _add_address(document, stripEscape(written), line)
        for n, (line, written) in outline.sources.items()
    }
    for number, wording in wordings.items():
        _add_claim(document, outline.entries[number], claims[number], wording, listed)
        _add_passages(document, outline, claims[number], wording.numbers, listed)
    if unused := outline.quotes.keys() - {n for wording in wordings.values() for n in wording.numbers}:
        document.skipped.append(f"quotes from sources that no claim cites: {len(unused):,}")
    for entry in outline.entries.values():
        _add_argument(document, entry, claims)
    document.worded = {ref for ref in document.nodes if ref.label != SOURCE}
    if outline.title and wordings:
        document.nodes[claims[next(iter(wordings))]]["debate_title"] = outline.title
    return document


def _originals(outline: KialoExport) -> dict[str, str | None]:
    """For each entry's number, that of the entry which holds its text; None if its links lead to none."""
    seen = {n: found[1] for n, entry in outline.entries.items() if (found := _INSIDE.fullmatch(entry.text))}
    ends: dict[str, str | None] = {n: n for n in outline.entries if n not in seen}
    for start in seen:
        chain, number = [], start
        while number in seen and number not in ends:
            # A chain that meets itself ends on this None.
            ends[number] = None
            chain.append(number)
            number = seen[number]
        ends.update(dict.fromkeys(chain, ends.get(number)))
    return ends


def _wording(entry: NumberedClaim, outline: KialoExport) -> Wording:
    outside = _OUTSIDE.fullmatch(entry.text)
    written = (outside[2] or f"Kialo discussion #{outside[1]}") if outside else entry.text
    return read_wording(written, outline.sources)


def _keys(outline: KialoExport, ends: dict[str, str | None], wordings: dict[str, Wording]) -> dict[str, str]:
    """Twins, such as "It is free." under two theses, are two claims. Each is told by what it answers."""
    keys, own = {}, []
    for number, wording in wordings.items():
        outside = _OUTSIDE.fullmatch(outline.entries[number].text)
        keys[number] = _digest(wording.text, outside[1] if outside else "")
        own += [] if outside else [number]
    plain, uses, taken = dict(keys), Counter(keys[number] for number in own), Counter[str]()
    # Parents come first, so that twins under twins differ too.
    for number in sorted((n for n in own if uses[plain[n]] > 1), key=lambda n: n.count(".")):
        entry = outline.entries[number]
        above = keys.get(entry.parent) or plain.get(ends.get(entry.parent) or "", "")
        key = _digest(plain[number], entry.role, above)
        taken[key] += 1
        keys[number] = _digest(key, str(taken[key]))
    return keys


def _add_claim(
    document: Document, entry: NumberedClaim, claim: Ref, words: Wording, listed: dict[str, Ref]
) -> None:
    kind = {"kind": "question"} if entry.role == "question" else {}
    document.add(claim, f"line {entry.line}", {"text": words.text, **kind})
    cited = [listed[number] for number in words.numbers]
    cited += (_add_address(document, address, entry.line) for address in words.addresses)
    if outside := _OUTSIDE.fullmatch(entry.text):
        # Its case is made there, so it is not a claim that nobody has backed.
        cited.append(_add_source(document, {"title": f"Kialo discussion #{outside[1]}"}, entry.line))
    for source in cited:
        document.add(Edge("CITES", claim, source), f"line {entry.line}")
    for number in words.unknown:
        document.skipped.append(f"line {entry.line}: no source has the number [{number}]; it is kept as text")


def _add_passages(
    document: Document, outline: KialoExport, claim: Ref, numbers: list[str], listed: dict[str, Ref]
) -> None:
    """Each citation has a number of its own, so a claim may quote one source several times."""
    for number in filter(outline.quotes.__contains__, numbers):
        quote, line = unicodedata.normalize("NFC", outline.quotes[number]), outline.sources[number][0]
        add_passage(document, Edge("CITES", claim, listed[number]), quote, f"line {line}")


def _add_address(document: Document, address: str, line: int) -> Ref:
    if links.is_no_address(address):
        document.skipped.append(f"line {line}: {links.no_address(address)}")
    return _add_source(document, source_of(address), line)


def _add_source(document: Document, props: Props, line: int) -> Ref:
    """Its id has no scope: one address is one source in every debate."""
    url = props.get("url", "")
    name = url if re.search("[?#]", url) else props.get("doi") or url or props["title"]
    source = Ref(SOURCE, f"source:{_digest(name)}")
    document.add(source, f"line {line}", props)
    return source


def _add_argument(document: Document, entry: NumberedClaim, claims: dict[str, Ref]) -> None:
    premise, target = claims.get(entry.number), claims.get(entry.parent)
    if premise is None:
        document.skipped.append(f"line {entry.line}: {shown(entry.text)} leads to no claim in this file")
    elif entry.role not in _RELATIONS:
        return
    elif target is None:
        document.skipped.append(f"line {entry.line}: a {entry.role} of a broken link; only the claim is kept")
    elif target == premise:
        document.skipped.append(f"line {entry.line}: a link that makes a claim its own {entry.role}")
    else:
        # Without their prefix: an edited file is put back under the one that it first had.
        ends = (claim.id.removeprefix(f"{document.scope}:") for claim in (premise, target))
        argument = Ref(ARGUMENT, f"{document.scope}:{entry.role}-{_digest(*ends)}")
        relation = Edge(_RELATIONS[entry.role], argument, target)
        for item in (argument, Edge("PREMISE_OF", premise, argument), relation):
            document.add(item, f"line {entry.line}")


def _digest(*parts: str) -> str:
    return digest("\n".join(parts))[:12]
