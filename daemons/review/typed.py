"""The limits on what a person types beside a decision."""

from daemons.errors import BadInput

LONGEST_REASON = 10_000


def require_sound_text(reason: str, *others: str) -> None:
    if len(reason) > LONGEST_REASON:
        raise BadInput(f"a reason or a note has at most {LONGEST_REASON:,} characters", field="reason")
    for text in (reason, *others):
        if text.encode(errors="replace").decode() != text:
            raise BadInput(f"{text!a} holds half of a character")
