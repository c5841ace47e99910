"""The rules that use a model: how fast the models run, and how their time and memory grow. No database."""

import json
import multiprocessing
import pickle
import re
import runpy
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice, pairwise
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
from daemons.settings import Settings, judged
from daemons.signals.bundle import Signals
from daemons.signals.classifier import Classifier
from daemons.signals.embedding import Embedder
from daemons.signals.encoder import Encoder
from daemons.signals.model_files import TOKENIZER, model_file, model_key
from daemons.signals.nli import Inference, Nli, Texts
from daemons.signals.vector_cache import VectorCache, text_hash

_SETTINGS = Settings.model_validate({"nli": {"enabled": False}})
_TEXTS = 1000
_BATCH = 32
_MOST_MEGABYTES = 1500
_PAIRS = 128
_EARLIER = "17ed216"
_LAST_DIGIT = 0.0015


class _Pass(NamedTuple):
    seconds: dict[str, float]
    made: dict[str, int]
    """Findings or operations, by rule."""
    megabytes: int


def measure(claims: int, seed: int) -> Iterator[Figure]:
    yield embedding_rate(seed)
    yield entailment_rate(seed)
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


def entailment_rate(seed: int) -> Figure:
    pairs = list(pairwise(text for text, _ in islice(sentences(seed), _PAIRS + 1)))
    judgments: dict[str, dict[Texts, Inference]] = {}
    with TemporaryDirectory(prefix="daemons-bench-") as name:
        folder = Path(name)
        models = {"product": Classifier(judged.Nli(), folder), "earlier": _earlier_classifier(folder)}

        def judge(which: str) -> None:
            empty = VectorCache(Path(mkdtemp(dir=folder)), which)
            judgments[which] = Nli(models[which].classify, empty, unwatched).judge(pairs)

        seconds = medians({which: partial(judge, which) for which in models}, warm_up=0, rounds=3)
    now, earlier = ([judgments[which][pair] for pair in pairs] for which in models)
    if (gap := np.abs(np.subtract(now, earlier)).max()) > _LAST_DIGIT:
        raise AssertionError(f"a probability is {gap:.3f} away from that of {_EARLIER}")
    rate = seconds["earlier"] / seconds["product"]
    work = f"judging {len(pairs)} pairs, at {rate:.2f} times {_EARLIER}'s rate"
    return Figure(work, seconds["product"], seconds["earlier"], target=0.5)


def _earlier_classifier(folder: Path) -> Classifier:
    """On the graph that the release's own converter writes. Its batches were those of today."""
    show = ["git", "show", f"{_EARLIER}:daemons/signals/deberta.py"]
    (source := folder / "converter.py").write_bytes(subprocess.check_output(show, cwd=Path(__file__).parent))
    default = judged.Nli()
    for name in ("config.json", TOKENIZER):
        (folder / name).write_bytes(model_file(default, name).read_bytes())
    config = json.loads((folder / "config.json").read_bytes())
    runpy.run_path(str(source))["convert"](model_file(default, default.file), config, folder / "earlier.onnx")
    return Classifier(judged.Nli(folder=folder, file="earlier.onnx"), folder)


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
    for rule in (rule for daemon in installed() for rule in daemon.rules if rule.needs):
        items = scan("benchmark", [rule], scene)
        seconds[rule.name], made[rule.name] = timed(partial(sum, map(_count, items)))
    return _Pass(seconds, made, _peak_megabytes())


def _count(item: Commit | Result) -> int:
    if isinstance(item, Commit):
        return len(item.change)
    if item.blocked:
        raise AssertionError(item.blocked)
    return len(item.findings)


def _peak_megabytes() -> int:
    # `getrusage` would count the parent's peak too, which a child inherits on Linux.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text(encoding="utf-8"))
    return int(kibibytes) * 1024 // 10**6
