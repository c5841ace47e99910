"""Pictures for the web page: each is one complete `<figure>` of inline SVG.

`subject` says what a picture is of, `excerpt` reads around it, `choosing` makes a `diagram` of that,
`layers` and `layout` place it, and `svg` writes it.
"""

from markupsafe import Markup

from daemons.model.record import Record
from daemons.store.reader import Reader
from daemons.web.drawing.choosing import choose
from daemons.web.drawing.excerpt import read_excerpt
from daemons.web.drawing.plot import rejection_plot
from daemons.web.drawing.reliability import reliability_plot
from daemons.web.drawing.subject import of_claim, of_finding
from daemons.web.drawing.svg import figure

__all__ = ["claim_picture", "finding_picture", "rejection_plot", "reliability_plot"]


def finding_picture(reader: Reader, record: Record) -> Markup:
    subject = of_finding(record)
    return figure(choose(subject, read_excerpt(reader, subject)))


def claim_picture(reader: Reader, claim_id: str) -> Markup:
    subject = of_claim(claim_id)
    return figure(choose(subject, read_excerpt(reader, subject)))
