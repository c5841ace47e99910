"""A slip on the command line is named in the user's own words, and costs nothing."""

from tests.judgments.desk import REVIEWER, SUBJECT


def test_an_empty_source_does_not_invalidate(desk, world):
    id_ = desk.observe(desk.committed())
    settle = ("judgment", "settle", id_, "--as", REVIEWER, "--outcome", "true", "--reason", "r")
    assert "--source needs" in world.cli(*settle, "--source", "", code=2).stderr
    assert desk.state(id_) == "awaiting-outcome"
    assert world.cli("judgment", "append", id_, "--as", "Cy", "--text", "t").stdout == f"Appended to {id_}.\n"
    assert world.cli("judgment", "list", "--state", "Draft").stdout == "No judgment matches.\n"


def test_a_wrong_claim_or_fallback_can_be_taken_off_a_draft(desk, world):
    id_ = desk.draft(claim="nothing", fallback="nobody", closes="2999")
    assert len(world.json("judgment", "show", id_)["obstacles"]) == 2
    edited = world.json("judgment", "edit", id_, "--as", SUBJECT, "--claim", "", "--fallback", "")
    assert (edited["obstacles"], edited["claim"]) == ([], None)


def test_a_forecasts_wrong_date_is_named_by_its_own_option(world):
    resume = ("resume", "reuse", "--at-most", 1, "--of", 5, "--confidence", 0.8, "--reason", "r", "--by")
    assert "--by: 'soon'" in world.cli(*resume, "soon", code=2).stderr
    assert "--by 2020-12-31 has passed" in world.cli(*resume, "2020", code=1).stderr
    assert world.json("judgment", "list")["judgments"] == []
