import pytest

from daemons.signals.hearsay import disowned, hearsay, transcribed


@pytest.mark.parametrize(
    "text",
    [
        "We are told that tolls cut traffic",
        "The guild warns that tolls cut traffic",
        "Their argument is that tolls cut traffic",
        "In the guild’s view, tolls cut traffic",
        "tolls cut traffic, or so the guild claims.",
        "tolls supposedly cut traffic",
    ],
)
def test_a_frame_is_taken_off_the_view(text):
    assert hearsay(text, "Ada Ward").view == "tolls cut traffic"


@pytest.mark.parametrize(
    "frame",
    [
        "As the guild says,",
        "She rightly says",
        "Surveys suggest",
        "Our party thinks",
        "Ada Ward thinks",
        "We warn that",
    ],
)
def test_a_view_that_the_speaker_stands_behind_is_no_hearsay(frame):
    assert hearsay(f"{frame} tolls cut traffic", "Ada Ward") is None


@pytest.mark.parametrize("frame", ["I never said", "I’m not saying that", "Ada Ward didn't say that"])
def test_speakers_disown_only_their_own_words(frame):
    assert disowned(f"{frame} tolls cut traffic", "Ada Ward") == "tolls cut traffic"
    assert disowned("The guild didn't say that tolls cut traffic", "Ada Ward") is None


def test_a_speaker_label_reports_the_person_it_names():
    assert transcribed("Ada Ward: my tolls work", "Ada Ward").view == "Ada Ward's tolls work"
    assert transcribed("Note: my tolls work", "Ada Ward") is None
