"""The one setting of an Argdown project that changes what its maps say: `model.mode`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from daemons.errors import BadInput
from daemons.model.parsing import strict_json
from daemons.model.parsing.text import read_start

_JSON, _SCRIPT = "argdown.config.json", "argdown.config.js"
_LARGEST = 1_000_000


def is_strict(settings: Any) -> bool | None:
    """Of a config or of front matter. None if it names no mode."""
    model = settings.get("model") if isinstance(settings, dict) else None
    mode = model.get("mode") if isinstance(model, dict) else None
    return None if mode is None else str(mode).lower() == "strict"


def in_strict_project(file: Path, notes: list[str]) -> bool:
    """`notes` gets a line if the config may name a mode that cannot be read."""
    if not (config := _nearest(file)):
        return False
    try:
        content = read_start(config, _LARGEST)
        if config.name == _JSON:
            return bool(is_strict(strict_json.parse(content, config.name)))
        cause = (
            f"{config.name}: a script is not run" if b"strict" in content.replace(b"use strict", b"") else ""
        )
    except OSError as error:
        cause = f"{config.name}: {error.strerror}"
    except BadInput as error:
        cause = str(error)
    if cause:
        notes.append(f"{cause}, so its mode is not read; put model.mode in the map's front matter")
    return False


def _nearest(file: Path) -> Path | None:
    with suppress(OSError):
        for folder in Path(os.path.realpath(file.parent), file.name).parents:
            for name in (_JSON, _SCRIPT):
                if (folder / name).is_file():
                    return folder / name
            if (folder / ".git").exists():
                break
    return None
