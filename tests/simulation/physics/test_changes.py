"""`--set`, and the config's `[set]`."""

from pathlib import Path

import pytest
from pytest import approx

from bridge.errors import UserError
from bridge.simulation.physics.loading import load_train

STORED = Path(__file__).parents[2] / "releases" / "0.1.0" / "cabbridge"


@pytest.mark.parametrize("changes", [{"data_sheet.mass_t": 40}, {"data_sheet": {"mass_t": 40}}])
def test_a_nested_key_changes_and_its_neighbours_stay(changes):
    sheet = load_train("tram", changes).data_sheet
    assert (sheet.mass_t, sheet.start_kmhs) == (40, 3)


def test_a_row_of_a_list_counts_from_one():
    assert (
        load_train(str(STORED / "tables.toml"), {"tables.units[1].mass_t": 77}).tables.units[0].mass_t == 77
    )


def test_a_key_replaces_another_way_of_saying_the_same():
    assert load_train("tram", {"top_speed_mph": 50}).top_speed_kmh == approx(80.4672)
    by_power = load_train(
        str(STORED / "local.toml"), {"data_sheet": {"motors": 4, "motor_kw": 95}}
    ).data_sheet
    assert (by_power.motor_kw, by_power.constant_force_to_kmh) == (95, None)
    assert load_train("tram", {"data_sheet.constant_force_to_mph": 10}).data_sheet.motor_kw is None


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("mass_t", "Did you mean 'data_sheet.mass_t'?"),
        ("data_sheet.cars", "Did you mean 'cars', outside this table?"),
        ("data_sheet.zzz", "Choose from: mass_t, start_kmhs,"),
        ("datasheet.mass_t", "Did you mean 'data_sheet'?"),
        ("cars.first", "'cars' is not one table"),
        ("data_sheet[2].mass_t", "'data_sheet[2]' is not one table"),
        ("a." * 5000, "too many parts"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_path_suggests_keys_of_the_right_table(path, message):
    with pytest.raises(UserError) as error:
        load_train("tram", {path: 1})
    assert message in str(error.value)
