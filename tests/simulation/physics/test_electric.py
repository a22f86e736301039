"""The electric train against hand arithmetic."""

import msgspec
import pytest
from pytest import approx

from bridge.handles import Demand
from bridge.simulation.physics.electric import resistance
from bridge.simulation.physics.electric.train import ElectricTrain
from bridge.simulation.physics.loading import build_model, load_train
from bridge.simulation.physics.model import Start
from bridge.simulation.physics.track import Bend, Stretch, Track

K = 0.00054042
# Four cars of 25 t. The first table falls by 5 a bin from 300, and by load class rises by 100.
FORCE = [[300 + 100 * load - 5 * index for index in range(36)] for load in range(3)]
DC = {"mass_t": 100, "force": FORCE, "max_force": 450, "shaping": [[1000 + 100 * n * n for n in range(15)]]}
AC = DC | {
    "shaping": [[1000 * (row + 1) + 10 * n for n in range(16)] for row in range(7)],
    "shaping_kmh": [20, 40, 60, 80, 100, 120],
}


def build(speed_kmh=50.0, units=(DC,), track=None, rate=150e3, **keys):
    tables = {"brake_power": 1200, "brake_rate": rate, "units": units}
    train = {
        "name": "Test",
        "top_speed_kmh": 350,
        "cars": 4,
        "rolling_coefficient": 0,
        "tables": tables,
    } | keys
    return build_model(
        msgspec.convert(train, ElectricTrain), track or Track(), Start(0, speed_kmh, braked=False)
    )


def kgf_t(model, demand):
    """The net force over one tick."""
    before = model.speed_kmh
    model.step(demand)
    return (model.speed_kmh - before) / K


def test_rolling_resistance():
    # v = 63.3: 1.32 + 1.03812 + 4006.89 * (3 * 0.00624 + 0.028) / 100 = 4.230139
    assert kgf_t(build(60, rolling_coefficient=2), Demand(0, 0)) == approx(-8.460278)


@pytest.mark.parametrize(
    ("speed_kmh", "expected"), [(0.5, 3.4285716), (3, 0.5714286), (3.5, 0), (-1.5, -2.2857144)]
)
def test_starting_resistance(speed_kmh, expected):
    assert kgf_t(build(speed_kmh), Demand(0, 0)) == approx(-expected)


def test_tunnel_resistance_takes_the_mean_of_front_and_rear():
    units = [DC | {"tunnel_coefficient": 1}, DC | {"tunnel_coefficient": 2}]
    assert kgf_t(build(units=units, track=Track(tunnels=[Stretch(-500, 500, 1)])), Demand(0, 0)) == approx(
        -2.55
    )


@pytest.mark.parametrize(
    ("radius_m", "cant_mm", "expected"), [(400, 0, 1.96), (200, 25, 1.12), (400, 105, 0)]
)
def test_curve_resistance(radius_m, cant_mm, expected):
    assert resistance.curve(radius_m, cant_mm) == approx(expected)


def test_grade_and_curve_are_averaged_along_the_train():
    # 20 m of 80 are on the grade, and 40 m in the curve.
    track = Track([Stretch(-20, 500, 10)], [Bend(-40, 500, radius_m=224, cant_mm=5)])  # 3 kgf/t
    assert kgf_t(build(track=track), Demand(0, 0)) == approx(-2.5 - 1.5)


@pytest.mark.parametrize(
    ("permille", "speed_kmh", "expected"),
    [(20, 50, -20), (20, 5, -10), (-20, 5, 20), (20, 0, 0), (20, -5, -20), (-20, 0, 16), (-3, 0, 0)],
)
def test_grades_and_the_hill_start(permille, speed_kmh, expected):
    model = build(speed_kmh, track=Track([Stretch(-500, 500, permille)]))
    assert kgf_t(model, Demand(0, 0)) == approx(expected, abs=1e-6)


def test_position_follows_the_new_speed():
    model = build(100)
    model.step(Demand(0, 0))
    assert model.position_m == approx(0.4623)


@pytest.mark.parametrize(
    ("keys", "power", "kgf"),
    [
        ({"speed_kmh": 55}, 5, 3005),  # table 272.5; index 4.45, between 2600 and 3500
        ({"speed_kmh": 55}, 2, 1154),  # table 109; index 1.18, between 1100 and 1400
        ({"speed_kmh": 200}, 1, 800),  # table 40, under the first sample: 1000 * 40 / 50
        ({"speed_kmh": 400}, 5, 1250),  # the last sample, 125; index 1.5
        ({"speed_kmh": 55, "boost": True}, 5, 6010),
        ({"speed_kmh": 55, "motor": "ac", "units": [AC]}, 5, 3099),  # third row; index 9.9
        ({"speed_kmh": 130, "motor": "ac", "units": [AC]}, 5, 7084),  # last row; table 235, index 8.4
        ({"speed_kmh": 55, "units": [DC | {"max_force": 200}]}, 5, 1900),  # clamped; index 3
    ],
)
def test_traction(keys, power, kgf):
    assert kgf_t(build(**keys), Demand(power, 0)) == approx(kgf * 1.3 / 100)


def test_front_and_rear_units_are_weighted():
    units = [DC | {"mass_t": 60, "traction_weight": 2}, DC | {"mass_t": 40, "traction_weight": 0.5}]
    assert kgf_t(build(55, units), Demand(5, 0)) == approx(3005 * 2.5 * 1.3 / 100)


def test_passengers_add_mass_and_choose_the_load_class():
    model = build(50, passengers=300)  # 21 t: table 375, index 6.5, between 4600 and 5900
    assert (model.mass_t, model.load_class) == (approx(121), 1)
    assert kgf_t(model, Demand(5, 0)) == approx(5250 * 1.3 / 121)
    for _ in range(3):
        model.step(Demand(0, 6))
    assert model.pressure == approx(1200)


@pytest.mark.parametrize(("reverser", "sign"), [(0, 0), (-1, -1)])
def test_the_reverser(reverser, sign):
    assert kgf_t(build(55), Demand(5, 0, reverser)) == approx(sign * 39.065)


@pytest.mark.parametrize(
    ("level", "pressure"), list(enumerate([0, 185.7, 342.9, 500, 642.9, 828.6, 1000, 1171.4, 1328.6, 1600]))
)
def test_target_pressure_and_force(level, pressure):
    model = build(rate=1e6)  # 5/6 of 1200 is 1000
    assert kgf_t(model, Demand(5 if level else 0, level)) == approx(-pressure * 2 / 100)
    assert model.pressure == approx(pressure)


def test_pressure_falls_half_as_fast_again_as_it_rises():
    model, seen = build(rate=1500), []
    for brake in (8, 8, 8, 0, 0, 0):
        model.step(Demand(0, brake))
        seen.append(model.pressure)
    assert seen == approx([10, 20, 30, 15, 0, 0])


def test_emergency_factors():
    assert kgf_t(build(rate=1e6), Demand(0, 9, ats_emergency=True)) == approx(-32 * 4)
    assert kgf_t(build(rate=1e6, strong_emergency=True), Demand(0, 9)) == approx(-32 * 2)
    assert kgf_t(build(rate=1e6, strong_emergency=True), Demand(0, 3)) == approx(-10)
    assert kgf_t(build(rate=1e6, brake_notches=7), Demand(0, 8)) == approx(-32)


@pytest.mark.parametrize("speed_kmh", [0.001, -0.001])
@pytest.mark.parametrize("brake", [0, 8])
def test_it_stops_exactly_at_zero(speed_kmh, brake):
    model = build(speed_kmh)
    model.step(Demand(0, brake))
    assert (model.speed_kmh, model.position_m) == (0, 0)


def rate_kmhs(model, demand, from_kmh, to_kmh):
    ticks, sign = 0, 1 if to_kmh > from_kmh else -1
    while (to_kmh - model.speed_kmh) * sign > 0:
        model.step(demand)
        ticks += (model.speed_kmh - from_kmh) * sign > 0
    return abs(to_kmh - from_kmh) * 60 / ticks


@pytest.mark.parametrize(
    ("name", "start", "service"),
    [("commuter", 3.0, 4.2), ("express", 1.8, 4.6), ("shinkansen", 2.6, 2.7), ("tram", 3.0, 4.6)],
)
def test_built_in_trains_meet_their_published_figures(name, start, service):
    model = build_model(load_train(name), Track(), Start(braked=False))
    notches = model.info.notches
    assert rate_kmhs(model, Demand(notches.power, 0), 0, 20) == approx(start, rel=0.03)
    model.speed_kmh = 70
    assert rate_kmhs(model, Demand(0, notches.brake), 60, 0) == approx(service, rel=0.06)


def test_the_n700_reaches_270_in_about_three_minutes():
    model = build_model(load_train("shinkansen"), Track(), Start(braked=False))
    assert 270 / rate_kmhs(model, Demand(13, 0), 0, 270) == approx(180, rel=0.1)


def test_a_data_sheet_s_top_speed_holds():
    model = build_model(load_train("tram"), Track(), Start(braked=False))
    for _ in range(6000):
        model.step(Demand(5, 0))
    assert 40 <= model.speed_kmh <= 41


@pytest.mark.parametrize(("name", "emergency"), [("express", 5.2), ("shinkansen", 3.64), ("tram", 5.0)])
def test_built_in_trains_meet_their_published_emergency_rates(name, emergency):
    model = build_model(load_train(name), Track(), Start(speed_kmh=70, braked=False))
    assert rate_kmhs(model, Demand(0, model.info.notches.emergency), 60, 0) == approx(emergency, rel=0.05)


@pytest.mark.parametrize(("kmh", "passengers"), [(60, 0), (110, 0), (80, 2000)])
def test_at_speed_the_motors_give_their_rated_power(kmh, passengers):
    train = load_train("commuter", {"rolling_coefficient": 0, "passengers": passengers})
    model = build_model(train, Track(), Start(speed_kmh=kmh, braked=False))
    kilonewtons = kgf_t(model, Demand(5, 0)) * (340.8 + 0.07 * passengers) * 9.80665 / 1000
    assert kilonewtons * kmh / 3.6 == approx(24 * 140)


@pytest.mark.parametrize(
    ("name", "changes", "amperes"),
    [
        ("tram", {}, 60_000 / 750),
        ("tram", {"data_sheet.motor_kw": 90, "data_sheet.motor_volts": 600}, 150),
        ("tram", {"passengers": 100}, 80 * 7 / 5),
        ("tram", {"data_sheet.constant_force_to_kmh": 25}, 280),
    ],
)
def test_the_ammeter_and_its_scale_follow_the_motors(name, changes, amperes):
    model = build_model(load_train(name, changes), Track(), Start(braked=False))
    model.step(Demand(5, 0))
    assert (model.gauges()[2], model.info.most_current_a) == approx((amperes, amperes))
