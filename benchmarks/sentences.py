"""Varied sentences for a generated graph, and vectors for them that cost no model."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from zlib import crc32

import numpy as np

from benchmarks.generator import generate
from daemons.model.fragment import Fragment
from daemons.model.vocabulary import CLAIM
from daemons.signals.english import FUNCTION_WORDS
from daemons.signals.remembered import Vectors

_DEBATE = 200
_DIMENSIONS = 384
_COMMON = """
    tax school council price worker family hospital road market pension border farm court budget energy
    housing wage student nurse river factory village museum harbour airport prison library forest bridge
"""
_FRAMES = (
    "The {} of the {} {} is a {} for every {}",
    "A {} {} should {} the {} in the {}",
    "Most {} {} are {} because the {} has a {} {}",
    "The {} {} will {} the {} and the {} of a {} {} in the {} {}",
    "Our {} is {} than the {} {}",
    "The {} {} can {} a {} while the {} {} must {} the {} from the {} {} to the {} {}",
)


def worded(claims: int, seed: int) -> tuple[Fragment, dict[str, int]]:
    """The generated graph with a sentence for each claim, and the debate that each sentence is from."""
    graph, debates = generate(claims, seed).graph, {}
    props = (props for ref, props in graph.nodes.items() if ref.label == CLAIM)
    for claim, (text, debate) in zip(props, sentences(seed), strict=False):
        claim["text"], debates[text] = text, debate
        # Most imported claims have no kind, and those are the ones that get judged.
        if claim["kind"] == "fact":
            del claim["kind"]
    return graph, debates


def sentences(seed: int) -> Iterator[tuple[str, int]]:
    """Without end. Words are common to all debates or a debate's own, and a few of each are frequent."""
    random, common, debate = Random(seed), _COMMON.split(), 0
    while True:
        own = [_invented(random) for _ in range(120)]
        said: list[str] = []
        for _ in range(_DEBATE):
            if said and random.random() < 0.1:
                said.append(_varied(random.choice(said), random))
            else:
                pools = (common if random.random() < 0.35 else own for _ in range(12))
                words = [pool[int(len(pool) * random.random() ** 2)] for pool in pools]
                said.append(random.choice(_FRAMES).format(*words))
            yield f"{said[-1]}.", debate
        debate += 1


def synthetic_vector(text: str, debate: int) -> Vectors:
    words = [word for word in text.lower().rstrip(".").split() if word not in FUNCTION_WORDS]
    total = np.sum([_direction(word) for word in words], axis=0) / len(words) ** 0.5
    total += 0.5 * _direction(f"debate {debate}")
    return np.asarray(total / np.linalg.norm(total), dtype="<f4")


@lru_cache(maxsize=1000)
def _direction(word: str) -> Vectors:
    return np.random.default_rng(crc32(word.encode())).standard_normal(_DIMENSIONS, dtype=np.float32)


def _invented(random: Random) -> str:
    return "".join(random.choice("bcdfglmprstv") + random.choice("aeiou") for _ in range(3))


def _varied(text: str, random: Random) -> str:
    denied = text.replace(" is ", " is not ").replace(" should ", " should not ")
    return random.choice((text, f"{text} too", f"{text} today", denied))
