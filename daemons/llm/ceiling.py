"""The day's one ceiling.

What runs spend is kept in the graph, under the log's lock, so it binds every process in every home. Work
without a database cannot see that, so the home's `spend.json` has the graph's last total, beside what such
work has spent. Both count against the ceiling either way.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from daemons.errors import Blocked
from daemons.gate.transaction import Transaction
from daemons.llm.home import HomeOnly
from daemons.llm.replies import Usage
from daemons.model.actor import Machine
from daemons.model.fragment import Ref
from daemons.overwriting import overwrite
from daemons.settings.llm import LanguageModel, Llm
from daemons.store.reader import Reader
from daemons.workspace import Workspace

_MOST_OVERRUN = 10
_TALLY = "spend.json"


class Cost(NamedTuple):
    calls: int = 0
    tokens: int = 0
    usd: float = 0.0

    def plus(self, other: "Cost", sign: int = 1) -> "Cost":
        usd = round(self.usd + sign * other.usd, 9)
        return Cost(self.calls + sign * other.calls, self.tokens + sign * other.tokens, usd)


class Tally(BaseModel):
    day: str
    graph: Cost = Cost()
    files: Cost = Cost()


def cost_of(usage: Usage, model: LanguageModel) -> Cost:
    cached = (
        usage.cache_write_tokens * model.cache_write_factor
        + usage.cache_read_tokens * model.cache_read_factor
    )
    read = (usage.input_tokens + cached) * (model.usd_per_million_input or 0)
    written = usage.output_tokens * (model.usd_per_million_output or 0)
    return Cost(1, sum(usage.model_dump().values()), (read + written) / 1e6)


def worst_cost(request: dict[str, Any], model: LanguageModel) -> Cost:
    """No token is shorter than a byte, and writing to a cache may cost more than plain input."""
    size = len(json.dumps(request, ensure_ascii=False).encode(errors="replace"))
    return max(
        cost_of(Usage(**{kind: size}, output_tokens=request["max_tokens"]), model)
        for kind in ("input_tokens", "cache_write_tokens")
    )


def actual_cost(usage: Usage, reserved: Cost, model: LanguageModel) -> Cost:
    """A count below zero would refund the day's budget, and a vast one would not fit in the graph."""
    counts = usage.model_dump().values()
    is_credible = min(counts) >= 0 and 0 < sum(counts) <= _MOST_OVERRUN * reserved.tokens
    return cost_of(usage, model) if is_credible else reserved


def day_of(timestamp: str) -> str:
    """In UTC, so that processes in two time zones share one day."""
    return timestamp[:10]


def spent(reader: Reader, day: str) -> dict[str, Cost]:
    """By daemon."""
    records = reader.records("records_by_prefix", label="Spend", prefixes=[f"spend:{day}:"])
    return {props["name"]: Cost(*(props[key] for key in Cost._fields)) for props in records}


def total(costs: dict[str, Cost]) -> Cost:
    return Cost(*map(sum, zip(Cost(), *costs.values(), strict=True)))


def ceilings(settings: Llm) -> dict[str, float | None]:
    return {key: getattr(settings, f"max_{key}_per_day") for key in Cost._fields}


def read_tally(home: Path, day: str) -> Tally:
    try:
        tally = Tally.model_validate_json((home / _TALLY).read_bytes())
    except FileNotFoundError:
        return Tally(day=day)
    except (OSError, ValidationError):
        raise Blocked(f"{home / _TALLY} cannot be read, so today's spending is unknown. Delete it") from None
    return tally if tally.day == day else Tally(day=day)


def charge(place: Workspace | HomeOnly, actor: Machine, day: str, cost: Cost) -> None:
    """Adds to the day's spending. The caller holds the home's lock.

    A cost with a call in it reserves that call, and raises `Blocked` if it would pass a ceiling. One without
    corrects a reservation, which even a run that has been overtaken may do.
    """
    tally = read_tally(place.home, day)

    def passed_ceiling(in_graph: Cost) -> str | None:
        after = in_graph.plus(tally.files).plus(cost)
        for key, ceiling in ceilings(place.settings.llm).items():
            if cost.calls and ceiling is not None and getattr(after, key) > ceiling:
                return f"max_{key}_per_day = {ceiling:,}"
        return None

    def charge_graph(tx: Transaction) -> tuple[Cost, str | None]:
        before = total(spent(tx.reader, day))
        passed = passed_ceiling(before)
        if passed:
            return before, passed
        book(tx, day, actor.daemon, cost)
        return before.plus(cost), None

    if isinstance(place, Workspace):
        tally.graph, passed = place.gate.write(actor, charge_graph, fenced=bool(cost.calls))
    else:
        passed = passed_ceiling(tally.graph)
        tally.files = tally.files if passed else tally.files.plus(cost)
    overwrite({place.home / _TALLY: tally.model_dump_json().encode()})
    if passed:
        raise Blocked(f"today's budget is used up ({passed})")


def book(tx: Transaction, day: str, daemon: str, cost: Cost) -> None:
    ref = Ref("Spend", f"spend:{day}:{daemon}")
    before = spent(tx.reader, day).get(daemon, Cost())
    tx.keep(ref, {"name": daemon, "day": day, **before.plus(cost)._asdict()})
