"""`run --game` as a real process, with its threads, signals and recording."""

import json

from tests.games.stand_ins import KEY, OpenGame, TswServer, install, running
from tests.mascon import DOWN, UP, tap
from tests.recording.test_replay import is_subsequence
from tests.rig import Board, cabbridge, daemon, wait_for


def test_a_drive_from_start_to_replay(config_folder, tmp_path):
    install(config_folder)
    recording, lines = tmp_path / "drive.jsonl", []
    with running(TswServer()) as game, Board() as mascon, Board() as dash:
        game.key = "another"
        words = ["--controller", f"master-controller:{mascon.path}", "--display", dash.path]
        with daemon("run", "--game", game.spec(), "--record", recording, *words) as run:
            run.wait_to_say("connected", 2)
            dash.greet()
            assert dash.state()["fault"] == 5
            run.wait_to_say("refused the key")
            game.key = KEY
            assert dash.state(lambda state: state["fault"] == 0)["speed"] == 720
            mascon.send(b"TSA50\rTSA65\r")
            dash.state(lambda state: state["power"] == 2)
            for _ in range(40):
                game.speed_kmh += 0.05
                lines += [line for line in [dash.read_until().decode()] if line.startswith("$S")]
            log = run.log
        assert (run.returncode, game.levers(), game.held) == (0, (0, 1), set())
    assert KEY not in log + recording.read_text()
    (config_folder / "games" / "tsw" / "train.toml").unlink()
    assert is_subsequence(lines, cabbridge("replay", recording, "--frames").stdout.splitlines(keepends=True))
    notices = json.loads(cabbridge("replay", recording, "--summary").stdout)["notices"]
    assert any("refused the key" in each["notice"] for each in notices)
    heading, first, *_ = cabbridge("replay", recording).stdout.splitlines()
    assert (heading.split(",")[2], first) == ("speed_kmh", "0.0166666667,,,,,,,,,,0,5")


def test_a_signal_brakes_a_game_that_takes_datagrams():
    with running(OpenGame()) as game, Board() as mascon:
        with daemon("run", "--game", game.spec(), "--controller", f"master-controller:{mascon.path}") as run:
            run.wait_to_say("connected")
            mascon.send(b"TSA50\rTSA65\r")
            wait_for(lambda: game.handles and game.levers() == (2, 0, False, 1))
        wait_for(lambda: game.levers() == (0, 9, True, 1))


def test_a_game_is_driven_on_behind_the_menu_and_is_braked_on_leaving_it():
    with (
        running(OpenGame()) as game,
        Board() as mascon,
        daemon("run", "--game", game.spec(), "--controller", f"master-controller:{mascon.path}") as run,
    ):
        run.wait_to_say("connected")
        mascon.send(b"TSA50\rTSA65\r" + DOWN["S"])
        run.wait_to_say("Menu > ")
        mascon.send(UP["S"] + tap("BAAB"))
        run.wait_to_say("Yes, end this run")
        wait_for(lambda: game.handles and game.levers() == (2, 0, False, 1))
        mascon.send(tap("A"))
        run.wait_to_say("on Yamanote line")
        wait_for(lambda: game.levers() == (0, 9, True, 1))


def test_our_own_train_s_options_override_the_config_s_game_and_clash_with_the_option(config_folder):
    with OpenGame() as game:
        (config_folder / "config.toml").write_text(f'game = "{game.spec()}"')
        assert "on Flat" in cabbridge("run", "--route", "flat", "--duration", 0.02).stderr
        assert "Leave one out" in cabbridge("run", "--game", game.spec(), "--autodrive").stderr
        assert not game.pump()
