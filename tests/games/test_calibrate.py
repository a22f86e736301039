import subprocess
import tomllib
from threading import Timer

import pytest

from bridge.calibrating.game_survey import Seen, survey_lever
from bridge.games.dialogue import Telemetry
from bridge.games.train_map import GameLever
from tests.games.stand_ins import TswServer, ZusiServer, install, running
from tests.rig import cabbridge, daemon


def surveyed(role, *turns):
    """Each turn is what is typed, or the game's controls when Enter is pressed."""
    steps = survey_lever(role)
    prompts = [next(steps)]
    with pytest.raises(StopIteration) as stop:
        for turn in turns:
            seen = Seen(turn, Telemetry()) if isinstance(turn, str) else Seen("", Telemetry(controls=turn))
            prompts.append(steps.send(seen))
    return stop.value.value, prompts


def test_a_combined_handle_among_controls_that_move_by_themselves():
    places = [(0.5, 0), (0.5, 0), (0.7, 0.9), (1, 0.2), (1, 0.6), (0.3, 0.1), (0, 0.8), (0, 0.3)]
    lever, prompts = surveyed("handle", *({"H": at, "Wiper": wiper} for at, wiper in places), "?", "Y")
    assert lever == GameLever("H", {"N": 0.5, "P1": 0.7, "P2": 1, "B1": 0.3, "EB": 0})
    assert "no such move" in prompts[2]


def test_it_asks_rather_than_guess_between_two():
    lever, prompts = surveyed("reverser", *({"A": at, "B": -at} for at in (0, 1, 2)), "", "2")
    assert (lever.at, prompts[-1].endswith("1: A, 2: B")) == ("B", True)


def test_a_lever_that_goes_the_wrong_way_is_asked_for_again():
    places = [0.5, 1, 0.5, 1, 1, 0, 0]  # back to off after its last notch; then not yet moved to B1
    lever, prompts = surveyed("handle", *({"H": at} for at in places))
    assert lever == GameLever("H", {"N": 0.5, "P1": 1, "B1": 0})
    assert "went back" in prompts[3]
    assert "no such move" in prompts[5]


def calibrate(game, move, turns, *more):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with daemon("calibrate", "--game", game.spec(), *more, **pipes) as process:
        for turn in turns:
            while not (line := process.stdout.readline().decode()).endswith(("Enter.\n", "[y/n]\n")):
                assert line, process.log
            if not isinstance(turn, str):
                move(*turn)
            process.stdin.write(f"{turn if isinstance(turn, str) else ''}\r\n".encode())
            process.stdin.flush()
        process.stdin.close()
        return process.stdout.read().decode() + process.log


def test_it_maps_a_train_sim_world_train_without_touching_it(config_folder):
    install(config_folder, maps=False)
    with running(TswServer()) as game:
        game.train = "../Class 999"
        power = [("Throttle(Lever)", at) for at in (0, 1, 1)]
        brake = [("TrainBrake_F", at) for at in (0, 0.6, 1, 1)]
        turns = ["n", "n", "n", *power, *brake, "y", ("TrainBrake_F", 0), ("TrainBrake_F", 0.6)]
        assert "Saved in" in calibrate(game, game.controls.__setitem__, turns)
        assert not any(method == "PATCH" for _, method, _ in game.requests)
    gauge = "CurrentDrivableActor.Function.HUD_GetBrakeGauge_"
    assert tomllib.loads((config_folder / "games" / "tsw" / "Class-999.toml").read_text()) == {
        "format": 1,
        "train": "../Class 999",
        "levers": {
            "power": {"at": "Throttle(Lever)", "positions": {"N": 0, "P1": 1}},
            "brake": {"at": "TrainBrake_F", "positions": {"B0": 0, "B1": 0.6, "EB": 1}},
        },
        "readings": {
            "cylinder": f"{gauge}1:RedNeedle (Pa)",
            "pipe": f"{gauge}2:WhiteNeedle (Pa)",
            "reservoir": f"{gauge}1:WhiteNeedle (Pa)",
        },
    }


def test_a_slow_game_loses_no_notch(config_folder):
    install(config_folder)
    with running(TswServer()) as game:

        def move_during_a_stall(position):
            if position == 1:
                game.stalled = True
                Timer(0.6, setattr, (game, "stalled", False)).start()
            game.controls["Throttle(Lever)"] = position

        turns = [(0,), (0.5,), (1,), ""]
        assert "with N P1 P2\n" in calibrate(game, move_during_a_stall, turns, "--lever", "power")


def test_one_of_zusi_s_levers_is_redone_and_a_run_cut_short_saves_nothing(config_folder):
    install(config_folder)
    before = (path := config_folder / "games" / "zusi" / "train.toml").read_text()
    with running(ZusiServer()) as game:
        assert "Nothing was saved" in calibrate(game, game.operate, [(1, 0)], "--lever", "power")
        assert path.read_text() == before
        calibrate(game, game.operate, [(1, 0), (1, 6), (1, 6)], "--lever", "power")
    levers = tomllib.loads(before)["levers"] | {"power": {"at": 1, "positions": {"N": 0, "P1": 6}}}
    assert tomllib.loads(path.read_text())["levers"] == levers


def test_the_dynamic_brake_is_done_alone_and_keeps_a_combined_handle(config_folder):
    install(config_folder)
    path = config_folder / "games" / "zusi" / "train.toml"
    handle = "levers.handle = { at = 1, positions = { B1 = 0, N = 1, P1 = 2 } }"
    path.write_text(f"train = {tomllib.loads(path.read_text())['train']!r}\n{handle}\n")
    with running(ZusiServer()) as game:
        calibrate(game, game.operate, [(3, 0), (3, 2), (3, 5), (3, 5)], "--lever", "dynamic")
    dynamic = {"at": 3, "positions": {"N": 0, "D1": 2, "D2": 5}}
    assert tomllib.loads(path.read_text())["levers"] == tomllib.loads(handle)["levers"] | {"dynamic": dynamic}


def test_without_a_game_the_dynamic_brake_is_part_of_the_power_lever():
    assert "--lever power --positions D1-D4" in cabbridge("calibrate", "--lever", "dynamic").stderr


def test_a_game_with_standard_handles_needs_none():
    with TswServer() as unused:
        assert "needs no map" in cabbridge("calibrate", "--game", f"openrails:127.0.0.1:{unused.port}").stderr
