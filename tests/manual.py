"""The manual as data: its code blocks, links and commands."""

import re
import shlex
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import typer.main
from markdown_it import MarkdownIt

from daemons.cli.main import application

ROOT = Path(__file__).parents[1]
DAEMONS = typer.main.get_command(application())


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self.tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        self.inline = [child for token in self.tokens for child in token.children or ()]

    def blocks(self, language):
        return [token.content for token in self.tokens if token.type == "fence" and token.info == language]

    def spans(self):
        return [token.content for token in self.inline if token.type == "code_inline"]

    def links(self):
        """The relative ones, as the file and the heading that each leads to."""
        targets = [
            t.attrs.get("href") or t.attrs["src"] for t in self.inline if t.type in ("link_open", "image")
        ]
        parts = [target.partition("#") for target in targets if "://" not in target]
        return [((self.path.parent / file).resolve() if file else self.path, mark) for file, _, mark in parts]

    def anchors(self):
        """As GitHub makes them."""
        titles = [self.tokens[i + 1].content for i, t in enumerate(self.tokens) if t.type == "heading_open"]
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    def files(self):
        """What the reader is told to save, by name."""
        return dict(re.findall(r"save this as `(.+?)`:\n\n```\w*\n(.*?)```", self.text, re.DOTALL))

    def calls(self):
        return [call for block in self.blocks("sh") for call in calls_in(block)]

    def rows(self, heading):
        section = self.text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        return [line for line in section.splitlines() if line.startswith("|")][2:]


@cache
def anchors_in(file):
    return Page(file).anchors()


class Call(NamedTuple):
    arguments: list[str]
    redirect: str | None
    code: int
    """0, unless the line's comment says "exits 1"."""


def calls_in(block):
    block = block.replace("\\\n", " ").replace("$(date +%F)", f"{datetime.now().astimezone():%F}")
    for line in block.splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;>")
        lexer.whitespace_split = True
        commands = [[]]
        for word in lexer:
            if word in ("|", "||", "&&", "&", ";"):
                commands.append([])
            elif commands[-1] or not re.match(r"[A-Z_0-9]+=", word):
                commands[-1].append(word)
        for program, *words in filter(None, commands):
            if program == "daemons" or program.endswith("bin/daemons"):
                end = words.index(">") if ">" in words else len(words)
                yield Call(words[:end], next(iter(words[end + 1 :]), None), int("# exits 1" in line))


def resolve(arguments):
    """The command that these words name, and the words after its name."""
    command, rest = DAEMONS, list(arguments)
    while rest and rest[0] in getattr(command, "commands", {}):
        command = command.commands[rest.pop(0)]
    return command, rest


def command_names(group=DAEMONS, before=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{before}{name} ")
        if not command.hidden and getattr(command, "invoke_without_command", True):
            yield before + name


PAGES = {
    path.stem: Page(path)
    for path in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
} | {"benchmarks": Page(ROOT / "benchmarks" / "README.md")}
