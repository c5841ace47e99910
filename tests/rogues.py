"""Daemons that try what they may not. Their rules run in a child process, which imports them from here."""

from functools import partial

from daemons.model.finding import Move, Observation
from daemons.model.fragment import Ref
from daemons.model.witness import Degree
from daemons.rules.spec import Daemon, Rule


def _yields(items, scene):
    return items


def daemon(*items, rule="mischief"):
    return Daemon("rogue", "1", "It gives what it is told to.", (Rule(rule, partial(_yields, items)),))


def finding(*change, claim="p", **fields):
    """Sound, if the claim cites nothing, but for what is passed."""
    sound = {"witness": (Degree(Ref("Claim", claim), "CITES", "out"),), "moves": (Move("cite"),)}
    return Observation(
        **{"about": (claim,), "summary": "It cites nothing.", "change": change} | sound | fields
    )
