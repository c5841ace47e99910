import pytest

from daemons.signals.evidence_cues import bound_to_a_time, forecast_year, wants_source
from daemons.signals.kind_cues import cue, main_assertion


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Traffic fell by 12%.", True),
        ("One in five shoppers comes by car.", True),
        ("The paving costs £2 million.", True),
        ("Studies have consistently shown that tolls work.", True),
        ("Tolls work (citation needed).", True),
        ("If traffic fell by 12%, the street would be quiet.", False),
        ("Fares should be cut by 10%.", False),
        ("No study shows that tolls work.", False),
        ("This study shows only a correlation.", False),
        ("Pupils study in two languages.", False),
        ("The bridge was built in 1890.", False),
        ("Traffic fell by 12% (Smith 2020).", False),
        ("Did traffic fall by 12%?", False),
    ],
)
def test_which_claims_want_a_source(text, wanted):
    assert bool(wants_source(text)) == wanted


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("40% of shoppers come on foot.", True),
        ("Rents are rising in the centre.", True),
        ("The street currently has no crossing.", True),
        ("All humans are considered to be equal.", False),
        ("In 2015, 40% of shoppers came on foot.", False),
        ("Over 60% voted against the plan.", False),
        ("People wish to date people who live nearby.", False),
    ],
)
def test_which_claims_are_bound_to_a_time(text, bound):
    assert bool(bound_to_a_time(text)) == bound


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("Bus use will double by 2022.", 2022),
        ("A shortage is expected in 2023.", 2023),
        ("The share will go from 7% in 2018 to 9% in 2030.", 2030),
        ("The law passed in 2019 will help.", None),
        ("Rents will rise as they did in 2008.", None),
        ("Bus use doubled by 2022.", None),
    ],
)
def test_the_year_that_a_claim_foretells(text, year):
    assert forecast_year(text) == year


@pytest.mark.parametrize(
    ("text", "judges"),
    [
        ("Quiet streets are important.", True),
        ("Although it costs money, the town should build a tram.", True),
        ("Buses carry the nurses who are important to the clinic.", False),
        ("Traffic fell last year. That is important.", False),
        ("The town should build a tram because buses are full.", False),
    ],
)
def test_only_the_main_assertion_is_judged(text, judges):
    assert bool(cue(main_assertion(text))) == judges
