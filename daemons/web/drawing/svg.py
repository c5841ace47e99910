"""Writes a diagram as a figure: the SVG, a legend of what it uses, and the same as an outline."""

from itertools import pairwise
from math import atan2, cos, degrees, sin
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from daemons.web.drawing.diagram import Connector, Diagram
from daemons.web.drawing.layout import HEAD, LEADING, Point, lay_out
from daemons.web.drawing.lettering import plain
from daemons.web.drawing.outline import outline
from daemons.web.wording import harmless

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 1) if isinstance(value, float) else harmless(value),
)
_TEMPLATES.filters |= {"plain": plain, "quoted": lambda text: quote(text, safe="")}


def render(template: str, **values: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


def figure(diagram: Diagram) -> Markup:
    if not diagram.boxes:
        return render("nothing.html", kind="drawing", words="There is no claim or link to draw.")
    layout = lay_out(diagram)
    return render(
        "argument.html",
        diagram=diagram,
        layout=layout,
        boxes=zip(diagram.boxes, layout.places, strict=True),
        strokes=[_stroke(line, path) for line, path in zip(diagram.lines, layout.paths, strict=True)],
        tones={line.tone for line in diagram.lines if line.head},
        marks={box.mark for box in diagram.boxes} | {line.mark for line in diagram.lines},
        outline=outline(diagram),
        leading=LEADING,
    )


def _stroke(line: Connector, points: list[Point]) -> dict[str, Any]:
    (x, y), (tip_x, tip_y) = points[0], points[-1]
    angle = atan2(0, tip_x - x) if y == tip_y else atan2(tip_y - y, 0)
    if line.head:
        # The head has its own stem, so that a thick line does not blunt it.
        points = [*points[:-1], (tip_x - HEAD * cos(angle), tip_y - HEAD * sin(angle))]
    path = f"M{x:.1f} {y:.1f}"
    for (x0, y0), (x1, y1) in pairwise(points):
        middle = (y0 + y1) / 2
        path += f"C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
    cut = x + 13 * cos(angle), y + 13 * sin(angle)
    return {"line": line, "path": path, "tip": (tip_x, tip_y), "angle": degrees(angle), "cut": cut}
