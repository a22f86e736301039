"""The real process, with boards on pseudo-terminals."""

import re
import select
from contextlib import ExitStack

from bridge.displays.kinds import display_kinds
from bridge.links.outbox import Outbox
from tests.displays.frames import frame
from tests.rig import Board, cabbridge, daemon, wait_for


def ask(board, line):
    board.send(f"{line}\n".encode())
    return board.read_until().decode().removesuffix("\n")


def bids_ready(process, board, dashboard):
    """A frame on the dashboard shows that the ticks have begun."""
    process.wait_to_say(f"connected on {board.path}")
    process.wait_to_say(f"connected on {dashboard.path}")
    dashboard.greet()
    dashboard.state()


def test_a_bids_board_has_the_example_exchange_drives_and_is_sent_nothing_else():
    with Board() as board, Board() as dashboard:
        displays = ["--display", f"bids:{board.path}", "--display", dashboard.path]
        with daemon("run", "--route", "flat", *displays) as process:
            bids_ready(process, board, dashboard)
            for exchange in (
                *("TRV100 TRV100X100", "TRIC0 TRIC0X8", "TRRF TRRFX1", "TRS-3 TRS-3X0"),
                *("TRIH-1 TRIH-1X3X0X1X0", "TRKP0 TRKP0X0", "TRZ1 TRE4", "TRPabc TRE10"),
            ):
                assert ask(board, exchange.split()[0]) == exchange.split()[1]
            dashboard.state(lambda state: state["brake"] == 3 and state["lamps"] & 64)
            board.send(b"MR:780\n")
            assert ask(board, "TRS5") == "TRS5X0"
            dashboard.state(lambda state: state["speed"] > 5)
            assert not select.select([board.fd], [], [], 0)[0]

            assert ask(board, "TRAE1") == "TRAE1X0"
            pushed = [float(board.read_until().removeprefix(b"TRIE1X")) for _ in range(3)]
            assert 0 < pushed[0] < pushed[1] < pushed[2]
            board.send(b"TRDE1\n")
            assert re.fullmatch(rb"(TRIE1X[\d.]+\n)*TRDE1X0\n", board.read_until(b"TRDE1X0\n"))
            dashboard.state(lambda state: state["speed"] > 10 * pushed[2] + 10)
        assert not select.select([board.fd], [], [], 0)[0]


def test_every_kind_at_once_follows_the_train_and_shows_a_lost_controller(config_folder):
    (config_folder / "config.toml").write_text('[template]\nline = "<{speed:5.1} {fault:1}>"\nbaud = 1200')
    with ExitStack() as stack:
        kinds = "bids", "cab", "template", "serialoutput", "nextion"
        boards = driver, dashboard, own, serial, screen = [stack.enter_context(Board()) for _ in kinds]
        displays = [f"--display={kind}:{board.path}" for kind, board in zip(kinds, boards, strict=True)]
        process = stack.enter_context(daemon("run", "--route", "flat", *displays))
        bids_ready(process, driver, dashboard)
        assert (ask(driver, "TRS0"), ask(driver, "TRS5")) == ("TRS0X0", "TRS5X0")

        def line(board, ending, width):
            text = board.read_until(ending)
            assert len(text) == width
            return text

        wait_for(lambda: float(line(own, b"\n", 10)[1:6]) > 2)
        wait_for(lambda: int(line(serial, b"\r", 72)[:4]) > 20)
        screen.read_until(b't1.txt="P05 B0"\xff\xff\xff')
        driver.unplug()
        wait_for(lambda: line(own, b"\n", 10) == b"<  0.0 1>\n")
        wait_for(lambda: re.match(rb"0000/./ 00000/01.*N0B09", line(serial, b"\r", 72)))
        screen.read_until(b't2.txt="NO MASCON "\xff\xff\xff')
        process.terminate()
        wait_for(lambda: line(own, b"\n", 10) == b"<  0.0 0>\n")


def test_a_slow_wire_is_kept_busy_with_the_newest_line_and_never_overfilled():
    class Wire:
        def write(self, data):
            lines.append((tick, int(data[:4])))
            return len(data)

    lines, outbox, display = [], Outbox(Wire(), 9600), display_kinds(None, None)["serialoutput"].start(-2)
    for tick in range(600):
        if outbox.has_room(tick / 60) and (data := display.show(frame(speed_kmh=tick / 10), tick / 60)):
            outbox.send(data, tick / 60)
    assert 130 <= len(lines) <= 134  # 960 bytes a second for 10 s, in lines of 72
    assert all(when == speed for when, speed in lines)


def test_template_without_a_table_is_explained():
    result = cabbridge("run", "--display", "template:/nowhere")
    assert result.returncode
    assert "no [template] table" in result.stderr
