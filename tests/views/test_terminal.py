"""The terminal cab, in a terminal emulator."""

import fcntl
import os
import select
import signal
import struct
import termios
from contextlib import contextmanager

import pyte
import pytest

from tests.games.stand_ins import OpenGame, running
from tests.rig import Daemon, wait_for


class Terminal:
    def __init__(self):
        self.keys, self.port = os.openpty()
        fcntl.ioctl(self.port, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.output, self._screen = b"", pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)

    def text(self):
        while select.select([self.keys], [], [], 0)[0]:
            self.output += (data := os.read(self.keys, 65536))
            self._stream.feed(data)
        return "\n".join(self._screen.display)

    def shows(self, *texts):
        try:
            wait_for(lambda: (screen := self.text()) and all(text in screen for text in texts), texts)
        except AssertionError:
            print(self.text())
            raise


@contextmanager
def cab(*words):
    terminal = Terminal()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal.port)
    terminal.modes = termios.tcgetattr(terminal.port)
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "COLUMNS": "80", "LINES": "24"}
    with Daemon("run", *words, start_new_session=True, env=environment, **streams) as process:
        try:
            terminal.shows(" quit")
            yield terminal, process
        finally:
            process.kill()
            os.close(terminal.keys)
            os.close(terminal.port)


def test_it_shows_the_cab_and_takes_the_keys():
    with cab("--display", "/nowhere") as (terminal, _):
        terminal.shows("Limit", "90", "65 in 550 m", "Osaki", "2000 m", "365 kPa", "/nowhere is not there")
        os.write(terminal.keys, b"mzzz")
        terminal.shows("keyboard P3 B0", " 0 kPa", "1999 m")


def test_each_picture_is_drawn_over_the_last_without_scrolling():
    with cab() as (terminal, _):
        wait_for(lambda: terminal.text() and terminal.output.count("╭".encode()) > 3, "a few pictures")
        screen = pyte.HistoryScreen(80, 24)
        pyte.ByteStream(screen).feed(terminal.output.split(b"\x1b[?1049h\x1b[H", 1)[1])
        assert not screen.history.top


def test_a_freight_cab_fits_too():
    with cab("--route", "yard") as (terminal, _):
        terminal.shows("D8", "P8", "keyboard", "Ctrl-C quit")


def test_a_station_s_name_stays_text(tmp_path):
    (route := tmp_path / "r.toml").write_text(
        'name="[red]x"\nstations=[{name="A",km=0},{name="\\u001b[2J駅",km=1}]'
    )
    with cab("--route", route) as (terminal, _):
        terminal.shows("[red]x", " [2J駅")


@pytest.mark.parametrize("ending", ["q", signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_restores_the_terminal_on_any_exit(ending, config_folder):
    if ending == "q":
        (config_folder / "config.toml").write_text('[models.keyboard.functions]\nq = "quit"')
    with cab() as (terminal, process):
        assert termios.tcgetattr(terminal.port) != terminal.modes
        if ending == "q":
            os.write(terminal.keys, b"q")
        else:
            process.send_signal(ending)
        wait_for(lambda: terminal.text() and process.poll() is not None and b"\x1b[?25h" in terminal.output)
        assert b"\x1b[?1049l" in terminal.output
        wait_for(lambda: termios.tcgetattr(terminal.port)[:4] == terminal.modes[:4], "the terminal's modes")
        assert process.returncode == (-9 if ending == signal.SIGKILL else 0)


def test_what_a_game_does_not_say_is_blank_and_its_text_stays_text():
    state = {"train": {"name": "[red]x"}, "notice": "\x1b[2J駅", "stop_m": 250}
    with running(OpenGame(**state)) as game, cab("--game", game.spec()) as (terminal, _):
        terminal.shows("[red]x", "\\x1b[2J駅", "Limit     -", "DOORS?", "250 m", "- kPa")
        assert "No stop" not in terminal.text()


def test_the_menu_changes_the_route_and_the_cab_keeps_its_units():
    with cab("--units", "MPH,psi") as (terminal, _):
        terminal.shows("Menu: press o", "0.0 mph", "1.24 mi", "53 psi", "Depart 10:00:00, now")
        os.write(terminal.keys, b"o" + b"\x1b[B" * 3 + b"\r")
        terminal.shows("▶ Yamanote line", "enter choose")
        os.write(terminal.keys, b"\x1b[A\x1b[A\r")
        terminal.shows("683 series express · Hokuhoku line", "0.0 mph")
