"""Setting up a board that prints plain numbers."""

import random
import tomllib

import pytest

from bridge.calibrating.flow import Stage
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.pauses import find_visits
from bridge.calibrating.prompts import detents, smooth_route
from bridge.calibrating.refit import RefitTask
from bridge.calibrating.sampler import Sampler
from bridge.calibrating.store import Store
from bridge.errors import UserError
from tests.bench import SHIPPED
from tests.calibrating.owner import LeverBoard, Pipes, Rehearsal, calibrating, rehearse
from tests.rig import PATIENCE_S, Board, cabbridge, daemon

# Shares of the swing, as a smooth brake's are asked for: release, emergency, half way and full service.
BRAKE = (0.1, 0.9, 0.5, 0.8)


class PrintingBoard(LeverBoard):
    def line(self):
        return b"" if self.brake is None else b"Levers 512 %d 900\r\n" % (4 * self.brake)


def sketch(line, every_ticks=3):
    """`line(share, tick)` is what it prints."""
    return lambda share, tick: f"{line(share, tick)}\r\n".encode() if tick % every_ticks == 0 else None


def set_up(report, places=BRAKE, role="brake", route=None):
    owner = rehearse(report, role, route or smooth_route(role), "numbers")
    while owner.flow.stage is Stage.LISTENING:
        owner.stay(places[0] + owner.ticks % 2 / 100)
    return owner.visit(*places)


@pytest.mark.parametrize(
    ("line", "at", "span"),
    [
        (lambda share, tick: f"512,{1023 * share:.0f},900", "2 of 3", (0, 1024)),
        (lambda share, tick: f"Levers {4095 * (1 - share):.0f} 100 900", "1 of 3 after Levers", (0, 4096)),
        (lambda share, tick: f"{tick**2}\t{65535 * share * 0.5:.0f}", "2 of 2", (0, 65536)),
        (lambda share, tick: f"Volts: {5 * share:.2f}", "1 of 1 after Volts", (0, 16)),
        (lambda share, tick: f"x={200 * share - 100:.0f}", "1 of 1 after x", (-256, 256)),
        (lambda share, tick: f"A0: 7\nA1: {255 * share:.0f}\nup {tick} s", "1 of 1 after A1", (0, 256)),
    ],
)
def test_it_finds_the_number_and_its_span(line, at, span):
    owner = set_up(sketch(line))
    for share, notch in (0.1, 0), (0.8, 8), (0.9, 9), (0.1, 0):
        assert owner.stay(share, 12).brake == notch
    saved = owner.save()
    assert (saved.brake.at, saved.brake.span, saved.heartbeat_ms, saved.power) == (at, span, 250, None)
    assert "run this again with --lever power" in owner.said


def test_a_slow_board_may_miss_three_lines():
    owner = set_up(sketch(lambda share, tick: round(1023 * share), every_ticks=30))
    assert owner.save().heartbeat_ms == 1500
    assert "Silence for 1500 ms applies the emergency brake" in owner.said


def test_a_board_that_prints_only_changes_is_not_lost_by_its_silence():
    printed = [None]

    def on_change(share, tick):
        printed.append(share)
        return f"{1023 * share:.0f}\n".encode() if share != printed[-2] else None

    owner = set_up(on_change)
    assert owner.save().heartbeat_ms == 0
    assert "a hung one goes unnoticed" in owner.said


def test_a_switch_that_prints_0_1_or_2_is_a_reverser_and_keeps_the_brake():
    set_up(sketch(lambda share, tick: f"{1023 * share:.0f},0")).save()
    report = sketch(lambda place, tick: f"102,{place:.0f}")
    owner = set_up(report, (0, 2, 1), "reverser", detents("reverser", "R,N,F"))
    assert [owner.stay(place, 12)[1:3] for place in (0, 1, 2)] == [(0, -1), (0, 0), (0, 1)]


def test_two_levers_that_take_turns_on_one_unlabelled_line_are_refused():
    with pytest.raises(UserError):
        set_up(sketch(lambda share, tick: 700 if tick % 2 else round(1023 * share)))


def test_refit_thresholds_and_reset_keep_or_drop_what_was_learned(config_folder):
    report = sketch(lambda share, tick: round(4095 * share), every_ticks=12)
    (first := set_up(report)).save()
    store = first.store
    owner = Rehearsal(RefitTask(store.current(), "brake", [], False), store, report)
    owner.stay(0.15, 24)
    brake = owner.visit(0.15, 0.95).save().brake
    assert (brake.span, brake.travel) == ((0, 4096), pytest.approx((38.4, 243.1), abs=0.1))
    assert cabbridge("calibrate", "numbers", "--thresholds", "60,100,137,216").returncode == 0
    assert (store.current().brake.span, store.current().heartbeat_ms) == ((0, 4096), 600)
    assert store.reset("brake")
    assert not store.path.exists()


def test_a_recorded_sweep_will_do():
    store, rng = Store(SHIPPED.get("numbers"), "unit"), random.Random(1)
    sampler, samples = Sampler(store.current()), []
    for tick in range(4 * 120):
        number = 4095 * sorted(BRAKE)[tick // 120] + rng.gauss(0, 4)
        sampler.feed(f"\nLevers 5 {number:.0f}\n".encode(), tick / 60)
        samples.append(sampler.latest)
    find_visits(task := LeverTask(store.current(), "brake", smooth_route("brake")), samples)
    brake = task.result().brake
    assert (brake.at, brake.travel) == ("2 of 2 after Levers", pytest.approx((25.6, 230.3), abs=0.2))


def test_from_a_stranger_s_lines_to_a_run_that_brakes_when_they_stop(tmp_path, config_folder):
    with PrintingBoard(tmp_path / "port") as board:
        with calibrating(f"numbers:{board.path}", "--positions", "B0,EB") as process:
            owner = Pipes(process)
            owner.visit(board, 30, 220)
            owner.expect("Try it out")
            process.stdin.write(b"y\n")
            assert process.wait(PATIENCE_S) == 0
        [file] = config_folder.glob("calibrations/*.toml")
        assert tomllib.loads(file.read_text())["brake"]["at"] == "2 of 3 after Levers"
        board.brake = 30
        with (
            Board() as dashboard,
            daemon("run", "--controller", f"numbers:{board.path}", "--display", dashboard.path) as run,
        ):
            dashboard.state(lambda state: state["brake"] == 0)
            board.brake = None
            dashboard.state(lambda state: (state["brake"], state["fault"]) == (9, 1))
            run.wait_to_say("numbers lost: silent for")


def test_calibrate_says_what_arrives_instead():
    with Board() as board, calibrating(f"numbers:{board.path}", "--kind", "smooth") as process:
        owner = Pipes(process)
        owner.expect("Waiting for numbers to report")
        board.send(bytes([0x80, 0, 0xF8] * 4))
        owner.expect("sends noise at 9600 baud")
