"""`--units` changes what people read, and nothing that programs do."""

import pytest

from bridge.cli.main import main
from bridge.units import parse_units
from tests.rig import cabbridge


def test_a_plot_is_in_the_units_and_the_rows_stay_metric(tmp_path, capsys):
    words = ["simulate", "--autodrive", "--duration", "5"]
    main(words)
    metric = capsys.readouterr().out
    main([*words, "--units", "mph,psi", "--plot", str(tmp_path / "run.svg")])
    plot = (tmp_path / "run.svg").read_text()
    assert capsys.readouterr().out == metric
    assert ("mph" in plot, "km/h" in plot) == (True, False)


def test_messages_take_the_config_s_units(config_folder, capsys):
    (config_folder / "config.toml").write_text('units = "mph"')
    main(["pace", "Tokamachi", "Shinza"])
    assert "Pass Shinza at 67.3 mph" in capsys.readouterr().out  # the manual's 108.3 km/h


def test_a_bad_unit_is_refused_with_the_good_ones():
    refused = cabbridge("run", "--units", "knots")
    assert refused.returncode and "Write kmh or mph, and kpa, bar or psi" in refused.stderr


@pytest.mark.parametrize(("text", "symbols"), [("PSI, mph", "mph ft psi"), ("km/h", "km/h m kPa")])
def test_they_may_be_written_loosely(text, symbols):
    units = parse_units(text)
    assert [units.speed.symbol, units.near.symbol, units.pressure.symbol] == symbols.split()
