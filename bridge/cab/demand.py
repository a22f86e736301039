"""What the cab asks of the train."""

from typing import NamedTuple


class Demand(NamedTuple):
    """On the train's scale. Negative power is dynamic brake; emergency is the top service notch plus one."""

    power: int
    brake: float  # between notches only under an air-brake valve
    reverser: int = 1
    ats_emergency: bool = False
