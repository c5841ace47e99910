"""The rules that use a model: how fast embedding runs, and how their time and memory grow. No database."""

import multiprocessing
import pickle
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Padding, Tokenizer

from benchmarks.bench import Figure, medians, timed
from benchmarks.sample import TODAY
from benchmarks.sentences import sentences, synthetic_vector, worded
from daemons.model.graph import ArgumentGraph
from daemons.progress import unwatched
from daemons.rules.registry import installed
from daemons.rules.scan import Result, scan
from daemons.rules.spec import Commit, Scene
from daemons.settings import Settings
from daemons.signals.bundle import Signals
from daemons.signals.embedding import Embedder, Encoder
from daemons.signals.model_files import TOKENIZER, model_file, model_key
from daemons.signals.vector_cache import VectorCache, text_hash

_SETTINGS = Settings.model_validate({"nli": {"enabled": False}})
_TEXTS = 1000
_BATCH = 32
_MOST_MEGABYTES = 1500


class _Pass(NamedTuple):
    seconds: dict[str, float]
    made: dict[str, int]
    """Findings or operations, by rule."""
    megabytes: int


def measure(claims: int, seed: int) -> Iterator[Figure]:
    yield embedding_rate(seed)
    yield from growth(claims, seed)


def embedding_rate(seed: int) -> Figure:
    settings = _SETTINGS.embedding
    texts = sorted({text for text, _ in islice(sentences(seed), _TEXTS)}, key=lambda t: (len(t), t))
    # Threads that spin are faster on an idle machine and slower on a busy one. The better of the two counts.
    session, resting = (_session(model_file(settings, settings.file), spinning) for spinning in "10")
    tokenizer = Tokenizer.from_file(model_file(settings, TOKENIZER))
    tokenizer.padding = Padding()
    compiled = tokenizer.compile()
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    feeds = [
        {
            i.name: np.array([getattr(e, fields[i.name]) for e in batch], np.int64)
            for i in session.get_inputs()
        }
        for batch in (compiled.encode_batch(texts[i : i + _BATCH]) for i in range(0, len(texts), _BATCH))
    ]
    encoder = Encoder(settings)
    with TemporaryDirectory(prefix="daemons-bench-") as folder:

        def product() -> None:
            empty = VectorCache(Path(mkdtemp(dir=folder)), model_key(settings))
            Embedder(encoder.encode, empty, unwatched).vectors(texts)

        def bare(session: onnxruntime.InferenceSession) -> None:
            for feed in feeds:
                session.run(None, feed)

        works = {"spinning": partial(bare, session), "resting": partial(bare, resting)}
        seconds = medians({"product": product, **works}, warm_up=0, rounds=3)
    seconds["bare"] = min(seconds[name] for name in works)
    work = f"embedding {len(texts):,} texts, at {seconds['bare'] / seconds['product']:.0%} of the bare rate"
    return Figure(work, seconds["product"], seconds["bare"], target=1.25)


def _session(model: Path, spinning: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", spinning)
    return onnxruntime.InferenceSession(model, options)


def growth(claims: int, seed: int) -> Iterator[Figure]:
    small, large = _pass(claims // 10, seed), _pass(claims, seed)
    work = f"judged rules, against {claims // 10:,} claims (peak {large.megabytes:,} MB)"
    yield Figure(work, sum(large.seconds.values()), sum(small.seconds.values()), target=12)
    for rule, seconds in large.seconds.items():
        yield Figure(f"  {rule} ({large.made[rule]:,} made)", seconds, small.seconds[rule])
    if not large.made["similar-claims"]:
        raise AssertionError("no claim was found similar to another")
    if large.megabytes > _MOST_MEGABYTES:
        raise AssertionError(f"the judged rules took {large.megabytes:,} MB, over {_MOST_MEGABYTES:,}")


def _pass(claims: int, seed: int) -> _Pass:
    fragment, debates = worded(claims, seed)
    with TemporaryDirectory(prefix="daemons-bench-") as name:
        folder = Path(name)
        vectors = {text_hash(text): synthetic_vector(text, of).tobytes() for text, of in debates.items()}
        VectorCache(folder, model_key(_SETTINGS.embedding)).put(vectors)
        (folder / "graph").write_bytes(pickle.dumps(ArgumentGraph.of(fragment)))
        # A fresh process, as in a real run, so that its peak memory is the rules' alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
            return child.submit(_run_rules, folder).result()


def _run_rules(folder: Path) -> _Pass:
    graph = pickle.loads((folder / "graph").read_bytes())
    scene = Scene(graph, TODAY, _SETTINGS, Signals(_SETTINGS, folder))
    # Loading the model and the libraries takes the same time at any size, and would flatter the ratio.
    scene.signals.neighbours.pairs(graph.text[:2], 1)
    seconds, made = {}, {}
    for daemon in installed():
        # In one scan, since a daemon's rules share some of their work.
        rules = [rule for rule in daemon.rules if rule.needs and not rule.reads]
        items = scan("benchmark", rules, scene)
        for rule in rules:
            seconds[rule.name], made[rule.name] = timed(partial(_count_until_result, items))
    return _Pass(seconds, made, _peak_megabytes())


def _count_until_result(items: Iterator[Commit | Result]) -> int:
    """The operations and findings up to the next result."""
    count = 0
    while isinstance(item := next(items), Commit):
        count += len(item.change)
    if item.blocked:
        raise AssertionError(item.blocked)
    return count + len(item.findings)


def _peak_megabytes() -> int:
    # `getrusage` would count the parent's peak too, which a child inherits on Linux.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))
    return int(kibibytes) * 1024 // 10**6
