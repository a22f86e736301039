"""Finds wiring that would compile and then not work. Each problem names its parts and the remedy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from bridge.boards.models import SERVO_TIMERS, BoardModel, Pinout, pin_name
from bridge.boards.parts import BoardPart, CamPart, LeverPart, ReverserPart, SwitchPart

# A motor takes 40 mA from its pins, and an AVR gives 200 mA in all.
MAX_DIRECT_MOTORS = 3
# On a board with no pinout, a pin's name goes into the sketch for the compiler to judge.
_ANY_PIN = re.compile(r"(A|D|P[A-K])?(0|[1-9]\d?|1\d\d)|LED_BUILTIN", re.ASCII)
_MOST_LISTED = 12


def _listed(names: Iterable[str], joint: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {joint} {last}" if others else last


class _Wiring:
    def __init__(self, model: BoardModel, parts: Mapping[str, BoardPart]) -> None:
        self.model, self.parts = model, parts
        self.users: dict[str, list[str]] = defaultdict(list)  # the names of the parts on each pin
        for name, part in parts.items():
            for pin in part.pins:
                self.users[pin_name(pin, model)].append(name)

    def uses(self) -> Iterator[tuple[str, str]]:
        return ((pin, name) for pin, names in self.users.items() for name in dict.fromkeys(names))

    def suitable_pins(self, name: str, pinout: Pinout) -> tuple[str, tuple[str, ...]]:
        """The words for what is wrong with an unsuitable pin, and the pins that do suit the part."""
        part = self.parts[name]
        if part.kind == "meter":
            return "has no PWM", tuple(pinout.pwm_timers)
        if part.kind == "servo":
            return "cannot drive a servo", pinout.servo
        if part.kind == "lever":
            return "is not an analog input", pinout.analog
        return "is only an analog input", pinout.digital

    def timer(self, name: str, pin: str, pinout: Pinout) -> int | None:
        kind, timer = self.parts[name].kind, pinout.pwm_timers.get(pin)
        if kind == "buzzer":
            return pinout.buzzer_timer
        return timer if kind == "meter" or (kind == "servo" and timer in SERVO_TIMERS) else None

    def timer_rivals(self, name: str, pin: str, pinout: Pinout) -> list[str]:
        """The parts of other kinds that need this part's timer. Parts of the same kind can share one."""
        timer, kind = self.timer(name, pin, pinout), self.parts[name].kind
        return [
            other
            for other_pin, other in self.uses()
            if timer is not None
            and self.parts[other].kind != kind
            and self.timer(other, other_pin, pinout) == timer
        ]

    def remedy(self, name: str) -> str:
        if (pinout := self.model.pinout) is None:
            return f"Give {name} another pin."
        free = [
            pin
            for pin in self.suitable_pins(name, pinout)[1]
            if pin not in (*self.users, *pinout.serial, *pinout.loaded)
            and (self.parts[name].kind == "buzzer" or not self.timer_rivals(name, pin, pinout))
        ]
        if not free:
            return f"No free pin suits {name}: move another part, or use a larger board."
        return f"Move {name} to {_listed(free[:_MOST_LISTED], 'or')}."


def _shared_pins(wiring: _Wiring) -> Iterator[str]:
    for pin, names in wiring.users.items():
        if len(names) > 1 and any(wiring.parts[name].kind != "buzzer" for name in names):
            users = _listed(dict.fromkeys(names))
            yield f"pin {pin} is used more than once, by {users}. {wiring.remedy(names[-1])}"


def _unsuitable_pins(wiring: _Wiring) -> Iterator[str]:
    pinout, title = wiring.model.pinout, wiring.model.title
    for pin, name in wiring.uses():
        if pinout is None:
            if not _ANY_PIN.fullmatch(pin):
                yield f'{name} has the pin {pin!r:.40}. Write a number, or a name such as "A0".'
            continue
        lack, suitable = wiring.suitable_pins(name, pinout)
        if pin not in pinout.digital + pinout.analog:
            problem = f"the {title} does not have"
        elif pin in pinout.serial:
            problem = "carries the serial link to the computer"
        elif pin not in suitable:
            problem = lack
        elif pin in pinout.loaded and isinstance(wiring.parts[name], SwitchPart | ReverserPart | CamPart):
            problem = "the board's LED pulls low, as if the switch were closed"
        else:
            continue
        yield f"{name} is on pin {pin:.40}, which {problem}. {wiring.remedy(name)}"


def _shared_timers(wiring: _Wiring) -> Iterator[str]:
    if (pinout := wiring.model.pinout) is None:
        return
    for pin, name in wiring.uses():
        rivals, kind = wiring.timer_rivals(name, pin, pinout), wiring.parts[name].kind
        # The part that has more choice of timer is the one to move: a meter has most, and a buzzer none.
        if kind != "meter":
            rivals = [each for each in rivals if wiring.parts[each].kind == "buzzer"]
        if rivals:
            yield (
                f"{name} on pin {pin} needs timer {wiring.timer(name, pin, pinout)}, "
                f"which is taken by {_listed(rivals)}. {wiring.remedy(name)}"
            )


def _too_many_motors(wiring: _Wiring) -> Iterator[str]:
    motors = [name for name, part in wiring.parts.items() if part.kind == "stepper"]
    remedy = 'behind a driver chip such as a VID6606, with kind = "stepper_driver".'
    if motors and not wiring.model.can_drive_motors:
        yield f"this board's pins cannot give a motor 20 mA at 5 V. Put {_listed(motors)} {remedy}"
    elif len(motors) > MAX_DIRECT_MOTORS:
        yield (
            f"{_listed(motors)} draw 40 mA each, and the board can power {MAX_DIRECT_MOTORS} motors. "
            f"Put {_listed(motors[MAX_DIRECT_MOTORS:])} {remedy}"
        )


def _handles_of(part: BoardPart) -> set[str]:
    if isinstance(part, LeverPart | CamPart):
        return {"power", "brake"} if part.handle == "combined" else {part.handle}
    return {"reverser"} if isinstance(part, ReverserPart) else set()


def _shared_handles(wiring: _Wiring) -> Iterator[str]:
    for (name, part), (other_name, other) in combinations(wiring.parts.items(), 2):
        if shared := _handles_of(part) & _handles_of(other):
            yield f"{name} and {other_name} are both the {min(shared)} handle. Remove or change one."


def wiring_problems(model: BoardModel, parts: Mapping[str, BoardPart]) -> list[str]:
    wiring = _Wiring(model, parts)
    checks = _shared_pins, _unsuitable_pins, _shared_timers, _too_many_motors, _shared_handles
    return [problem for check in checks for problem in check(wiring)]
