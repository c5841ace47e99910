"""What both rules of `reuse` start from. The first to run works it out, and leaves it for the other."""

from functools import cached_property

from daemons.rules.reuse.placement import Placement
from daemons.rules.reuse.repeats import Repeat, repeats
from daemons.rules.spec import Scene

_LEFT = "_reuse_survey"


class Survey:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._settings, self._decided = scene, scene.settings, scene.decided
        self.placement = Placement(scene)

    @cached_property
    def repeats(self) -> list[Repeat]:
        return repeats(self._scene, self.placement)

    def holds(self) -> bool:
        """A worker keeps its scene from one run to the next, and gives it new settings and decisions."""
        return self._scene.settings is self._settings and self._scene.decided is self._decided


def survey(scene: Scene, *, shared: bool) -> Survey:
    """`shared` says that the other rule is on too."""
    # It is kept on the scene, so that it cannot outlive the graph. The second rule takes it away.
    left: Survey | None = vars(scene).pop(_LEFT, None)
    if left and left.holds():
        return left
    made = Survey(scene)
    if shared:
        vars(scene)[_LEFT] = made
    return made
