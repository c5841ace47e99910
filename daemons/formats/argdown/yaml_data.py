"""YAML as texts, lists and mappings. No scalar is typed, so `no`, `1.10` and dates stay as written."""

from typing import Any

import yaml

from daemons.formats.argdown.syntax import Fault
from daemons.formats.faults import shown

LONGEST = 100_000
DEEPEST = 20
_TOO_DEEP = f"the YAML is nested more than {DEEPEST} levels deep"


def load(text: str, line: int) -> dict[str, Any]:
    """The mapping in `text`, which starts on `line`. Any other value holds nothing that we read."""
    if len(text) > LONGEST:
        raise Fault(line, f"the YAML is longer than {LONGEST:,} characters")
    try:
        _check_depth(text, line)
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        below = min(error.problem_mark.line, text.count("\n")) if error.problem_mark else 0
        advice = "put quotes around a value that holds a colon, a comma or a bracket"
        raise Fault(line + below, f"not valid YAML ({error.problem}); {advice}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise Fault(line, "the YAML holds a character that it may not") from error
    data = root and _Expansion(line, budget=10 * len(text)).plain(root, 0)
    return data if isinstance(data, dict) else {}


def _check_depth(text: str, line: int) -> None:
    # The composer recurses in C, where too deep a document would end the process.
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise Fault(line, _TOO_DEEP)


class _Expansion:
    def __init__(self, line: int, budget: int) -> None:
        self._line, self._budget = line, budget

    def plain(self, node: yaml.Node, depth: int) -> Any:
        self._budget -= 1 + len(node.value)
        if self._budget < 0:
            raise Fault(self._line, "the YAML's aliases make it more than ten times as large")
        if depth > DEEPEST:
            raise Fault(self._line, _TOO_DEEP)
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, depth + 1) for item in node.value]
        mapping = {}
        for key, value in node.value:
            if (name := str(self.plain(key, depth + 1))) in mapping:
                raise Fault(self._line + key.start_mark.line, f"the key {shown(name)} is given twice")
            mapping[name] = self.plain(value, depth + 1)
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping
