"""What every protocol's decoder offers."""

from collections.abc import Iterable
from typing import Any

from bridge.controllers.profile import Profile
from bridge.handles import Handles, Notches, rescale_handles


class Decoder:
    """The state of one controller, from the moment it connects."""

    has_power_lever = True
    has_brake_lever = False  # true if it surely has one: the train then waits for its first report
    has_analog_brake = False
    tells_whole_state = False  # each report has every button, so one down in the first is no new press
    speaks_only_when_moved = False  # so even its first word about a handle is a person's move
    broken_lever = ""  # the role of a lever that reads outside its travel
    drifted_lever = ""  # the role of a lever that keeps resting off its calibrated marks

    def __init__(self, profile: Profile, train: Notches) -> None:
        self._profile, self.notches = profile, profile.notches(train)
        self.handles = Handles()

    @property
    def read_back(self) -> tuple[int, int] | None:
        """The brake and the reverser for the display of a board that compares them with its own levers."""
        return None

    def fit(self, train: Notches) -> None:
        """A controller with no notch counts of its own takes a new train's, and keeps its positions."""
        before, self.notches = self.notches, self._profile.notches(train)
        self.handles = rescale_handles(self.handles, before, self.notches)

    def position(self, lever: str) -> int | None:
        """The position of `power`, `brake` or `reverser`. For a combined `handle`, that of its power side."""
        power, brake, reverser, _ = self.handles
        return brake if lever == "brake" else reverser if lever == "reverser" else power

    def split(self, data: Any) -> Iterable[Any]:
        """The reports in what a link delivered. Both are bytes, or on evdev may be a `Snapshot`."""
        return (data,)

    def read(self, report: Any, now_s: float) -> bool:
        """Take in one report. False if it was malformed, and so changed nothing."""
        raise NotImplementedError

    def wait(self, now_s: float) -> None:
        """Let time pass with no report."""
