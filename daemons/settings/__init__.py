"""`daemons.toml`: its tables, with their defaults."""

# ruff: noqa: RUF012 (pydantic copies defaults)

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from daemons.errors import BadInput
from daemons.model.parsing.text import decode_text
from daemons.settings.base import Section
from daemons.settings.importing import Importing, Sources
from daemons.settings.llm import Llm
from daemons.settings.mapping import Mapping
from daemons.settings.rules import Embedding, Nli, NliCheck, Share, Staleness
from daemons.settings.running import Agents, Brakes, Judgments, Schedule
from daemons.settings.serving import LocalNeo4j, Logging, Notify, Temporal, Web
from daemons.settings.spelling import describe_faults


class Settings(Section):
    neutral_authors: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()
    """SHACL files of the user's own, relative to the home."""
    languages: tuple[Annotated[str, Field(pattern="^[a-z]{2,3}$")], ...] = Field(("en",), min_length=1)
    """The ISO 639 codes of the languages that the models serve."""
    agents: Agents = Agents()
    brakes: Brakes = Brakes()
    daemons: dict[str, Schedule] = {}
    importing: Importing = Importing()
    judgments: Judgments = Judgments()
    llm: Llm = Llm()
    local_neo4j: LocalNeo4j = LocalNeo4j()
    logging: Logging = Logging()
    mapping: Mapping | None = None
    notify: Notify = Notify()
    sources: Sources = Sources()
    temporal: Temporal = Temporal()
    web: Web = Web()
    staleness: Staleness = Staleness()
    embedding: Embedding = Embedding()
    nli: Nli = Nli()
    nli_check: NliCheck = NliCheck()
    # The rules declare the keys of these tables, with their defaults. Only what the user set is held here.
    completeness: dict[str, float] = {}
    coherence: dict[str, float] = {}
    reuse: dict[str, float] = {}
    stance: dict[str, float] = {}
    strawman: dict[str, float] = {}
    upkeep: dict[str, float] = {}
    thresholds: dict[str, Share] = {}

    @property
    def checks_again(self) -> bool:
        """`nli_check` reads only the pairs that `nli` has passed."""
        return self.nli.enabled and self.nli_check.enabled

    @property
    def names_rules(self) -> bool:
        """Whether it has a key that only the installed daemons can tell to be right."""
        return any(table for table in vars(self).values() if isinstance(table, dict))

    def schedule(self, daemon: str) -> Schedule:
        return self.daemons.get(daemon, Schedule())

    def without(self, daemon: str, rules: Iterable[str]) -> "Settings":
        """These settings with more of a daemon's rules switched off."""
        schedule = self.schedule(daemon)
        changed = schedule.model_copy(update={"off": (*schedule.off, *rules)})
        return self.model_copy(update={"daemons": self.daemons | {daemon: changed}})


def read_settings(home: Path) -> Settings:
    """The keys that rules declare are checked later, by the registry of rules."""
    path = home / "daemons.toml"
    if not path.exists():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(decode_text(path.read_bytes(), str(path))))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BadInput(f"{path}: {error}") from error
    except ValidationError as error:
        raise BadInput(f"{path}: {describe_faults(Settings, error)}") from error
