"""Why the desk holds the train, its advice to the driver, and the state of each controller."""

from collections.abc import Iterator, Mapping

from bridge.cab.desk import Desk
from bridge.cab.seat import Seat, SteppedSeat
from bridge.handles import NEUTRAL
from bridge.holds import ControllerState, Hold, Reason


def _of_seat(seat: Seat, is_absent: bool) -> Iterator[Hold]:
    if seat.broken_lever:
        yield Hold(Reason.BROKEN_WIRE, seat.name, seat.broken_lever)
    if seat.is_pressing("emergency") and not isinstance(seat, SteppedSeat):
        yield Hold(Reason.STOP_BUTTON, seat.name)
    if seat.handles.reverser == NEUTRAL:
        yield Hold(Reason.NEUTRAL, seat.name)
    if seat.ready or not seat.in_use:
        return
    if is_absent:
        yield Hold(Reason.LOST, seat.name)
    elif seat.unreported_lever or seat.heard_s is None:
        has_one_handle = seat.profile.handle or (seat.profile.words and seat.profile.words.handle)
        yield Hold(Reason.UNREPORTED, seat.name, "" if has_one_handle else seat.unreported_lever)
    else:
        yield Hold(Reason.POWER_NOT_OFF, seat.name)


def _advice(seat: Seat) -> Iterator[Hold]:
    if seat.profile.counts_unknown and seat.in_use:
        yield Hold(Reason.COUNTS_UNKNOWN, seat.name)
    if seat.decoder.drifted_lever:
        yield Hold(Reason.OFF_MARKS, seat.name, seat.decoder.drifted_lever)


def _of_brakes(desk: Desk, moving: bool) -> Iterator[Hold]:
    """Holds that name an applied brake, but only where the driver may not know that it is on."""
    train, automatic = desk.train, desk.automatic
    brakes = [seat for seat in desk.seats.values() if seat.handles.brake is not None]
    # Among equals, a real lever comes first: it is the one that its owner can see.
    strongest = max(
        brakes, key=lambda seat: (seat.brake(train), not isinstance(seat, SteppedSeat)), default=None
    )
    powers = {seat.name: seat.power(train) for seat in desk.seats.values()}
    # Power against a brake is reported only at a stand. On the move, it is a normal way of driving.
    asked = (automatic and automatic.power > 0) or any(seat.wants_power for seat in desk.seats.values())
    wants_power = asked and not moving
    if strongest and strongest.brake(train):
        if isinstance(strongest, SteppedSeat) and (len(brakes) > 1 or automatic):
            yield Hold(Reason.STEPPED_BRAKE, strongest.name)
        elif wants_power and strongest.profile.valve:
            yield Hold(Reason.VALVE_AGAINST_POWER, strongest.name)
        elif wants_power:
            yield Hold(Reason.BRAKE_AGAINST_POWER, strongest.name, "brake")
    if wants_power:
        yield from (Hold(Reason.BRAKE_AGAINST_POWER, name, "power") for name in powers if powers[name] < 0)


def holds(desk: Desk, moving: bool) -> Iterator[Hold]:
    for seat in desk.seats.values():
        yield from _of_seat(seat, seat.name in desk.absences)
        yield from _advice(seat)
    if not desk.touched and desk.automatic is None:
        yield Hold(Reason.UNTOUCHED)
    if not desk.has_brake_handle:
        yield Hold(Reason.NO_BRAKE_HANDLE)
    if len(desk.reversers()) > 1:
        yield Hold(Reason.REVERSERS_DISAGREE)
    yield from _of_brakes(desk, moving)


def known_functions(seat: Seat) -> Mapping[str, str]:
    """The button functions to offer. A lever board lists no switches, so only those seen pressed count."""
    functions = seat.profile.functions
    if seat.profile.protocol != "levers":
        return functions
    return {button: functions[button] for button in sorted(seat.buttons_seen) if button in functions}


def controller_states(desk: Desk) -> tuple[ControllerState, ...]:
    never_seen = (ControllerState(name, why) for name, why in desk.absences.items() if name not in desk.seats)
    seated = (
        ControllerState(
            name,
            desk.absences.get(name, ""),
            seat.notches,
            *seat.handles[:3],
            has_levers=not isinstance(seat, SteppedSeat),
            has_analog_brake=seat.decoder.has_analog_brake,
            read_back=seat.decoder.read_back,
            functions=known_functions(seat),
        )
        for name, seat in desk.seats.items()
    )
    return (*seated, *never_seen)
