"""Real levers on a board that types one of BVE Trainsim's keys for each notch that they move.

Their positions can only be counted. The board mends a wrong count of its brake or reverser: it reads them
back from its SerialOutput line, and types until they agree. Power is not read back, so where that count
is unsure it errs toward off.
"""

from collections.abc import Iterable
from math import inf

from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import Buttons, parser
from bridge.controllers.keyboard import AUTO_REPEAT_S, KeySplitter, key_name
from bridge.controllers.profile import Profile
from bridge.handles import FORWARD, REVERSE, Handles, Notches

# From its first key, the board takes up to this long to bring the count to where its levers stand.
CATCHING_UP_S = 1.0


def counted(brake: int | None, reverser: int | None, notches: Notches) -> tuple[int, int]:
    """Before any key, the count stands at full service and forward."""
    return notches.brake if brake is None else brake, FORWARD if reverser is None else reverser


def _after(handles: Handles, key: str, notches: Notches) -> Handles:
    power, (brake, reverser) = handles.power or 0, counted(handles.brake, handles.reverser, notches)
    match key:
        case "z":
            power = min(power + 1, notches.power)
        case "a":
            power -= (power > 0) - (power < 0)
        case "q":
            power = max(power - 1, -notches.dynamic)
        case ".":  # a key too many, typed in answer to an old line, must not give emergency
            brake += brake < notches.brake
        case ",":
            brake = max(brake - 1, 0)
        case "/":
            power, brake = min(power, 0), notches.emergency
        case "up" | "down":
            reverser = min(reverser + 1, FORWARD) if key == "up" else max(reverser - 1, REVERSE)
            return handles._replace(power=power, brake=brake, reverser=reverser)
        case _:
            return handles
    return handles._replace(power=power, brake=brake)


class BveKeysDecoder(Decoder):
    reads_back = True

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._first_key_s = inf

    def _press(self, key: str, now_s: float) -> None:
        self.handles = _after(self.handles, key, self.notches)
        self._first_key_s = min(self._first_key_s, now_s)
        self.is_catching_up = now_s - self._first_key_s < CATCHING_UP_S


class BveEventDecoder(BveKeysDecoder):
    """From the board's own evdev node."""

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._parse, self._buttons = parser(profile), Buttons(profile)

    def read(self, report: bytes, now_s: float) -> bool:
        if (inputs := self._parse(report)) is None:
            return False
        held = self._buttons.closed(inputs)
        for key in held:
            if key not in self.handles.buttons:
                self._press(key, now_s)
        self.handles = self.handles._replace(buttons=held)
        return True


class BveTerminalDecoder(BveKeysDecoder):
    """From a terminal. The board holds no lever's key down, so each one counts, however quick."""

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
        self._keys.wait(now_s)
        if self.handles.buttons and now_s - self._key_s > AUTO_REPEAT_S[1]:
            self.handles = self.handles._replace(buttons=())
