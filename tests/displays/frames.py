from bridge.frame import CabFrame, Lamp, TrainInfo
from bridge.handles import Notches

TRAIN = TrainInfo("test", Notches(5, 8), top_speed_kmh=120, cars=11, length_m=220)


def frame(**fields):
    return CabFrame(**{"train": TRAIN, "lamps": Lamp.DOORS_CLOSED} | fields)
