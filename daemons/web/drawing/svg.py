"""Writes a diagram as a figure: the SVG, a legend of what it uses, and the same in words."""

from collections.abc import Iterator
from itertools import pairwise
from math import atan2, cos, degrees, sin
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from daemons.web.drawing.diagram import Box, Diagram, Line
from daemons.web.drawing.layout import HEAD, LEADING, Point, lay_out
from daemons.web.drawing.lettering import plain
from daemons.web.text import harmless

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 1) if isinstance(value, float) else harmless(value),
)
_TEMPLATES.filters |= {"plain": plain, "quoted": lambda text: quote(text, safe="")}
_MARKS = {"fault": "at fault", "proposed": "proposed"}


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
        sentences=list(_sentences(diagram)),
        leading=LEADING,
    )


def _stroke(line: Line, points: list[Point]) -> dict[str, Any]:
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


def _sentences(diagram: Diagram) -> Iterator[str]:
    def named(at: int) -> str:
        box = diagram.boxes[at]
        if box.kind == "junction":
            starts = (line.start for line in diagram.lines if line.end == at and not line.head)
            return f"the argument from {' and '.join(map(named, starts)) or 'no premise'}"
        return _named(box)

    for box in diagram.boxes:
        if box.kind not in ("junction", "ghost", "more") and (box.mark or box.notes):
            said = [*box.notes, *filter(None, [_MARKS.get(box.mark)])]
            yield f"{_named(box)}: {plain(', '.join(said)) or 'the claim in question'}."
    for line in diagram.lines:
        start, end = diagram.boxes[line.start], diagram.boxes[line.end]
        if start.kind == "junction":
            legs = [leg for leg in diagram.lines if leg.end == line.start and not leg.head]
            said = [_MARKS[line.mark]] if line.mark in _MARKS else []
            said += ["can be retracted"] if any(leg.cut for leg in (line, *legs)) else []
            premises = ", ".join(named(leg.start) for leg in legs) or "An argument with no premise"
            yield f"{premises} {start.text} {named(line.end)}{''.join(f', {s}' for s in said)}."
        elif end.kind != "junction":
            yield (
                f"{named(line.start)} supports {named(line.end)}."
                if line.head
                else (f"{named(line.end)}: {named(line.start)}.")
            )


def _named(box: Box) -> str:
    return f"“{plain(box.text)}”" if box.kind in ("claim", "deleted", "source") else plain(box.text)
