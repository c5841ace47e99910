"""What Claude may answer. Anything else is unusable, and is never repaired or guessed at."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

# The service holds an answer to the schema's words, but not to their letter case.
_ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    reason: str
    claims: list[Annotated[str, _ANY_CASE]]
    verdict: Annotated[Literal["yes", "no", "unsure"], _ANY_CASE]


class TerminusAnswer(Answer):
    residue: Annotated[Literal["empirical", "definitional", "value", "fittingness", "none"], _ANY_CASE]


class PremiseAnswer(Answer):
    premise: str


class Unusable(Exception):
    """A reply that was paid for and says nothing that can be used."""


_FORMS: dict[str, type[Answer]] = {"terminus": TerminusAnswer, "implicit-premise": PremiseAnswer}
_STOPS = {"refusal": "Claude declined to answer", "max_tokens": "the answer was cut off"}


def form(rule: str) -> type[Answer]:
    return _FORMS.get(rule, Answer)


def schema(rule: str) -> dict[str, Any]:
    return form(rule).model_json_schema()


def checked(rule: str, stop_reason: str | None, text: str, handles: int) -> Answer:
    if stop_reason != "end_turn":
        raise Unusable(
            _STOPS.get(stop_reason or "", f"the answer did not end properly ({stop_reason!s:.40})")
        )
    try:
        answer = form(rule).model_validate_json(text)
    except ValidationError as error:
        raise Unusable("the answer is outside its schema") from error
    if not set(answer.claims) <= {f"c{n}" for n in range(1, handles + 1)}:
        raise Unusable("the answer names a claim that was not in its brief")
    return answer
