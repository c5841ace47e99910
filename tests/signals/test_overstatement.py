import pytest

from daemons.signals.lexical import read
from daemons.signals.overstatement import overstatement


@pytest.mark.parametrize(
    ("said", "rendered", "kind"),
    [
        ("Buses are often late.", "Buses are always late.", "scope"),
        ("Some shops do not take cash.", "All shops do not take cash.", "scope"),
        ("Tolls should be reduced.", "Tolls should be scrapped.", "measure"),
        ("The pier will probably collapse.", "The pier will collapse.", "certainty"),
        ("The pier may not reopen.", "The pier will not reopen.", "certainty"),
        ("Dredging harms the reef.", "Dredging destroys the reef.", "harm"),
        ("If parents agree, schools should test pupils.", "Schools should test pupils.", "limit"),
        ("Pubs should shut unless they serve food.", "Pubs should shut.", "limit"),
        ("Tolls should not be reduced.", "Tolls should not be scrapped.", None),
        ("Some buses are late.", "Not all buses are late.", None),
        ("Rents in Leeds may rise.", "Rents in York will rise.", None),
        ("Pubs shut during the war.", "Pubs shut.", None),
        ("Pubs should shut even if they serve food.", "Pubs should shut.", None),
        ("If you ask me, pubs should shut.", "Pubs should shut.", None),
        ("Pubs should shut if they are noisy.", "Noisy pubs should shut.", None),
    ],
)
def test_only_a_step_up_is_an_overstatement(said, rendered, kind):
    found = overstatement(read(said), read(rendered))
    assert (found and found.kind) == kind
    if kind:
        assert overstatement(read(rendered), read(said)) is None
