"""A finding's status is the log's to say. One that was set by hand decides nothing."""

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import updates
from daemons.model.finding import Status
from daemons.review import lookup
from daemons.review.life import STANDS, keeper

LOGGED_STATUS = {
    **{f"finding.{status}": status.value for status in Status},
    **dict.fromkeys(("finding.raised", "finding.reopened"), Status.OPEN.value),
    **{kind: status.value for status, kind in STANDS.items()},
}
"""The status in which each kind of event leaves a finding."""


def restore_status(tx: Transaction, id_: str) -> None:
    """Puts back the status that the log gives, so that an edit by hand cannot stand in a decision's way."""
    record = lookup.find(tx.reader, id_)
    for (kind,) in tx.reader.rows("logged_status", subject=record.id, kinds=list(LOGGED_STATUS)):
        if change := updates(record.ref, record.props, {"status": LOGGED_STATUS[kind]}):
            tx.apply(change, Tier.DECIDE)
            payload = {"from": record.status[:80], "to": LOGGED_STATUS[kind]}
            tx.log("status.restored", record.id, payload, by=keeper(record))
