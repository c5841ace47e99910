"""`patch` on a real graph: decisions reach the file, which then imports with no change."""

from daemons.api.claims import Edit
from daemons.model.actor import Person

ADA = Person("Ada")
MAP = "[Close]: Close the street.\n  - [Trade]: Trade will fall.\n"


def test_a_move_and_its_undo_reach_the_file_and_an_edit_by_hand_is_kept(world):
    (file := world.home / "town.argdown").write_text(MAP)
    assert "has not been imported" in world.cli("patch", file, code=2).stderr
    files, claims = world.client.files, world.client.claims
    files.import_(ADA, [file])
    added = claims.edit(ADA, Edit("town:Close", "support", [("text", "It is loud.")]))

    assert world.json("patch", file, "--write")["written"] == [str(file)]
    assert "\n  + It is loud. {author: Ada}\n" in file.read_text()
    summary = files.import_(ADA, [file], dry_run=True).summary
    assert (summary.errors, summary.differences, files.patch([file]).diff) == ([], [], "")

    world.decide("undo", added.id, "A slip.")
    claims.edit(ADA, Edit("town:Trade", "reword", [("text", "Trade may fall.")]))
    file.write_text(file.read_text().replace("will fall", "must fall"))
    (left,) = files.patch([file], write=True).left_out
    assert "changed here too" in left.reason
    assert file.read_text().strip() == MAP.replace("will fall", "must fall").strip()
