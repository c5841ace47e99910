"""Faults that strike a command. Most take the rig, and what makes one of the jobs."""

import time

from tests.faults import disk
from tests.faults.jobs import Decision, Reading
from tests.faults.proxy import Cut, Trap


def _strike(rig, job, action):
    """A command spends most of its time starting, so the moment is drawn among its requests to Neo4j."""
    length = rig.lengths[job.kind]
    moment, delay = length - 1 - int(rig.random.triangular(0, length, 0)), rig.random.uniform(0, 0.004)
    rig.proxy.trap = trap = Trap(lambda: (time.sleep(delay), action(command)), skip=moment)
    command = rig.start(*job.arguments)
    code = command.ended()
    if rig.proxy.trap:
        # This one needed fewer requests than the one that was measured. It is struck just after its end.
        rig.proxy.trap = None
        action(command)
    else:
        trap.sprung.wait()
    return code


def _measured(rig, job):
    """The first job of a kind runs undisturbed, to count its requests. Its twin takes its place."""
    if job.kind in rig.lengths:
        return job
    before = rig.proxy.requests
    assert rig.start(*job.arguments).ended() == 0
    rig.lengths[job.kind] = rig.proxy.requests - before
    job.settle(True)
    return job.twin()


def _settle(rig, job, code):
    saved = job.settle(code == 0)
    ending = "acknowledged" if code == 0 else "saved, not acknowledged" if saved else "not saved"
    rig.tally[f"{job.kind}: {ending}"] += 1


def killed(rig, make):
    job = _measured(rig, make(rig))
    _settle(rig, job, _strike(rig, job, lambda command: command.kill()))


def neo4j_killed(rig, make):
    job = _measured(rig, make(rig))
    code = _strike(rig, job, lambda _: rig.kill_neo4j())
    assert code == 0 or "Neo4j at" in rig.commands[-1].output
    rig.restart_neo4j()
    _settle(rig, job, code)


def commit_cut(rig, make):
    """The command finds out what became of its commit, and ends as if nothing had happened."""
    job = make(rig)
    rig.proxy.cut = cut = Cut(rig.random.random() < 0.75, rig.random.randrange(job.logged_writes))
    assert rig.start(*job.arguments).ended() == 0
    assert cut.sprung.is_set()
    assert "error" not in rig.commands[-1].output.lower()
    _settle(rig, job, 0)


def disk_full_under_neo4j(rig, make):
    job = make(rig)
    with disk.full(rig.folder, rig.server.pid, rig.random.randrange(1, 1500)):
        assert rig.start(*job.arguments).ended() == 1
        assert "Neo4j at" in rig.commands[-1].output
        assert "critical error" in rig.server.fault()
    rig.restart_neo4j()
    _settle(rig, job, 1)


def log_torn(rig):
    job = Decision(rig)
    assert rig.start(*job.arguments).ended() == 0
    rig.kill_neo4j()
    disk.tear(rig.folder, rig.random)
    rig.restart_neo4j()
    _settle(rig, job, 0)


def disk_full(rig, make):
    job = make(rig)
    files = set(rig.world.home.rglob("*"))
    (command := rig.start(*job.arguments)).fill_disk()
    assert command.ended() == 0
    assert "could not be kept" in command.output
    assert set(rig.world.home.rglob("*")) == files
    _settle(rig, job, 0)


def model_cut(rig, kill):
    """The model has been called, and its answer never arrives: it hangs up, or the command is killed."""
    job = Reading(rig)
    (answer,) = rig.model.script
    before = [answer] * rig.random.randrange(job.calls)
    rig.model.script = [*before, lambda _: command.kill() if kill else None, answer]
    command = rig.start(*job.arguments)
    assert command.ended() != 0
    assert kill or "budget is used up" in command.output
    _settle(rig, job, 1)


def charge_cut(rig):
    """A charge is not in the log, so the command cannot find out what became of it."""
    job = Reading(rig)
    rig.proxy.cut = cut = Cut(rig.random.random() < 0.5, rig.random.randrange(2 * job.calls), b"spend:")
    code = rig.start(*job.arguments).ended()
    assert cut.sprung.is_set()
    assert code == 0 or "Neo4j at" in rig.commands[-1].output
    _settle(rig, job, code)


def disk_full_in_a_reading(rig):
    """Spending that the home cannot record is not made."""
    job, sent = Reading(rig), len(rig.model.requests)
    (command := rig.start(*job.arguments)).fill_disk()
    assert command.ended() == 1
    assert len(rig.model.requests) == sent
    _settle(rig, job, 1)
