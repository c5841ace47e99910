"""Writes docs/rules.md from the rules' own descriptions: `python -m scripts.rules_reference`."""

from collections.abc import Iterator
from pathlib import Path

from daemons.api.rules import Explanation, explained
from daemons.rules.registry import shipped
from daemons.settings import Settings

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
OPENING = """<!-- Generated from the rules. To rewrite it, run: python -m scripts.rules_reference -->
# Rules

This page says when each built-in rule fires, with the defaults of its settings. `daemons rule NAME` prints
the same with your own settings, and also knows the rules of plug-ins. `daemons doctor` says which rules
can find nothing in your graph."""


def reference() -> str:
    daemons = {daemon: [explained(daemon, rule, Settings()) for rule in daemon.rules] for daemon in shipped()}
    index = ["| Daemon | Rule | In short |", "|---|---|---|"]
    blocks = []
    for daemon, rules in daemons.items():
        index += (f"| `{daemon.name}` | [`{r['name']}`](#{r['name']}) | {r['title']} |" for r in rules)
        blocks += [f"## {daemon.name}", daemon.purpose, *(block for rule in rules for block in _blocks(rule))]
    return "\n\n".join([OPENING, "\n".join(index), *blocks]) + "\n"


def _blocks(rule: Explanation) -> Iterator[str]:
    yield from (f"### {rule['name']}", rule["title"], *rule["explanation"])
    facts = {
        "Example": rule["example"],
        "It can find nothing if": ", or if ".join(rule["finds_nothing_if"])
        + "." * bool(rule["finds_nothing_if"]),
        "Moves": ", ".join(f"`{move}`" for move in rule["moves"]),
    }
    yield "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text)
    rows = [
        f"| `[{one['table']}]` | `{one['key']}` | {'none' if one['value'] is None else one['value']} "
        f"| {one['meaning'] or 'see above'} |"
        for one in rule["settings"]
    ]
    if rows:
        yield "\n".join(["| Table | Key | Default | Meaning |", "|---|---|---|---|", *rows])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
