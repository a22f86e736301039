from bridge.frame import CabFrame, Lamp, TrainInfo
from bridge.handles import Notches

TRAIN = TrainInfo("test", Notches(5, 8), top_speed_kmh=120, cars=11, length_m=220)


def frame(**fields):
    """Of a train at rest."""
    zeros = ("clock_s", "position_m", "speed_kmh", "power", "brake", "cylinder_kpa", "pipe_kpa", "current_a")
    at_rest = dict.fromkeys(zeros, 0) | {"train": TRAIN, "reverser": 1, "lamps": Lamp.DOORS_CLOSED}
    return CabFrame(**at_rest | fields)
