"""Decodes a notched lever's code into its position."""

from bridge.controllers.notch_names import Role, position
from bridge.controllers.profile import Lever, Profile
from bridge.controllers.settler import Settler
from bridge.handles import Notches


class NotchedLever:
    """Follows a notched lever. An unknown code means that it is between notches, so the last notch stands."""

    broken = drifted = False

    def __init__(self, role: Role, lever: Lever, profile: Profile, notches: Notches) -> None:
        self._role, self._mask = role, lever.mask
        self._names = {
            code + offset: name
            for offset in sorted(range(-lever.tolerance, lever.tolerance + 1), key=abs, reverse=True)
            for name, code in lever.codes.items()
        }
        self._positions = self._numbered(notches)
        self._settler = Settler(profile.settle_ms / 1000) if profile.settle_ms else None
        self._lookalikes = _lookalikes_of_off(lever, profile) if role == "power" else {}
        self._seen = 0
        self.position: int | None = None

    def _numbered(self, notches: Notches) -> dict[int, int]:
        return {code: position(self._role, name, notches) for code, name in self._names.items()}

    def fit(self, notches: Notches) -> None:
        """Takes new notch counts, which renumber a position that names the last notch, such as `P`."""
        before, self._positions = self._positions, self._numbered(notches)
        new = {before[code]: self._positions[code] for code in reversed(before)}
        if self.position is not None:
            self.position = new.get(self.position)
        if self._settler:
            self._settler.renumber(lambda notch: new.get(notch, notch))

    def read(self, value: float | None, now_s: float) -> None:
        if value is None:
            return
        code = round(value) & self._mask
        is_off = code in self._lookalikes and self._seen < self._lookalikes[code]
        seen = 0 if is_off else self._positions.get(code)
        if self._settler is None:
            if seen is not None:
                self._seen = self.position = seen
            return
        if seen is not None:
            self._seen = seen
            self._settler.see(seen, now_s)
        elif self._settler.settled is not None:
            self._settler.take(self._settler.settled)  # a notch not yet settled was only a flash
        self.position = self._settler.settled

    def wait(self, now_s: float) -> None:
        if self._settler:
            self._settler.wait(now_s)
            self.position = self._settler.settled


def _lookalikes_of_off(lever: Lever, profile: Profile) -> dict[int, int]:
    """Codes that mean off if the handle was last seen below the given notch.

    On a classic controller, off closes left and right together. An adapter that puts both on one axis
    shows only left, which is also P4, or neither, which is also between notches.
    """
    if len(lever.contacts) != 3:
        return {}
    left, right = (profile.buttons[name] for name in lever.contacts[1:])
    return {2: 3, 0: 2} if left.at == right.at and left.between and right.between else {}
