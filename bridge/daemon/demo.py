"""The real daemon, with a simulated Master Controller and dashboard on pseudo-terminals."""

import os
import tty
from contextlib import closing
from pathlib import Path

from bridge.config import Config
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from bridge.daemon.assembly import has_screen, run
from bridge.daemon.daemon import Output
from bridge.errors import say
from bridge.frame import CabFrame, Lamp
from bridge.handles import USUAL_NOTCHES, brake_label, power_label
from bridge.links.link import DescriptorLink
from bridge.loop import Loop
from bridge.units import KMH_PER_MS, TICKS_PER_S
from bridge.wire import LineSplitter, seal, unseal

MODEL = "master-controller"
ROUTE = Path(__file__).with_suffix(".toml")
LONGEST_HEADLESS_S = 50
DECIDE_EVERY_FRAMES = 12
PRINT_EVERY_FRAMES = 2 * TICKS_PER_S
LINGER_FRAMES = 2 * TICKS_PER_S
CRUISING_KMH = 50
BRAKING_KMHS = 2.2
KMHS_PER_BRAKE_NOTCH = 0.52  # of the commuter train


class _Cable(DescriptorLink):
    """The device's end of a pseudo-terminal. The daemon opens the other end by its `path`."""

    def __init__(self) -> None:
        far_end, self._near_end = os.openpty()
        tty.setraw(self._near_end)
        os.set_blocking(far_end, False)
        super().__init__(far_end)
        self.path = os.ttyname(self._near_end)

    def close(self) -> None:
        os.close(self._near_end)
        super().close()


def _next_notch(notch: int, speed_kmh: float, stop_m: float | None, doors_closed: bool) -> int:
    """One step of a combined handle, which counts up for power and down for brake."""
    if stop_m is None or not doors_closed:
        return max(notch - 1, -4)
    needed_kmhs = speed_kmh**2 / (2 * KMH_PER_MS * max(stop_m, 0.05))
    if needed_kmhs > BRAKING_KMHS or (notch < 0 and speed_kmh):
        wanted = -min(max(round(needed_kmhs / KMHS_PER_BRAKE_NOTCH), 1), USUAL_NOTCHES.brake)
    else:
        near_braking = needed_kmhs > BRAKING_KMHS / 1.5
        wanted = 0 if near_braking or speed_kmh > CRUISING_KMH else USUAL_NOTCHES.power
    return notch + (wanted > notch) - (wanted < notch)


class _Driver(Output):
    """The demo's driver. Like a person, it only reads the dashboard and works the controller, by wire."""

    def __init__(self, loop: Loop, on_screen: bool) -> None:
        self.mascon, self.board = _Cable(), _Cable()
        self._loop, self._on_screen = loop, on_screen
        words = Catalogue(with_users=False).get(MODEL).words
        assert words
        self._words = {position: word for word, position in words.handle.items()}
        self._lines = LineSplitter()
        self._notch = -USUAL_NOTCHES.brake
        self.frames = self._frames_since_arrival = 0

    def show(self, frame: CabFrame) -> None:
        if not self.frames:
            self.board.write(seal("I,1,dashboard,Demo"))
        for line in self._lines.split(b"".join(self.board.read())):
            if (fields := unseal(line)) and fields[0] == "S":
                self._see(fields, line)

    def _see(self, fields: list[str], line: bytes) -> None:
        """The fields are those of `$S` in docs/protocol.md."""
        speed_kmh, stop_m = int(fields[2]) / 10, int(fields[9]) / 10 if fields[9] else None
        doors_closed = bool(int(fields[13]) & Lamp.DOORS_CLOSED)
        if self.frames % DECIDE_EVERY_FRAMES == 0:
            self._notch = _next_notch(self._notch, speed_kmh, stop_m, doors_closed)
            self.mascon.write(f"{self._words[self._handle()]}\r".encode())
        if self.frames % PRINT_EVERY_FRAMES == 0 and not self._on_screen:
            handle, bar = self._handle(), "#" * round(speed_kmh / 3)
            say(f"{self._words[handle]:7}{handle:8}{speed_kmh:5.1f}  {bar:18}{line[:40].decode()}...")
        self.frames += 1
        # A screen is worth watching to the end of the line. Plain text ends at the first stop.
        self._frames_since_arrival += stop_m is None if self._on_screen else not doors_closed
        if self._frames_since_arrival > LINGER_FRAMES:
            self._loop.stop()

    def _handle(self) -> str:
        return brake_label(-self._notch, USUAL_NOTCHES) if self._notch < 0 else power_label(self._notch)

    def close(self) -> None:
        self.mascon.close()
        self.board.close()


def demonstrate() -> None:
    loop, on_screen = Loop(), has_screen()
    with closing(_Driver(loop, on_screen)) as driver:
        config = Config(
            controller=f"{MODEL}:{driver.mascon.path}",
            models={MODEL: Preferences(power_notches=USUAL_NOTCHES.power, brake_notches=USUAL_NOTCHES.brake)},
            display=driver.board.path,
            route=str(ROUTE),
            web=0 if on_screen else None,
            duration=None if on_screen else LONGEST_HEADLESS_S,
        )
        say("A simulated driver reads a dashboard's serial line, and works a Master Controller.")
        if not on_screen:
            say(f"{'word':7}{'handle':8}{'km/h':>5}  {'':18}frame")
        run(config, loop, [driver], keeps_bests=False)
    say(f"The dashboard read {driver.frames} valid frames. Now drive it yourself: cabbridge run")
