"""One gated transaction: each change is validated before it is written, and logged before it commits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from daemons.errors import Forbidden, Refused, Stale
from daemons.gate.content import refuse, require_sound
from daemons.gate.findings import add_operations, daemon_ref, live_graph
from daemons.gate.tiers import Tier, Write, describe_write, stamped
from daemons.model import edits
from daemons.model.actor import AGENTS_MAY, Actor, Agent, Machine, Person
from daemons.model.change import AddEdge, AddNode, Operation, applied, is_outstanding, touched, updates
from daemons.model.codec import canonical
from daemons.model.events import GENESIS, LOG, event_ref, next_event, timestamp
from daemons.model.finding import Finding, Status
from daemons.model.fragment import Edge, Fragment, Props, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.quoting import Wordings
from daemons.store.schema import SCHEMA_VERSION
from daemons.store.writer import Writer

if TYPE_CHECKING:
    from daemons.gate.bulk import BulkShapes
    from daemons.gate.own_shapes import OwnShapes
    from daemons.gate.rdf import Item
    from daemons.gate.shapes import Shapes

_RAISING_TIER = {Machine: Tier.OBSERVE, Agent: Tier.SUGGEST, Person: Tier.FLAG}
_STAMPED = (Tier.COMMIT, Tier.PROPOSE, Tier.SUGGEST)
# A user's shapes have no say in the log, heartbeats, decisions, or taking something back.
_UNDER_OWN_SHAPES = (Tier.COMMIT, Tier.PROPOSE, Tier.ACCEPT, Tier.MOVE)


class Transaction:
    """Holds the log's lock, so nothing that the product writes can change under it."""

    def __init__(
        self,
        writer: Writer,
        shapes: "Shapes",
        bulk: "BulkShapes",
        own: Callable[[], "OwnShapes"],
        actor: Actor,
        now: datetime,
    ) -> None:
        self.reader = writer.reader
        self.actor, self.now, self.at = actor, now, timestamp(now)
        self.today = now.date()
        self._writer, self._shapes, self._bulk = writer, shapes, bulk
        self._stored_head, self.server_clock = writer.lock_log(GENESIS, SCHEMA_VERSION)
        self._events: list[Props] = []
        self._unlogged = False
        self._touched: edits.Touched = set()
        self._decided = False
        self._own = own
        self.barred: list[str] = []
        """Why the user's shapes refused each proposal that they did."""

    @property
    def head(self) -> Props:
        """The newest link of the log, this transaction's events included."""
        return self._events[-1] if self._events else self._stored_head

    @property
    def provenance(self) -> Props:
        if isinstance(self.actor, Agent):
            return {"daemon": str(self.actor), "run": "agent", "created_at": self.at}
        if not isinstance(self.actor, Machine):
            return {}
        return {"daemon": self.actor.daemon, "run": self.actor.run, "created_at": self.at}

    def lock(self, refs: Iterable[Ref]) -> None:
        """Keeps people's own tools off these nodes until the transaction ends."""
        self._writer.lock(refs)

    def apply(self, change: Sequence[Operation], tier: Tier) -> None:
        if tier is Tier.PROPOSE:
            raise Refused("a proposal waits for a person")
        if any(isinstance(added, AddNode) and added.node.label == "Finding" for added in change):
            self._check_tier(change, tier)
            raise Refused("a finding is stored only by raising it, which checks its witness")
        self._write(change, tier)

    def keep(self, ref: Ref, wanted: Props) -> None:
        """Adds or updates a record that needs no event, such as a lease. `None` removes a property."""
        current = self.reader.node(ref)
        if current is None:
            props = {key: value for key, value in wanted.items() if value is not None}
            self.apply([AddNode(ref, props)], Tier.HEARTBEAT)
        else:
            self.apply(updates(ref, current, wanted), Tier.HEARTBEAT)

    def raise_findings(
        self,
        findings: Sequence[Finding],
        seen_in: ArgumentGraph | None = None,
        *,
        urgent: bool = False,
        version: str = "1",
        carried_from: str = "",
        asked_by: str = "",
        describe: Callable[[Sequence[Finding]], Mapping[str, Props]] = lambda _: {},
    ) -> list[Finding]:
        """Stores as open those that `verify_findings` passes, and returns them. Nothing else adds a finding.

        One that is `carried_from` a file was raised in another graph, so only its decision is logged here.
        `describe` gives further properties for those that pass, by id.
        """
        true, live = self.verify_findings(findings, seen_in)
        props: Props = {"status": Status.OPEN.value, "status_at": self.at, "opened_at": self.at}
        props |= {"urgent": urgent, "daemon_version": version}
        # A carried finding comes with a person's decision on it, so it needs no second signal either.
        asked_by = str(self.actor) if carried_from else asked_by
        run = f"carried from {carried_from}" if carried_from else "flag"
        words, wordings = describe(true), Wordings.of(live)
        change: list[Operation] = []
        for finding in true:
            provenance = self.provenance or {"daemon": finding.daemon, "run": run, "created_at": self.at}
            if not carried_from:
                props["status_event"] = self._log_raised(finding, provenance)
            asked = {"asked_by": asked_by} if asked_by and len(finding.seen.signals) == 1 else {}
            operations = add_operations(
                finding, live, wordings, {**props, **asked, **words.get(finding.id, {})}
            )
            if not isinstance(self.actor, Person):
                raiser = daemon_ref(provenance["daemon"])
                operations.append(AddEdge(Edge("RAISED", raiser, Ref("Finding", finding.id))))
            change += stamped(operations, provenance)
        # The writer batches neighbours of one kind.
        change.sort(key=lambda operation: isinstance(operation, AddEdge))
        self._write(change, _RAISING_TIER[type(self.actor)])
        return true

    def verify_findings(
        self, findings: Sequence[Finding], seen_in: ArgumentGraph | None
    ) -> tuple[list[Finding], ArgumentGraph]:
        """Returns the findings that hold in the live graph and whose change could be applied, and that graph.

        A finding that held in the earlier graph that it was `seen_in` is merely out of date, and is left out.
        Any other that fails is refused. The shapes check a judged finding's mechanisms when it is written.
        """
        live, true = live_graph(self.reader, findings), []
        for finding in findings:
            if finding.why_untrue(live, self.today) is None:
                try:
                    # A person raises a proposal only by carrying its decision in. Accepting checks it.
                    if finding.seen.change and not isinstance(self.actor, Person):
                        self.check(finding.seen.change, Tier.PROPOSE)
                    true.append(finding)
                except Stale:
                    if seen_in is None:
                        raise
            else:
                why = finding.why_untrue(live if seen_in is None else seen_in, self.today)
                if why:
                    raise Refused(f"{finding.rule} on {', '.join(finding.seen.about)}: {why}")
        return true, live

    def _log_raised(self, finding: Finding, provenance: Props) -> int:
        payload = {"rule": finding.rule, "about": finding.seen.about, "content_hash": finding.content_hash}
        reason = finding.seen.summary if finding.is_said else ""
        return self.log("finding.raised", finding.id, payload | provenance, reason)

    def _write(self, change: Sequence[Operation], tier: Tier) -> None:
        if change:
            self._writer.write(self.check(change, tier), typed=tier in (Tier.ACCEPT, Tier.MOVE))
            # What a purge takes, such as embeddings, is to be made again.
            self._touched = (
                None if tier is Tier.PURGE else edits.union(self._touched, edits.touched_by(change))
            )
            self._decided |= isinstance(self.actor, Person) and edits.concerns_daemons(change)
            self._unlogged |= tier not in (Tier.HEARTBEAT, Tier.LOG, Tier.SUGGEST)

    def inverse(self, change: Sequence[Operation]) -> list[Operation]:
        """What undoes a change that this transaction has applied."""
        return self._writer.inverse(change)

    def outstanding(self, change: Sequence[Operation], tier: Tier) -> list[Operation]:
        """What is left of a change of independent operations, after another run or person got there first."""
        self._check_tier(change, tier)
        present = self.reader.fragment(*touched(change))
        return [operation for operation in change if is_outstanding(operation, present)]

    def check(self, change: Sequence[Operation], tier: Tier) -> Sequence[Operation]:
        """The change as it would be written. Raises `Refused` unless its tier and the shapes allow it."""
        if tier in _STAMPED:
            change = stamped(change, self.provenance)
        # The tier comes first: what is forbidden is refused as such, whatever the graph holds.
        self._check_tier(change, tier)
        nodes, edges = touched(change)
        before = self.reader.fragment(nodes, edges)
        after = applied(before, change)
        if tier is Tier.IMPORT:
            self._check_in_bulk(before, after, [*nodes, *edges])
            refuse(self._own().property_faults(before, after))
            return change
        if tier not in _UNDER_OWN_SHAPES and not self._bulk.all_violations(after):
            return change
        require_sound(self.reader, self._shapes, change, tier, before, after)
        if tier in _UNDER_OWN_SHAPES and (found := self._own().new_faults(self.reader, before, after)):
            if tier is Tier.PROPOSE:
                # A daemon cannot know a user's shapes. It loses this proposal, and keeps its other findings.
                self.barred.append(min(map(str, found)))
                raise Stale(self.barred[-1])
            refuse(found)
        if tier is Tier.PROPOSE and isinstance(self.actor, Agent) and self.reader.host:
            self.reader.host.rehearse(change)
        return change

    def _check_tier(self, change: Sequence[Operation], tier: Tier) -> None:
        self._require_allowed(describe_write(tier, self.actor, change))

    def _require_allowed(self, write: Write) -> None:
        if (faults := self._shapes.tier_faults(write)) and isinstance(self.actor, Agent):
            raise Forbidden(f"{min(map(str, faults))}. {AGENTS_MAY}")
        refuse(faults)

    def _check_in_bulk(self, before: Fragment, after: Fragment, items: list["Item"]) -> None:
        present = [item for item in items if item in after.nodes or item in after.edges]
        new = [item for item in present if item not in before.nodes]
        refuse(self._bulk.violations(after, new))
        edited = [item for item in present if isinstance(item, Ref) and item in before.nodes]
        edited = [
            ref for ref in edited if after.nodes[ref] is not before.nodes[ref] or ref.label == "Argument"
        ]
        if self._bulk.violations(after, edited):
            refuse(self._shapes.violations(after) - self._shapes.violations(before))

    def log(
        self, kind: str, subject: str, payload: Mapping[str, Any], reason: str = "", by: Actor | None = None
    ) -> int:
        """Adds an event, and gives its number. What only follows from an act is logged `by` a machine."""
        if isinstance(self.actor, Agent):
            self._require_allowed(
                describe_write(Tier.SUGGEST, self.actor, ())._replace(acts=frozenset([f"log {kind}"]))
            )
        if by is None and isinstance(self.actor, Person) and self.actor.via:
            payload = {**payload, "via": self.actor.via}
        clear = {"actor": str(by or self.actor), "reason": reason, "payload": canonical(payload)}
        self._events.append(next_event(self.head, self.at, kind, subject, clear))
        return int(self.head["seq"])

    def close(self) -> None:
        if self._unlogged and not self._events:
            raise Refused("a change must be logged")
        if self._events:
            events: list[Operation] = [AddNode(event_ref(event["seq"]), event) for event in self._events]
            head = {key: self.head[key] for key in ("seq", "hash")}
            head |= {"decided": head["seq"]} if self._decided else {}
            if self._touched != set():
                head |= edits.head_after_edit(self._stored_head, self._touched, head["hash"][:16])
            self.apply(events + updates(LOG, self._stored_head, head), Tier.LOG)
