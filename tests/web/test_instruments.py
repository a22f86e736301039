"""What each instrument says about a frame."""

import pytest
from msgspec.structs import replace

from bridge.frame import LAMP_BITS, Lamp, Marker
from bridge.units import parse_units
from bridge.views.web.message import cut_power
from tests.bench import Bench
from tests.web.scenes import JAPANESE_NAMES, LONG_NAMES, boards, calls, mascon, scenes, standing

RED, ORANGE = [255, 68, 56], [255, 138, 30]


def middle(text):
    return (text["left"] + text["right"]) / 2


def colour_at(stage, x, y):
    """Of the line ahead, at a point of the window."""
    read = """(canvas, [x, y]) => {
        const { left, top } = canvas.getBoundingClientRect();
        return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data.slice(0, 3)];
    }"""
    return stage.page.locator("#line canvas").evaluate(read, [x, y])


def line_ahead(stage, **fields):
    """Shows the line, large. Returns its texts, and the x of any distance, going by its own posts."""
    stage.open("gauge=line&width=1100&height=300").show(replace(standing(), position_m=0, **fields))
    texts = {each["text"]: each for each in stage.texts("#line")}
    one_km, two_km = middle(texts["1 km"]), middle(texts["2 km"])
    return texts, lambda metres: one_km + (two_km - one_km) * (metres - 1000) / 1000


def test_each_lamp_answers_to_its_own_bit(stage):
    stage.open("gauge=lamps")
    for name, bit in LAMP_BITS.items():
        stage.show(replace(standing(), lamps=bit))
        assert stage.page.locator(".lit").get_attribute("data-lamp") == name


def test_the_coupler_strip_has_a_bar_for_each_coupler_and_cylinder(stage):
    stage.open().show(Bench("freight", "yard", slack="bunched").tick())
    paths = ".slack .amber", ".slack .blue", ".brake .green"
    assert [stage.page.get_attribute(f"#couplers {path}", "d").count("M") for path in paths] == [0, 82, 83]


def test_the_next_stop_is_named_even_beyond_the_timetable_s_rows(stage):
    frame = Bench("express", "hokuhoku", station="Kubiki").tick()
    assert not any(call.stops for call in frame.timetable)
    stage.open().show(frame)
    assert stage.page.inner_text("#stop .name") == "Next: Tokamachi"


def test_after_an_ats_trip_the_ladder_shows_where_the_handle_is(stage):
    bench = Bench("express", {"signals": [{"km": 0.005, "red": True}]})
    send = bench.plug("master-controller")
    send(b"TSG99\rTSA50\r")
    bench.tick()
    send(b"TSA95\r")
    stage.open().show(bench.tick())
    assert "Handle" not in stage.words("#power")

    stage.show(bench.until(lambda: bench.frame().lamps & Lamp.ATS_BRAKE and not bench.frame().power, 60))
    assert stage.words("#power header") == ["Handle", "P5"]
    assert (stage.words("#power .lit"), stage.words("#power .handle")) == (["N"], ["P5"])
    send(b"TSA50\r")
    stage.show(bench.tick())
    assert stage.words("#power header") == ["力行", "Power"]
    assert stage.page.locator(".handle").count() == 0


def test_only_power_that_is_withheld_counts_as_cut():
    shinkansen, game = standing("shinkansen", "flat"), scenes()["sparse game"]
    assert cut_power(replace(shinkansen, controllers=mascon(5), power=0)) == 13
    assert cut_power(replace(shinkansen, controllers=mascon(5), power=13)) is None
    assert cut_power(replace(shinkansen, controllers=mascon(1), power=13)) is None  # autodrive has more
    assert cut_power(replace(shinkansen, controllers=mascon(0), power=-2)) is None
    assert cut_power(replace(game, controllers=mascon(5), power=0)) is None  # it has yet to answer
    assert cut_power(replace(game, controllers=mascon(5), power=0, lamps=Lamp.INTERLOCK)) == 5


def test_the_speedometer_says_which_way_the_train_goes(stage):
    stage.open()
    for kmh, reverser, sign, is_red in [
        (-0.4, 1, ["▼ BACK"], True),
        (-5, 0, ["▼ BACK"], True),
        (-5, -1, ["▼ BACK"], False),
        (-5, None, ["▼ BACK"], False),
        (5, -1, ["▲ FWD"], True),
        (5, 1, [], False),
        (5, 0, [], False),
        (-0.02, 1, [], False),
        (None, -1, [], False),
    ]:
        stage.show(replace(standing(), speed_kmh=kmh, reverser=reverser))
        assert stage.words("#speed .sign") == sign, (kmh, reverser)
        fill = stage.page.locator("#speed .digits").evaluate("(digits) => getComputedStyle(digits).fill")
        assert (fill == "rgb(255, 68, 56)") == is_red, (kmh, reverser)


def test_a_red_signal_stands_at_its_distance(stage):
    _, x = line_ahead(stage, ahead=(Marker("signal", 700, 0),), timetable=())
    assert RED in [colour_at(stage, x(700), y) for y in range(100, 260, 8)]


@pytest.mark.parametrize("names", [LONG_NAMES[1:], JAPANESE_NAMES[:3]])
def test_crowded_names_each_hang_on_their_own_post(stage, names):
    stations = tuple(replace(call, stops=True) for call in calls(names, apart_m=200))
    texts, x = line_ahead(stage, timetable=stations, ahead=())
    for station in stations:
        flag, post_x = texts[station.name], x(station.position_m)
        assert min(abs(flag["left"] - post_x), abs(flag["right"] - post_x)) < flag["px"]
        assert colour_at(stage, post_x, flag["bottom"] + flag["px"]) == ORANGE
        assert colour_at(stage, post_x, flag["top"] - flag["px"] / 2) != ORANGE
    assert stage.faults("crowded names") == []


def test_crowded_boards_keep_their_order_and_the_nearest_keeps_its_place(stage):
    texts, x = line_ahead(stage, ahead=boards([110, 45, 100, 25, 85], first_m=400, apart_m=60), timetable=())
    places = [middle(texts[kmh]) for kmh in ("110", "45", "100", "25", "85")]
    assert places == sorted(places)
    assert places[0] == pytest.approx(x(400), abs=3)
    assert stage.faults("crowded boards") == []


def test_every_instrument_follows_the_driver_s_units(stage):
    frame = scenes()["long names"]  # 108 km/h under a limit of 120, 388 kPa, and 2888 m from the stop
    stage.open().show(frame)
    stage.show(replace(frame, units=parse_units("mph,psi")))
    assert stage.words("#speed .digits") + stage.words("#speed .limit-figure") == ["67", "75"]
    assert stage.page.locator("#speed .numeral").all_text_contents()[-1] == "80"
    assert "rotate(88.1" in stage.page.get_attribute("#speed .needle", "style")  # 67.11 / 80 * 260 - 130
    assert {"psi", "56", "120"} <= set(stage.words("#pressure"))
    assert stage.words("#stop .distance") == ["1.79", "mi"]
    assert {"68", "28", "1 mi", "in 1.79 mi"} <= set(stage.words("#line"))
    assert not {"km/h", "kPa", "km", "m"} & set(" ".join(stage.words()).split())
    assert stage.faults("imperial") == []
