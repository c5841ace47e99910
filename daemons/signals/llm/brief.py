"""One request: instructions, subgraph, date and question.

Nothing is marked for the cache. Writing there costs extra, a subgraph is sent once, and the instructions are
shorter than the least that can be cached.
"""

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
            {"type": "text", "text": subgraph},
            {"type": "text", "text": f"Today is {today.isoformat()}.\n\n{told.question}"},
        ]
        effort = {"effort": settings.effort_asked} if settings.effort_asked else {}
        request = {
            "model": settings.model,
            "max_tokens": settings.max_answer_tokens,
            "system": told.common,
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": {"type": "json_schema", "schema": schema(finding.rule)}} | effort,
        }
        return cls(json.dumps(request, ensure_ascii=False), handles)

    @property
    def request(self) -> dict[str, Any]:
        return dict(json.loads(self.body))

    def with_room(self, factor: int) -> "Brief":
        request = self.request | {"max_tokens": factor * self.request["max_tokens"]}
        return Brief(json.dumps(request, ensure_ascii=False), self.handles)

    @property
    def most_tokens(self) -> int:
        """No token is shorter than a byte."""
        return len(self.body.encode())
