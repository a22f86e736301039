"""The real process, with nothing but a serial controller, a dashboard and the log."""

import json
import re

from tests.daemon.test_runs import SHUTTLE
from tests.mascon import B8, DOWN, P5, UP, N, tap
from tests.recording.test_replay import is_subsequence
from tests.rig import Board, cabbridge, daemon, wait_for


def test_choose_a_route_drive_retry_change_train_and_read_the_results(config_folder, tmp_path):
    (config_folder / "shuttle.toml").write_text(SHUTTLE.replace("0.04", "0.01").replace("70", "19.5"))
    recording, lines = tmp_path / "drive.jsonl", []

    def watch(done):
        def has_come():
            line = dash.read_until().decode()
            lines.extend([line] * line.startswith("$S"))
            return done()

        wait_for(has_come)

    def act(words):
        """Returns the menu's row that the log then shows."""
        said = run.log.count(" > ")
        mascon.send(words)
        watch(lambda: run.log.count(" > ") > said)
        return re.findall(" > (.*)", run.log)[-1]

    def choose(*rows):
        row = act(DOWN["S"])
        mascon.send(UP["S"])
        for wanted in rows:
            while not row.startswith(wanted):
                row = act(tap("B"))
            row = act(tap("A"))

    with Board() as mascon, Board() as dash:
        words = "--controller", f"master-controller:{mascon.path}", "--display", dash.path
        with daemon("run", "--record", recording, *words) as run:
            run.wait_to_say("Menu: hold S")
            run.wait_to_say("connected on", 2)
            dash.greet()
            choose("Route", "Shuttle")
            watch(lambda: "on Shuttle" in run.log)
            mascon.send(N + P5)
            watch(lambda: int(lines[-1].split(",")[2]) > 35)
            mascon.send(B8)
            watch(lambda: "B: stopped" in run.log)
            choose("Retry", "Yes")
            watch(lambda: "Score" in run.log)
            choose("Train", "Toei")
            watch(lambda: "tram on Shuttle" in run.log)
            log = run.log
        assert re.search(r"Results: E235 commuter on Shuttle\n.*Stop +Mark.*\n +B +-\d\.\d\d m", log)
    assert is_subsequence(lines, cabbridge("replay", recording, "--frames").stdout.splitlines(keepends=True))
    runs = json.loads(cabbridge("replay", recording, "--summary").stdout)["runs"]
    assert [len(each["stops"]) for each in runs] == [0, 1, 0, 0]
