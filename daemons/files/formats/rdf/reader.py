"""Parses RDF from the file's own bytes alone, and tells its vocabulary."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree
from rdflib import Graph
from rdflib.plugins.parsers.notation3 import BadSyntax

from daemons.errors import BadInput
from daemons.files.formats.aif.reader import read_aif
from daemons.files.formats.rdf import aif, own
from daemons.model.fragment import Document
from daemons.model.parsing.faults import NotRead, shown
from daemons.model.parsing.text import decode_loosely, decode_text
from daemons.settings import Settings

_XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s)")


def read_rdf(content: bytes, file: str, settings: Settings) -> Document:
    graph = _parsed(content, file)
    if own.is_own(graph):
        return own.read_own(graph, file)
    tables, unread = aif.as_tables(graph, settings.languages)
    if not tables["nodes"] and len(graph):
        raise NotRead(f"{file}: it is RDF, but has neither AIF's nodes nor the claims of `daemons export`")
    document = read_aif(tables, file, settings.importing)
    document.skipped += unread
    return document


def _parsed(content: bytes, file: str) -> Graph:
    is_xml = _XML.match(decode_loosely(content[:1000]))
    data, syntax = (
        (_plain_xml(content, file), "RDF/XML") if is_xml else (decode_text(content, file) + "\n", "Turtle")
    )
    try:
        with _quiet():
            # Neither of these parsers fetches anything. The one for JSON-LD would.
            return Graph().parse(data=data, format="xml" if is_xml else "turtle", publicID=aif.BASE)
    except BadSyntax as error:
        line = min(error.lines + 1, data.count("\n"))
        raise BadInput(f"{file}: line {line}: not valid Turtle ({error._why})") from error
    except RecursionError as error:
        raise BadInput(f"{file}: it is nested too deeply") from error
    except Exception as error:
        # rdflib lets assertions, index errors and bare exceptions out for a file that is cut short.
        cause = "it ends too soon" if isinstance(error, IndexError) else shown(str(error))
        raise BadInput(f"{file}: not valid {syntax} ({cause})") from error


def _plain_xml(content: bytes, file: str) -> str:
    """OWL files abbreviate with entities. libxml2 bounds growth and depth, and loads no outer one."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False)
    try:
        return str(etree.tostring(etree.fromstring(content, parser), encoding="unicode"))
    except etree.XMLSyntaxError as error:
        raise BadInput(f"{file}: line {error.lineno}: not valid XML ({error.msg})") from error


@contextmanager
def _quiet() -> Iterator[None]:
    """rdflib logs a traceback for each literal that does not fit its datatype, and keeps its text."""
    logger = logging.getLogger("rdflib.term")
    was, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was
