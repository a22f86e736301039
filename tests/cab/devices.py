"""One controller of each kind, as the bytes that it sends, for the test of all the safety rules.

Power is 1, 0 or -1 (dynamic brake), and a brake is a notch of eight, or 9 for emergency.
"""

from collections.abc import Callable
from typing import NamedTuple

from bridge.controllers.profile import Profile, Words
from tests.controllers.published import REPORTS, TAITO_BRAKE, TAITO_POWER
from tests.rig import sealed

BRAKES = (0, 1, 8, 9)
BROKEN = "broken"


class Kind(NamedTuple):
    model: str
    groups: tuple[tuple[str, ...], ...]  # the levers that one report may tell of
    report: Callable[..., bytes]  # given those levers by name
    one_handle: bool = False
    has_dynamic: bool = False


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


def _levers(power=None, brake=None):
    """A board leaves a lever's field empty once it is gone."""
    brake_field = {0: 0, 1: 200, 8: 800, 9: 1000, None: "", BROKEN: ""}[brake]
    return sealed(f"L,{'' if power is None else 1000 * power},{brake_field},,0")


def _numbers(power, brake):
    """The line break before it ends the line that a port opens in. A broken wire reads beyond the travel."""
    brake_number = {0: 0, 1: 800, 8: 3200, 9: 4000, BROKEN: 9999}[brake]
    return b"\nLevers %d %d 7\r\n" % (4000 * power, brake_number)


def _raildriver(power, brake, reverser):
    codes = (
        {1: 67, 0: 115, -1: 221}[reverser],
        {1: 226, 0: 176, -1: 59}[power],
        {0: 204, 1: 189, 8: 84, 9: 66}[brake],
    )
    return bytes([*codes, *bytes(11)])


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
    "levers": Kind("levers", (("power", "brake"),), _levers),
    "brake board": Kind("levers", (("brake",),), _levers),
    "power board": Kind("levers", (("power",),), _levers),
    "numbers": Kind("numbers", (("power", "brake"),), _numbers),
    "raildriver": Kind("raildriver", ALL_THREE, _raildriver, has_dynamic=True),
    "kato": Kind("kato-ec1", ALL_THREE, _kato, True),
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
ACKNOWLEDGE = {"keyboard": [b" "], "master": [b"TSX99\rTSX00\r"], "bids": [b"TRKP4\nTRKR4\n"]}
