"""A maintainer's forecast about a daemon, whose outcome is other people's decisions in the log."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from daemons.errors import BadInput, Input, Refused
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, parse_actor
from daemons.model.chain import payload_of
from daemons.model.codec import canonical
from daemons.review.judgments import drafts, record
from daemons.review.judgments.outcomes import OBSERVED
from daemons.review.judgments.people import NameVariants
from daemons.review.judgments.record import Judgment
from daemons.review.judgments.sources import DECISIONS
from daemons.store.reader import Reader

_VERDICTS = {"finding.accepted": False, "finding.confirmed": False, "finding.rejected": True}
_TAKEN_BACK = ("finding.undone", "finding.reopened")


@dataclass(frozen=True)
class Forecast:
    daemon: str
    at_most: int
    of: int

    @classmethod
    def made_in(cls, judgment: Judgment) -> "Forecast | None":
        return cls(**json.loads(judgment.props["forecast"])) if "forecast" in judgment.props else None


def commit_forecast(
    tx: Transaction, forecast: Forecast, confidence: float, closes: str, rationale: str, home: Path
) -> Judgment:
    most, count = forecast.at_most, forecast.of
    if not 0 <= most < count:
        raise BadInput(Input("at_most"), " must be less than ", Input("of"), ", or the forecast cannot fail")
    if (closes := drafts.day("by", closes)) < tx.today.isoformat():
        raise Refused(Input("by"), f" {closes} has passed, so the outcome may be known already")
    rationale = record.worded("reason", rationale)
    given = {
        "proposition": f"At most {most} of {forecast.daemon}'s next {count} findings will be rejected.",
        "falsified_if": f"Of the first {count} findings that it raises from now on and that other people "
        f"decide, more than {most} are rejected.",
        "forecast": canonical(asdict(forecast)),
        **{"rationale": rationale, "confidence": confidence, "source": DECISIONS},
        **{"opens": tx.today.isoformat(), "closes": closes},
    }
    return drafts.commit(tx, drafts.create(tx, given).id, home)


def tally(reader: Reader, judgment: Judgment, forecast: Forecast) -> tuple[int, int]:
    """How many were rejected, of how many decided. What the subject could see or decide does not count."""
    (committed,) = record.events_of(reader, judgment.id, "judgment.committed")
    kinds, subject = (
        ["finding.raised", *_VERDICTS, *_TAKEN_BACK],
        NameVariants(reader, judgment.props["subject"]),
    )
    new, verdicts = set[str](), dict[str, bool]()
    for event in reader.records("events_since", after=committed["seq"], kinds=kinds):
        payload, id_, actor = payload_of(event), event["subject"], event.get("actor") or ""
        if event["at"][:10] > judgment.props["closes"]:
            break
        if event["kind"] == "finding.raised":
            new |= {id_} if payload.get("daemon") == forecast.daemon else set()
        elif id_ in new and actor not in subject and not isinstance(parse_actor(actor), Machine):
            if event["kind"] in _VERDICTS:
                verdicts[id_] = _VERDICTS[event["kind"]]
            elif "decided_by" in payload and not payload.get("contested"):
                verdicts.pop(id_, None)
    counted = list(verdicts.values())[: forecast.of]
    return sum(counted), len(counted)


def observe_forecast(tx: Transaction, judgment: Judgment) -> bool:
    """Reports the count once it decides the matter, or the window has closed. A person still settles."""
    forecast = Forecast.made_in(judgment)
    if (
        forecast is None
        or judgment.state != record.AWAITING
        or record.events_of(tx.reader, judgment.id, OBSERVED)
    ):
        return False
    rejected, decided = tally(tx.reader, judgment, forecast)
    holds = "false" if rejected > forecast.at_most else "true" if decided == forecast.of else "inconclusive"
    if holds == "inconclusive" and tx.today.isoformat() <= judgment.props["closes"]:
        return False
    value = f"{rejected} of {decided} were rejected"
    record.enter(tx, judgment, OBSERVED, value, {"source": "source", "available_at": tx.at, "holds": holds})
    return True
