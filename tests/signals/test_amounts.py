import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemons.signals.lexical import quantities, read


@pytest.mark.parametrize(
    "spellings",
    [
        ("2.50 euros", "2.5 euros", "€2.5", "2,50 EUR", "two and a half euros"),
        (".5 litres", "0.5 liters", "zero point five litres"),
        ("$1.5 million", "1,500,000 dollars", "USD 1.5m", "one and a half million dollars"),
        ("twenty-five per cent of it", "25% of it", "a quarter of it"),
        ("2 km", "2,000 metres", "two kilometers"),
        ("two dozen", "24", "twenty-four"),
        ("half an hour", "30 minutes"),
        ("2 percentage points", "2 points"),
    ],
)
def test_spellings_of_one_amount_are_equal(spellings):
    (found,) = {tuple(quantities(read(f"It comes to {spelling}."))) for spelling in spellings}
    assert len(found) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("2%", "2 percentage points"),
        ("$5", "£5"),
        ("1.5", "15"),
        ("-3 degrees", "3 degrees"),
        ("millions", "a million"),
    ],
)
def test_other_amounts_differ(pair):
    assert len({tuple(quantities(read(f"It comes to {spelling}."))) for spelling in pair}) == 2


@settings(max_examples=200)
@given(st.integers(0, 10**12), st.integers(0, 3))
def test_separators_and_trailing_zeros_change_no_amount(number, zeros):
    written = f"{number:,}" + ("." + "0" * zeros) * bool(zeros)
    assert quantities(read(f"It costs {written} euros.")) == [f"{number} euro"]
