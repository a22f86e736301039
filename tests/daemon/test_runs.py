"""One run after another: the real loader, recorder and bests, with ticks on a fake clock."""

import gc
import logging
import os
import threading
import time
import tomllib
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from bridge.cab.cab import Cab
from bridge.config import Config
from bridge.controllers.matching import Node
from bridge.daemon.assembly import recording_header
from bridge.daemon.bests import Contest, PersonalBests
from bridge.daemon.daemon import Daemon
from bridge.daemon.loading import first_run
from bridge.daemon.log_output import LogOutput
from bridge.daemon.runs import Runs
from bridge.loop import Loop
from bridge.menus import MenuSetup
from bridge.recording.reader import Recording
from bridge.recording.writer import Recorder
from bridge.results import Best
from tests.bench import profile
from tests.games.stand_ins import OpenGame, running
from tests.mascon import B4, P1, P5, MenuDriver, N, tap
from tests.rig import PATIENCE_S, wait_for

RESTARTS = int(os.environ.get("CABBRIDGE_RESTARTS", 30))
SHUTTLE = """name = "Shuttle"
stations = [
    { name = "A", km = 0 }, { name = "B", km = 0.04, box_m = 70 }, { name = "C", km = 0.5 },
]"""


class Sitting(MenuDriver, ExitStack):
    def __init__(self, folder, is_recorded=True, **options):
        super().__init__()
        config = Config(**options)
        first, self.path, self.frames = first_run(config), folder / "drive.jsonl", []
        self.cab = Cab(first.run.source, menu := MenuSetup(first.selection))
        self.frame, self._log = self.cab.frame, LogOutput()
        bests = self.enter_context(closing(PersonalBests(folder / "bests.toml")))
        self.runs, self._recorder = Runs(config, self.cab, first.run, Loop(), bests), None
        header = recording_header(first, self.cab, menu, self.runs.enter_contest())
        if is_recorded:
            self._recorder = self.enter_context(closing(Recorder(self.path, header)))
        self.callback(self.runs.close)
        self._daemon = Daemon(self.cab, Loop(), [self.runs], self._recorder)
        self.runs.begin(self._recorder)
        self._daemon.connect("mascon", profile("master-controller"), Node("serial", "/dev/ttyUSB0"))
        self.until(lambda: self.cab.menu.library.routes)

    def send(self, data):
        self._daemon.feed("mascon", data, self.cab.time_s)

    def run(self, seconds):
        for _ in range(round(seconds * 60)):
            self.cab.step()
            frame = self.cab.frame()
            if self._recorder:
                self._recorder.tick(self.cab.ticks)
                self.frames.append(frame)
            self.runs.show(frame)
            self._log.show(frame)
        return self.frame()

    def until(self, done):
        deadline = time.monotonic() + PATIENCE_S
        while not done():
            assert time.monotonic() < deadline
            time.sleep(0.005)
            self.run(1 / 60)

    def change(self, *choices):
        self.open_menu()
        self.choose(*choices)
        self.until(lambda: self.cab.menu.page != "loading")
        return self.run(0.5)

    def drive_to_b(self):
        self.send(N + P5)
        self.run(6)
        self.send(B4)
        assert self.run(15).result.station == "B"

    def replayed(self):
        with self.path.open("rb") as file:
            recording = Recording(file, self.path)
            return [recording.cab.frame() for _ in recording.play()]


@pytest.fixture
def shuttle(config_folder):
    (config_folder / "routes").mkdir()
    (path := config_folder / "routes" / "shuttle.toml").write_text(SHUTTLE)
    return str(path)


def stored_bests(folder):
    return tomllib.loads((folder / "bests.toml").read_text())


def test_every_change_replays_to_the_same_frames(config_folder, shuttle):
    (config_folder / "routes" / "broken.toml").write_text('name = "Broken"\nstations = 3')
    with running(OpenGame()) as game, Sitting(config_folder, games={"json": {}}, game=game.spec()) as cab:
        assert cab.change("route", "Shuttle", "yes").route == "Shuttle"
        cab.drive_to_b()
        before = cab.frame()
        refused = cab.change("route", "Broken", "yes")
        assert refused.menu.problem.startswith("broken.toml: ")
        assert (refused.position_m, refused.result) == (before.position_m, before.result)
        cab.send(tap("SS"))
        assert cab.change("retry", "yes").position_m == 0
        assert cab.change("station", "B").position_m == 40
        assert cab.change("autodrive").pacing is None
        assert cab.run(5).speed_kmh == 0  # the driver's brake still stands
        assert cab.change("game", "game", "yes").game.name == "json"
    assert cab.replayed() == cab.frames
    assert str(config_folder) not in cab.path.read_text()


def test_a_best_is_kept_and_is_there_to_beat_next_time(config_folder, shuttle):
    for was_stored in False, True:
        with Sitting(config_folder, route=shuttle) as cab:
            cab.drive_to_b()
            (section,) = cab.cab.menu.results.sections
        assert section.score > 0
        assert section.best == (section.score if was_stored else None)
    stored = stored_bests(config_folder)
    assert stored["format"] == 1
    assert stored["bests"][0]["sections"] == [{"origin": "A", "station": "B", "score": section.score}]


def test_a_train_has_the_same_bests_however_it_was_chosen(config_folder, shuttle):
    with Sitting(config_folder, route=shuttle) as cab:
        cab.drive_to_b()
        cab.change("train", "E235 commuter", "yes")
        cab.drive_to_b()
        assert cab.cab.menu.results.sections[0].best > 0
    assert len(stored_bests(config_folder)["bests"]) == 1


def test_set_stays_with_the_train_that_it_was_written_for(config_folder):
    with Sitting(config_folder, set={"name": "Mine"}) as cab:
        assert cab.change("route", "Flat").train.name == "Mine"
        assert cab.change("route", "Yard").train.name == "Freight"
        assert cab.change("train", "E235 commuter").train.name == "Mine"


def test_autodrive_sets_no_best_and_a_changed_train_has_its_own(config_folder, shuttle):
    with Sitting(config_folder, route=shuttle, autodrive=True) as cab:
        assert cab.run(30).result.station == "B"
    assert not (config_folder / "bests.toml").exists()
    with Sitting(config_folder, route=shuttle, set={"passengers": 10}) as cab:
        cab.drive_to_b()
    assert [each["set"] for each in stored_bests(config_folder)["bests"]] == ["passengers=10"]


@pytest.mark.parametrize(
    ("content", "kept_as"),
    [(b"[[bests", "bests.1.toml"), (b"\xff\x00", "bests.1.toml"), (b"format = 2", "bests.toml")],
)
def test_a_file_of_bests_that_cannot_be_read_is_never_overwritten(tmp_path, caplog, content, kept_as):
    (tmp_path / "bests.toml").write_bytes(content)
    with closing(PersonalBests(tmp_path / "bests.toml")) as bests:
        bests.add(Contest(route="R", train="T"), [Best("A", "B", 50)])
    assert (tmp_path / kept_as).read_bytes() == content
    assert "bests.toml" in caplog.text


def test_a_best_that_could_not_be_saved_is_tried_again_on_exit(tmp_path, caplog):
    contest, path = Contest(route="R", train="T"), tmp_path / "bests.toml"
    with closing(PersonalBests(path)) as bests:
        path.mkdir()
        bests.add(contest, [Best("A", "B", 50)])
        wait_for(lambda: "was not saved" in caplog.text, "the warning")
        path.rmdir()
    assert PersonalBests(path).of(contest) == (Best("A", "B", 50),)


def test_a_disk_that_hangs_does_not_hold_up_the_caller(tmp_path, monkeypatch):
    is_freed, contest = threading.Event(), Contest(route="R", train="T")
    monkeypatch.setattr(os, "fsync", lambda _: is_freed.wait(PATIENCE_S))
    with closing(PersonalBests(tmp_path / "bests.toml")) as bests:
        bests.add(contest, [Best("A", "B", 50)])
        assert (bests.of(contest), (tmp_path / "bests.toml").exists()) == ((Best("A", "B", 50),), False)
        is_freed.set()
    assert PersonalBests(tmp_path / "bests.toml").of(contest) == (Best("A", "B", 50),)


def test_the_log_gives_standing_advice_once(config_folder, caplog):
    caplog.set_level(logging.INFO)
    with Sitting(config_folder, route="flat") as cab:
        cab.send(N + P1)
        for _ in range(6):
            cab.run(1)
            cab.send(tap("S"))
    assert [caplog.text.count(text) for text in ("Paused", "notch counts", "Menu: hold S")] == [3, 1, 1]


def test_restarts_leak_nothing(config_folder):
    """CABBRIDGE_RESTARTS=1000 makes it a long test."""

    def in_use_after(restarts):
        for _ in range(restarts):
            cab.change("restart")
        cab.until(lambda: threading.active_count() == threads)
        gc.collect()
        return len(gc.get_objects()), len(list(Path("/proc/self/fd").iterdir()))

    threads = threading.active_count()
    with Sitting(config_folder, is_recorded=False) as cab:
        (objects, files), (objects_later, files_later) = in_use_after(3), in_use_after(RESTARTS)
    assert files_later == files
    assert objects_later - objects < 20


@pytest.mark.parametrize("restarts", [False, True])
def test_the_totals_on_exit_are_never_another_run_s_than_the_table(config_folder, shuttle, caplog, restarts):
    with Sitting(config_folder, route=shuttle) as cab:
        cab.drive_to_b()
        if restarts:
            cab.change("restart", "yes")
    caplog.set_level(logging.INFO)
    caplog.clear()
    cab.runs.report(log_was_hidden=True)
    assert "Results: E235 commuter on Shuttle" in caplog.text
    assert ("coasting points" in caplog.text) == (not restarts)
