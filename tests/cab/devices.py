"""One controller of each kind, as the bytes that it sends, for the test of all the safety rules.

Power is 1, 0 or -1 (dynamic brake), and a brake is a notch of eight, or 9 for emergency.
An air-brake valve has its own places. `down` is the functions of the buttons that are held down.
"""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from bridge.controllers.profile import Profile, Words
from tests.bench import profile
from tests.controllers.published import REPORTS, TAITO_BRAKE, TAITO_POWER, ready_profile
from tests.rig import sealed

BRAKES = (0, 1, 8, 9)
RELEASE, LAP, APPLY = 0, 4, 5
BROKEN = "broken"
BUTTONS = ("acknowledge", "pause", "emergency")


class Kind(NamedTuple):
    model: str
    groups: tuple[tuple[str, ...], ...]  # the levers that one report may tell of
    report: Callable[..., bytes]  # given those levers by name
    one_handle: bool = False
    has_dynamic: bool = False
    has_buttons: bool = False  # every report has the state of all `BUTTONS`
    brakes: tuple[int, ...] = (0, 0, 0, *BRAKES)  # to choose from


def _bits(down, **bit_of):
    return sum(1 << bit_of[function] for function in down)


def _dgoc(power=None, brake=None):
    """A lever between two notches gives a code that is in no table."""
    brake_code = "ff" if brake is None else TAITO_BRAKE.split()[brake]
    power_code = "ff" if power is None else TAITO_POWER.split()[5 * power]
    return bytes.fromhex(f"{brake_code} {power_code} 00 00 00 00")


def _master_controller(power=None, brake=None, reverser=None):
    if reverser is None:
        return REPORTS["master-controller"][power, brake]
    return {1: b"TSG99\r", 0: b"TSG50\r", -1: b"TSG00\r"}[reverser]


def _bids(power=None, brake=None, reverser=None):
    line = f"TRP{power}" if power is not None else f"TRB{brake}" if brake is not None else f"TRR{reverser}"
    return f"{line}\n".encode()


def _levers(power=None, brake=None, down=()):
    """A board leaves a lever's field empty once it is gone."""
    brake_field = {0: 0, 1: 200, 8: 800, 9: 1000, None: "", BROKEN: ""}[brake]
    buttons = _bits(down, acknowledge=2, pause=3, emergency=4)
    return sealed(f"L,{'' if power is None else 1000 * power},{brake_field},,{buttons:X}")


def _numbers(power, brake):
    """The line break before it ends the line that a port opens in. A broken wire reads beyond the travel."""
    brake_number = {0: 0, 1: 800, 8: 3200, 9: 4000, BROKEN: 9999}[brake]
    return b"\nLevers %d %d 7\r\n" % (4000 * power, brake_number)


def _raildriver(power, brake, reverser, down=()):
    codes = (
        {1: 67, 0: 115, -1: 221}[reverser],
        {1: 226, 0: 176, -1: 59}[power],
        {0: 204, 1: 189, 8: 84, 9: 66}[brake],
    )
    buttons = _bits(down, pause=1, emergency=36, acknowledge=38)
    return bytes([*codes, *bytes(4)]) + buttons.to_bytes(7, "little")


def _valve(power, brake):
    return bytes([{RELEASE: 35, LAP: 120, APPLY: 150, 9: 215}[brake], 0xF0 * power, 0xFF, 8, 0, 0, 0, 0])


def _kato(power, brake, reverser):
    return f"axis1={ {-1: 0, 1: 127, 0: 255}[reverser] } ".encode() + REPORTS["kato-ec1"][power, brake]


ALL_THREE = (("power", "brake", "reverser"),)
LEVERED = {
    "zuiki": Kind(
        "zuiki-mascon",
        (("power", "brake"),),
        lambda power, brake: REPORTS["zuiki-mascon"][power, brake],
        True,
    ),
    "dgoc": Kind("dgoc-44u", (("power", "brake"), ("power",), ("brake",)), _dgoc),
    "master": Kind("master-controller", (("power", "brake"), ("reverser",)), _master_controller, True),
    "bids": Kind("bids", (("power",), ("brake",), ("reverser",)), _bids, has_dynamic=True),
    "levers": Kind("levers", (("power", "brake"),), _levers, has_buttons=True),
    "brake board": Kind("levers", (("brake",),), _levers, has_buttons=True),
    "power board": Kind("levers", (("power",),), _levers, has_buttons=True),
    "numbers": Kind("numbers", (("power", "brake"),), _numbers),
    "raildriver": Kind("raildriver", ALL_THREE, _raildriver, has_dynamic=True, has_buttons=True),
    "kato": Kind("kato-ec1", ALL_THREE, _kato, True),
    "valve": Kind("tcpp-20014", (("power", "brake"),), _valve, brakes=(RELEASE, RELEASE, LAP, APPLY, 9)),
}
_STEPS = ("power_up", "power_down", "power_off", "brake_up", "brake_down", "reverser_back", "emergency")
# A home-made board that prints a word for each step.
ENCODER = Profile(
    model="encoder",
    title="Encoder",
    type=0,
    link="serial",
    protocol="words",
    words=Words(press={step: step for step in _STEPS}),
    functions={step: step for step in _STEPS},
)
# The reports that make one press of each step.
STEPPED = {
    "keyboard": {step: [key.encode()] for step, key in zip(_STEPS, "zas.,v/", strict=True)},
    "encoder": {step: [f"{step}\r\n".encode()] for step in _STEPS},
    "gamepad": {
        step: [f"key{code}".encode(), b""]
        for step, code in zip(
            ("power_up", "power_down", "power_off", "brake_up", "brake_down", "reverser_back"),
            (311, 310, 308, 304, 305, 546),
            strict=True,
        )
    },
}
# The reports that press a button and let it go, where a report tells only of what has changed.
TAPS = {
    "keyboard": {"acknowledge": [b" "], "pause": [b"p"]},
    "master": {"acknowledge": [b"TSX99\rTSX00\r"], "pause": [b"TSK99\rTSK00\r"]},
    "bids": {"acknowledge": [b"TRKP4\nTRKR4\n"]},
    "gamepad": {"acknowledge": [b"key314", b""], "pause": [b"key315", b""]},
}


def _profile(name, kind):
    shipped = ready_profile(kind.model)
    stop_button = {"BUTTON4": "emergency"} if kind.model == "levers" else {}
    return replace(shipped, valve=name == "valve", functions=shipped.functions | stop_button)


PROFILES = {name: _profile(name, kind) for name, kind in LEVERED.items()} | {
    "keyboard": profile("keyboard"),
    "gamepad": profile("gamepad"),
    "encoder": ENCODER,
}
