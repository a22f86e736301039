"""A game's train, as a `Source` for the cab. Messages and ticks go in, and frames come out."""

from importlib import import_module
from typing import Any

from msgspec.structs import replace

from bridge.frame import CabFrame, Fault, Lamp, TrainInfo
from bridge.game_state import Cause, GameError, GameState, Trouble, Watching
from bridge.games.dialogue import Dialogue, Telemetry
from bridge.games.messages import MAX_DATAGRAM_BYTES
from bridge.games.needle import SpeedNeedle
from bridge.games.setup import GameSettings, GameSetup
from bridge.games.table import GAMES
from bridge.handles import REVERSE, Demand, Notches, Presence
from bridge.units import TICKS_PER_S

# A game whose clock stands this long is paused. The coarsest clock shows whole seconds, read once a second.
PAUSED_AFTER_TICKS = 3 * TICKS_PER_S
OVERSPEED_MARGIN_KMH = 1.0
STANDING_KMH = 1.0
MAX_NAME_CHARACTERS = 200
_TRAIN_LAMPS = (
    *(Lamp.DOORS_CLOSED, Lamp.EMERGENCY, Lamp.ATS_WARNING, Lamp.ATS_BRAKE),
    *(Lamp.ATC_BRAKE, Lamp.OVERSPEED, Lamp.REVERSE),
)
_READINGS = (
    *("route", "clock_s", "position_m", "power", "brake", "reverser", "limit_kmh", "atc_kmh"),
    *("next_limit_kmh", "next_limit_m", "permitted_kmh", "braking_m", "stop_m", "cylinder_kpa"),
    *("pipe_kpa", "reservoir_kpa", "current_a", "fault", "timetable", "ahead", "couplers"),
)


def dialogue_class(name: str) -> type[Dialogue[Any]]:
    module, _, class_name = GAMES[name].dialogue.partition(":")
    found: type[Dialogue[Any]] = getattr(import_module(f"bridge.games.{module}"), class_name)
    return found


def _lamps(telemetry: Telemetry, notches: Notches) -> tuple[int, int]:
    """The bits of the lit lamps and of the unknown ones. Three are inferred unless the game reports them."""
    speed_kmh, limit_kmh = telemetry.speed_kmh, telemetry.limit_kmh
    known: dict[int, bool] = {}
    if telemetry.brake is not None:
        known[Lamp.EMERGENCY] = telemetry.brake > notches.brake
    if telemetry.reverser is not None:
        known[Lamp.REVERSE] = telemetry.reverser == REVERSE
    if speed_kmh is not None and limit_kmh is not None:
        known[Lamp.OVERSPEED] = abs(speed_kmh) > limit_kmh + OVERSPEED_MARGIN_KMH
    known |= {bit: lit for bit, lit in telemetry.lamps.items() if lit is not None}
    return sum(bit for bit in known if known[bit]), sum(bit for bit in _TRAIN_LAMPS if bit not in known)


class GameTrain:
    """A game's train. Its frames depend only on calls of `hear`, `lose` and `step`, all of them recorded."""

    def __init__(self, setup: GameSetup) -> None:
        self.setup, self._kind = setup, GAMES[setup.name]
        self.dialogue = dialogue_class(setup.name)(setup)
        for train_map in setup.maps:  # maps from a recording have not been checked by `load_maps`
            self.dialogue.check_map(train_map)
        self._settings: GameSettings = self.dialogue.settings
        self.ticks = self._heard_tick = self._clock_tick = 0
        self.telemetry, self._needle = Telemetry(), SpeedNeedle()
        self.loss: Trouble | None = Trouble(Cause.CONNECTING)
        self._excuse: Trouble | None = None  # the latest error since the last good message
        # `_found_standing`: a standing train has appeared since the last tick. `_needs_power_off` is the same
        # flag one tick later.
        self._found_standing = self._needs_power_off = False
        self.notches = self._settings.notches  # kept through a loss, so that the desk is not rescaled
        self.watching = self._why_watching()
        self._info = TrainInfo("", self.notches, self._settings.top_speed_kmh, 0, 0)
        self._frame: CabFrame | None = None

    def _why_watching(self) -> Watching | None:
        if self.setup.emulating:
            return Watching.EMULATING
        if not (self._settings.handles and self.dialogue.takes_handles):
            return Watching.READ_ONLY
        if self.dialogue.needs_map and self.loss is None and self.telemetry.notches is None:
            return Watching.UNMAPPED
        return None

    def hear(self, data: bytes) -> None:
        """Takes a message. Raises GameError if the connection is unusable; the caller then calls `lose`."""
        try:
            if self._kind.transport == "datagrams" and len(data) > MAX_DATAGRAM_BYTES:
                raise GameError(Cause.OVER_LIMIT, f"a datagram of over {MAX_DATAGRAM_BYTES // 1000} kB")
            news = self.dialogue.hear(data)
        except GameError as error:
            if self._kind.transport != "datagrams":
                raise
            self._excuse = error.trouble  # one bad datagram blanks nothing, since the next may be good
            if self.loss:
                self._blank(error.trouble)
            return
        self._heard_tick, self._excuse = self.ticks, None
        if isinstance(news, Trouble):
            self._blank(news)
        elif news:
            self._take(news)

    def lose(self, trouble: Trouble) -> None:
        """The connection has failed. Any further message belongs to a new one."""
        if self._kind.transport != "datagrams":
            self.dialogue = type(self.dialogue)(self.setup)
        self._heard_tick, self._excuse = self.ticks, trouble
        self._blank(trouble)

    def _blank(self, trouble: Trouble) -> None:
        self.loss, self.telemetry, self._needle, self._frame = trouble, Telemetry(), SpeedNeedle(), None
        self.watching = self._why_watching()

    def _take(self, news: Telemetry) -> None:
        if self.loss or news.train != self.telemetry.train:
            self._found_standing |= abs(news.speed_kmh or 0) < STANDING_KMH
        if news.clock_s != self.telemetry.clock_s or news.clock_s is None:
            self._clock_tick = self.ticks
        if news.paused or news.train != self.telemetry.train:
            self._needle = SpeedNeedle()
        if news.speed_is_new or news.paused:
            self._needle.take(self.ticks + 1, news.speed_kmh)  # so that the next frame has it exactly
        self.loss, self.telemetry, self._frame = None, news, None
        self.watching = self._why_watching()
        self.notches = news.notches or (self._settings.notches if self.dialogue.needs_map else self.notches)
        self._info = TrainInfo(
            news.train[:MAX_NAME_CHARACTERS],
            self.notches,
            news.top_speed_kmh or self._settings.top_speed_kmh,
            news.cars,
            news.length_m,
            news.most_current_a,
        )

    @property
    def forces_emergency(self) -> bool:
        """True under the game's ATS brake, and for a tick when a standing train appears.

        That tick stops a power handle that was left on from starting the train.
        """
        return self._needs_power_off or bool(self.telemetry.lamps.get(Lamp.ATS_BRAKE))

    @property
    def takes_power(self) -> bool:
        """False while the game is lost, since it may still hear us and have another train by now."""
        return not (self.loss or self._found_standing)

    def run_state(self) -> None:
        return None

    def automatic_handles(self) -> None:
        return None

    def step(self, asked: Demand, pressed: list[str], presence: Presence = Presence.AT_HANDLES) -> None:
        """Counts a tick, and notices silence. The handles are not sent here, but as soon as they move."""
        self.ticks += 1
        self._needs_power_off, self._found_standing = self._found_standing, False
        is_silent = self.ticks - self._heard_tick >= self.dialogue.patience_s * TICKS_PER_S
        if is_silent and self.loss != (why := self._excuse or Trouble(Cause.SILENT)):
            self._blank(why)

    def _is_paused(self) -> bool:
        clock_stands = (
            self.ticks - self._clock_tick >= PAUSED_AFTER_TICKS and self.telemetry.clock_s is not None
        )
        return self.telemetry.paused or (self.dialogue.clock_shows_pause and clock_stands)

    def frame(self) -> CabFrame:
        paused = self._is_paused()
        if self._frame is None or (self._frame.game and self._frame.game.paused != paused):
            self._frame = self._frame_of_telemetry(paused)
        return replace(self._frame, speed_kmh=self._needle.at(self.ticks))

    def _frame_of_telemetry(self, paused: bool) -> CabFrame:
        telemetry, setup = self.telemetry, self.setup
        readings = {name: getattr(telemetry, name) for name in _READINGS}
        first_stop = next((call.name for call in telemetry.timetable if call.stops), None)
        readings["stop_name"] = telemetry.stop_name or first_stop
        if self.loss:
            readings["fault"] = Fault.GAME_LOST
        lamps, unknown_lamps = _lamps(telemetry, self.notches)
        game = GameState(
            name=setup.name,
            host=setup.host,
            where=setup.where,
            loss=self.loss,
            flaw=telemetry.flaw,
            paused=paused,
            watching=self.watching,
            captions=telemetry.captions,
        )
        return CabFrame(train=self._info, lamps=lamps, unknown_lamps=unknown_lamps, game=game, **readings)
