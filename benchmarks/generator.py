"""A seeded graph of debates. It is sound but for the faults that are planted, so the answer is known."""

from collections.abc import Sequence
from random import Random

from benchmarks.sample import Sample
from daemons.model.vocabulary import AUTHOR, SOURCE

_CLAIMS_PER_PLANTING = 1000
_CHAIN = 50
_DEBATE = 200


def generate(claims: int, seed: int = 1, *, joined: bool = True) -> Sample:
    """Shared premises make the debates one giant debate, unless they are not to be `joined`."""
    return _Generator(claims, Random(seed), joined).run()


class _Generator:
    def __init__(self, size: int, random: Random, joined: bool) -> None:
        self.joined = joined
        self.size, self.random, self.sample = size, random, Sample()
        self.claims: list[str] = []
        self.authors = [self.sample.node(AUTHOR, name=f"Author {i}") for i in range(size // 100 + 2)]
        self.sources = [self.source(f"{random.randint(2023, 2025)}-03") for _ in range(size // 20 + 1)]
        self.hubs = [self.cited() for _ in range(size // 2000 + 1)]

    def run(self) -> Sample:
        for _ in range(max(1, self.size // _CLAIMS_PER_PLANTING)):
            debate = self.debate(_DEBATE)
            self.chain(debate[0])
            self.stale(self.random.choice(debate))
            self.incomplete(self.random.choice(debate))
            self.incoherent(self.random.choice(debate))
            self.tangle(self.random.choice(debate))
        while left := max(0, self.size - len(self.claims)):
            self.debate(min(left, _DEBATE))
        return self.sample

    def skewed(self, items: Sequence[str]) -> str:
        """The first few are chosen far more often than the rest, which makes them hubs."""
        return items[int(len(items) * self.random.random() ** 3)]

    def source(self, published: str, **props: object) -> str:
        return self.sample.node(SOURCE, title="An invented report", published=published, **props)

    def claim(self, author: str = "", kind: str = "fact", **props: object) -> str:
        self.claims.append(claim := self.sample.claim(kind=kind, **props))
        self.sample.link(author or self.skewed(self.authors), "ASSERTS", claim)
        return claim

    def cited(self, author: str = "", source: str = "", **props: str) -> str:
        self.sample.link(claim := self.claim(author, **props), "CITES", source or self.skewed(self.sources))
        return claim

    def debate(self, size: int) -> list[str]:
        """A tree of arguments, some with a premise that many debates share. Every leaf cites a source."""
        claims, supported = [self.claim(kind="policy")], set()
        hubs = self.hubs if self.joined else [self.cited()]
        while left := size - len(claims):
            target = self.skewed(claims) if self.random.random() < 0.3 else self.random.choice(claims)
            premises = [self.premise() for _ in range(min(left, self.random.choice((1, 1, 1, 2))))]
            claims += premises
            if self.random.random() < 0.2:
                self.sample.argue(premises, "ATTACKS", target)
                continue
            shared = [self.skewed(hubs)] if self.random.random() < 0.05 else []
            argument = self.sample.argue(premises + shared, "SUPPORTS", target)
            supported.add(target)
            if self.random.random() < 0.02:
                self.sample.argue([self.skewed(hubs)], "UNDERCUTS", argument)
        for leaf in (claim for claim in claims if claim not in supported):
            self.sample.link(leaf, "CITES", self.skewed(self.sources))
        return claims

    def premise(self) -> str:
        # An old date is no fault where fresh evidence stands somewhere behind the claim.
        if self.random.random() < 0.05:
            return self.claim(as_of="2010")
        return self.claim(kind="value" if self.random.random() < 0.2 else "fact")

    def chain(self, target: str) -> None:
        for _ in range(_CHAIN):
            self.sample.argue([premise := self.claim()], "SUPPORTS", target)
            target = premise
        self.sample.argue([self.cited()], "SUPPORTS", target)

    def fault(self, rule: str, claim: str, target: str) -> str:
        self.sample.plant(rule, claim)
        self.sample.argue([claim], "SUPPORTS", target)
        return claim

    def stale(self, target: str) -> None:
        self.fault("expired", self.cited(valid_until="2020-01-31"), target)
        self.fault("aged-evidence", self.cited(source=self.source("2005")), target)
        self.fault("withdrawn-source", self.cited(source=self.source("2025", retracted=True)), target)

    def incomplete(self, target: str) -> None:
        self.fault("sorry-frontier", self.claim(sorry=True), target)
        self.fault("unsupported-value", self.claim(kind="value"), target)
        speaker, critic = self.random.sample(self.authors, 2)
        attacked = self.fault("undefended-premise", self.claim(speaker), target)
        self.sample.argue([self.cited(critic)], "ATTACKS", attacked)
        # No faults: one's own concession, and a value that borrows its support.
        self.sample.argue(
            [conceded := self.claim(speaker), lent := self.claim(kind="value")], "SUPPORTS", target
        )
        self.sample.argue([self.cited(speaker)], "ATTACKS", conceded)
        self.sample.link(lent, "REUSES", target)

    def incoherent(self, target: str) -> None:
        self.sample.argue([both := self.cited()], "ATTACKS", target)
        self.fault("supports-and-attacks", both, target)
        self.sample.plant("supports-and-attacks", target)
        one, other = self.random.sample(self.authors, 2)
        self.sample.argue(premises := self.contradiction(one, other), "SUPPORTS", target)
        self.sample.plant("inconsistent-premises", *premises)
        self.sample.plant("inconsistent-author", *self.contradiction(one, one))
        self.contradiction(one, other)

    def contradiction(self, one: str, other: str) -> list[str]:
        self.sample.link(first := self.cited(one), "CONTRADICTS", second := self.cited(other))
        return [first, second]

    def tangle(self, target: str) -> None:
        ring = [self.claim() for _ in range(self.random.choice((2, 2, 3, 3, 5, 8, 20)))]
        for i, claim in enumerate(ring):
            for other in dict.fromkeys((ring[i - 1], self.random.choice(ring))):
                self.sample.argue([claim], "SUPPORTS", other)
        self.sample.argue(ring[:1], "SUPPORTS", target)
        self.sample.plant("circular-support", *ring)
