"""Why a simulated run could not go on, and what to change."""

from bridge.frame import TrainInfo
from bridge.simulation.batch import Stall
from bridge.simulation.railway.route import Route
from bridge.units import Units


def stall_text(info: TrainInfo, route: Route, stall: Stall, position_m: float, units: Units) -> str:
    height_mm = route.track().height_mm()
    permille = (height_mm.at(position_m) - height_mm.at(position_m - info.length_m)) / info.length_m
    hill = f"on a grade of {abs(permille):.1f} per mille" if abs(permille) >= 0.05 else "on level track"
    cause = {
        Stall.TRACTION: f"it cannot pull its weight {hill}. Lighten it, or give it more power",
        Stall.RED_SIGNAL: "the signal ahead will never clear. Check the route's reds and its train_ahead",
        Stall.PARTED: "a coupler has broken. Shorten the train, or start it with --slack stretched",
        Stall.JACKKNIFED: "it has jackknifed. Shorten the train, or ease the route's grades",
        Stall.NO_PROGRESS: f"it makes too little progress {hill} to arrive. Check the train and the route",
    }[stall]
    return f"{info.name} stalled at {units.far.symbol} {units.far.figure(position_m, 3)}: {cause}."
