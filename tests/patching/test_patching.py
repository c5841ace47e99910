"""`patch` on a real graph: decisions reach the file, which then imports with no change."""

import pytest

from daemons.api.claims import Edit
from daemons.files.exporting.exporting import exported
from daemons.files.exporting.parts import without_retired
from daemons.files.formats.argdown.reader import read_argdown
from daemons.files.formats.files import read_file
from daemons.files.formats.native.exportable import exportable
from daemons.files.importing import origins
from daemons.files.importing.peoples_work import Past
from daemons.files.importing.rewording import with_former_ids
from daemons.files.patching.decided import read_decided
from daemons.files.patching.matching import agrees
from daemons.model.actor import Person
from daemons.model.fragment import Fragment
from daemons.settings import Settings
from tests.exporting.test_outlines import arguments
from tests.patching.test_editors import NATIVE

ADA = Person("Ada")
MAP = "[Close]: Close the street.\n  - [Trade]: Trade will fall.\n"


def test_a_move_and_its_undo_reach_the_file_and_an_edit_by_hand_is_kept(world):
    (file := world.home / "town.argdown").write_text(MAP)
    assert "has not been imported" in world.cli("patch", file, code=2).stderr
    files, claims = world.client.files, world.client.claims
    files.import_(ADA, [file])
    added = claims.edit(ADA, Edit("town:Close", "support", [("text", "It is loud.")]))

    assert world.json("patch", file, "--write")["written"] == [str(file)]
    assert file.read_text() == MAP + "  + [It is loud]: It is loud. {author: Ada}\n"
    summary = files.import_(ADA, [file], dry_run=True).summary
    assert (summary.errors, summary.differences, files.patch([file]).diff) == ([], [], "")

    world.decide("undo", added.id, "A slip.")
    claims.edit(ADA, Edit("town:Trade", "reword", [("text", "Trade may fall.")]))
    file.write_text(file.read_text().replace("will fall", "must fall"))
    assert "changed here too" in world.cli("patch", file, "--write", code=1).stderr
    assert file.read_text().strip() == MAP.replace("will fall", "must fall").strip()


def test_a_claim_that_a_patch_titled_keeps_its_id_whatever_its_words_become(world):
    (file := world.home / "town.argdown").write_text(MAP)
    files = world.client.files
    files.import_(ADA, [file])
    world.client.claims.edit(ADA, Edit("town:Close", "support", [("text", "It is loud.")]))
    ids = "MATCH (n) WHERE n:Claim OR n:Argument RETURN n.id AS id ORDER BY id"
    before = world.cypher(ids)
    files.patch([file], write=True)
    assert files.import_(ADA, [file]).summary.differences == []

    file.write_text(file.read_text().replace(": It is loud.", ": Nobody sleeps."))
    (change,) = files.import_(ADA, [file]).summary.differences
    assert (change.kind, change.in_file, world.cypher(ids)) == ("changed", "Nobody sleeps.", before)


TABLE = "id,Body,attacks\n1,Close the street.,\n3,Trade will fall.,1\n"


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [("town.csv", TABLE, ["--column", "text=Body"]), ("town.json", NATIVE, [])],
    ids=["table", "native"],
)
def test_a_patched_folder_imports_with_no_change(world, name, text, options):
    (maps := world.home / "maps").mkdir()
    (maps / name).write_text(text)
    world.client.files.import_(ADA, [maps], columns=options[1:])
    (maps / "decisions.json").write_text(world.client.files.export_decisions().text)
    world.client.claims.edit(ADA, Edit("1", "undercut", [("text", "It is a guess.")]))
    world.client.claims.edit(ADA, Edit("1", "concede", []))

    if options:
        assert "the same --column" in world.cli("patch", maps / name, code=2).stderr
    made = world.json("patch", maps, "--write", *options)
    assert (len(made["carried"]), made["left_out"]) == (3, [])
    summary = world.client.files.import_(ADA, [maps], columns=options[1:]).summary
    assert (summary.errors, summary.differences, summary.added.total()) == ([], [], 0)


TOWN = """[Close]: Close the street.
  + [Walk]: Most walk.
    + [Count]: A count says so.
      _ [Old]: It is old.
  - [Trade]: Trade will fall.
    + [Rent]: Rents are high.
  - [Shops]: Shops will suffer.
    + [Empty]: Two stand empty.
  + [Nice]: I like it.
"""
MENDED = """[Close]: Close the street. {retired_because: "Split into 2 claims", isInMap: false}
  - [Shops]: Shops will suffer. {retired_because: "Merged into “Trade will fall.”", \
isInMap: false, same_as: Trade}
  + [Nice]: I like it. {retired_because: "Off topic", isInMap: false}

[Ban cars]: Ban cars. {author: Ada}
  - [Trade]: Trade will fall.
    + [Rent]: Rents are high.
    - [Count]: A count says so.
      _ [Old]: It is old.
    + [Empty]: Two stand empty. {same_as: Rent}
  + [Walk]: Most walk. {as_of: "2019", speaks_as_of: true}

[Plant trees]: Plant trees. {author: Ada}
"""
TOWN_TABLE = """id,text,parent,relation,note
Close,Close the street.,,,
Walk,Most walk.,Close,pro,
Count,A count says so.,Walk,pro,keep me
Trade,Trade will fall.,Close,con,
Rent,Rents are high.,Trade,pro,
Shops,Shops will suffer.,Close,con,
Empty,Two stand empty.,Shops,pro,
Nice,I like it.,Close,pro,
"""


def each_export_has_the_mended_map(files, folder):
    mended = {
        ("SUPPORTS", ("Mostwalk",), "Bancars"),
        ("ATTACKS", ("Tradewillfall",), "Bancars"),
        ("SUPPORTS", ("Rentsarehigh",), "Tradewillfall"),
        ("SUPPORTS", ("Twostandempty",), "Tradewillfall"),
        ("ATTACKS", ("Acountsaysso",), "Tradewillfall"),
    }
    suffixes = {"native": "json", "turtle": "ttl", "argdown": "ad", "aif": "aif", "kialo": "txt"}
    for format_, suffix in suffixes.items():
        # The parts of the thesis are two debates, and a Kialo file holds one.
        text, left_out = files.export(format_, "Walk" if format_ == "kialo" else None)
        (file := folder / f"export.{suffix}").write_text(text)
        back = without_retired(read_file(file, Settings()), [])
        assert arguments(back).keys() == mended and ("Plant trees." in text) == (format_ != "kialo")
        assert ("I like it." in text) == (format_ in ("native", "turtle"))
        assert sum(edge.type == "SAME_AS" for edge in back.edges) == (format_ != "kialo")
        is_dated = any(props.get("speaks_as_of") for props in back.nodes.values())
        assert is_dated == (format_ not in ("aif", "kialo")) == ("speaks_as_of" not in str(left_out))


@pytest.mark.parametrize("name", ["town.argdown", "town.csv", "town.json"])
def test_a_rearranged_map_reaches_its_file_and_so_does_the_undo(world, name):
    (file := world.home / name).write_text(TOWN_TABLE if name.endswith("csv") else TOWN)
    if name.endswith("json"):
        file.write_text(exported(read_argdown(TOWN.encode(), "town.ad", Settings()), "native").text)
    files, scope = world.client.files, "" if name.endswith("csv") else "town:"
    files.import_(ADA, [file])

    def edit(claim, move, *given):
        named = [(key, scope * (key in ("to", "into", "other")) + value) for key, value in given]
        return world.client.claims.edit(ADA, Edit(scope + claim, move, named, "Off topic"))

    def patched():
        made = files.patch([file], write=True)
        summary = files.import_(ADA, [file], dry_run=True).summary
        assert (made.left_out, made.errors, summary.errors, summary.differences) == ([], [], [], [])
        assert agrees(read_back(), exportable(world.read(lambda reader: reader.everything())))
        return file.read_text()

    def read_back():
        record = world.read(lambda reader: origins.every_record(reader))[0]
        past = Past(record, world.read(read_decided).changes)
        return with_former_ids(read_file(file, Settings()), past, Fragment())

    edits = [
        edit("Count", "move", ("to", "Trade"), ("side", "attack")),
        edit("Shops", "merge", ("into", "Trade")),
        edit("Nice", "retire"),
        edit("Rent", "same", ("other", "Empty")),
        edit("Walk", "date", ("as_of", "2019")),
        edit("Close", "split", ("part", "Ban cars."), ("part", "Plant trees.")),
    ]
    assert {"town.argdown": MENDED, "town.csv": "Trade,con,keep me"}.get(name, "Off topic") in patched()
    if name.endswith("csv"):
        each_export_has_the_mended_map(files, world.home)
    for made in reversed(edits):
        world.decide("undo", made.id, "A slip.")
    undone = patched()
    assert "Ban cars" not in undone
    if name.endswith("argdown"):
        assert sorted(undone.splitlines()) == sorted(TOWN.splitlines())


def test_a_claim_that_kept_its_id_through_a_rewording_is_patched(world):
    (file := world.home / "town.argdown").write_text(text := MAP.replace("[Trade]: ", ""))
    files = world.client.files
    files.import_(ADA, [file])
    (trade,) = world.cypher("MATCH (c:Claim {text: 'Trade will fall.'}) RETURN c.id AS id")
    file.write_text(text.replace("will fall", "will soon fall"))
    files.import_(ADA, [file])
    world.client.claims.edit(ADA, Edit(trade["id"], "terminus", [("terminus", "value")]))

    assert files.patch([file], write=True).left_out == []
    assert file.read_text().endswith("soon fall. {terminus: value}\n")
    assert files.import_(ADA, [file], dry_run=True).summary.differences == []
