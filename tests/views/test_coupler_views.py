import pytest
from matplotlib.figure import Figure

from bridge.frame import Couplers
from bridge.views.coupler_plot import draw_couplers
from bridge.views.coupler_strip import coupler_strip


def rows(couplers, width):
    return coupler_strip(couplers, width).plain.split("\n")


def quiet(vehicles):
    return Couplers(0, 0, [0] * (vehicles - 1), [100] * (vehicles - 1), [0] * vehicles)


def test_the_strip_shows_every_coupler_and_cylinder():
    couplers = Couplers(1600, 400, [1600, 800, 0, 0, -400], [100, 100, 50, 0, -100], [100, 50, 25, 0, 0, 0])
    assert rows(couplers, 80) == [
        "Draft █▄       1600 kN",
        "Buff      ▂     400 kN",
        "Slack ▔▔'·▁    2 loose",
        "Brake █▄▂        100 %",
    ]


@pytest.mark.parametrize("coupler", [0, 123, 498])
def test_a_shared_column_shows_the_worst_of_its_group(coupler):
    couplers = quiet(500)
    couplers.force_kn[coupler], couplers.force_kn[coupler - 1] = 1600, -1600
    couplers.slack_percent[coupler], couplers.cylinder_percent[coupler] = 0, 100
    assert [row.count(mark) for row, mark in zip(rows(couplers, 60), "██·█", strict=True)] == [1, 1, 1, 1]


@pytest.mark.parametrize("vehicles", [1, 2, 83, 5000])
@pytest.mark.parametrize("width", [20, 80, 200])
def test_the_rows_line_up_within_the_width(vehicles, width):
    [length] = {len(row) for row in rows(quiet(vehicles), width)}
    assert length <= width


def test_the_plot_has_time_across_and_the_head_at_the_top():
    axes = Figure().subplots()
    draw_couplers(axes, [0, 1, 2], [[500, 0], [0, -800], [0, 0]])
    [image] = axes.images
    assert image.get_array().tolist() == [[500, 0, 0], [0, -800, 0]]
    assert list(image.get_extent()) == [0, 2, 2.5, 0.5]
    assert image.get_clim() == (-800, 800)
    assert "kN" in image.colorbar.ax.get_ylabel()


def test_a_lone_locomotive_has_no_couplers_to_plot():
    axes = Figure().subplots()
    draw_couplers(axes, [0, 1], [[], []])
    assert not axes.images
