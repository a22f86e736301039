"""A simulated Uno or Mega that runs a compiled sketch, on its own clock or in real time behind a pty."""

import ctypes
import os
import struct
import subprocess
import threading
import time
import tty
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.boards.building import find_source
from bridge.boards.models import board_model
from bridge.boards.sketch import sketch_text
from bridge.boards.toolchain import Toolchain
from bridge.wire import unseal

SIMAVR_HEADERS = Path("/usr/include/simavr")
CYCLES_PER_S = 16_000_000
A0, A1, A2, A3, A4, A5 = range(14, 20)
MEGA_A0 = 54
DIRECTION = 128  # plus a pin: the channel that says whether it is an output
UART = 256
EVENT = struct.Struct("QII")
SLICE_S = 0.05  # short enough for simulator.c's log of events


class Uno:
    CHIP, FIRST_ANALOG = b"atmega328p", A0
    # Each pin's port and bit, and the pins of each timer's outputs, from the boards' schematics.
    PORTS = "D0 D1 D2 D3 D4 D5 D6 D7 B0 B1 B2 B3 B4 B5 C0 C1 C2 C3 C4 C5"
    TIMERS = ((6, 5), (9, 10), (11, 3))

    def __init__(self, simulator, image):
        self._channels = [8 * (ord(port) - ord("A")) + int(bit) for port, bit in self.PORTS.split()]
        self._c = ctypes.CDLL(simulator)
        self._c.chip_new.restype = self._c.chip_events.restype = ctypes.c_void_p
        self._chip = ctypes.c_void_p(self._c.chip_new(self.CHIP, bytes(image)))
        assert self._chip, f"simavr could not load {image}"
        self._lock = threading.RLock()
        self._listeners = defaultdict(list)
        self._on_wire = b""
        self.now_s = 0.0
        self.last_received_s = 0.0
        self.received = bytearray()
        self.after_each_slice = lambda: None
        self.output = bytearray()
        self.line_ends_s = []
        self._listeners[UART].append(self._take_output)
        for timer, pins in enumerate(self.TIMERS):
            for output, pin in enumerate(pins):
                self._call("wire_timer", timer, output, self._channels[pin])

    def _take_output(self, time_s, byte):
        self.output.append(byte)
        if byte == ord("\n"):
            self.line_ends_s.append(time_s)

    def _call(self, name, *arguments):
        with self._lock:
            return getattr(self._c, f"chip_{name}")(self._chip, *arguments)

    def listen(self, pin, listener):
        """Calls `listener(time_s, value)` at each change."""
        self._listeners[self._channels[pin % DIRECTION] + pin // DIRECTION * DIRECTION].append(listener)

    def lines(self, kind):
        """(time, fields) for each line of a kind that the board has sent. None may be damaged."""
        with self._lock:
            lines = [unseal(line) for line in bytes(self.output).split(b"\n")[:-1]]
            assert None not in lines, self.output
            timed = zip(self.line_ends_s, lines, strict=True)
            return [(time_s, fields[1:]) for time_s, fields in timed if fields[0] == kind]

    def last_received(self, kind):
        """The fields of the latest whole line of a kind that has reached the board, if that was recently."""
        with self._lock:
            lines = map(unseal, reversed(bytes(self.received[-400:]).split(b"\n")[:-1]))
            return next((fields[1:] for fields in lines if fields and fields[0] == kind), None)

    def send(self, data):
        self._on_wire += data

    def run(self, duration_s):
        end_s = self.now_s + duration_s
        while self.now_s < end_s:
            self._run_until(min(end_s, self.now_s + SLICE_S))

    def _run_until(self, end_s):
        with self._lock:
            end_cycle = ctypes.c_uint64(round(end_s * CYCLES_PER_S))
            arrived = self._call("run", end_cycle, self._on_wire, len(self._on_wire))
            assert arrived >= 0, "the firmware crashed"
            if arrived:
                self.last_received_s = self.now_s + arrived * 10 / 115200
            self.received += self._on_wire[:arrived]
            self._on_wire = self._on_wire[arrived:]
            events = ctypes.string_at(self._call("events"), self._call("event_count") * EVENT.size)
            for cycle, channel, value in EVENT.iter_unpack(events):
                for listener in self._listeners[channel]:
                    listener(cycle / CYCLES_PER_S, value)
            self.now_s = end_s
            self.after_each_slice()

    def stream(self, line, duration_s):
        """Sends a line 60 times a second, as the host does."""
        for _ in range(round(duration_s * 60)):
            self.send(line)
            self.run(1 / 60)

    def set_volts(self, pin, volts):
        self._call("set_millivolts", pin - self.FIRST_ANALOG, round(volts * 1000))

    def press(self, pin, closed=True):
        self._call("ground", self._channels[pin], closed)

    def pwm_percent(self, pin):
        return self._call("pwm_level", self._channels[pin]) / 2.55

    def paused(self):
        """Holds the board's clock, for a `with` block on another thread."""
        return self._lock

    def set_contacts(self, pins, code):
        """All at one instant. `code` has a digit a pin, 1 for closed."""
        with self._lock:
            for pin, digit in zip(pins, code, strict=True):
                self.press(pin, digit == "1")

    def peek(self, address):
        return self._call("peek", address)

    def untouched_ram_bytes(self):
        return self._call("untouched_ram")

    def reset(self):
        self._call("reset")

    def close(self):
        self._call("free")

    @contextmanager
    def plugged_in(self, ready_to_boot=lambda descriptor: True, exchange_every_s=0.004):
        """Runs in real time behind a pty, whose path it yields.

        A pty has no DTR line to reset the board, so it stays in reset until `ready_to_boot` says otherwise.
        """
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        stop = threading.Event()
        thread = threading.Thread(target=self._serve, args=(ours, stop, ready_to_boot, exchange_every_s))
        thread.start()
        try:
            yield os.ttyname(theirs)
        finally:
            stop.set()
            thread.join()
            os.close(ours)
            os.close(theirs)

    def _serve(self, port, stop, ready_to_boot, exchange_every_s):
        while not stop.is_set() and not ready_to_boot(port):
            time.sleep(0.01)
        passed_on = len(self.output)
        due_s = time.monotonic()
        while not stop.is_set():
            self.run(exchange_every_s)
            with suppress(BlockingIOError):
                self.send(os.read(port, 4096))
            with suppress(BlockingIOError):  # nobody is reading, and a wire keeps nothing
                os.write(port, self.output[passed_on:])
            passed_on = len(self.output)
            due_s = max(due_s + exchange_every_s, time.monotonic() - 0.1)
            time.sleep(max(0, due_s - time.monotonic()))


class Mega(Uno):
    CHIP, FIRST_ANALOG = b"atmega2560", MEGA_A0
    PORTS = (
        "E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0 D3 D2 D1 D0 A0 A1 A2 A3 A4 A5 A6 A7 "
        "C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 L7 L6 L5 L4 L3 L2 L1 L0 B3 B2 B1 B0 "
        "F0 F1 F2 F3 F4 F5 F6 F7 K0 K1 K2 K3 K4 K5 K6 K7"
    )
    TIMERS = ((13, 4), (11, 12), (10, 9), (5, 2, 3), (6, 7, 8), (46, 45, 44))


def compile_simulator(folder):
    library, source = folder / "simulator.so", Path(__file__).parent / "native/simulator.c"
    compiler = ["cc", "-O2", "-Wall", "-Werror", "-shared", "-fPIC", "-isystem", SIMAVR_HEADERS]
    subprocess.run([*compiler, "-o", library, source, "-lsimavr"], check=True)
    return library


def compile_image(source, folder, board=None):
    """From a board file, or a sketch by its name or path."""
    found, model = find_source(str(source), board and board_model(board))
    if not isinstance(found, Path):
        text, found = sketch_text(found), folder / "made" / "made.ino"
        found.parent.mkdir()
        found.write_text(text)
    toolchain = Toolchain(model, folder, flashing=False)
    toolchain.build(found)
    return toolchain.image(found)


def static_ram_bytes(image):
    _, data, zeroed, *_ = (
        subprocess.check_output(["avr-size", image.with_suffix(".elf")]).splitlines()[1].split()
    )
    return int(data) + int(zeroed)
