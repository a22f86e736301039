"""Emulates a real controller byte for byte, with the notch codes and buttons of the profile that reads it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.inputs import HAT_BUTTONS, HAT_DIRECTIONS
from bridge.controllers.notch_names import position
from bridge.emulation.emulator import Emulator, Shape, Target
from bridge.emulation.preset import Preset
from bridge.errors import UserError, suggest
from bridge.handles import USUAL_NOTCHES

_HAT_CODES = {frozenset(buttons): code for code, buttons in HAT_DIRECTIONS.items()}


class RealModel(NamedTuple):
    """The facts that are needed to emulate a controller but not to read it, and so are in no profile."""

    profile: str
    shape: Shape  # a preset gives the name, and may change the ID
    idle_report: bytes  # before the handles and buttons are put in
    emergency_button: str = ""  # a button that the real handle also presses in emergency


# From dumps of real units, in Marc Riera's train-controller-db (github.com/marcriera/train-controller-db).
REAL_MODELS = {
    "zuiki": RealModel(
        "zuiki-mascon",
        Shape(
            name="",
            descriptor=bytes.fromhex(
                "05010905a10115002501350045017501950e05091901290e81029502810105012507463b01750495016514093981"
                "4265009501810126ff0046ff0009300931093209357508950481027508950181010a4f4875089508b1020a4f4891"
                "02c0"
            ),
            usb_id="33dd:0002",
            release=0x0106,
            has_out_endpoint=True,
        ),
        idle_report=bytes.fromhex("00000f8080808000"),
        emergency_button="ZL",
    ),
    "dgoc-44u": RealModel(
        "dgoc-44u",
        Shape(
            name="",
            descriptor=bytes.fromhex(
                "05010904a1010901a10009300931150026ff00750895028102c07508950181010509190129061500250135004501"
                "75019506810295028101750895028101c0"
            ),
            usb_id="0ae4:0003",
            maker="TAITO",
            serial_number="TCPP20009",
            packet_bytes=8,
            zeros_are_power=True,
        ),
        idle_report=bytes(6),
    ),
}


class Replica(Emulator):
    def __init__(self, preset: Preset, source: Path) -> None:
        self._model = model = REAL_MODELS[preset.kind]
        self._profile = profile = Catalogue(with_users=False).get(model.profile)
        own = [*profile.buttons, *(HAT_BUTTONS if profile.hat else ())]
        for button in preset.buttons.values():
            if button not in own:
                raise UserError(f"{source}: a {preset.kind} has no button '{button}'. {suggest(button, own)}")
        buttons = {button: button for button in own}
        buttons |= {function: button for button, function in profile.functions.items()}
        super().__init__(profile.notches(USUAL_NOTCHES), buttons | preset.buttons, preset.hold_ms / 1000)
        self.shape = model.shape._replace(name=preset.name, usb_id=preset.usb_id or model.shape.usb_id)
        self._levers = [
            (role, lever.at, {position(role, name, self.notches): code for name, code in lever.codes.items()})
            for role, lever in profile.levers().items()
            if isinstance(lever.at, int)
        ]

    def _pack(self, target: Target, down: Sequence[str]) -> bytes:
        report = bytearray(self._model.idle_report)
        for role, at, codes in self._levers:
            report[at] = codes[getattr(target, role)]
        if target.brake == self.notches.emergency:
            down = [*down, self._model.emergency_button]
        for button in down:
            if switch := self._profile.buttons.get(button):
                report[int(switch.at)] |= 1 << (switch.bit or 0)
        if hat := self._profile.hat:
            direction = frozenset(down).intersection(HAT_BUTTONS)
            report[int(hat.at)] = _HAT_CODES.get(direction, report[int(hat.at)])
        return bytes(report)
