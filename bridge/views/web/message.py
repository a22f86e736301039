"""What the stream says about one frame: its data, and what a page should not have to work out."""

from msgspec.structs import asdict

from bridge.frame import CabFrame, Lamp
from bridge.handles import rescale_power
from bridge.views.captions import captions


def cut_power(frame: CabFrame) -> int | None:
    """Where a power handle stands, on the train's scale, while the train is getting less than that."""
    if frame.game and not frame.lamps & Lamp.INTERLOCK:
        return None  # a game's notch lags behind the handle, or is not ours to set
    handles = (
        rescale_power(each.power, each.notches, frame.train.notches)
        for each in frame.controllers
        if each.power and each.notches and not each.absence
    )
    highest = max(handles, default=0)
    return highest if highest > max(frame.power or 0, 0) else None


def message(frame: CabFrame) -> dict[str, object]:
    return asdict(frame) | captions(frame)._asdict() | {"cut_power": cut_power(frame)}
