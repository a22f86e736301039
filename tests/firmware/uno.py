"""A simulated Uno that runs a compiled sketch, on its own clock or in real time behind a pty."""

import ctypes
import os
import struct
import threading
import time
import tty
from collections import defaultdict
from contextlib import contextmanager, suppress

from bridge.wire import unseal

CYCLES_PER_S = 16_000_000
A0, A1, A2, A3, A4, A5 = range(14, 20)
DIRECTION = 32  # plus a pin: the channel that says whether it is an output
UART = 64
EVENT = struct.Struct("QII")
SLICE_S = 0.05  # short enough for uno.c's log of events


class Uno:
    def __init__(self, simulator, image):
        self._c = ctypes.CDLL(simulator)
        self._c.uno_new.restype = self._c.uno_events.restype = ctypes.c_void_p
        self._uno = ctypes.c_void_p(self._c.uno_new(bytes(image)))
        assert self._uno, f"simavr could not load {image}"
        self._lock = threading.RLock()
        self._listeners = defaultdict(list)
        self._on_wire = b""
        self.now_s = 0.0
        self.last_received_s = 0.0
        self.output = bytearray()
        self.line_ends_s = []
        self.listen(UART, self._take_output)

    def _take_output(self, time_s, byte):
        self.output.append(byte)
        if byte == ord("\n"):
            self.line_ends_s.append(time_s)

    def _call(self, name, *arguments):
        with self._lock:
            return getattr(self._c, f"uno_{name}")(self._uno, *arguments)

    def listen(self, channel, listener):
        """Calls `listener(time_s, value)` at each change."""
        self._listeners[channel].append(listener)

    def lines(self, kind):
        """(time, fields) for each line of a kind that the board has sent. None may be damaged."""
        with self._lock:
            lines = [unseal(line) for line in bytes(self.output).split(b"\n")[:-1]]
            assert None not in lines, self.output
            timed = zip(self.line_ends_s, lines, strict=True)
            return [(time_s, fields[1:]) for time_s, fields in timed if fields[0] == kind]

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
            self._on_wire = self._on_wire[arrived:]
            events = ctypes.string_at(self._call("events"), self._call("event_count") * EVENT.size)
            for cycle, channel, value in EVENT.iter_unpack(events):
                for listener in self._listeners[channel]:
                    listener(cycle / CYCLES_PER_S, value)
            self.now_s = end_s

    def stream(self, line, duration_s):
        """Sends a line 60 times a second, as the host does."""
        for _ in range(round(duration_s * 60)):
            self.send(line)
            self.run(1 / 60)

    def set_volts(self, pin, volts):
        self._call("set_millivolts", pin - A0, round(volts * 1000))

    def press(self, pin, closed=True):
        self._call("ground", pin, closed)

    def peek(self, address):
        return self._call("peek", address)

    def untouched_ram_bytes(self):
        return self._call("untouched_ram")

    def reset(self):
        self._call("reset")

    def close(self):
        self._call("free")

    @contextmanager
    def plugged_in(self, ready_to_boot=lambda descriptor: True):
        """Runs in real time behind a pty, whose path it yields.

        A pty has no DTR line to reset the board, so it stays in reset until `ready_to_boot` says otherwise.
        """
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        stop = threading.Event()
        thread = threading.Thread(target=self._serve, args=(ours, stop, ready_to_boot))
        thread.start()
        try:
            yield os.ttyname(theirs)
        finally:
            stop.set()
            thread.join()
            os.close(ours)
            os.close(theirs)

    def _serve(self, port, stop, ready_to_boot):
        while not stop.is_set() and not ready_to_boot(port):
            time.sleep(0.01)
        passed_on = len(self.output)
        due_s = time.monotonic()
        while not stop.is_set():
            self.run(0.004)
            with suppress(BlockingIOError):
                self.send(os.read(port, 4096))
            with suppress(BlockingIOError):  # nobody is reading, and a wire keeps nothing
                os.write(port, self.output[passed_on:])
            passed_on = len(self.output)
            due_s = max(due_s + 0.004, time.monotonic() - 0.1)
            time.sleep(max(0, due_s - time.monotonic()))
