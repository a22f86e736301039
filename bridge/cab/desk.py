"""Merges every controller of one cab into one set of handles. docs/driving.md lists the safety rules."""

# The loops here run between a handle and its game, where `any` with a generator is slower than `for`.
# ruff: noqa: SIM110

from collections.abc import Callable

from bridge.cab.seat import Seat, SteppedSeat, make_seat
from bridge.controllers.inputs import Report
from bridge.controllers.profile import Profile
from bridge.frame import Fault
from bridge.handles import FORWARD, NEUTRAL, Demand, Handles, Notches, rescale_brake, rescale_power


def _agreed(reversers: set[int]) -> int:
    if len(reversers) > 1:
        return NEUTRAL
    (reverser,) = reversers
    return reverser


class Desk:
    """The strongest brake wins, and so does the highest power. Reversers that disagree are neutral."""

    def __init__(self, train: Notches) -> None:
        self.seats: dict[str, Seat] = {}
        self.absences: dict[str, str] = {}  # for each controller that is not there, why
        self.on_move: Callable[[], None] = lambda: None  # `handles` may have changed
        self.on_change: Callable[[], None] = lambda: None  # `demand` or a button may have changed
        # A press that the menu intercepts has no function, and a button that it has taken is not down.
        self.intercept: Callable[[Seat, str], bool] = lambda seat, button: False
        self.is_taken: Callable[[Seat, str], bool] = lambda seat, button: False
        self.restart(train)

    def restart(self, train: Notches) -> None:
        """A new run begins, at full service. Every handle and every fault stays as it is."""
        self.train = train
        self.automatic: Demand | None = None
        self.touched = False  # in this run, a controller has said where a handle is
        self.moved = False  # in this run, a person has moved a handle
        self._pressed: list[str] = []
        self._emergency_since_tick = False
        for seat in self.seats.values():
            seat.restart(train)
        self._settle()

    def fit(self, train: Notches) -> None:
        """Changes the train's notch counts in mid-run, without braking or forgetting any position."""
        self.train = train
        for seat in self.seats.values():
            seat.fit(train)
        self.on_move()
        self._settle()

    def connect(self, name: str, profile: Profile) -> None:
        if name in self.seats:
            self.seats[name].start_over(profile)
        else:
            self.seats[name] = make_seat(name, profile, self.train)
        self.absences.pop(name, None)
        self._settle()

    def disconnect(self, name: str, why: str) -> None:
        self.seats[name].lose()
        self.absences[name] = why
        if self.seats[name].in_use:
            self.on_move()
        self._settle()

    def recall(self, name: str, report: Report) -> None:
        self.seats[name].recall(report)
        self.on_move()
        self._settle()

    def feed(self, name: str, data: Report, now_s: float) -> None:
        seat = self.seats[name]
        decoder = seat.decoder
        for report in decoder.split(data):
            if isinstance(seat, SteppedSeat):
                seat.prepare(self.has_brake_handle, self.is_taken)
            before, was_heard = decoder.handles, seat.heard_s is not None
            if decoder.read(report, now_s):
                seat.heard_s = now_s
                self.absences.pop(name, None)  # a board that fell silent comes back without a plug
                if not was_heard and decoder.tells_whole_state:
                    before = before._replace(buttons=decoder.handles.buttons)
                if decoder.handles != before or not was_heard:
                    self._take_in(seat, before)

    def set_automatic(self, demand: Demand) -> None:
        """Sets the handles of a script or of autodrive, which need no start interlock."""
        if demand != self.automatic:
            if demand.brake > self.train.brake:
                self._pressed.append("acknowledge")
            self.automatic = demand
            self.on_move()
            self._settle()

    def perform(self, function: str) -> None:
        """For a press that was intercepted, and has turned out not to be the menu's."""
        self._pressed.append(function)

    def require_power_off(self) -> None:
        """Cuts traction until the power handles are seen at off. Called while the source forces emergency."""
        for seat in self.seats.values():
            seat.require_off()
        self._settle()

    def tick(self, now_s: float) -> tuple[Demand, list[str]]:
        """The demand on the train's scale, and the functions pressed since the last tick, in order."""
        for seat in self.seats.values():
            self._let_time_pass(seat, now_s)
        demand, pressed, self._pressed = self._demand, self._pressed, []
        if self._emergency_since_tick:  # even the briefest emergency lasts one tick
            demand = demand._replace(power=min(demand.power, 0), brake=self.train.emergency)
        self._emergency_since_tick = False
        return demand, pressed

    def _let_time_pass(self, seat: Seat, now_s: float) -> None:
        heartbeat_ms = seat.profile.heartbeat_ms
        if heartbeat_ms and seat.heard_s is not None and now_s - seat.heard_s > heartbeat_ms / 1000:
            self.disconnect(seat.name, f"silent for {heartbeat_ms} ms")
            return
        before = seat.decoder.handles
        seat.decoder.wait(now_s)
        if seat.decoder.handles != before or seat.decoder.broken_lever:
            self._take_in(seat, before)
        if seat.profile.valve:
            seat.work_valve()
            self._settle()

    def _take_in(self, seat: Seat, before: Handles) -> None:
        """Acts on what a decoder has changed since `before`."""
        after, brake_moved = seat.decoder.handles, seat.is_moving("brake")
        self.moved = self.moved or brake_moved or seat.is_moving("power") or seat.is_moving("reverser")
        seat.update()
        power_or_brake_changed = after.power != before.power or after.brake != before.brake
        if power_or_brake_changed:
            for other in self.seats.values():
                if other is not seat:
                    other.give_way(seat, brake_moved)
        if power_or_brake_changed or after.reverser != before.reverser:
            self.touched = True
            self.moved |= seat.decoder.speaks_only_when_moved
            self.on_move()
        if brake_moved and (seat.handles.brake or 0) > seat.notches.brake:
            self._pressed.append("acknowledge")  # as on a real ATS, and for controllers with no button
        functions = seat.profile.functions
        for button in seat.handles.buttons:
            if button not in before.buttons and not self.intercept(seat, button) and button in functions:
                self._pressed.append(functions[button])
        self._settle()

    def _settle(self) -> None:
        """Updates faults and the demand. A fault or a stop button needs all power handles at off together."""
        seats = self.seats.values()
        if self._is_stopped:
            for seat in seats:
                seat.require_off()
            if self._all_ready:
                for seat in seats:
                    if not seat.broken_lever:
                        seat.fault = Fault.NONE
        self._demand = self.demand(self.train)
        self._emergency_since_tick |= self._demand.brake > self.train.brake
        self.on_change()

    @property
    def fault(self) -> Fault:
        for seat in self.seats.values():
            if seat.fault:
                return seat.fault
        return Fault.NONE

    @property
    def _is_stopped(self) -> bool:
        """By a fault or by a stop button."""
        for seat in self.seats.values():
            if seat.fault or "emergency" in seat.functions_held:
                return True
        return False

    @property
    def _all_ready(self) -> bool:
        for seat in self.seats.values():
            if not seat.ready and seat.in_use:
                return False
        return True

    @property
    def interlocked(self) -> bool:
        """True until someone drives, and while any controller's power handle has yet to be seen at off."""
        return not (self._all_ready and (self.touched or self.automatic is not None))

    @property
    def has_brake_handle(self) -> bool:
        for seat in self.seats.values():
            if seat.handles.brake is not None:
                return True
        return self.automatic is not None

    def is_pressing(self, function: str) -> bool:
        return any(seat.is_pressing(function) for seat in self.seats.values())

    def held(self) -> frozenset[str]:
        """The functions of the buttons that are held down, or the names of those that have none."""
        return frozenset(
            button if (function := seat.profile.functions.get(button, "none")) == "none" else function
            for seat in self.seats.values()
            for button in seat.handles.buttons
            if not self.is_taken(seat, button)
        )

    def demand(self, scale: Notches) -> Demand:
        """What the handles ask for, on any scale. It is at least full service until they can be trusted."""
        powers: list[int] = [0]
        brakes: list[float] = [0]
        for seat in self.seats.values():
            powers.append(seat.power(scale))
            brakes.append(seat.brake(scale))
        if self.automatic is not None:
            power = rescale_power(self.automatic.power, self.train, scale)
            powers.append(min(power, 0) if any(brakes) else power)  # it never pulls against a person's brake
            brakes.append(rescale_brake(int(self.automatic.brake), self.train, scale))
        dynamic, brake = min(powers), max(brakes)
        reverser = _agreed(self.reversers() or {FORWARD})
        if self._is_stopped:
            return Demand(dynamic, scale.emergency, reverser, faulted=bool(self.fault))
        if self.interlocked or not self.has_brake_handle:
            return Demand(dynamic, max(brake, scale.brake), reverser)
        return Demand(dynamic or max(powers), brake, reverser)

    def reversers(self) -> set[int]:
        positions = {
            seat.handles.reverser for seat in self.seats.values() if seat.handles.reverser is not None
        }
        if self.automatic is not None:
            positions.add(self.automatic.reverser)
        return positions

    def settled_demand(self, scale: Notches) -> Demand:
        """`demand`, without working it out again where the scale is the train's own."""
        return self._demand if scale == self.train else self.demand(scale)

    def handles(self) -> Handles:
        """Each lever in the notches of the controller that prevails, among those that are there."""
        powers, brakes, reversers = [], [], set()  # a power or brake is on the train's scale, then on its own
        for seat in self.seats.values():
            if seat.name not in self.absences:
                power, brake, reverser, _ = seat.handles
                if power is not None:
                    powers.append((seat.power(self.train), power))
                if brake is not None:
                    brakes.append((seat.brake(self.train), brake))
                if reverser is not None:
                    reversers.add(reverser)
        if self.automatic is not None:
            powers.append((self.automatic.power, self.automatic.power))
            brakes.append((self.automatic.brake, int(self.automatic.brake)))
            reversers.add(self.automatic.reverser)
        power = (min(powers) if min(powers)[0] < 0 else max(powers))[1] if powers else None
        return Handles(power, max(brakes)[1] if brakes else None, _agreed(reversers) if reversers else None)
