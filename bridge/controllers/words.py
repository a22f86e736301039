"""Serial controllers that announce each change with a word."""

from collections.abc import Iterable
from functools import lru_cache

from bridge.controllers.decoder import Decoder
from bridge.controllers.notch_names import position
from bridge.controllers.profile import Profile, Words
from bridge.controllers.stepping import SteppingDecoder
from bridge.handles import Handles, Notches, combined
from bridge.wire import LineSplitter

# Bytes to strip from around a word: spaces, and the noise that a port picks up while a board starts.
_NO_PART_OF_A_WORD = bytes([*range(0x21), *range(0x7F, 0x100)])


class WordDecoder(Decoder):
    speaks_only_when_moved = True

    def __init__(self, profile: Profile, words: Words, train: Notches) -> None:
        super().__init__(profile, train)
        self._lines = LineSplitter()
        self.has_power_lever = bool(words.handle)
        # A unit that is set to fewer brake notches sends the next word along for emergency.
        beyond = {f"B{notch}" for notch in range(self.notches.emergency, 100)}
        self._handle = {
            word.encode(): combined(position("handle", "EB" if name in beyond else name, self.notches))
            for word, name in words.handle.items()
        }
        self._reverser = {
            word.encode(): position("reverser", name, self.notches) for word, name in words.reverser.items()
        }
        self._press = {word.encode(): button for word, button in words.press.items()}
        self._release = {word.encode(): button for word, button in words.release.items()}
        self._longest = max(map(len, [*self._handle, *self._reverser, *self._press, *self._release, b""]))
        self._after = lru_cache(maxsize=1024)(self._work_out)

    def fit(self, train: Notches) -> None:
        """Does nothing: the controller's words fix its notch counts, whatever the train."""

    def split(self, data: bytes) -> Iterable[bytes]:
        return self._lines.split(data)

    def read(self, report: bytes, now_s: float) -> bool:
        # Noise before a word must not cost the word: it is sent only once, and it may be the brake.
        tail = report[-self._longest :]
        handles = self._after(self.handles, tail) or self._after(
            self.handles, tail.lstrip(_NO_PART_OF_A_WORD)
        )
        self.handles = handles or self.handles
        return handles is not None

    def _work_out(self, handles: Handles, word: bytes) -> Handles | None:
        power, brake, reverser, buttons = handles
        if word in self._handle:
            power, brake = self._handle[word]
        elif word in self._reverser:
            reverser = self._reverser[word]
        elif word in self._press:
            buttons = tuple(name for name in self._press.values() if name in (*buttons, self._press[word]))
        elif word in self._release:
            buttons = tuple(name for name in buttons if name != self._release[word])
        else:
            return None
        return Handles(power, brake, reverser, buttons)


class WordStepper(SteppingDecoder):
    """Each word is one press of a button. A button that has no word for its release lets go by itself."""

    def __init__(self, profile: Profile, words: Words, train: Notches) -> None:
        super().__init__(profile, train)
        self._lines = LineSplitter()
        self._press = {word.encode(): button for word, button in words.press.items()}
        self._release = {word.encode(): button for word, button in words.release.items()}

    def split(self, data: bytes) -> Iterable[bytes]:
        return self._lines.split(data)

    def read(self, report: bytes, now_s: float) -> bool:
        # The whole line must be the word, or a sketch's "Starting Up" would be a step.
        word = (
            report if report in self._press or report in self._release else report.strip(_NO_PART_OF_A_WORD)
        )
        held = self.handles.buttons
        if button := self._press.get(word):
            held = tuple(dict.fromkeys((*held, button)))
            self.handles = self.after(button, fresh=True)
            self.hold(held)
        elif button := self._release.get(word):
            self.hold(tuple(name for name in held if name != button))
        return button is not None

    def wait(self, now_s: float) -> None:
        if held := self.handles.buttons:
            self.hold(tuple(name for name in held if name in self._release.values()))
