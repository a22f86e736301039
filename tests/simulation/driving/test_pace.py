import re

import pytest

from bridge.cli.main import main
from bridge.views.captions import captions
from tests.bench import Bench


@pytest.fixture
def pace(capsys):
    """What the command prints."""

    def pace(*words, status=0):
        assert main(["pace", *map(str, words)]) == status
        return capsys.readouterr()[status]

    return pace


@pytest.mark.parametrize(
    ("figures", "advice"),
    [
        ("46 90 3 4 0", "22.5 km/h, coast for 4 s"),
        ("55 110 3 4 0", "27.5 km/h, coast for 4 s"),
        ("46 80 3 4 1", "16 km/h, coast for 5 s"),
    ],
)
def test_from_figures(pace, figures, advice):
    options = ("--flat-out", "--pass-speed", "--spare", "--coast", "--early")
    assert advice in pace(*map("=".join, zip(options, figures.split(), strict=True)))


@pytest.mark.parametrize(("origin", "to"), [("Tokamachi", "Shinza"), ("Kubiki", "Oike-Ikoinomori")])
def test_following_the_printed_advice_passes_on_time_at_the_same_speed(pace, origin, to):
    speeds = []
    for early_s in (0, 1, 4, 10):
        advice = pace(origin, to, "--early", early_s)
        coast_kmh, coast_s = map(float, re.search(r"At ([\d.]+) km/h, coast for ([\d.]+) s", advice).groups())
        bench = Bench("express", "hokuhoku", station=origin, braked=False)
        bench.hold(5, 0).until(lambda bench=bench, kmh=coast_kmh: bench.model.speed_kmh >= kmh)
        bench.hold(0, 0).run(coast_s)
        bench.hold(5, 0).until(lambda bench=bench: bench.judge.passes)
        assert 0 <= bench.judge.passes[0].late_s - early_s < 0.5
        assert {each.kind for each in bench.judge.penalties} <= {"late"}  # its clock starts on time
        speeds.append(bench.judge.passes[0].speed_kmh)
    assert max(speeds) - min(speeds) <= 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Tokamachi Shinza --train tram", "cannot be made"),
        ("--flat-out 46 --pass-speed 90 --spare -2 --coast 4", "cannot be made"),
        ("--flat-out 46 --pass-speed 90 --spare 5 --coast 4", "--coast must be longer"),
        ("Tokamachi Shinza --early 600 --coast 600", "No coast of 1200 s"),
        ("Tokamachi Shinzo", "Did you mean 'Shinza'"),
        ("Tokamachi Kubiki", "Choose from: Shinza, Misashima, Uonuma-Kyuryo"),
        ("Shinza Misashima", "no departure from Shinza"),
        ("Tokamachi Shinza --train freight", "cannot plan"),
    ],
)
def test_refusals(pace, words, message):
    assert message in pace(*words.split(), status=1)


@pytest.mark.parametrize("origin", ["Tokamachi", "Kubiki"])
def test_following_the_live_cue_passes_on_time(origin):
    bench = Bench("express", "hokuhoku", station=origin)
    cues = set()
    while not bench.judge.passes:
        cues.add(cue := captions(bench.tick()).cue.split(" ")[0])
        bench.hold(0 if cue.startswith("Coast") else 5, 0)
    assert {"Power", "Coast", "Full"} <= cues
    assert 0 <= bench.judge.passes[0].late_s < 1


def test_a_far_station_is_solved_on_a_clear_line_within_its_limits(pace):
    advice = pace("Kubiki", "Matsudai")
    passed, due = re.search(
        r"(\S+)\.[0-4]  Pass Matsudai .* keeping just under .*due (\S+)\)", advice
    ).groups()
    assert passed == due


def test_another_route_sets_aside_the_config_s_station_and_load(pace, config_folder):
    usual = pace("Tokamachi", "Shinza")
    (config_folder / "config.toml").write_text('station = "Tokyo"\n[set]\npassengers = 3000')
    assert pace("Tokamachi", "Shinza") == usual
