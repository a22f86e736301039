"""Which decoder a profile calls for."""

from bridge.controllers.bids import BidsDecoder
from bridge.controllers.bve_keys import BveEventDecoder, BveTerminalDecoder
from bridge.controllers.decoder import Decoder
from bridge.controllers.gamepad import GamepadDecoder
from bridge.controllers.keyboard import KeyboardDecoder
from bridge.controllers.lever_board import LeverBoardDecoder
from bridge.controllers.numbers import NumbersDecoder
from bridge.controllers.profile import Profile
from bridge.controllers.reports import ReportDecoder
from bridge.controllers.words import WordDecoder, WordStepper
from bridge.handles import USUAL_NOTCHES, Notches


def make_decoder(profile: Profile, train: Notches = USUAL_NOTCHES) -> Decoder:
    if profile.words:
        return (WordStepper if profile.steps_handles else WordDecoder)(profile, profile.words, train)
    if profile.protocol == "bids":
        return BidsDecoder(profile, train)
    if profile.protocol == "levers":
        return LeverBoardDecoder(profile, train)
    if profile.protocol == "numbers":
        return NumbersDecoder(profile, train)
    if profile.protocol == "bve-keys":
        return (BveTerminalDecoder if profile.link == "terminal" else BveEventDecoder)(profile, train)
    if profile.link == "terminal":
        return KeyboardDecoder(profile, train)
    return GamepadDecoder(profile, train) if profile.type == 0 else ReportDecoder(profile, train)
