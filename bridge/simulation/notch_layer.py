"""Decides each tick what the train gets of the driver's demand, like Densha de GO! Final's `setNochBrake`."""

from typing import Final

from bridge.handles import Demand, Notches


class Condition:
    """The condition bits of Densha de GO! Final, and one of ours for the doors."""

    RUNNING: Final = 0x001
    PAUSED: Final = 0x002
    ATS_EMERGENCY: Final = 0x004
    ATC_BRAKE: Final = 0x008
    INHIBITED: Final = 0x010
    HANDLES_LOCKED: Final = 0x100
    FAULT: Final = 0x200
    DOORS_OPEN: Final = 0x400


EMERGENCY_STOP = Condition.ATS_EMERGENCY | Condition.FAULT
INPUT_LOCK = Condition.PAUSED | Condition.HANDLES_LOCKED
_MOTION = Condition.RUNNING | Condition.PAUSED | Condition.INHIBITED


def train_moves(conditions: int) -> bool:
    return conditions & _MOTION == Condition.RUNNING


class NotchLayer:
    def __init__(self, notches: Notches) -> None:
        self._notches = notches
        self._atc_settling = False
        self.displayed = Demand(0, notches.brake)

    def apply(self, asked: Demand, conditions: int) -> Demand:
        atc_brakes = conditions & Condition.ATC_BRAKE or self._atc_settling
        self._atc_settling = bool(conditions & Condition.ATC_BRAKE)
        dynamic = min(asked.power, 0)  # dynamic brake is kept: enforcement never weakens the driver's braking
        if conditions & EMERGENCY_STOP:
            ats = bool(conditions & Condition.ATS_EMERGENCY)
            self.displayed = Demand(dynamic, self._notches.emergency, asked.reverser, ats_emergency=ats)
            return self.displayed
        if not conditions & INPUT_LOCK:
            self.displayed = asked
        if atc_brakes:
            return Demand(dynamic, max(asked.brake, self._notches.brake), asked.reverser)
        if conditions & Condition.DOORS_OPEN:
            return Demand(dynamic, asked.brake, asked.reverser)
        return asked
