"""What each rule looks for, and how its thresholds have fared."""

from collections.abc import Sequence
from operator import attrgetter

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.api.views.calibration import RuleReport, Tally, ThresholdReport, calibration
from daemons.errors import BadInput, NotFound
from daemons.review.moves import MOVES
from daemons.rules.registry import active_rules, chosen, installed
from daemons.rules.spec import Daemon, Level, Rule
from daemons.runs.plan import rules_for
from daemons.settings import Settings
from daemons.settings.spelling import did_you_mean
from daemons.signals.model_files import model_key
from daemons.workspace import configured

__all__ = ["Calibration", "Explanation", "RuleReport", "Rules", "Tally", "ThresholdReport", "explained"]


class SettingInUse(TypedDict):
    table: str
    key: str
    value: float | None
    meaning: str
    """Empty where the explanation speaks of it."""


class Explanation(TypedDict):
    name: str
    daemon: str
    title: str
    level: Level
    on: bool
    """As far as `daemons.toml` goes. A daemon may also have been resumed without the rule."""
    explanation: list[str]
    """Paragraphs, in which code stands between backticks."""
    example: str
    finds_nothing_if: list[str]
    settings: list[SettingInUse]
    moves: dict[str, str]
    """What each move does, by its name."""


class Calibration(TypedDict):
    rules: list[RuleReport]
    settings_file: str


class Rules(Part):
    def list(self) -> Sequence[Explanation]:
        """Every installed rule, in the order in which a pass runs them. It needs no database."""
        settings, daemons = configured(self._session.home), installed()
        return [explained(daemon, rule, settings) for daemon in daemons for rule in daemon.rules]

    def explain(self, name: str) -> Explanation:
        rules = {rule["name"]: rule for rule in self.list()}
        if name.lower() not in rules:
            raise NotFound(
                f"there is no rule {name!r:.60}{did_you_mean(name, rules)}; `daemons rule` lists them"
            )
        return rules[name.lower()]

    def calibration(self, daemon: str | None = None, rule: str | None = None) -> Calibration:
        space = self._space
        rules = _raising(chosen(space.daemons, None if daemon is None else [daemon]), rule)
        models = set(map(model_key, (space.settings.embedding, space.settings.nli, space.settings.nli_check)))
        reports = space.database.read(lambda reader: calibration(reader, rules, space.settings, models))
        return {"rules": reports, "settings_file": str(space.home / "daemons.toml")}


def explained(daemon: Daemon, rule: Rule, settings: Settings) -> Explanation:
    # Each of these says what a field of the rule means, so that no explanation has to.
    local = rules_for("debates", daemon.rules, consults=bool(rule.conclude))
    traits = {
        "It writes with no finding. That moves no strength, and `daemons purge` undoes it.": rule.commits,
        "It runs only while `[llm]` is on.": rule.needs_llm,
        "While `[llm]` is on, its model confirms or vetoes each finding.": rule.asks and not rule.conclude,
        "When it runs again, it looks only at the debates that were edited.": rule in local,
        "Its findings neither wait for room in the queue nor expire, and no brake pauses it.": rule.urgent,
        "It is a note, so it fails `check --fail-on` only when it is named.": rule.level == "note",
        f"It is off unless `on` names it under `[daemons.{daemon.name}]`.": not rule.on_by_default,
    }
    in_use = [
        SettingInUse(table=own.table, key=own.key, value=own.value(settings), meaning=own.meaning)
        for own in rule.declared_settings
    ]
    for path in (setting for setting in rule.settings if isinstance(setting, str)):
        table, _, key = path.rpartition(".")
        in_use.append(SettingInUse(table=table, key=key, value=attrgetter(path)(settings), meaning=""))
    return {
        "name": rule.name,
        "daemon": daemon.name,
        "title": rule.title or daemon.purpose,
        "level": rule.level,
        "on": rule in active_rules(daemon, settings),
        "explanation": [*rule.paragraphs, *(trait for trait, has in traits.items() if has)],
        "example": " ".join(rule.example.split()),
        "finds_nothing_if": [requirement.missing for requirement in rule.requires],
        "settings": in_use,
        "moves": {name: MOVES[name].meaning for name in rule.moves},
    }


def _raising(daemons: Sequence[Daemon], only: str | None) -> list[tuple[str, Rule]]:
    rules = {
        rule.name: (daemon.name, rule) for daemon in daemons for rule in daemon.rules if not rule.commits
    }
    if only is None:
        return list(rules.values())
    if only.lower() not in rules:
        among = f"{daemons[0].name} has" if len(daemons) == 1 else "there is"
        raise BadInput(
            f"{among} no rule {only!r} that raises findings; choose from {', '.join(rules) or 'none'}"
        )
    return [rules[only.lower()]]
