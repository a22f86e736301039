"""One controller's state at the desk. A seat and its handle positions outlive the controller's connection."""

from collections.abc import Callable

from bridge.controllers.inputs import Report
from bridge.controllers.profile import Profile
from bridge.controllers.protocols import make_decoder
from bridge.controllers.stepping import SteppingDecoder
from bridge.frame import Fault
from bridge.handles import NEUTRAL, Handles, Notches, rescale_brake, rescale_handles, rescale_power
from bridge.units import TICK_S

# An analog brake can work as an air-brake valve, where the pressure depends on the time spent in apply.
VALVE_LAP = 4  # the quantizer's level that holds the pressure; below it is release, and above it apply
VALVE_APPLY_S = 4.0
VALVE_RELEASE_S = 3.0
# Longer than any profile's settling time.
SETTLED_S = 1.0


class Seat:
    """One controller's `handles`, in its own notches. A position stands until the device reports another."""

    def __init__(self, name: str, profile: Profile, train: Notches) -> None:
        self.name, self._train = name, train
        self.handles, self.notches = Handles(), profile.notches(train)
        self.fault, self.broken_lever = Fault.NONE, ""
        self.buttons_seen: set[str] = set()
        self.start_over(profile)

    def start_over(self, profile: Profile) -> None:
        """Starts a fresh decoder: after a plug or a loss, old reports do not prove where the levers are."""
        self.profile, self.decoder = profile, make_decoder(profile, self._train)
        self.heard_s: float | None = None
        self.restart(self._train)

    def restart(self, train: Notches) -> None:
        self._valve_share = 1.0
        self._seen_off = False
        self.fit(train)

    def fit(self, train: Notches) -> None:
        self._train = train
        self.decoder.fit(train)
        self.update()

    def lose(self) -> None:
        if self.in_use or self.is_pressing("emergency"):
            self.fault = Fault.CONTROLLER_LOST
        self.start_over(self.profile)

    def update(self) -> None:
        """Copies in the decoder's state. A lever of unknown position keeps its last, less any traction."""
        power, brake, reverser, buttons = self._reported = self.decoder.handles
        if self.notches is not self.decoder.notches:  # a new train's counts, or those that a board has told
            self.handles = rescale_handles(self.handles, self.notches, self.decoder.notches)
            self.notches = self.decoder.notches
        standing, lever = self.handles, self.profile.reverser
        if reverser == NEUTRAL and standing.reverser is None and lever and lever.optional:
            reverser = None  # only a move out of neutral shows that there is a reverser
        self.handles = Handles(
            standing.power and min(standing.power, 0) if power is None else power,
            standing.brake if brake is None else brake,
            standing.reverser if reverser is None else reverser,
            buttons,
        )
        self._seen_off = self._seen_off or self._is_at_off()
        self.functions_held = [self.profile.functions.get(button) for button in buttons]
        if buttons:
            self.buttons_seen.update(buttons)
        if self.decoder.broken_lever:
            self.fault, self.broken_lever = Fault.BROKEN_WIRE, self.decoder.broken_lever
        elif self.broken_lever and self.decoder.position(self.broken_lever) is not None:
            self.broken_lever = ""  # only a sound reading mends it: a replug does not

    def recall(self, report: Report) -> None:
        """Takes a state that the kernel remembers and that may be stale, so it can only add brake."""
        decoder = make_decoder(self.profile, self._train)
        decoder.read(report, 0)
        decoder.wait(SETTLED_S)
        if (decoder.handles.brake or 0) > (self.handles.brake or 0):
            self.handles = self.handles._replace(brake=decoder.handles.brake)

    @property
    def in_use(self) -> bool:
        return self.handles[:3] != (None, None, None) or bool(self.fault)

    @property
    def unreported_lever(self) -> str:
        """A lever that the device is known to have, and that it has not reported since it was plugged in."""
        if self._reported.brake is None and (self.handles.brake is not None or self.decoder.has_brake_lever):
            return "brake"
        return "power" if self._reported.power is None and self._has_power_lever else ""

    @property
    def _has_power_lever(self) -> bool:
        return self.decoder.has_power_lever or self.handles.power is not None

    @property
    def ready(self) -> bool:
        """Whether the interlock is met: all levers have reported, and any power handle was seen at off."""
        if self.heard_s is None or self.unreported_lever:
            return False
        return self._seen_off or not self._has_power_lever

    def _is_at_off(self) -> bool:
        return self._reported.power is not None and self._reported.power <= 0

    def require_off(self) -> None:
        self._seen_off = self._is_at_off()

    def is_pressing(self, function: str) -> bool:
        return function in self.functions_held

    def power(self, scale: Notches) -> int:
        return rescale_power(self.handles.power or 0, self.notches, scale)

    def brake(self, scale: Notches) -> float:
        brake = rescale_brake(self.handles.brake or 0, self.notches, scale)
        is_valve = self.profile.valve and self.handles.brake is not None
        return self._valve_share * scale.brake if is_valve and brake <= scale.brake else brake

    def work_valve(self) -> None:
        """Advances the air-brake valve by a tick. `_valve_share` is its share of full service pressure."""
        if (level := self._reported.brake) is None:
            return
        if level > self.notches.brake:
            self._valve_share = 1.0
        elif level > VALVE_LAP:
            self._valve_share = min(self._valve_share + TICK_S / VALVE_APPLY_S, 1.0)
        elif level < VALVE_LAP:
            self._valve_share = max(self._valve_share - TICK_S / VALVE_RELEASE_S, 0.0)

    def is_moving(self, lever: str) -> bool:
        """Whether the decoder shows a move that `update` has yet to copy. A first report is not a move."""
        was: int | None = getattr(self._reported, lever)
        now: int | None = getattr(self.decoder.handles, lever)
        if was is None or now is None:
            return False
        # A valve's moves between release and lap do not count: until apply, it has only its first pressure.
        return was != now and not (lever == "brake" and self.profile.valve and max(was, now) <= VALVE_LAP)

    @property
    def wants_power(self) -> bool:
        return (self.handles.power or 0) > 0

    def give_way(self, other: Seat, brake_moved: bool) -> None:
        """Called when another controller's power or brake changes. A real lever stays where it is."""


class SteppedSeat(Seat):
    """The seat of a controller whose buttons step the handles: a keyboard, a gamepad or serial words.

    Its handles exist only in software, so they can give way to other controllers.
    """

    decoder: SteppingDecoder

    def recall(self, report: Report) -> None:
        """A button that the kernel merely remembers is not a press, now or in the next report."""
        self.decoder.ignore_until_released(report)

    def _is_at_off(self) -> bool:
        return (self.handles.power or 0) <= 0

    def is_moving(self, lever: str) -> bool:
        return getattr(self.decoder.handles, lever) not in (None, getattr(self.handles, lever))

    @property
    def wants_power(self) -> bool:
        """True also when the latest step asked for power, and was refused because the brake is on."""
        return super().wants_power or self.decoder.last_step == "power_up"

    def prepare(self, train_is_driven: bool, is_taken: Callable[[Seat, str], bool]) -> None:
        """Makes a first step start from full service, which holds the train, unless someone else drives."""
        if self.in_use:
            self.decoder.origin = self.handles
        else:
            self.decoder.origin = Handles(0, 0 if train_is_driven else self.notches.brake)
        self.decoder.is_taken = lambda button: is_taken(self, button)

    def give_way(self, other: Seat, brake_moved: bool) -> None:
        """Releases this seat's brake when another controller's brake moves and is at least as strong.

        Power is dropped too, and whenever the other controller has a power handle. Otherwise the train would
        pull away when that handle is put to off.
        """
        power, brake = self.decoder.handles[:2]
        outbraked = brake and brake_moved and other.brake(self._train) >= self.brake(self._train)
        if power is not None and (outbraked or other.handles.power is not None):
            self.decoder.put(power=min(power, 0), brake=0 if outbraked else brake)
            self.update()


def make_seat(name: str, profile: Profile, train: Notches) -> Seat:
    is_stepped = isinstance(make_decoder(profile, train), SteppingDecoder)
    return (SteppedSeat if is_stepped else Seat)(name, profile, train)
