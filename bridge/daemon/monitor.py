"""Controllers' input as lines of text: each raw report beside what it decodes to."""

from dataclasses import dataclass

from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import Report
from bridge.controllers.matching import Node
from bridge.controllers.profile import Profile
from bridge.controllers.protocols import make_decoder
from bridge.handles import REVERSER_NAMES, brake_label, power_label


@dataclass
class _Watched:
    profile: Profile
    decoder: Decoder
    report: bytes | None = None
    decoded: str = ""

    def raw(self) -> str:
        report = self.report or b""
        return report.hex(" ") if self.profile.link in ("hid", "usb") else report.decode("ascii", "replace")

    def describe(self) -> str:
        power, brake, reverser, buttons = self.decoder.handles
        functions = self.profile.functions
        words = [
            "?" if power is None else power_label(power),
            "?" if brake is None else brake_label(brake, self.decoder.notches),
            *([] if reverser is None else [REVERSER_NAMES[reverser]]),
            *(f"{name}({functions[name]})" if name in functions else name for name in buttons),
        ]
        if self.decoder.broken_lever:
            words.append(f"[{self.decoder.broken_lever} lever out of range]")
        return " ".join(words)


class Monitor:
    """A `Listener` that makes a line of text for each report, unless the report repeats the last one."""

    def __init__(self) -> None:
        self._watched: dict[str, _Watched] = {}
        self._lines: list[str] = []
        self.quit = False

    def connect(self, name: str, profile: Profile, node: Node) -> None:
        self._watched[name] = _Watched(profile, make_decoder(profile))

    def disconnect(self, name: str, why: str) -> None:
        del self._watched[name]

    def miss(self, name: str, why: str) -> None:
        """Does nothing, since the connection already logs the reason."""

    def recall(self, name: str, report: Report) -> None:
        self.feed(name, report, 0)

    def feed(self, name: str, data: Report, now_s: float) -> None:
        watched = self._watched[name]
        for report in watched.decoder.split(bytes(data)):
            if report or watched.profile.link != "serial":  # CR LF makes an empty line
                is_valid = watched.decoder.read(report, now_s)
                if report != watched.report or watched.describe() != watched.decoded:
                    watched.report = report
                    self._note(name, watched, now_s, "" if is_valid else " [report ignored]")

    def take_lines(self, now_s: float) -> list[str]:
        """The lines since the last call, including changes that need no report, such as a handle settling."""
        for name, watched in self._watched.items():
            watched.decoder.wait(now_s)
            if watched.report is not None and watched.describe() != watched.decoded:
                self._note(name, watched, now_s)
        lines, self._lines = self._lines, []
        return lines

    def _note(self, name: str, watched: _Watched, now_s: float, remark: str = "") -> None:
        watched.decoded = watched.describe()
        self._lines.append(f"{now_s:8.3f}  {name}  {watched.raw()}  ->  {watched.decoded}{remark}")
        self.quit |= "quit" in map(watched.profile.functions.get, watched.decoder.handles.buttons)
