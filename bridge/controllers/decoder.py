"""What every protocol's decoder offers."""

from collections.abc import Iterable

from bridge.controllers.profile import Profile
from bridge.handles import Handles, Notches


class Decoder:
    """The state of one controller, from the moment it connects."""

    has_power_lever = True
    broken_lever = ""  # the role of a lever that reads outside its travel

    def __init__(self, profile: Profile, train: Notches) -> None:
        self.notches = profile.notches(train)
        self.handles = Handles()

    def split(self, data: bytes) -> Iterable[bytes]:
        """The reports in what a link delivered."""
        return (data,)

    def read(self, report: bytes, now_s: float) -> bool:
        """Take in one report. False if it was malformed, and so changed nothing."""
        raise NotImplementedError

    def wait(self, now_s: float) -> None:
        """Let time pass with no report."""
