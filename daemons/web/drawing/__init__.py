"""Pictures for the web page: each is one complete `<figure>` of inline SVG.

`choosing` makes a `diagram` of what surrounds a claim or a finding, `layers` and `layout` place it,
and `svg` writes it.
"""

from markupsafe import Markup

from daemons.api.claims import Surroundings
from daemons.web.drawing.choosing import Chooser
from daemons.web.drawing.plot import rejection_plot
from daemons.web.drawing.reliability import reliability_plot
from daemons.web.drawing.svg import figure

__all__ = ["argument_picture", "rejection_plot", "reliability_plot"]


def argument_picture(surroundings: Surroundings) -> Markup:
    return figure(Chooser(*surroundings).make())
