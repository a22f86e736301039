"""Real levers on a board that types one of BVE Trainsim's keys for each notch that they move.

The levers' positions can only be counted from the keys. The board corrects a wrong count of its brake or
reverser: it reads the counts in our SerialOutput line, and types until they match its levers. Power is not
read back, so an unsure power count errs toward off.
"""

from collections.abc import Iterable
from math import inf

from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import KEYS_LOST, Buttons, Report, parser
from bridge.controllers.keyboard import AUTO_REPEAT_S, KeySplitter, key_name
from bridge.controllers.profile import Profile
from bridge.handles import FORWARD, REVERSE, Notches, rescale_brake, rescale_power

# From its first key, the board takes up to this long to bring the count to where its levers stand.
CATCHING_UP_S = 1.0


class BveKeysDecoder(Decoder):
    """Counts the board's keys into lever positions.

    After a reset, the board assumes that its brake is released until that lever moves. So the brake that it
    types while catching up is not believed, unless it is emergency.
    """

    has_brake_lever = True

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._power, self._brake, self._reverser = 0, self.notches.brake, FORWARD
        self._caught_up_s, self._brake_has_moved = inf, False

    @property
    def read_back(self) -> tuple[int, int]:
        return self._brake, self._reverser

    def fit(self, train: Notches) -> None:
        before = self.notches
        super().fit(train)
        self._power = rescale_power(self._power, before, self.notches)
        self._brake = rescale_brake(self._brake, before, self.notches)

    def _press(self, key: str, now_s: float) -> None:
        match key:
            case "z":
                self._power = min(self._power + 1, self.notches.power)
            case "a":
                self._power -= (self._power > 0) - (self._power < 0)
            case "q":
                self._power = max(self._power - 1, -self.notches.dynamic)
            case ".":  # a key too many, typed in answer to an old line, must not give emergency
                self._brake += self._brake < self.notches.brake
            case ",":
                self._brake = max(self._brake - 1, 0)
            case "/":
                self._power, self._brake = min(self._power, 0), self.notches.emergency
            case "up":
                self._reverser = min(self._reverser + 1, FORWARD)
            case "down":
                self._reverser = max(self._reverser - 1, REVERSE)
            case _:
                return
        self._caught_up_s = min(self._caught_up_s, now_s + CATCHING_UP_S)
        self._brake_has_moved |= key == "/" or (key in ".," and now_s >= self._caught_up_s)
        self._report(now_s)

    def wait(self, now_s: float) -> None:
        self._report(now_s)

    def _report(self, now_s: float) -> None:
        if self._brake_has_moved or now_s >= self._caught_up_s:
            brake = self._brake if self._brake_has_moved else None
            self.handles = self.handles._replace(power=self._power, brake=brake, reverser=self._reverser)


class BveEventDecoder(BveKeysDecoder):
    """Reads the board's keys from its own evdev node."""

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._parse, self._buttons = parser(profile), Buttons(profile)

    def read(self, report: Report, now_s: float) -> bool:
        if report == KEYS_LOST:  # the lost keys may have taken power off
            self._power = 0
            self._report(now_s)
            return True
        if (inputs := self._parse(report)) is None:
            return False
        held = self._buttons.closed(inputs)
        for key in held:
            if key not in self.handles.buttons:
                self._press(key, now_s)
        self.handles = self.handles._replace(buttons=held)
        return True


class BveTerminalDecoder(BveKeysDecoder):
    """Reads the board's keys from a terminal. It never holds a lever's key, so quick repeats all count."""

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._keys, self._key_s = KeySplitter(), -inf

    def split(self, data: bytes) -> Iterable[bytes]:
        return self._keys.split(data)

    def read(self, report: bytes, now_s: float) -> bool:
        self._press(key := key_name(report), now_s)
        self.handles, self._key_s = self.handles._replace(buttons=(key,)), now_s
        return True

    def wait(self, now_s: float) -> None:
        super().wait(now_s)
        self._keys.wait(now_s)
        if self.handles.buttons and now_s - self._key_s > AUTO_REPEAT_S[1]:
            self.handles = self.handles._replace(buttons=())
