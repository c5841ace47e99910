"""How files are read."""

import re

from pydantic import Field

from daemons.settings.base import Section

# A name that ends in a date code ("AudienceMember 20210624QT14") is one person's pseudonym, not a match.
_PLACEHOLDER = (
    r"(?i)^(?!.*\d{8})(?:.*(?:\bunkn?own\b|audience|\baud ?\d|\banon(?:ymous)?\b|\[(?:deleted|removed)\])"
    r"|(?:(?:fe)?male|man|woman|speaker|participant|person|caller|guest|user)[ _]?(?:\d*|[a-z])$)"
)


class Importing(Section):
    placeholder: re.Pattern[str] = re.compile(_PLACEHOLDER)
    """Found in a speaker's name that may stand for different people in different files."""
    max_megabytes: int = Field(default=500, ge=1, le=100_000)
    moderator_share: float = Field(default=0.2, gt=0, le=1)
    moderator_questions: int = Field(default=3, ge=1)
