"""Asking with no database, through both providers."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from daemons.errors import BadInput, Blocked
from daemons.llm import ceiling
from daemons.llm.asker import Asker
from daemons.llm.home import HomeOnly
from daemons.llm.replies import Unusable
from daemons.model.actor import Machine
from daemons.model.prompt import Prompt, choice_schema, object_schema
from daemons.settings import read_settings
from tests.claude import KEY, Asked, Claude, answers, error, message, says

SCHEMA = object_schema(words={"type": "array", "items": choice_schema("tolls", "ferry")})
TOLLS = Prompt("List the words.", "tolls", SCHEMA, prefix="A debate on the bridge.")
FERRY = replace(TOLLS, text="ferry")
ECHO = answers(lambda asked: {"words": [asked.text.split("\n\n")[1]]})


class OneAtATime(Asker):
    """Lets a test put one prompt, and see its answer or the cause as an error."""

    def ask(self, prompt):
        question = self.ask_all([prompt])[prompt]
        if question.result is None:
            raise (Unusable if question.is_closed else Blocked)(question.cause)
        return question.result

    @property
    def second(self):
        return replace(self, chosen=self.place.settings.llm.second)


def asker_in(home, settings="", day=1, daemon="reading"):
    (home / "daemons.toml").write_text(f"[llm]\nenabled = true\n{settings}")
    return OneAtATime(
        HomeOnly(home, read_settings(home), lambda: datetime(2026, 6, day, tzinfo=UTC)), Machine(daemon)
    )


def spent(home):
    return ceiling.read_tally(home, "2026-06-01").files


@pytest.fixture(params=["anthropic", "openai"])
def either(request, claude):
    claude.script = [ECHO]
    return claude.as_local() if request.param == "openai" else ""


def test_an_answer_is_paid_for_once_on_any_day_and_says_who_gave_it(tmp_path, claude, either):
    prices = "usd_per_million_input = 2\nusd_per_million_output = 10\n"
    first = asker_in(tmp_path, either + prices).ask(TOLLS)
    assert first == ({"words": ["tolls"]}, "local-test" if either else "claude-test")
    assert spent(tmp_path) == (1, 420, 0.00046 if either else 0.00115)
    later = asker_in(tmp_path, either, day=2)
    assert [question.result for question in later.look_up([TOLLS, FERRY]).values()] == [first, None]
    assert later.ask(TOLLS) == first
    (request,) = claude.requests
    text = "A debate on the bridge.\n\ntolls\n\nToday is 2026-06-01."
    assert Asked.of(request)[1:] == ("List the words.", text, SCHEMA)
    if not either:
        assert ["cache_control" in block for block in request["messages"][0]["content"]] == [
            True,
            False,
            False,
        ]


def test_the_ceiling_holds_for_both_models_together_until_the_next_day(tmp_path, claude):
    claude.script, settings = [ECHO], f"max_calls_per_day = 2\n[llm.second]\n{claude.as_local()}"
    asker = asker_in(tmp_path, settings)
    assert [asker.ask(TOLLS).model, asker.second.ask(TOLLS).model] == ["claude-test", "local-test"]
    with pytest.raises(Blocked, match=r"budget is used up \(max_calls_per_day = 2\)"):
        asker.second.ask(FERRY)
    assert len(claude.requests) == 2
    assert asker_in(tmp_path, settings, day=2).ask(FERRY).data == {"words": ["ferry"]}


def test_one_models_outage_does_not_stop_the_other(tmp_path, claude):
    claude.script = [error(429, "insufficient_quota", "No credit.", "insufficient_quota"), ECHO]
    asker = asker_in(tmp_path, f"[llm.second]\n{claude.as_local()}")
    causes = [question.cause for question in asker.second.ask_all([TOLLS, FERRY]).values()]
    assert causes == ["billing is off: No credit."] * 2 and len(claude.requests) == 1
    assert asker.ask(TOLLS).model == "claude-test"


def test_answers_that_no_prompt_needs_are_dropped_for_that_daemon_only(tmp_path, claude):
    claude.script, settings = [ECHO], f"[llm.second]\n{claude.as_local()}"
    asker, other = asker_in(tmp_path, settings), asker_in(tmp_path, settings, daemon="other")
    theirs = replace(TOLLS, instruction="Name the words.")
    other.ask(theirs)
    for each in (asker, asker.second):
        each.ask_all([TOLLS, FERRY])
    asker.spool.remove([question for question in asker.spool.own() if question.finding != FERRY.subject])
    for each in (asker, asker.second):
        assert [q.is_closed for q in each.look_up([TOLLS, FERRY]).values()] == [False, True]
    assert other.look_up([theirs])[theirs].is_closed


def test_two_that_ask_at_once_pay_once(tmp_path, claude):
    claude.script = [lambda request: time.sleep(0.1) or ECHO(request)]
    askers = [asker_in(tmp_path) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda asker: asker.ask(TOLLS), askers)
    assert first == second and len(claude.requests) == 1


def test_nothing_is_sent_while_off_out_of_time_stopping_or_unable_to_count(tmp_path, claude):
    asker, stopping = asker_in(tmp_path), threading.Event()
    stopping.set()
    off = replace(asker.place, settings=read_settings(tmp_path / "nowhere"))
    (tmp_path / "spend.json").write_text("{")
    for changes, cause in [
        ({"place": off}, "enabled = true"),
        ({"deadline": time.monotonic()}, "no time left"),
        ({"stop": stopping}, "no time left"),
        ({}, "spend.json cannot be read"),
    ]:
        with pytest.raises(Blocked, match=cause):
            replace(asker, **changes).ask(TOLLS)
    assert claude.requests == []


def test_a_local_server_gets_no_secret_that_the_settings_do_not_name(tmp_path, claude, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer secret\nX-Gateway: secret")
    claude.script = [ECHO, error(401, "authentication_error", "The key secret is wrong.")]
    asker_in(tmp_path, claude.as_local().replace("/v1", "")).ask(TOLLS)
    assert "secret" not in str(claude.headers[0]) and KEY not in str(claude.headers[0])
    with pytest.raises(Blocked, match=r"The key \[the key\] is wrong"):
        asker_in(tmp_path, claude.as_local() + 'api_key_variable = "OPENAI_API_KEY"').ask(FERRY)
    assert claude.headers[1].get_all("authorization") == ["Bearer secret"]
    with pytest.raises(Blocked, match="UNSET_KEY is not set"):
        asker_in(tmp_path, claude.as_local() + 'api_key_variable = "UNSET_KEY"').ask(FERRY)


def test_a_local_server_that_is_down_is_named_and_costs_no_tokens(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(Blocked, match=f"llama cannot be reached at {url}"):
            asker_in(tmp_path, f'provider = "openai"\nmodel = "llama"\nbase_url = "{url}"').ask(TOLLS)
    assert spent(tmp_path) == (1, 0, 0)


def test_passing_faults_are_retried_and_a_cut_off_answer_gets_the_room_that_is_left(tmp_path, claude, either):
    claude.script = [
        (503, "Loading model", {}),
        (200, {"choices": []}, {}),
        message("{", "max_tokens"),
        message('{"words": ["Tolls"]}'),
    ]
    assert asker_in(tmp_path, either + "context_window = 8000").ask(TOLLS).data == {"words": ["tolls"]}
    assert [request["max_tokens"] for request in claude.requests] == [4000] * 3 + [8000 - TOLLS.size // 3]


def test_a_prompt_too_long_for_the_window_is_not_sent_and_holds_up_no_other(tmp_path, claude):
    claude.script, asker = [ECHO], asker_in(tmp_path, claude.as_local())
    long = [replace(TOLLS, text=letter * asker.model.max_prompt_size) for letter in "ab"]
    causes = [question.cause for question in asker.ask_all([*long, TOLLS]).values()]
    assert causes == ["the prompt does not fit in context_window = 8,192"] * 2 + [None]
    assert len(claude.requests) == 1


def test_a_failed_schema_gets_one_more_try(tmp_path, claude):
    failed, asker = message("", "schema_enforcement_failed"), asker_in(tmp_path)
    claude.script = [failed, ECHO, failed]
    assert asker.ask(TOLLS).data == {"words": ["tolls"]}
    with pytest.raises(Unusable, match="outside its schema"):
        asker.ask(FERRY)
    assert [request["max_tokens"] for request in claude.requests] == [4000] * 4


def test_a_cut_off_answer_does_not_use_up_the_second_try_at_the_schema(tmp_path, claude):
    claude.script = [message("{", "max_tokens"), message("", "schema_enforcement_failed"), ECHO]
    assert asker_in(tmp_path).ask(TOLLS).data == {"words": ["tolls"]}
    assert [request["max_tokens"] for request in claude.requests] == [4000, 16000, 16000]


@pytest.mark.parametrize(
    "text",
    ["Tolls.", "[]", '{"words": ["bus"]}', '{"words": [], "more": 1}', '{"words": ["\\ud800"]}', "[" * 9999],
)
def test_an_answer_outside_the_schema_is_unusable(tmp_path, claude, text):
    claude.script = [message(text)]
    with pytest.raises(Unusable, match="outside its schema"):
        asker_in(tmp_path, claude.as_local()).ask(TOLLS)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ('provider = "openai"\nmodel = "llama"', "needs base_url and model"),
        ('base_url = "http://host.invalid"', 'base_url needs provider = "openai"'),
        ('[llm.second]\nmodel = "claude-haiku-5-5"', "another family"),
        (
            "max_usd_per_day = 1\nusd_per_million_input = 1\nusd_per_million_output = 1\n"
            '[llm.second]\nprovider = "openai"\nmodel = "llama"\nbase_url = "http://host.invalid"',
            "the price of llama",
        ),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, settings, fault):
    with pytest.raises(BadInput, match=fault):
        asker_in(tmp_path, settings)


def test_a_fault_in_the_stand_ins_thread_fails_the_test(tmp_path, claude):
    with pytest.raises(KeyError, match="words"), Claude() as server:
        server.script = [says("yes"), ECHO]
        asker_in(tmp_path, server.as_local()).ask(TOLLS)
