import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemons.errors import BadInput
from daemons.files.formats.files import find_files, read_file
from daemons.files.formats.kialo import outline
from daemons.files.formats.kialo.markup import source_of
from daemons.files.formats.kialo.reader import read_kialo
from daemons.settings import Settings
from tests.formats.merging import merged

COUNT = "https://example.org/2014/06/03/count_(town)"
ONE_LINE = f"""Discussion Title: Close the street?

1. Close the street.
1.1. Pro: Most shoppers [walk]({COUNT}).
1.1.1. Con: -> See 1.2.
1.2. Con: Vans need it \\(daily\\).
"""
BLOCKS = """Discussion Name:
Close the street?

1. Thesis:
Close the street.

  1.1. Pro:
  Most shoppers walk [1].

    1.1.1. Con:
    -> See 1.2.

  1.2. Con:
  Vans need it (daily).

Sources:
[1] https://example.org/2014/06/03/count_\\(town\\)
"We counted:
1. Walkers

1.3. Pro: Cyclists
[2] A footnote
and drivers."
""".replace("\n", "\r\n")


def read(text, file="debate.txt"):
    return read_kialo(text if isinstance(text, bytes) else text.encode(), file)


def debate(*lines):
    return read("\n".join(["Discussion Title: T", "1. Top", *lines]))


def claims(document):
    return {ref.id: props["text"] for ref, props in document.nodes.items() if ref.label == "Claim"}


def arguments(document):
    text = claims(document)
    premise = {e.end: text[e.start.id] for e in document.edges if e.type == "PREMISE_OF"}
    return {(premise[e.start], e.type, text[e.end.id]) for e in document.edges if e.start in premise}


def cited(document):
    return [document.nodes[e.end] for e in document.edges if e.type == "CITES"]


@pytest.mark.parametrize("text", [ONE_LINE, BLOCKS, "\ufeff" + BLOCKS, ONE_LINE.replace("\n", " \r")])
def test_both_exports_give_one_graph(text):
    document = read(text)
    assert arguments(document) == {
        ("Most shoppers walk.", "SUPPORTS", "Close the street."),
        ("Vans need it (daily).", "ATTACKS", "Most shoppers walk."),
        ("Vans need it (daily).", "ATTACKS", "Close the street."),
    }
    assert cited(document) == [{"url": COUNT, "published": "2014-06-03", "published_from": "url"}]
    assert document.nodes == read(ONE_LINE, "renamed.txt").nodes
    assert document.places.keys() == document.nodes.keys() | document.edges.keys()


def passages(document):
    return [props.get("passage") for link, props in document.edges.items() if link.type == "CITES"]


def test_each_citation_keeps_the_passage_that_it_quotes():
    assert passages(read(BLOCKS)) == ["We counted: 1. Walkers 1.3. Pro: Cyclists [2] A footnote and drivers."]
    below = ['"Most walk."', "“Few drive.”", '""Quiet," they said."', "Page 4", '"Of nobody."']
    listed = [f"[{n}] {COUNT}\n{line}" for n, line in enumerate(below, 1)]
    document = debate("1.1. Pro: A [1] [2]", "1.2. Pro: B [3]", "1.3. Pro: C [4]", "Sources:", *listed)
    assert passages(document) == ["Most walk. […] Few drive.", '"Quiet," they said.', None]
    assert document.skipped == [
        "lines among the sources that are neither a source nor a quote: 1",
        "quotes from sources that no claim cites: 1",
    ]
    long = debate("1.1. Pro: A [1]", "Sources:", f"[1] {COUNT}", f'"{"x" * 10_001}"')
    assert passages(long) == ["x" * 9_999 + "…"]
    assert long.skipped == ["line 5: the end of a passage of over 10,000 characters"]


def test_a_linked_claim_stands_where_its_text_is_and_the_argument_where_the_link_is():
    document = read(BLOCKS)
    lines = {label: [] for label in ("Claim", "Argument", "Source")}
    for ref in document.nodes:
        lines[ref.label].append(int(document.places[ref].removeprefix("line ")))
    assert lines == {"Claim": [4, 7, 13], "Argument": [7, 10, 13], "Source": [17]}


@pytest.mark.parametrize("root", ["1. Question:\nWhich?\n1.1. Thesis:", "1. Which?\n1.1. Thesis:"])
def test_theses_under_a_question_are_not_its_premises(root):
    document = read(
        f"Discussion Title: T\n{root} Tram\n1.1.1. Pro: Cheap\n1.2. Thesis: Bus\n1.2.1. Pro: Cheap"
    )
    assert arguments(document) == {("Cheap", "SUPPORTS", "Tram"), ("Cheap", "SUPPORTS", "Bus")}
    assert [p["text"] for p in document.nodes.values() if p.get("kind") == "question"] == ["Which?"]
    assert list(claims(document).values()).count("Cheap") == 2


def test_links_chain_and_take_children_and_broken_ones_are_listed():
    document = debate(
        "1.1. Pro: A",
        "1.1.1. Pro: -> See 1.2.",
        "1.1.1.1. Con: Under",
        "1.2. Con: -> See 1.3.1.",
        "1.3. Pro: -> See 9.9.",
        "1.3.1. Pro: B",
        "1.4. Pro: -> See 1.4.",
        "1.5. Pro: -> See 1.",
    )
    assert arguments(document) == {
        ("A", "SUPPORTS", "Top"),
        ("B", "SUPPORTS", "A"),
        ("Under", "ATTACKS", "B"),
        ("B", "ATTACKS", "Top"),
    }
    assert [line.split(":")[0] for line in document.skipped] == ["line 7", "line 8", "line 9", "line 10"]


def test_links_to_another_debate_are_one_claim_that_cites_it():
    link = "-> See discussion #12: Trams pay."
    document = debate(f"1.1. Pro: {link}", "1.2. Con: A", f"1.2.1. Con: {link}")
    assert sorted(claims(document).values()) == ["A", "Top", "Trams pay."]
    assert cited(document) == [{"title": "Kialo discussion #12"}]


def test_text_keeps_what_is_not_markup():
    document = debate(
        "1.1. Pro:",
        r"3.5. is \[1\] & *so* [7] (see https://example.org/a_(b)).",
        "10 more",
        "Sources:",
        "[1] A book",
    )
    assert "3.5. is [1] & *so* [7] (see https://example.org/a_(b)). 10 more" in claims(document).values()
    assert cited(document) == [{"url": "https://example.org/a_(b)"}]
    assert document.skipped == ["line 3: no source has the number [7]; it is kept as text"]


@pytest.mark.parametrize(
    ("path", "published"),
    [
        ("2020/jun/15/a", "2020-06-15"),
        ("2018/4/17/1724/a", "2018-04-17"),
        ("1990-11-13/news", "1990-11-13"),
        ("2021/09/12-reasons", "2021-09"),
        ("2019/april/a.html", "2019-04"),
        ("2005/a", None),
        ("2019/20/a", None),
        ("2019/3/a", None),
        ("a?from=/2019/03/04/", None),
        ("2019/03/04/2020/01/01/", None),
        ("wp-content/uploads/2013/03/a.pdf", None),
    ],
)
def test_a_date_is_taken_only_where_it_is_plain(path, published):
    source = source_of(f"https://example.org/{path}")
    assert (source.get("published"), source.get("published_from")) == (published, published and "url")


def test_a_link_with_a_blank_address_cites_nothing():
    document = debate("1.1. Pro: [A](< >) [b]()")
    assert (sorted(claims(document).values()), cited(document)) == (["A b", "Top"], [])


def test_a_doi_is_one_source_however_it_is_written():
    document = debate("1.1. Pro: [a](https://doi.org/10.1000%2FAB.1) [b](http://dx.doi.org/10.1000/ab.1/)")
    assert [source["doi"] for source in cited(document)] == ["10.1000/ab.1"]


def test_two_debates_share_sources_but_no_claims():
    both = merged([read(ONE_LINE), read(ONE_LINE.replace("street?", "road?"))])
    labels = [ref.label for ref in both.nodes]
    assert (labels.count("Claim"), labels.count("Source")) == (6, 1)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (b"1.1. Pro: Again", "line 7: the number 1.1 is already used on line 4"),
        (b"1.4.1. Pro: A", "line 7: 1.4.1 stands under 1.4, which is missing"),
        (b"1.3. Maybe: A", 'line 7: expected "Pro:" or "Con:"'),
        (b"1.3. Pro:", "line 7: 1.3 has no text"),
        (b"2. Con: A", "line 7: 2 is a con with no claim above it"),
        (b"1.3. Pro: caf\x81.", "line 7: not readable as text"),
        (b"Discussion Title: Other", "line 7: a second debate"),
        (b"1.3. Pro: A [1]\n1.4. Pro: B\nSources:\n[1] A book\n1.5. Pro: C", "line 11: a claim stands among"),
        (b"1." * 101 + b" Pro: A", "line 7: .* more than 100 levels"),
        (b"1.3. Pro: " + b"a" * 10_001, "line 7: .* limit of 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_names_its_line(more, cause):
    with pytest.raises(BadInput, match=f"debate.txt: {cause}"):
        read(ONE_LINE.encode() + more)


def test_too_many_claims_are_refused(monkeypatch):
    monkeypatch.setattr(outline, "MOST_ENTRIES", 3)
    with pytest.raises(BadInput, match="line 6: the debate has more than 3 claims"):
        read(ONE_LINE)


def test_other_text_is_passed_over_in_a_folder_and_refused_by_name(tmp_path):
    readme, wide = tmp_path / "README.txt", tmp_path / "wide.txt"
    readme.write_text("1. Install it.\n1.1. Run it.")
    wide.write_text(BLOCKS, encoding="utf-16")
    passed_over = []
    assert find_files([tmp_path], passed_over) == [wide]
    assert passed_over == [f"{readme}: passed over, since it is not a Kialo export"]
    with pytest.raises(BadInput, match='expected "Discussion Title:"'):
        read_file(*find_files([readme]), Settings())


def test_a_folder_is_imported_once_and_exported_with_its_marked_dates(world, tmp_path):
    folder = tmp_path / "debates"
    folder.mkdir()
    (folder / "a.txt").write_text(BLOCKS, newline="")
    (folder / "LICENCE.txt").write_text("Use it freely.")
    assert "passed over" in json.loads(world.cli("import", folder, "--json").stdout)["skipped"][0]
    (folder / "a.txt").write_text(ONE_LINE)
    world.cli("import", folder)
    exported = json.loads(world.cli("export").stdout)
    assert (len(exported["claims"]), len(exported["arguments"])) == (3, 3)
    assert [source["published_from"] for source in exported["sources"]] == ["url"]


def test_a_changed_header_replaces_nothing(world, tmp_path):
    path, body = tmp_path / "a.txt", ONE_LINE.partition("\n")[2]
    exports = set()
    for header in (
        "Discussion Title: Close the street?",
        "Discussion Name:\nClose the street?",
        "Discussion Title: Shut it?",
    ):
        path.write_text(f"{header}\n{body}")
        world.cli("import", path)
        exports.add(world.export().replace(header.split(":")[1].strip(), "The title"))
    assert len(exports) == 1
    assert [debate["title"] for debate in world.json("debates")["debates"]] == ["Shut it?"]
    assert len(json.loads(exports.pop())["arguments"]) == 3


def export(tree, order, blocks):
    """`tree` gives each claim after the thesis its parent and side; `order` is that of siblings."""
    numbers, lines, sources = {0: "1"}, ["Discussion Title: T", "1. Claim 0"], []

    def write(parent):
        for place, claim in enumerate((c for c in order if tree[c][0] == parent), 1):
            numbers[claim] = f"{numbers[parent]}.{place}"
            sources.append(f"[{len(sources) + 1}] https://example.org/{claim}")
            text = (
                f"\n Claim {claim} [{len(sources)}]"
                if blocks
                else f"[Claim]({sources[-1].split()[1]}) {claim}"
            )
            lines.append(f"{numbers[claim]}. {tree[claim][1]}: {text}")
            write(claim)

    write(0)
    return read("\n".join([*lines, *(["Sources:", *sources] if blocks else [])]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data(), st.integers(2, 14), st.booleans(), st.booleans())
def test_ids_survive_added_moved_and_renumbered_claims(data, size, blocks, blocks_later):
    def place(claim):
        return data.draw(st.integers(0, claim - 1)), data.draw(st.sampled_from(["Pro", "Con"]))

    tree = {claim: place(claim) for claim in range(1, size)}
    moved = data.draw(st.integers(1, size - 1))
    later = tree | {claim: place(claim) for claim in (moved, size, size + 1)}
    before = export(tree, list(tree), blocks)
    after = export(later, data.draw(st.permutations(list(later))), blocks_later)
    relation = {"Pro": "SUPPORTS", "Con": "ATTACKS"}
    assert arguments(after) == {(f"Claim {c}", relation[s], f"Claim {p}") for c, (p, s) in later.items()}
    gone = [ref.label for ref, props in before.nodes.items() if after.nodes.get(ref) != props]
    assert gone == ([] if tree[moved] == later[moved] else ["Argument"])


@pytest.mark.parametrize("label", ["Pro: ", "Pro:\n"])
@pytest.mark.parametrize(
    "own",
    [
        "Three groups:\n1. Nurses.\n2. Bakers.\n3. Pupils.",
        "1. Nurses.\n2. Bakers.",
        "Steps:\n1. Ask.\n1.1. Twice.\n1.2. Aloud.\n2. Wait.",
        "Nurses use it.\n\nSources:\nThe staff survey",
    ],
)
@pytest.mark.parametrize("after", [[], ["1.2. Con: Dear"], ["2. Other", "2.1. Con: Dear"]])
def test_a_list_or_sources_within_a_claim_are_part_of_it(label, own, after):
    document = debate(f"1.1. {label}{own}", *after)
    attack = {("Dear", "ATTACKS", "Other" if after[1:] else "Top")} if after else set()
    assert arguments(document) == {(" ".join(own.split()), "SUPPORTS", "Top"), *attack}
    assert len(claims(document)) == 2 + len(after)


def test_what_follows_tells_a_thesis_from_an_item_and_a_doubt_is_listed():
    document = debate("1.1. Pro: A\n1. a\n2. b", "2. Second\n1. b\n2. c", "2.1. Pro: B", "3. Third")
    assert sorted(claims(document).values()) == ["A 1. a 2. b", "B", "Second 1. b 2. c", "Third", "Top"]
    assert document.skipped == []
    (doubt,) = debate("1.1. Pro: A\n1. a\n2. b").skipped
    assert doubt.startswith("line 5: read as an item of a list")


@pytest.mark.parametrize("source", ["[The survey]({})", "[1]({})", "[1] {}", '[1] {}\n"Most do", it says'])
def test_a_claims_own_sources_end_no_debate(source):
    own = "Sources:\n" + source.format("https://example.org/survey")
    document = debate(f"1.1. Pro: A\n{own}", f"1.2. Con: B\n{own}", "1.3. Con: C")
    assert (len(arguments(document)), cited(document)) == (3, [{"url": "https://example.org/survey"}] * 2)
    listed = debate(f"1.1. Pro:\nA [1]\n{own.partition(chr(34))[0]}", "Sources:", "[1] A book")
    assert {"title": "A book"} in cited(listed)


def test_theses_stand_under_a_title_that_is_no_question():
    document = debate("1.1. Bridge", "1.1.1. Pro: Open", "1.2. Ferry", "1.2.1. Con: Dear")
    assert arguments(document) == {("Open", "SUPPORTS", "Bridge"), ("Dear", "ATTACKS", "Ferry")}
    assert [p["text"] for p in document.nodes.values() if p.get("kind") == "question"] == ["Top"]
    for lines in (["1.1. Maybe so", "1.2. Pro: A"], ["1.1. Pour: A", "1.2. Contre: B"]):
        with pytest.raises(BadInput, match='line 3: expected "Pro:" or "Con:"'):
            debate(*lines)


@pytest.mark.parametrize(
    ("target", "source"),
    [
        ("https://example.org/staff survey 2.pdf", {"url": "https://example.org/staff survey 2.pdf"}),
        (r"https://example.org/a \(b\) (c).pdf ", {"url": "https://example.org/a (b) (c).pdf"}),
        ('https://example.org/a "Its title"', {"url": "https://example.org/a"}),
        ("http://intranet/a", {"url": "http://intranet/a"}),
        (r"http://The accounts \(4.1\)", {"title": "The accounts (4.1)"}),
        ("http://Accounts", {"title": "Accounts"}),
    ],
)
def test_a_link_leaves_no_markdown_and_keeps_its_whole_address(target, source):
    document = debate(f"1.1. Pro: The [survey]({target}) says so (twice).")
    assert arguments(document) == {("The survey says so (twice).", "SUPPORTS", "Top")}
    assert cited(document) == [source]
    assert ["is no address" in line for line in document.skipped] == [True] * ("title" in source)


def test_an_address_beside_a_link_that_is_none_is_still_cited():
    document = debate("1.1. Pro: [https://example.org/a](http://The report https://example.org/b)")
    assert {source.get("url") for source in cited(document)} == {
        None,
        *(f"https://example.org/{x}" for x in "ab"),
    }
