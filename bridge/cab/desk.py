"""Every controller of one cab, as one pair of handles."""

from collections.abc import Callable

from bridge.cab.demand import Demand
from bridge.cab.seat import Seat
from bridge.controllers.profile import Profile
from bridge.controllers.stepping import SteppingDecoder
from bridge.frame import Fault
from bridge.handles import FORWARD, NEUTRAL, Handles, Notches, rescale_brake, rescale_power


class Desk:
    """The strongest brake wins, and so does the highest power. Reversers that disagree are neutral."""

    def __init__(self, train: Notches) -> None:
        self._train = train
        self.seats: dict[str, Seat] = {}
        self.on_move: Callable[[Handles], None] = lambda handles: None
        self.on_change: Callable[[], None] | None = None  # for whoever needs `asked` at once
        self._news: list[tuple[Seat, Handles]] = []
        self._automatic: Demand | None = None
        self._pressed: list[str] = []
        self._brief_emergency = False
        self._asked = self.asked(train)
        self.faulty: Seat | None = None

    def connect(self, name: str, profile: Profile) -> None:
        self._take_news()
        if seat := self.seats.get(name):
            seat.reset(profile)
        else:
            seat = self.seats[name] = Seat(name, profile, self._train)
        if self._automatic or any(other.in_use for other in self.seats.values()):
            self._stand_by([seat])

    def disconnect(self, name: str, why: str) -> None:
        self._take_news()
        self._brief_emergency |= self.seats[name].in_use
        self.seats[name].lose(why)
        self._combine()

    def feed(self, name: str, data: bytes, now_s: float) -> None:
        seat = self.seats[name]
        decoder = seat.decoder
        for report in decoder.split(data):
            before = decoder.handles
            if decoder.read(report, now_s):
                seat.heard_s = now_s
                if decoder.handles != before:
                    self._announce(seat, before)

    def set_automatic(self, demand: Demand) -> None:
        """The handles of a script or of autodrive, which need no start interlock."""
        if self._automatic is None:
            self._take_news()
            self._stand_by(list(self.seats.values()))
        self._automatic = demand
        self.on_move(Handles(demand.power, int(demand.brake), demand.reverser))
        self._combine()

    def tick(self, now_s: float) -> tuple[Demand, list[str]]:
        """The handles on the train's scale, and the functions pressed since the last tick, in order."""
        for seat in self.seats.values():
            if seat.heard_s is None:
                continue
            heartbeat_ms = seat.profile.heartbeat_ms
            if heartbeat_ms and now_s - seat.heard_s > heartbeat_ms / 1000:
                self.disconnect(seat.name, f"silent for {heartbeat_ms} ms")
                continue
            decoder = seat.decoder
            before = decoder.handles
            decoder.wait(now_s)
            if decoder.handles != before or bool(decoder.broken_lever) != (seat.fault is Fault.BROKEN_WIRE):
                self._announce(seat, before)
            if self._news:
                self._take_news()
            if seat.profile.valve:
                seat.work_valve()
                self._combine()
        asked, pressed = self._asked, self._pressed
        if pressed:
            self._pressed = []
        if self._brief_emergency:  # however short it was, one tick sees it
            self._brief_emergency = False
            asked = Demand(min(asked.power, 0), self._train.emergency, asked.reverser)
        return asked, pressed

    def _announce(self, seat: Seat, before: Handles) -> None:
        """This is the delay that a builder feels, so whatever can wait for the tick does."""
        handles = seat.decoder.handles
        if handles[0] != before[0] or handles[1] != before[1] or handles[2] != before[2]:
            self.on_move(handles)
        self._news.append((seat, handles))
        if self.on_change or not seat.in_use:
            self._take_news()

    def _take_news(self) -> None:
        news, self._news = self._news, []
        for seat, handles in news:
            was_in_use, was_emergency = seat.in_use, self._asked.brake > self._train.brake
            self._pressed += seat.update(handles)
            if seat.in_use and not was_in_use and seat.profile.type != 0:
                self._stand_by(list(self.seats.values()))
            self._combine()
            self._brief_emergency |= self._asked.brake > self._train.brake and not was_emergency

    def _stand_by(self, seats: list[Seat]) -> None:
        for seat in seats:
            if isinstance(seat.decoder, SteppingDecoder):
                seat.decoder.stand_by()
                seat.update(seat.decoder.handles)

    def _combine(self) -> None:
        seats = self.seats.values()
        # After a trip every power handle must come back to off, not only that device's own.
        if any(seat.tripped for seat in seats):
            for seat in seats:
                seat.forget_off()
            if not self.interlocked:
                for seat in seats:
                    seat.recover()
        self._asked = self.asked(self._train)
        self.faulty = next((seat for seat in self.seats.values() if seat.fault), None)
        if self.on_change:
            self.on_change()

    def asked(self, scale: Notches) -> Demand:
        """What the handles ask for, on any scale. Until they can be trusted, that is full service."""
        powers = [seat.power(scale) for seat in self.seats.values()]
        brakes = [brake for seat in self.seats.values() if (brake := seat.brake(scale)) is not None]
        reversers = {seat.handles.reverser for seat in self.seats.values()}
        if automatic := self._automatic:
            powers.append(rescale_power(automatic.power, self._train, scale))
            brakes.append(rescale_brake(int(automatic.brake), self._train, scale))
            reversers.add(automatic.reverser)
        known = [reverser for reverser in reversers if reverser is not None] or [FORWARD]
        reverser = known[0] if len(known) == 1 else NEUTRAL
        if not brakes or self.interlocked:
            return Demand(0, max([scale.brake, *brakes]), reverser)
        return Demand(min(powers) if min(powers) < 0 else max(powers), max(brakes), reverser)

    @property
    def interlocked(self) -> bool:
        """True until someone drives, and while any controller's power handle has yet to be seen at off."""
        readiness = [seat.ready for seat in self.seats.values() if seat.in_use]
        return not all(readiness) if readiness else self._automatic is None

    def holds(self, function: str) -> bool:
        return any(seat.holds(function) for seat in self.seats.values())
