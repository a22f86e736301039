"""An analog brake worked as an air-brake valve: the pressure depends on the time spent in apply."""

from bridge.units import TICK_S

LAP = 4  # the quantizer's level between t2 and t3; below it is release, and above it apply
FULL_APPLICATION_S = 4.0
FULL_RELEASE_S = 3.0


def valve_share(share: float, level: int, emergency: bool) -> float:
    """The share of full service that is applied one tick later."""
    if emergency:
        return 1.0
    if level > LAP:
        return min(share + TICK_S / FULL_APPLICATION_S, 1.0)
    return share if level == LAP else max(share - TICK_S / FULL_RELEASE_S, 0.0)
