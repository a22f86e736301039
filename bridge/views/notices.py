"""Why the train is held and what to do next, in terms of the controllers that are there."""

from bridge.frame import CabFrame
from bridge.handles import brake_label, power_label
from bridge.holds import ADVICE, ControllerState, Hold, Mismatch, Reason
from bridge.views.mismatches import mismatch_text

KEY_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_RELEASING = ("brake_off", "brake_down", "toward_power")


def _press(controllers: list[ControllerState], *functions: str) -> str:
    """Names a button to press, for the first of these functions that any controller has. Else empty."""
    for function in functions:
        for controller in controllers:
            for button, does in controller.functions.items():
                if does == function:
                    return f"press {KEY_SYMBOLS.get(button, button)} on {controller.name}"
    return ""


def _either(*steps: str) -> str:
    return ", or ".join(filter(None, steps))


def _sentence(text: str) -> str:
    """Capitalises the first letter only. `capitalize` would put names and buttons into lower case."""
    return text[:1].upper() + text[1:]


def _untouched(everyone: tuple[ControllerState, ...], present: list[ControllerState]) -> str:
    with_levers = [each.name for each in present if each.has_levers]
    steps = _either(
        *(f"move a handle of {name}" for name in with_levers[:1]), _press(present, "toward_power")
    )
    if absent := next((each for each in everyone if each.absence and not with_levers), None):
        return f"Braked: {absent.name} is not connected: {absent.absence}" + (steps and f". Or {steps}")
    return f"Braked. To drive, {steps}" if steps else "Braked: no controller is connected. Plug one in"


def _of_controller(hold: Hold, concerned: ControllerState, braked: str) -> str:
    name, alone = concerned.name, [concerned]
    power = power_label(concerned.power or 0)
    brake = brake_label(concerned.brake or 0, concerned.notches) if concerned.notches else ""
    match hold.reason:
        case Reason.LOST:
            return f"{name} lost: {concerned.absence}. Emergency brake until it is back with power off"
        case Reason.BROKEN_WIRE:
            remedy = "Emergency brake until it reads right, with power off"
            return f"{name}: {hold.lever} lever out of range (a broken wire?). {remedy}"
        case Reason.STOP_BUTTON:
            return f"The stop button of {name} is pressed. Let it go, and take power off"
        case Reason.UNREPORTED:
            lever = f"its {hold.lever} handle" if hold.lever else "its handle"
            step = _press(alone, "brake_up", "toward_brake") or "move it"
            return f"{braked}: {name} has yet to report {lever}. {_sentence(step)}"
        case Reason.POWER_NOT_OFF:
            step = _press(alone, "power_off", "power_down", "toward_brake") or "move it to off"
            return f"{braked}: the power handle of {name} is at {power}. {_sentence(step)}"
        case Reason.STEPPED_BRAKE:
            steps = _either(_press(alone, *_RELEASING), "move another brake handle as far")
            return f"{name} holds {brake}. To release it, {steps}"
        case Reason.BRAKE_AGAINST_POWER if hold.lever == "power":
            return f"No power: {name} is in dynamic brake, at {power}. Move it to off"
        case Reason.BRAKE_AGAINST_POWER:
            step = _press(alone, *_RELEASING) or "release it"
            drifted = ". If it is released, run `cabbridge calibrate`" * concerned.has_analog_brake
            return f"The brake of {name} is at {brake}. {_sentence(step)}{drifted}"
        case Reason.VALVE_AGAINST_POWER:
            return f"The brake valve of {name} still holds air. Keep it at release"
        case Reason.COUNTS_UNKNOWN:
            remedy = "Quit, and run `cabbridge calibrate` on it"
            return f"{name}: notch counts not known yet, so emergency may be too weak. {remedy}"
        case Reason.OFF_MARKS:
            lever = "power lever" if hold.lever == "power" else hold.lever
            remedy = f"Quit, and run `cabbridge calibrate --refit --lever {hold.lever}` on it"
            return f"The {lever} of {name} keeps resting off its marks. {remedy}"
        case _:
            step = _press(alone, "reverser_forward") or "move it to forward"
            return f"The reverser of {name} is in neutral. {_sentence(step)}"


def _is_explained_by(mismatch: Mismatch, hold: Hold) -> bool:
    """Whether the mismatch explains the hold: the train is waiting for a controller that we cannot read."""
    if hold.reason in (Reason.LOST, Reason.UNREPORTED):
        return hold.controller == mismatch.controller
    return bool(mismatch.controller) and hold.reason in (Reason.UNTOUCHED, Reason.NO_BRAKE_HANDLE)


def notice(frame: CabFrame) -> str:
    """The notice to show: why the train is held, followed by any ports whose data makes no sense."""
    hold = frame.hold
    if (hold is None or hold.reason in ADVICE) and frame.pacing and frame.speed_kmh:
        return ""  # screens show the pace cue in the same place, and the cue is more urgent
    causes = [each for each in frame.mismatches if hold and _is_explained_by(each, hold)]
    ports = [*causes, *(each for each in frame.mismatches if each not in causes)]
    reason = _braked(frame) if causes else _of_hold(frame, hold) if hold else ""
    return ". ".join(filter(None, (reason, *map(mismatch_text, ports))))


def _braked(frame: CabFrame) -> str:
    return "Emergency brake" if frame.fault else "Braked"


def _present(frame: CabFrame) -> list[ControllerState]:
    """The connected controllers, the likeliest to be in the driver's hands first.

    That is the one whose button was last pressed, and then any with levers: a desk's keyboard may be hidden.
    """
    in_hand = frame.menu_keys and frame.menu_keys.controller
    present = (each for each in frame.controllers if not each.absence)
    return sorted(present, key=lambda each: (each.name != in_hand, not each.has_levers))


def _of_hold(frame: CabFrame, hold: Hold) -> str:
    if concerned := next((each for each in frame.controllers if each.name == hold.controller), None):
        return _of_controller(hold, concerned, _braked(frame))
    present = _present(frame)
    match hold.reason:
        case Reason.PARTED | Reason.JACKKNIFED:
            return f"The train has {hold.reason}. Restart from the menu"
        case Reason.IN_MENU:
            return "Paused while the menu is open"
        case Reason.CLOCK_WAITS:
            return "The clock starts when you move a handle"
        case Reason.PAUSED:
            return "Paused" + ((step := _press(present, "pause")) and f". To go on, {step}")
        case Reason.ATS_TRIPPED:
            steps = _either(_press(present, "acknowledge"), "move the brake into emergency")
            return f"ATS: red signal passed. Once stopped, {steps}"
        case Reason.AT_RED_SIGNAL:
            return "Held at a red signal. Wait for it to clear, or set back"
        case Reason.BOARDING if frame.guidance and frame.guidance.advice == "end":
            return "Doors open at the end of the line"
        case Reason.BOARDING:
            return "Doors open. The conductor closes them for departure"
        case Reason.DOORS_OPEN:
            return "Doors open" + ((step := _press(present, "doors")) and f". To close them, {step}")
        case Reason.NO_BRAKE_HANDLE:
            step = _press(present, *_RELEASING) or "move or connect a brake handle"
            return f"Braked: no controller has reported a brake handle. {_sentence(step)}"
        case Reason.REVERSERS_DISAGREE:
            positions = [
                f"{each.name} {'RNF'[each.reverser + 1]}"
                for each in frame.controllers
                if each.reverser is not None
            ]
            positions += ["autodrive F"] * (len(positions) == 1)
            return f"The reversers disagree ({', '.join(positions)}), which is neutral. Set all to forward"
        case _:
            return _untouched(frame.controllers, present)
