"""Calibration: a subject's own, and that of the forecasts about each daemon. There is no table of people."""

from collections import defaultdict
from statistics import fmean

from daemons.judgments import record
from daemons.judgments.forecasts import Forecast
from daemons.judgments.integrity import faults_of
from daemons.judgments.people import is_named
from daemons.judgments.record import Judgment
from daemons.review.views import View
from daemons.store.reader import Reader

_BINS = 5


def calibration(reader: Reader, name: str) -> View:
    """Only what was settled true or false counts, and not while it is disputed."""
    settled = (one for one in record.everything(reader) if one.state == record.SETTLED)
    scored = [one for one in settled if "disputed_by" not in one.props and not faults_of(reader, one)]
    by_daemon = defaultdict(list)
    for judgment in scored:
        if forecast := Forecast.made_in(judgment):
            by_daemon[forecast.daemon].append(judgment)
    return {
        "subject": {"name": name} | _scores([one for one in scored if is_named(name, one.props["subject"])]),
        "daemons": [{"name": daemon} | _scores(by_daemon[daemon]) for daemon in sorted(by_daemon)],
    }


def _scores(judgments: list[Judgment]) -> View:
    pairs = [(one.props["confidence"], one.props["outcome"] == "true") for one in judgments]
    groups = defaultdict(list)
    for confidence, came_true in pairs:
        groups[min(int(confidence * _BINS), _BINS - 1)].append((confidence, came_true))
    bins = [
        {
            "count": len(group),
            "confidence": fmean(c for c, _ in group),
            "came_true": fmean(t for _, t in group),
        }
        for _, group in sorted(groups.items())
    ]
    gaps = sum(one["count"] * (one["confidence"] - one["came_true"]) ** 2 for one in bins)
    return {
        "settled": len(pairs),
        "brier": round(fmean((c - t) ** 2 for c, t in pairs), 6) if pairs else None,
        "reliability": round(gaps / len(pairs), 6) if pairs else None,
        "bins": bins,
    }
