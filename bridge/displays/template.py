"""One-way displays that take a user's own fixed-width lines."""

from math import inf

from bridge.displays.cab_line import BOOT_QUIET_S
from bridge.displays.display import Display
from bridge.displays.fields import line_writer
from bridge.displays.readings import blank_frame
from bridge.displays.settings import TemplateSettings
from bridge.frame import CabFrame

# Every line is sent again this often. With no checksum and no answer, that is how a board that missed a line,
# or rebooted, catches up.
REPEAT_S = 1.0


class TemplateDisplay(Display):
    """Sends each line that differs from the last one *sent*, so a change that has to wait is never lost."""

    def __init__(self, template: TemplateSettings, opened_s: float) -> None:
        self._template = template
        self._writers = [line_writer(line) for line in template.lines]
        self._sent = [""] * len(self._writers)
        self._next_s, self._repeat_s = opened_s + BOOT_QUIET_S, -inf
        self._shown: CabFrame | None = None

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        if now_s < self._next_s:
            return b""
        if repeat := now_s >= self._repeat_s:
            self._repeat_s = now_s + REPEAT_S
        if data := self._lines(frame, repeat):
            self._next_s = now_s + self._template.interval_ms / 1000
        self._shown = frame
        return data

    def _lines(self, frame: CabFrame, repeat: bool) -> bytes:
        before, self._sent = self._sent, [write(frame) for write in self._writers]
        due = [line for line, old in zip(self._sent, before, strict=True) if repeat or line != old]
        return "".join(line + self._template.terminator for line in due).encode("latin-1")

    def goodbye(self) -> bytes:
        return self._lines(blank_frame(self._shown), True) if self._shown else b""
