import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemons.signals.contrast import difference
from daemons.signals.lexical import read, report
from daemons.signals.word_index import WordIndex


@pytest.mark.parametrize(
    ("a", "b", "what"),
    [
        ("The works take 3 weeks.", "The works take 4 weeks.", "number"),
        ("The works take three weeks.", "The works take three months.", "number"),
        ("The bridge opens on Monday.", "The bridge opens on Friday.", "number"),
        ("The bridge opens in May.", "The bridge opens in March.", "name"),
        ("Rents are high in Leeds.", "Rents are high in York.", "name"),
        ("The bridge is safe.", "The bridge isn’t safe.", "negation"),
        ("Cars are not banned but taxed.", "Cars are banned, not taxed.", "negation"),
        ("The bridge is safe.", "The bridge is unsafe.", "direction"),
        ("Tolls increase traffic.", "Tolls reduce traffic.", "direction"),
        ("Poverty causes crime.", "Crime causes poverty.", "direction"),
        ("Poverty causes crime.", "Poverty is caused by crime.", "direction"),
        ("Buses are cheaper than trams.", "Trams are cheaper than buses.", "direction"),
        ("Poverty causes crime.", "Crime is caused by poverty.", None),
        ("Shoppers arrive on foot.", "Shoppers arrive by foot.", None),
        ("The works take three weeks.", "the works take 3 weeks", None),
        ("Fares rose 1,000%.", "Fares rose 1000 per cent.", None),
        ("Shops cannot pay rent.", "Shops can't pay rent.", None),
    ],
)
def test_a_difference_is_named_whichever_claim_comes_first(a, b, what):
    assert difference(read(a), read(b)) == difference(read(b), read(a)) == what


@pytest.mark.parametrize(
    "text",
    [
        "No.",
        "That is true.",
        "xxx is true",
        "They closed it.",
        "Is the bridge safe",
        "Tolls work?",
        "…",
        "ab " * 999,
    ],
)
def test_questions_fragments_and_very_long_texts_do_not_stand_alone(text):
    assert not read(text).stands_alone


@pytest.mark.parametrize("text", ["Tolls work.", "It is unfair to tax food.", "What shops need is custom."])
def test_a_short_statement_stands_alone(text):
    assert read(text).stands_alone


@pytest.mark.parametrize("lead", ["The guild claims that", "They say", "According to the guild,"])
def test_a_reported_view_is_parted_from_its_lead(lead):
    assert report(f"{lead} tolls hurt shops.").view == "tolls hurt shops."


@pytest.mark.parametrize("lead", ["I think that", "We firmly believe", "Nobody says", ""])
def test_a_speakers_own_view_is_no_report(lead):
    assert report(f"{lead} tolls hurt shops.") is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.text())
def test_any_two_texts_differ_in_the_same_way_from_either_side(a, b):
    assert difference(read(a), read(b)) == difference(read(b), read(a))


def test_the_index_offers_few_of_many_like_texts_and_always_the_identical_one():
    readings = [read(f"Tolls hurt shop {n}.") for n in range(500)]
    near = WordIndex(readings).near(readings[499], 0.1)
    assert 499 in near
    assert len(near) < 20
