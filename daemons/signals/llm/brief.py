"""One request: instructions and subgraph in a prefix that can be cached, then the date and the question."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Any

from daemons.model.finding import Finding
from daemons.model.graph import ArgumentGraph
from daemons.settings.llm import Llm
from daemons.signals.llm.answers import schema
from daemons.signals.llm.instructions import instructions
from daemons.signals.llm.projection import projection


@dataclass(frozen=True)
class Brief:
    body: str
    """The request as JSON."""
    handles: int

    @classmethod
    def of(cls, finding: Finding, graph: ArgumentGraph, today: date, settings: Llm) -> "Brief":
        told, (subgraph, handles) = instructions(finding.rule), projection(graph, finding.seen)
        content = [
            {"type": "text", "text": subgraph, "cache_control": {"type": "ephemeral"}},
            {"type": "text", "text": f"Today is {today.isoformat()}.\n\n{told.question}"},
        ]
        request = {
            "model": settings.model,
            "max_tokens": settings.max_answer_tokens,
            "system": told.common,
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": {"type": "json_schema", "schema": schema(finding.rule)}},
        }
        return cls(json.dumps(request, ensure_ascii=False), handles)

    @property
    def request(self) -> dict[str, Any]:
        return dict(json.loads(self.body))

    @property
    def most_tokens(self) -> int:
        """No token is shorter than a byte."""
        return len(self.body.encode())
