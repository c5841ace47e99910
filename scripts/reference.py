"""Writes docs/reference.md from the product: `python -m scripts.reference`."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer.main
from fastapi import FastAPI

from daemons.cli.main import application
from daemons.rules import registry
from daemons.settings.spelling import all_settings
from daemons.web import routes

FILE = Path(__file__).parents[1] / "docs" / "reference.md"

# The page that explains each command, and each table of the settings.
COMMAND_PAGES = {
    "quick-start": "demo rule",
    "importing": "import patch retractions sources init doctor export",
    "running": "check run serve status pause resume calibrate digest",
    "reviewing": "queue show review accept reject undo reopen snooze note reviewer browser",
    "debates": "debates residues search edit flag assign",
    "agents": "agent mcp",
    "strength": "strength",
    "judgments": "judgment",
    "models": "read spend ask-again",
    "operating": "db health log audit purge erase",
    "temporal": "worker",
}
SETTING_PAGES = {
    "importing": "neutral_authors mapping importing sources",
    "formats": "importing",
    "applications": "mapping",
    "running": "daemons brakes notify",
    "reviewing": "web",
    "judgments": "judgments",
    "models": "languages embedding nli nli_check llm",
    "operating": "logging local_neo4j",
    "agents": "agents",
    "temporal": "temporal",
    "extending": "shapes thresholds",
    "rules": "staleness completeness coherence reuse stance strawman upkeep thresholds",
}


def reference() -> str:
    parts = [
        "# Reference",
        "`python -m scripts.reference` generates this page from the product.",
        "## Commands",
        "Every command that reports takes `--json`. The exit code is 0 for done, 1 for refused or failed, "
        "and 2 for bad usage or input. `daemons COMMAND --help` explains each option.",
        _table(("Command", "Does", "Options", "Page"), _commands(typer.main.get_command(application()))),
        "## Daemons and rules",
        _table(("Daemon", "Does", "Rules", "Page"), _daemons()),
        "## Settings",
        "`daemons.toml` in the home is optional, and a misspelt setting is refused by name. A length of time "
        'is a number of seconds, or a text such as "90s", "15m", "6h" or "1d". '
        "[Operating](operating.md#choose-a-database) lists the environment variables.",
        _table(("Setting", "Default", "Page"), _settings()),
        "## Routes",
        "Send `Authorization: Bearer TOKEN`. `/api/openapi.json` describes the answers.",
        _table(("Route", "Takes"), _routes()),
    ]
    return "\n\n".join(parts) + "\n"


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |" for row in (head, *rows))
    return "\n".join([first, "|---" * len(head) + "|", *rest])


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _links(pages: dict[str, str], name: str) -> str:
    return ", ".join(f"[{page}]({page}.md)" for page, names in pages.items() if name in names.split())


def _commands(group: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, command in group.commands.items():
        words = (*above, name)
        if not command.hidden and getattr(command, "invoke_without_command", True):
            options = (option for one in command.params for option in one.opts if option.startswith("--"))
            does = " ".join((command.help or "").split("\n\n")[0].split())
            yield f"`{' '.join(words)}`", does, _code(options), _links(COMMAND_PAGES, words[0])
        if hasattr(command, "commands"):
            yield from _commands(command, words)


def _daemons() -> Iterator[tuple[str, ...]]:
    for daemon in registry.installed():
        yield (
            f"`{daemon.name}`",
            daemon.purpose,
            _code(rule.name for rule in daemon.rules),
            "[rules](rules.md)",
        )


def _settings() -> Iterator[tuple[str, ...]]:
    fields = dict(all_settings(registry.settings_schema(registry.shipped())))
    tables = {path[:end] for path in fields for end in range(len(path))}
    for path, field in fields.items():
        if path not in tables:
            default = "" if field.is_required() else _default(field.default)
            yield f"`{'.'.join(path)}`", default, _links(SETTING_PAGES, path[0])


def _default(value: object) -> str:
    if isinstance(value, re.Pattern):
        return "a regular expression"
    return "none" if value is None else f"`{json.dumps(value, default=str)}`"


def _routes() -> Iterator[tuple[str, ...]]:
    api = FastAPI()
    api.include_router(routes.router)
    described = api.openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            takes = [one["name"] for one in route.get("parameters", ()) if one["in"] == "query"]
            for body in re.findall(r"#/components/schemas/([\w-]+)", json.dumps(route.get("requestBody"))):
                takes += described["components"]["schemas"][body]["properties"]
            shown = path
            for one in route.get("parameters", ()):
                if choices := one["schema"].get("enum"):
                    shown = shown.replace(f"{{{one['name']}}}", f"{{{','.join(choices)}}}")
            yield f"`{method.upper()} {shown}`", _code(takes)


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
