"""How often judgments came true, against how sure their subjects were."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

from markupsafe import Markup

from daemons.web.drawing.svg import render

LEFT, BOTTOM, SIDE = 58, 236, 220
LEAST_RADIUS, MOST_RADIUS = 3, 9


def reliability_plot(bins: Sequence[Mapping[str, Any]], name: str) -> Markup:
    most = max(one["count"] for one in bins)
    dots = [
        {
            **one,
            "x": LEFT + SIDE * one["confidence"],
            "y": BOTTOM - SIDE * one["came_true"],
            "ideal": BOTTOM - SIDE * one["confidence"],
            "radius": max(LEAST_RADIUS, MOST_RADIUS * sqrt(one["count"] / most)),
        }
        for one in bins
    ]
    return render("reliability.html", name=name, dots=dots, left=LEFT, bottom=BOTTOM, side=SIDE)
