"""A daemon's rejection rate, decision by decision, against the threshold that pauses it."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from daemons.web.drawing.svg import render
from daemons.web.wording import counted

LEFT, RIGHT, TOP, BOTTOM = 38, 300, 10, 104
MOST = 100
"""More decisions than this would run together, so the latest are shown."""
LABEL_HEIGHT = 14


def rejection_plot(series: Sequence[Mapping[str, Any]], threshold: float, name: str) -> Markup:
    if not series:
        words = (
            f"No decisions yet. As you accept or reject what {name} finds, its rejection rate is plotted "
            f"here. It pauses once that rate is clearly above {threshold:.0%}."
        )
        return render("nothing.html", kind="plot", words=words)
    shown, last = series[-MOST:], series[-1]
    xs = [RIGHT - (RIGHT - LEFT) * i / max(len(shown) - 1, 1) for i in reversed(range(len(shown)))]
    ends = {"rate": last["rate"], "bound": last["lower_bound"], "threshold": threshold}
    words = f"{'Last ' if len(series) > MOST else ''}{counted(len(shown), 'decision')}"
    return render(
        "plot.html",
        frame={"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        name=name,
        ends=ends,
        heights={key: _y(value) for key, value in ends.items()},
        labels=_labels(ends),
        curves={
            kind: " ".join(f"{x:.1f},{_y(point[key]):.1f}" for x, point in zip(xs, shown, strict=True))
            for kind, key in (("rate", "rate"), ("bound", "lower_bound"))
        },
        rejections=[x for x, point in zip(xs, shown, strict=True) if point["rejected"]],
        span=words,
    )


def _y(share: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * min(max(float(share), 0), 1)


def _labels(ends: dict[str, float]) -> dict[str, float]:
    """Each label at the height of its line, pushed apart where they would overlap."""
    heights, free = {}, float(TOP)
    for key in sorted(ends, key=lambda key: -ends[key]):
        heights[key] = max(_y(ends[key]), free)
        free = heights[key] + LABEL_HEIGHT
    free = BOTTOM + 4
    for key in reversed(heights):
        heights[key] = min(heights[key], free)
        free = heights[key] - LABEL_HEIGHT
    return heights
