"""`cabbridge run` as a real process on pseudo-terminals."""

import os
import random
import select
import signal
import time
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import pytest

from tests.rig import Board, Daemon, daemon, sealed, wait_for

REPLUGS = int(os.environ.get("CABBRIDGE_REPLUGS", 10))


@contextmanager
def cab(*more, links=(None, None), **popen):
    """Driving at P5."""
    with Board(links[0]) as mascon, Board(links[1]) as dash:
        words = (
            "--controller",
            f"master-controller:{mascon.path}",
            "--display",
            dash.path,
            "--route",
            "flat",
        )
        with daemon("run", *words, *more, **popen) as process:
            process.wait_to_say(f"connected on {mascon.path}")
            process.wait_to_say(f"connected on {dash.path}")
            dash.greet()
            dash.state()
            mascon.send(b"TSA50\rTSA95\r")
            dash.state(lambda state: state["speed"] > 10)
            yield process, mascon, dash


def test_handle_words_go_in_and_a_frame_comes_out_on_every_tick():
    with cab() as (_, mascon, dash):
        rising = [dash.state() for _ in range(60)]
        assert all(b["speed"] >= a["speed"] for a, b in pairwise(rising))
        assert rising[-1]["speed"] - rising[0]["speed"] == pytest.approx(29, abs=3)  # 3 km/h/s for a second
        assert sum((b["seq"] - a["seq"]) % 256 == 1 for a, b in pairwise(rising)) > 50
        mascon.send(b"TSB30\r")
        assert wait_for(lambda: (fields := dash.fields())[0] == "H" and fields) == ["H", "0", "8", ""]
        stopped = dash.state(lambda state: state["speed"] == 0)
        assert (stopped["brake"], stopped["fault"]) == (8, 0)


def test_with_no_screen_the_log_says_which_controller_is_missing(tmp_path):
    with daemon("run", "--controller", f"levers:{tmp_path}/port") as process:
        process.wait_to_say(f"Braked: levers is not connected: {tmp_path}/port is not there. Plug it in")


def test_closing_the_controller_s_port_gives_the_emergency_brake():
    with cab() as (process, mascon, dash):
        mascon.unplug()
        lost = dash.state(lambda state: state["power"] == 0)
        assert (lost["brake"], lost["fault"]) == (9, 1)
        assert dash.state(lambda state: state["speed"] == 0)["brake"] == 9
        process.wait_to_say("master-controller lost")


def test_a_display_that_never_reads_changes_nothing_else():
    with Board() as deaf:
        with suppress(BlockingIOError):  # full before the daemon writes its first byte
            clog = os.open(deaf.path, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
            while True:
                os.write(clog, bytes(1024))
        os.close(clog)
        with cab("--display", deaf.path) as (_, mascon, dash):
            deaf.greet()
            dash.state(lambda state: state["speed"] > 60)
            mascon.send(b"TSB30\r")
            assert dash.state(lambda state: state["speed"] == 0)["fault"] == 0


def test_one_port_is_levers_and_dashboard_at_once():
    with (
        Board() as board,
        daemon("run", "--controller", f"levers:{board.path}", "--display", board.path) as process,
    ):
        process.wait_to_say("connected")

        def holding(line):
            board.send(sealed(line))
            return board.state()

        wait_for(lambda: holding("L,0,500,,0")["brake"] == 5)  # level 4 of 6, spread over 8
        wait_for(lambda: holding("L,1023,0,,0")["speed"] > 0)
        assert board.state(lambda state: state["fault"])["brake"] == 9
        process.wait_to_say("silent for 250 ms")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_run_cleanly(number):
    with cab() as (process, _, _):
        process.send_signal(number)
        assert process.wait(20) == 0
        assert "Penalties 0" in process.log


def test_it_runs_with_standard_output_and_error_closed():
    with Board() as dash:
        closed = {"stderr": None, "preexec_fn": lambda: os.closerange(0, 3)}
        with Daemon("run", "--display", dash.path, "--autodrive", "--duration", 3, **closed) as process:
            dash.state(lambda state: state["speed"] > 0)
            assert process.wait(20) == 0
            while select.select([dash.fd], [], [], 0)[0]:
                dash.fields()  # a log line on the port would not be valid


def test_a_log_that_nobody_reads_changes_nothing():
    read_end, write_end = os.pipe2(os.O_NONBLOCK)
    os.write(write_end, bytes(1 << 20))
    os.set_blocking(write_end, True)
    with (
        Board() as dash,
        Daemon("run", "--display", dash.path, "--autodrive", "--duration", 3, stderr=write_end) as run,
    ):
        dash.state(lambda state: state["speed"] > 0)
        assert run.wait(20) == 0
    os.close(read_end)
    os.close(write_end)


def test_after_a_stop_the_train_has_not_jumped_and_obeys_what_came_meanwhile():
    with cab() as (process, mascon, dash):
        process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        mascon.send(b"TSB20\r")
        process.send_signal(signal.SIGCONT)
        states = [dash.state()]
        while states[-1]["brake"] != 9:
            states.append(dash.state())
        assert all(b["speed"] - a["speed"] < 5 for a, b in pairwise(states))
        process.wait_to_say("Stalled for")


@pytest.mark.parametrize("junk", [b"TSA95\r", b"no end of line"])
def test_a_flooding_controller_is_dropped_and_the_train_brakes(junk):
    with cab() as (process, mascon, dash):
        os.set_blocking(mascon.fd, False)

        def flood():
            for _ in range(200):
                if select.select([], [mascon.fd], [], 0.01)[1]:
                    mascon.send(junk * 100)
            return "sent over 200 kB" in process.log

        wait_for(flood)
        assert dash.state(lambda state: state["fault"])["brake"] == 9


def test_a_second_daemon_on_the_same_ports_says_so_and_disturbs_nothing():
    with (
        cab() as (_, mascon, dash),
        daemon("run", "--controller", f"master-controller:{mascon.path}") as second,
    ):
        second.wait_to_say("is busy")
        mascon.send(b"TSA25\r")
        assert dash.state(lambda state: state["brake"])["brake"] == 3


def test_a_full_disk_ends_the_recording_and_not_the_drive():
    with cab("--record", "/dev/full") as (process, _, dash):
        process.wait_to_say("No space left on device")
        assert dash.state(lambda state: state["speed"] > 40)["fault"] == 0


def resources(process):
    """Descriptors, threads and resident kB: the least of a few looks, since opening a port borrows some."""
    folder, looks = Path(f"/proc/{process.pid}"), []
    for _ in range(5):
        time.sleep(0.05)
        resident_kb = int((folder / "statm").read_text().split()[1]) * 4
        looks.append(
            (len(list((folder / "fd").iterdir())), len(list((folder / "task").iterdir())), resident_kb)
        )
    return [min(each) for each in zip(*looks, strict=True)]


def test_replugging_at_random_moments_always_brakes_and_leaks_nothing(tmp_path):
    """The ports come back under other numbers, behind the same links."""
    rng, links = random.Random(9), (tmp_path / "mascon", tmp_path / "dash")
    with cab(links=links) as (process, mascon, dash):
        before, dash_plugs = resources(process), 1
        for plugs in range(2, REPLUGS + 2):
            time.sleep(rng.uniform(0, 0.02))
            mascon.send(b"TSA95\r"[: rng.randrange(6)])
            unplugged = [mascon, dash] if rng.random() < 0.5 else [mascon]
            mascon, dash = Board(links[0]), Board(links[1]) if dash in unplugged else dash
            for board in rng.sample(unplugged, len(unplugged)):
                board.unplug()
            dash_plugs += len(unplugged) - 1
            process.wait_to_say(f"connected on {dash.path}", dash_plugs)
            dash.greet()
            assert dash.state(lambda state: state["power"] == 0)["brake"] == 9
            process.wait_to_say(f"connected on {mascon.path}", plugs)
            mascon.send(b"TSA95\r")
            assert [dash.state()["fault"] for _ in range(2)] == [1, 1]
            mascon.send(b"TSA50\rTSA95\r")
            dash.state(lambda state: state["power"] == 5)
        after = resources(process)
        mascon.unplug()
        dash.unplug()
    assert after[:2] == before[:2]
    assert after[2] - before[2] < 2000
