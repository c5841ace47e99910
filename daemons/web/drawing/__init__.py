"""Pictures for the web page: each is one complete `<figure>` of inline SVG."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from daemons.model.record import Record
from daemons.store.reader import Reader


def finding_picture(reader: Reader, record: Record) -> Markup:
    return Markup('<figure class="drawing"></figure>')


def claim_picture(reader: Reader, claim_id: str) -> Markup:
    return Markup('<figure class="drawing"></figure>')


def rejection_plot(series: Sequence[Mapping[str, Any]], threshold: float, name: str) -> Markup:
    return Markup('<figure class="plot"></figure>')
