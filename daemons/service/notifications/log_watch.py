"""Notices a broken log, and records it once however many checks see it."""

from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.service.log.live import verify_live
from daemons.service.notifications.interrupts import LOG_CHECK
from daemons.workspace import Workspace

COURIER = Machine("scheduler", "delivery")
HEAD_LOST = "the head that was kept outside the database is unreadable, or no longer in the log"


def glance_at_log(workspace: Workspace) -> None:
    """Costs one lookup, and sees a log that was cut short or replaced."""
    if not _has_kept_head(workspace):
        _record(workspace, HEAD_LOST)


def verify_log(workspace: Workspace) -> None:
    """Reads the whole log. Only this can find it sound again."""
    verdict = verify_live(workspace)
    if not verdict.ok:
        _record(workspace, str(verdict.faults[0]))
    else:
        _record(workspace, None if _has_kept_head(workspace) else HEAD_LOST)


def _has_kept_head(workspace: Workspace) -> bool:
    """A doubt is put to a cluster's leader, since another process may just have moved the kept head."""
    anchor = workspace.anchor
    return workspace.database.read(anchor.may_advance) or workspace.gate.write(
        COURIER, lambda tx: anchor.may_advance(tx.reader)
    )


def _record(workspace: Workspace, fault: str | None) -> None:
    def write(tx: Transaction) -> None:
        if is_news(tx.reader.node(LOG_CHECK)):
            tx.keep(LOG_CHECK, {"name": "log check", "fault": fault, "broken_at": fault and tx.at})

    def is_news(known: dict[str, object] | None) -> bool:
        return ("fault" in (known or {})) != bool(fault)

    if is_news(workspace.database.read(lambda reader: reader.node(LOG_CHECK))):
        workspace.gate.write(COURIER, write)
