"""A misspelt setting is refused by name, with the nearest real one."""

import ast
import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from daemons import connect, places
from daemons.errors import BadInput
from daemons.rules import plugins, registry
from daemons.workspace import configured


def refusal(toml):
    (places.home() / "daemons.toml").write_text(toml)
    with pytest.raises(BadInput) as raised:
        configured()
    return str(raised.value)


def every_setting(section, above=()):
    for name, value in section:
        yield *above, name
        if isinstance(value, BaseModel):
            yield from every_setting(value, (*above, name))


def test_every_setting_with_its_last_letter_doubled():
    paths = list(every_setting(registry.settings_schema(registry.shipped())()))
    assert ("staleness", "horizon_days", "fact") in paths and ("reuse", "entailment") in paths
    for path in paths:
        typed = ".".join(path) + path[-1][-1]
        assert f"{typed}: there is no such setting (did you mean {path[-1]}?)" in refusal(f"{typed} = 1")


@pytest.mark.parametrize(
    ("toml", "named", "meant"),
    [
        ('[daemons.staleness]\nevrey = "1h"', "daemons.staleness.evrey", "every"),
        ('[daemons.stalenes]\nevery = "1h"', "daemons.stalenes", "staleness"),
        ('[daemons.staleness]\noff = ["expird"]', "'expird'", "expired"),
        ("[Brakes]\nwindow = 3", "Brakes", "brakes"),
        ("[brakes]\nmax-open = 3", "brakes.max-open", "max_open"),
        ("[stance]\nsame_words = 0.5", "stance.same_words", "reuse.same_words"),
        ("port = 80", "port", "web.port"),
        ('[mapping.clam]\nlabel = "X"', "mapping.clam", "claim"),
        ('[mapping.claim]\nlable = "X"', "'lable'", "label"),
        ('[mapping.claim]\ntxt = "X"', "'txt'", "text"),
        ('[mapping.links]\nsuports = "X"', "'SUPORTS'", "SUPPORTS"),
        ('[mapping.links.supports]\ntype = "X"\nreverse = true', "reverse", "reversed"),
    ],
)
def test_tables_whose_keys_the_user_chooses_and_other_slips(toml, named, meant):
    assert re.search(rf"daemons.toml: .*{re.escape(named)}.*\(did you mean {meant}\?\)", refusal(toml))


@pytest.mark.parametrize("table", ["importing", "reuse", "daemons.staleness"])
def test_a_key_of_the_top_that_slipped_into_a_table_is_sent_back(table):
    said = refusal(f'[{table}]\nneutral_authors = ["Town Clerk"]')
    assert f"{table}.neutral_authors: this setting belongs at the top of the file, before any [table]" in said


def test_with_nothing_near_the_tables_settings_are_listed():
    assert refusal("[web]\nxyzzy = 1").endswith("no such setting; there are host, port, url")


@pytest.mark.parametrize("key", ["nli_words", "one_way_entailment", "close_cosine", "close_words"])
def test_a_removed_setting_says_what_to_do(key):
    assert f"reuse.{key}: this setting has been removed. Delete it" in refusal(f"[reuse]\n{key} = 0.5")


@pytest.mark.parametrize(
    ("toml", "why"),
    [
        ("reuse.entailment = 0", "greater than 0"),
        ("reuse.denial_words = 1.5", "less than or equal to 1"),
        ("thresholds.restated_cosine = nan", "less than or equal to 1"),
        ("stance.min_attacks = 0", "greater than or equal to 1"),
        ("coherence.other_words = 1.5", "a valid integer"),
    ],
)
def test_a_number_that_a_rule_declares_is_held_to_its_range(toml, why):
    assert f"{toml.split()[0]}: Input should be {why}" in refusal(toml)


def test_no_two_rules_declare_one_key_differently():
    declared = set(plugins.declared_settings(registry.shipped()))
    assert len({(setting.table, setting.key) for setting in declared}) == len(declared)


def test_every_fraction_in_a_rule_is_a_declared_setting():
    declared, hidden = {setting.name for setting in plugins.declared_settings(registry.shipped())}, []
    # That rule weighs a language model's answer, in a step that is given no settings. No setting may lower
    # the exam's pass marks.
    fixed = ("implicit_premise", "exam")
    for file in (f for f in Path(registry.__file__).parent.rglob("*.py") if f.stem not in fixed):
        for statement in ast.parse(file.read_text(encoding="utf-8")).body:
            values = [node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)]
            # Anything smaller is a tolerance for rounding.
            if declared.isdisjoint(values) and any(type(v) is float and 0.01 <= v < 1 for v in values):
                hidden.append(f"{file.name}:{statement.lineno}")
    assert hidden == []


def test_a_client_explains_the_rules_by_the_settings_of_its_own_home(tmp_path):
    (tmp_path / "daemons.toml").write_text('[daemons.staleness]\noff = ["expired"]\n')
    with connect(tmp_path) as client:
        assert (client.rules.explain("expired")["on"], client.rules.explain("aged-evidence")["on"]) == (
            False,
            True,
        )
