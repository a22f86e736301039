"""Frames that are hard to lay out. Each begins as a real frame, so it has every field."""

from functools import cache

from msgspec.structs import replace

from bridge.frame import CabFrame, Call, Fault, Guidance, Lamp, Marker, TrainInfo
from bridge.game_state import Cause, GameState, Trouble
from bridge.handles import Notches
from bridge.holds import ControllerState, Hold, Reason
from bridge.menus import MenuKeys, MenuRow, MenuView
from bridge.results import Penalty, Results, Section, Stop, Totals
from bridge.units import parse_units
from tests.bench import Bench

LONG_NAMES = [
    "Frankfurt (Main) Flughafen Fernbf",
    "Takanawa Gateway",
    "Hokuhoku-Oshima",
    "Haneda Airport Terminal 3",
]
JAPANESE_NAMES = ["高輪ゲートウェイ", "南阿蘇水の生まれる里白水高原", "ほくほく大島", "十日町"]
KEYS = MenuKeys(
    controller="mtc-p4b2b7",
    opener="START",
    hold_s=3,
    next=("DOWN", "A_SOFT"),
    previous=("UP", "D"),
    choose=("RIGHT", "ATS"),
    back=("LEFT", "START"),
)


@cache
def standing(train="commuter", route="yamanote"):
    return Bench(train, route).hold(0, 4).tick()


def calls(names, first_m=300, apart_m=200):
    """The second is passed."""
    return tuple(
        Call(name, first_m + index * apart_m, index != 1, 82_728 + index * 60, None if index == 1 else 82_758)
        for index, name in enumerate(names)
    )


def boards(speeds_kmh, first_m=400, apart_m=60):
    return tuple(Marker("limit", first_m + index * apart_m, kmh) for index, kmh in enumerate(speeds_kmh))


def mascon(power):
    return (ControllerState("master-controller", "", Notches(5, 8), power, 0, 1, has_levers=True),)


def _running(frame, names, **more):
    signals = Marker("signal", 460, 0), Marker("signal", 1200, 45), Marker("signal", 1900, None)
    return replace(
        frame,
        **{
            "position_m": 0,
            "speed_kmh": 108,
            "limit_kmh": 120,
            "atc_kmh": 120,
            "permitted_kmh": 100,
            "braking_m": 240,
            "next_limit_kmh": 110,
            "next_limit_m": 2888,
            "cylinder_kpa": 388,
            "pipe_kpa": 488,
            "stop_m": 2888,
            "stop_name": names[0],
            "timetable": calls(names),
            "ahead": boards([110, 45, 100, None, 85]) + signals,
        }
        | more,
    )


def _game(name="json", **state):
    return GameState(name=name, host="192.168.100.200", where="192.168.100.200:47210", **state)


@cache
def scenes():
    """All their text must be in sight at once."""
    sparse = CabFrame(train=TrainInfo("", Notches(5, 8), 160, 0, 0), unknown_lamps=191)
    freight = Bench("freight", "yard").hold(3, 0).run(3)
    return {
        "long names": _running(
            standing(),
            LONG_NAMES,
            hold=Hold(Reason.BRAKE_AGAINST_POWER, "master-controller", "brake"),
            controllers=(replace(mascon(3)[0], brake=2, has_analog_brake=True),),
            power=3,
            result=Stop(LONG_NAMES[1], -0.35, 12.5),
            totals=Totals(30, 1.25, 30, 28, 12, 140),
        ),
        "shinkansen in Japanese, tripped": _running(
            standing("shinkansen", "flat"),
            JAPANESE_NAMES,
            route="東海道新幹線",
            speed_kmh=288,
            limit_kmh=300,
            atc_kmh=300,
            brake=standing("shinkansen", "flat").train.notches.emergency,
            lamps=511 & ~Lamp.REVERSE,
            hold=Hold(Reason.ATS_TRIPPED),
            controllers=mascon(5),
            next_limit_kmh=None,
            stop_m=88_800,
        ),
        "freight rolling back": _running(
            freight,
            LONG_NAMES[1:],
            speed_kmh=-12,
            power=-5,
            current_a=-1288,
            stop_m=-8.88,
            couplers=replace(freight.couplers, peak_draft_kn=1888, peak_buff_kn=1288),
            result=Stop(LONG_NAMES[1], 8.88, None),
        ),
        "at a platform, in mph": _running(
            standing(),
            LONG_NAMES,
            units=parse_units("mph,psi"),
            speed_kmh=0,
            guidance=Guidance("depart", LONG_NAMES[1], -0.35, 5, 82_758, 88),
            hold=Hold(Reason.BOARDING),
            result=Stop(LONG_NAMES[1], -0.35, 12.5),
            penalties=(Penalty("jerk", 0, 0), Penalty("late", 0, 0)),
            menu_keys=KEYS,
        ),
        "overrun, in bar": _running(
            standing(),
            JAPANESE_NAMES,
            units=parse_units("bar"),
            stop_m=-28,
            guidance=Guidance("set_back", JAPANESE_NAMES[0], 28, 5),
            menu_keys=KEYS,
        ),
        "sparse game": replace(sparse, speed_kmh=72, game=_game()),
        "lost game": replace(  # the longest notice that there is
            sparse, fault=Fault.GAME_LOST, game=_game("openbve", loss=Trouble(Cause.NOT_LISTENING))
        ),
    }


@cache
def sheets():
    """The menu and the results, each as full as it gets."""
    frame, names = replace(standing(), menu_keys=KEYS), [*LONG_NAMES, *JAPANESE_NAMES][:7]
    penalties = [{"jerk": 2, "overrun": 1, "late": 1}, {}, {"early": 1}, *[{}] * 4]
    sections = tuple(
        Section("", name, -12.25, 112.5, each, 100, 100) for name, each in zip(names, penalties, strict=True)
    )
    results = Results(
        route="Yamanote line",
        train="E235 commuter",
        score=2888,
        full_score=3000,
        best=2788,
        is_complete=True,
        counts=True,
        sections=sections,
        rows=30,
    )
    rows = tuple(MenuRow("route", name, "routes/my-own-line.toml" * name.isascii()) for name in names)
    problem = "my-own-line.toml: stations[3].km: expected a number, and got text. Take away its quotes."
    menu = MenuView(page="route", rows=rows, row_count=12, cursor=2, problem=problem)
    return {
        "menu": replace(frame, menu=menu, hold=Hold(Reason.IN_MENU)),
        "results": replace(
            frame,
            results=results,
            hold=Hold(Reason.BOARDING),
            guidance=Guidance("depart", names[0], 1, 5, 82_758, 28),
        ),
    }


@cache
def extreme():
    """All that the open protocol allows at once. Its text may have to be shown a page at a time."""
    names = ["Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch", "駅" * 200, "Very long " * 20, ""]
    return _running(
        standing(),
        names,
        train=TrainInfo(names[2], Notches(100, 100, 100), 1000, 0, 0),
        route=names[1],
        speed_kmh=999,
        power=99,
        brake=50,
        game=_game(captions=(names[2], "", names[1])),
    )
