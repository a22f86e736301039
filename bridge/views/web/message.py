"""What the stream says about one frame: its data, and what a page should not have to work out."""

from msgspec.structs import asdict

from bridge.frame import CabFrame, Lamp
from bridge.handles import rescale_power
from bridge.views.captions import captions, close_up_place, guidance_text
from bridge.views.sheets import menu_hint, sheet


def cut_power(frame: CabFrame) -> int | None:
    """The highest power handle's notch on the train's scale, if the train is getting less. Else None."""
    if frame.game and not frame.lamps & Lamp.INTERLOCK:
        return None  # a game's notch lags behind the handle, or is not ours to set
    handles = (
        rescale_power(each.power, each.notches, frame.train.notches)
        for each in frame.controllers
        if each.power and each.notches and not each.absence
    )
    highest = max(handles, default=0)
    return highest if highest > max(frame.power or 0, 0) else None


def _guide(frame: CabFrame) -> dict[str, object] | None:
    if (guidance := frame.guidance) is None:
        return None
    text, place = guidance_text(guidance, frame.units), close_up_place(guidance)
    return {"text": text, "place": place, "is_off_box": guidance.is_off_box}


def message(frame: CabFrame) -> dict[str, object]:
    shown = sheet(frame)
    for_the_page = {
        "cut_power": cut_power(frame),
        "guide": _guide(frame),
        "sheet": shown and shown._asdict(),
        "menu_hint": menu_hint(frame),
    }
    return asdict(frame) | captions(frame)._asdict() | for_the_page
