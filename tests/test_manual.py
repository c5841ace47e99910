"""The manual is held to the product: its commands run, its settings load, and its links lead somewhere."""

import re
import tomllib
import webbrowser
from math import comb
from typing import get_args

import pytest
from pydantic import BaseModel

from daemons.review.brakes import wilson_lower_bound
from daemons.review.moves import MOVES
from daemons.rules import registry
from daemons.settings import Settings, read_settings
from scripts import rules_reference
from scripts.reference import reference
from tests.manual import PAGES, ROOT, Page, anchors_in, command_names, resolve

# In a reader's order, on one graph. Operating comes last, since its page ends with a purge.
FOLLOWED = (
    "quick-start",
    "importing",
    "running",
    "reviewing",
    "debates",
    "agents",
    "judgments",
    "strength",
    "models",
    "operating",
)
# These never end, need a terminal, or mean a server of the home's own. Each has its own tests.
ONLY_PARSED = ("serve", "review", "db", "mcp")
INDEX = PAGES["reference"]


def each_page_with(find):
    """A case for each page on which `find` finds something. pytest refuses the test if there is none."""
    found = {name: items for name, page in PAGES.items() if (items := find(page))}
    return pytest.mark.parametrize("found", found.values(), ids=list(found))


@pytest.mark.changes_indexes
def test_the_quick_start_and_the_how_to_pages_can_be_followed(world, tmp_path, monkeypatch):
    world.configure("", all_rules=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(webbrowser, "open", lambda *_, **__: True)
    known, printed = {}, dict.fromkeys(FOLLOWED, "")
    for name in FOLLOWED:
        for file, text in PAGES[name].files().items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_text(text, encoding="utf-8")
        for words, redirect, code in PAGES[name].calls():
            if words[0] in ONLY_PARSED:
                continue
            done = world.cli(*(known.get(word, word) for word in words), code=code)
            printed[name] += done.stdout
            if redirect:
                assert done.stdout
                (tmp_path / redirect).write_text(done.stdout, encoding="utf-8")
            elif (
                words[0] == "queue"
                or (words[0] == "edit" and "--as" in words)
                or words[:2] == ["judgment", "create"]
            ):
                named = re.search(r"(?<![\w:-])([0-9a-f]{12}|j-[0-9a-f]{10})\b", done.stdout)
                known["ID"] = named[0]
            if words[:2] == ["log", "export"]:
                known["HASH"] = re.search(r"\b[0-9a-f]{64}\b", done.stderr)[0]
        assert printed[name], name

    for sample in PAGES["README"].blocks("text") + PAGES["quick-start"].blocks("text"):
        for line in sample.splitlines():
            assert _timeless(line) in _timeless(printed["quick-start"])
    happened = {event["kind"] for event in world.events()}
    assert {"finding.accepted", "finding.rejected", "finding.undone", "graph.purged"} <= happened
    assert "settled" in {record["state"] for record in world.json("judgment", "list")["judgments"]}
    world.cli("log", "verify")


def _timeless(text):
    return re.sub(r"\d+ years old", "years old", " ".join(text.split()))


@each_page_with(Page.calls)
def test_every_command_in_a_block_parses(found):
    for call in found:
        command, rest = resolve(call.arguments)
        assert not (hasattr(command, "commands") and rest and not rest[0].startswith("-")), call
        if not {"--help", "--version"} & set(rest):
            command.make_context("daemons", rest)


@each_page_with(lambda page: [span for span in page.spans() if re.match(r"daemons [a-z]", span)])
def test_every_command_in_a_sentence_has_the_options_named(found):
    for span in found:
        command, rest = resolve(span.split()[1:])
        assert not (hasattr(command, "commands") and rest and re.match("[a-z]", rest[0])), span
        options = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
        assert set(re.findall(r"--[a-z-]+", span)) <= {"--help", *options}, span


@each_page_with(
    lambda page: [block for block in page.blocks("toml") if "project" not in tomllib.loads(block)]
)
def test_every_block_of_settings_loads(found, tmp_path):
    for block in found:
        (tmp_path / "daemons.toml").write_text(block, encoding="utf-8")
        assert read_settings(tmp_path).model_fields_set


@each_page_with(Page.links)
def test_every_link_leads_to_a_file_and_a_heading(found):
    for file, heading in found:
        assert file.exists()
        assert not heading or heading in anchors_in(file), file


def test_the_readme_lists_every_page():
    assert {file for file, _ in PAGES["README"].links()} >= {page.path for page in PAGES.values()} - {
        ROOT / "README.md"
    }


def test_the_architecture_names_real_files_and_every_package():
    spans = PAGES["CONTRIBUTING"].spans()
    files = [span for span in spans if re.fullmatch(r"\S+\.py", span)]
    assert [
        file for file in files if not ((ROOT / file).exists() or (ROOT / "daemons" / file).exists())
    ] == []
    assert {f"{path.parent.name}/" for path in ROOT.glob("daemons/*/__init__.py")} <= set(spans)


def test_the_reference_is_up_to_date():
    assert INDEX.text == reference(), "run `python -m scripts.reference`"
    written = rules_reference.PAGE.read_text(encoding="utf-8")
    assert written == rules_reference.reference(), "run `python -m scripts.rules_reference`"


def _indexed(heading, *columns):
    """Each name in those columns of a table of the index, with the text of the pages that its row names."""
    return {
        name: "\n".join(PAGES[page].text for page in re.findall(r"\(([\w-]+)\.md", row))
        for row in INDEX.rows(heading)
        for column in columns
        for name in re.findall(r"`(.+?)`", row.split("|")[column])
    }


def test_the_index_leads_to_every_command():
    indexed = _indexed("Commands", 1)
    assert set(indexed) == set(command_names())
    for name, text in indexed.items():
        assert re.search(rf"(daemons {name}|`(\w+ )*{name.split()[-1]})\b", text), name


def test_the_index_leads_to_every_rule():
    indexed = _indexed("Daemons and rules", 1, 3)
    assert set(indexed) == {one.name for daemon in registry.installed() for one in (daemon, *daemon.rules)}
    assert [name for name, text in indexed.items() if f"`{name}`" not in text] == []


def test_every_move_is_described():
    described = [row.split("|")[1] for row in PAGES["reviewing"].rows("Moves")]
    assert set(re.findall(r"`(.+?)`", " ".join(described))) == set(MOVES)


def _keys(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from _keys(field.annotation)
    for inner in get_args(annotation):
        yield from _keys(inner)


def test_the_index_leads_to_every_setting():
    indexed = {re.search(r"\w+", name)[0]: text for name, text in _indexed("Settings", 1).items()}
    assert set(indexed) == set(Settings.model_fields)
    for table, field in registry.settings_schema(registry.shipped()).model_fields.items():
        code = " ".join(re.findall(r"```.*?```|`.+?`", indexed[table], re.DOTALL))
        assert {table, *_keys(field.annotation)} - set(re.findall(r"\w+", code)) == set(), table


def test_the_brakes_table_is_what_the_brake_does():
    brakes = Settings().brakes

    def pauses_at(n, z):
        return next(k for k in range(n + 1) if wilson_lower_bound(k, n, z) > brakes.threshold)

    def chance(k, n, p):
        return f"{sum(comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k, n + 1)):.2%}"

    rows = []
    for n in (brakes.min_decisions, 10, 20, brakes.window):
        k, plain = pauses_at(n, brakes.z), pauses_at(n, 0)
        rows.append(
            f"| {n} | {k} | {chance(k, n, 0.1)} | {chance(k, n, 0.5)} | {plain} | {chance(plain, n, 0.1)} |"
        )
    assert PAGES["running"].rows("Why the brake has these numbers") == rows
